// What `clvet capture` and the processes of the user's program share: a file that each of them
// maps.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>

namespace clvet::capture {

constexpr const char* folder_variable = "CLVET_CAPTURE_FOLDER";
constexpr const char* module_variable = "CLVET_CAPTURE_MODULE";

// Within a capture's folder. The first is removed when the program has ended.
constexpr const char* session_folder = ".session";
constexpr const char* omissions_file = "not-captured.txt";
// That file's first line, with the version of its format.
constexpr const char* omissions_heading = "clvet-not-captured 1";

// Which launches are kept.
struct Limits {
  std::uint64_t first_launch = 1;
  std::uint64_t last_launch = UINT64_MAX;
  std::uint64_t per_shape = 3;
  std::uint64_t shapes = 32;  // of each kernel
  std::uint64_t bytes = std::uint64_t{1} << 30;
  std::array<char, 4096> kernels = {'*'};  // shell patterns, with commas between them
};

struct Session {
  Limits limits;
  std::atomic<std::uint64_t> drivers;
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> bytes;
};

// Returns null on failure. A new session is all zeros, and none is ever unmapped.
inline Session* map_session(const std::filesystem::path& folder) {
  const int file =
      open((folder / session_folder / "counters").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  void* memory = file >= 0 && posix_fallocate(file, 0, sizeof(Session)) == 0
                     ? mmap(nullptr, sizeof(Session), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  return memory != MAP_FAILED ? static_cast<Session*>(memory) : nullptr;
}

}  // namespace clvet::capture
