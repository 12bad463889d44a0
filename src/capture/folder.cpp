#include "capture/folder.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdio>
#include <set>

#include "capture/dispatch.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace clvet::capture {
namespace {

namespace fs = std::filesystem;

struct Folder {
  // The program may change its environment later.
  const char* variable = std::getenv(folder_variable);
  fs::path path = variable != nullptr ? variable : "";
  Session* session = variable != nullptr ? map_session(path) : nullptr;
  std::mutex mutex;
  std::set<std::string> omissions;
};

fs::path in_folder(const fs::path& name) {
  return global<Folder>().path / name;
}

// A driver that hangs may take the machine down, so the bytes must reach the disk.
void write_durably(const fs::path& path, std::string_view bytes, const char* mode) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), mode),
                                                             std::fclose);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || fdatasync(fileno(file.get())) != 0) {
    throw std::system_error(errno, std::generic_category(), "the capture cannot be written");
  }
}

// A file gets its real name only once it is whole.
fs::path write_draft(std::string_view bytes) {
  fs::path draft = in_folder(session_folder) / fmt::format("draft-{}", gettid());
  write_durably(draft, bytes, "we");
  return draft;
}

void reserve_bytes(std::uint64_t bytes) {
  if ((session().bytes += bytes) > session().limits.bytes) {
    session().bytes -= bytes;
    throw std::runtime_error("the capture has reached its --limit");
  }
}

}  // namespace

bool join_session() {
  return global<Folder>().session != nullptr;
}

Session& session() {
  return *global<Folder>().session;
}

void note_omission(const std::string& text) noexcept {
  try {
    Folder& folder = global<Folder>();
    const std::scoped_lock lock(folder.mutex);
    if (folder.omissions.insert(text).second) {
      write_durably(in_folder(omissions_file), join(split(text, '\n'), " ") + "\n", "ae");
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clvet: not captured: %s (%s)\n", text.c_str(), error.what());
  }
}

std::string digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

bool claim(const std::string& key) {
  return fs::create_directory(in_folder(session_folder) / digest_of(key));
}

StoredTest store_test(const std::string& kernel, const std::string& identity,
                      const std::string& text, const Files& files) {
  const fs::path earlier = in_folder(session_folder) / digest_of(identity);
  if (fs::exists(earlier)) {
    return {user_suite::read_bytes(earlier, 1), false};
  }
  Files missing = files;
  std::erase_if(missing, [](const auto& file) { return fs::exists(in_folder(file.first)); });
  std::uint64_t bytes = text.size();
  for (const auto& [path, contents] : missing) {
    bytes += contents.size();
  }
  reserve_bytes(bytes);
  for (const auto& [path, contents] : missing) {
    fs::create_directories(in_folder(path).parent_path());
    fs::rename(write_draft(contents), in_folder(path));
  }
  // Case ids ignore letter case, and file names have a limit.
  const std::string stem = lowercase(kernel.substr(0, 200));
  int number = 1;
  while (!claim(fmt::format("test {} {}", stem, number))) {
    ++number;
  }
  const std::string name = fmt::format("{}-{}.toml", stem, number);
  fs::rename(write_draft(text), in_folder(name));
  fs::rename(write_draft(name), earlier);
  return {name, true};
}

void remove_test(const std::string& name) {
  fs::remove(in_folder(name));
}

}  // namespace clvet::capture
