// Where a device's tuned choices are kept. docs/tuning.md gives the format.
#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace clvet::tuning {

// Values by name. Those that a kernel reads are its -D options.
using Choice = std::map<std::string, int, std::less<>>;

// "DEPTH=8 TILE_M=128"
std::string text_of(const Choice& choice, std::string_view before_each = "");
std::optional<Choice> parse_choice(const std::string& text);

// Its text is the file's path, then the cause.
class DamagedFile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class File {
 public:
  using Choices = std::map<std::string, Choice>;

  // CL_DEVICE_NAME and CL_DRIVER_VERSION.
  File(const std::string& device, const std::string& driver);

  // Empty if the environment names no folder.
  const std::string& path() const { return path_; }

  // Nothing if there is no file. Throws DamagedFile, also for another device's or a newer one.
  Choices read() const;
  // Replaces the file in one step. Throws std::runtime_error.
  void write(const Choices& choices) const;
  void require_writable() const;

 private:
  // Writes a file beside this one, and returns its path.
  std::string draft(const Choices& choices) const;

  std::vector<std::string> header_;
  std::string path_;
};

}  // namespace clvet::tuning
