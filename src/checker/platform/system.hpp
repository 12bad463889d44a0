// What the checker asks of the operating system, beyond the standard library.
#pragma once

#include <cstdio>
#include <optional>
#include <span>
#include <string>

#include "platform/descriptor.hpp"
#include "text/strings.hpp"

namespace clvet {

double host_memory_bytes();
// The number of cores that this process may use, or `most` if that is smaller.
std::size_t cores_up_to(std::size_t most);
int process_id();
// Without a value, it is removed.
void set_variable(const std::string& name, const std::optional<std::string>& value);

// Whether `stream` is a terminal that can redraw a line.
bool is_terminal(std::FILE* stream);
std::size_t terminal_width(std::FILE* stream);

// Equal for two paths exactly if they lead to the same file. Empty if there is no file.
std::string file_identity(const std::string& path);
// Tries without changing or creating the file. If it cannot be written, errno says why.
bool is_writable(const std::string& path);
// Leaves the stream's position alone, so several threads may call it at once.
bool read_at(std::FILE* stream, std::size_t offset, std::span<char> bytes);
// The paths that match a shell pattern.
Strings matching_paths(const std::string& pattern);

// A folder that exists on every host, and holds no user's files.
constexpr const char* system_folder = "/proc";
Descriptor open_folder(const std::string& path);
// A path of plain letters by which this process can open the same file again.
std::string path_of(const Descriptor& descriptor);

// A pipe whose reader never blocks, for output that another part of this process writes by path.
class Pipe {
 public:
  Pipe();

  std::string path_for_writing() const { return path_of(write_end_); }
  void wait_for_text(int milliseconds) const;
  // Some of what has been written. Empty if there is nothing.
  std::string read() const;

 private:
  Descriptor read_end_;
  Descriptor write_end_;
};

}  // namespace clvet
