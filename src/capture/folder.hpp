// The capture's folder, in which all the threads and processes of the program write.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "capture/session.hpp"

namespace clvet::capture {

// Returns false if this process is not being captured. It comes before any other call.
bool join_session();
Session& session();

// Says what was not captured, and why. A process says each text once.
void note_omission(const std::string& text) noexcept;

// 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);

// True for the first to ask, among all the processes.
bool claim(const std::string& key);

// Paths within the folder, and their contents. A path stands for the same bytes wherever it is
// used.
using Files = std::map<std::string, std::string_view>;

// Writes the files that are new, and then a test file that is named for the kernel, and returns its
// name. If an earlier one had the same `identity`, it only returns the name of that, with `is_new`
// false. Throws if the disk or the limit in bytes has no room.
struct StoredTest {
  std::string name;
  bool is_new;
};
StoredTest store_test(const std::string& kernel, const std::string& identity,
                      const std::string& text, const Files& files);
void remove_test(const std::string& name);

}  // namespace clvet::capture
