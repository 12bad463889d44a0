#include "runtime/disk_cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cinttypes>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <random>

namespace clvet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_format = "clvet kernel cache 1\n";
constexpr std::string_view entry_extension = ".clvet-kernel";
constexpr std::size_t digest_digits = 16;
constexpr std::uint32_t default_cache_mib = 256;

struct Ownership {
  bool is_own = true;
  bool others_can_write = false;

  bool is_private() const { return is_own && !others_can_write; }
};

#ifndef _WIN32
Ownership ownership_of(const struct stat& status) {
  return {status.st_uid == geteuid(), (status.st_mode & (S_IWGRP | S_IWOTH)) != 0};
}

// The mode is given at creation, so that no other process sees the folder while it is open to all.
void create_own_folder(const fs::path& folder) {
  mkdir(folder.c_str(), S_IRWXU);
}
#else
// Windows has access control lists instead, and those of a user's profile keep others out.
Ownership ownership_of(const struct stat& /*status*/) {
  return {};
}

void create_own_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directory(folder, ignored);
}
#endif

std::optional<Ownership> ownership_of(const fs::path& path) {
  struct stat status = {};
  return stat(path.string().c_str(), &status) == 0 ? std::optional(ownership_of(status))
                                                   : std::nullopt;
}

// The open file is examined, not its path, which could be made to name another file meanwhile.
std::optional<std::string> read_private_file(const fs::path& path, std::uintmax_t max_bytes) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) {
    return std::nullopt;
  }
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.string().c_str(), "rb"));
  struct stat status = {};
  if (!file || fstat(fileno(file.get()), &status) != 0 || !ownership_of(status).is_private() ||
      static_cast<std::uintmax_t>(status.st_size) > max_bytes) {
    return std::nullopt;
  }
  std::string contents(status.st_size, '\0');
  contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
  return contents;
}

// 64-bit FNV-1a. Unlike std::hash, it is the same in every build of the library.
std::string digest_of(std::string_view bytes) {
  std::uint64_t hash = 14695981039346656037U;
  for (const unsigned char byte : bytes) {
    hash = (hash ^ byte) * 1099511628211U;
  }
  std::array<char, digest_digits + 1> digits = {};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash);
  return digits.data();
}

// An entry holds its whole key, so two keys with one digest cannot be confused.
std::string entry_header(const std::string& key) {
  return std::string(entry_format) + std::to_string(key.size()) + "\n" + key;
}

// Also true for a temporary file, so that one which a killed process left is evicted in its turn.
bool is_cache_file(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.find_first_not_of("0123456789abcdef") == digest_digits &&
         name.substr(digest_digits).starts_with(entry_extension);
}

std::string environment_text(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_cache_enabled(Warnings& warnings) {
  const std::string value = environment_text("CLVET_CACHE");
  const bool is_on = value.empty() || value == "1" || value == "on";
  if (!is_on && value != "0" && value != "off") {
    warnings.add("the kernel cache is off: CLVET_CACHE must be 0, off, 1 or on, not '" + value +
                 "'");
  }
  // A layer may record or edit a program's source, and the key cannot describe what it does.
  return is_on && environment_text("OPENCL_LAYERS").empty();
}

std::uintmax_t cache_limit_bytes(Warnings& warnings) {
  const std::string value = environment_text("CLVET_CACHE_MIB");
  const char* end = value.data() + value.size();
  std::uint32_t mib = 0;
  if (const auto read = std::from_chars(value.data(), end, mib);
      read.ec != std::errc() || read.ptr != end) {
    mib = default_cache_mib;
    if (!value.empty()) {
      warnings.add("ignoring CLVET_CACHE_MIB: it must be a whole number, not '" + value + "'");
    }
  }
  return std::uintmax_t{mib} << 20;
}

std::optional<fs::path> cache_folder() {
  if (const std::string chosen = environment_text("CLVET_CACHE_DIR"); !chosen.empty()) {
    return fs::absolute(chosen);
  }
  constexpr std::array<std::pair<const char*, const char*>, 3> places = {
      {{"XDG_CACHE_HOME", "clvet"}, {"LOCALAPPDATA", "clvet"}, {"HOME", ".cache/clvet"}}};
  for (const auto& [variable, within] : places) {
    const fs::path base = environment_text(variable);
    // Under sudo these may name another user's folder. A cache that root created there would be
    // refused by that user's own programs.
    if (base.is_absolute() && ownership_of(base).value_or(Ownership()).is_own) {
      return base / within / "kernels";
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<DiskCache> DiskCache::from_environment(Warnings& warnings) try {
  if (!is_cache_enabled(warnings)) {
    return std::nullopt;
  }
  const std::optional<fs::path> folder = cache_folder();
  const std::uintmax_t limit = cache_limit_bytes(warnings);
  return folder && limit > 0 ? std::optional(DiskCache(*folder, limit, warnings)) : std::nullopt;
} catch (const fs::filesystem_error&) {
  return std::nullopt;
}

fs::path DiskCache::path_of(const std::string& key) const {
  // The format is part of the name, so that releases with different formats can share the folder.
  return folder_ / digest_of(entry_header(key)).append(entry_extension);
}

// On a CPU device a binary is native code, so whoever can write an entry can run code as this user.
bool DiskCache::has_private_folder() const {
  std::error_code ignored;
  const std::optional<Ownership> ownership = ownership_of(folder_);
  if (!ownership || !fs::is_directory(folder_, ignored)) {
    return false;
  }
  if (!ownership->is_private()) {
    warnings_->add("not using the kernel cache in " + folder_.string() + ": " +
                   (ownership->is_own ? "other users can write to it" : "another user owns it"));
  }
  return ownership->is_private();
}

std::optional<std::string> DiskCache::load(const std::string& key) const {
  const fs::path path = path_of(key);
  const std::optional<std::string> contents =
      has_private_folder() ? read_private_file(path, max_bytes_) : std::nullopt;
  const std::string header = entry_header(key);
  if (!contents || contents->size() <= header.size() + digest_digits) {
    return std::nullopt;
  }
  const std::string_view body(contents->data(), contents->size() - digest_digits);
  if (!body.starts_with(header) || !contents->ends_with(digest_of(body))) {
    return std::nullopt;
  }
  // The time of modification records the last use, since many file systems keep no access times.
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return std::string(body.substr(header.size()));
}

std::optional<fs::path> DiskCache::write_temporary(const fs::path& entry,
                                                   const std::string& contents) const {
  fs::path parent;
  for (const fs::path& part : folder_) {
    create_own_folder(parent /= part);
  }
  if (!has_private_folder()) {
    return std::nullopt;
  }
  std::random_device random;
  fs::path path = entry;
  path += "." + std::to_string(random()) + "-" + std::to_string(random());
  std::ofstream file(path, std::ios::binary);
  std::error_code error;
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, error);
  file << contents;
  file.close();
  if (!file || error) {
    fs::remove(path, error);
    return std::nullopt;
  }
  return path;
}

bool DiskCache::is_writable() const {
  const std::optional<fs::path> probe = write_temporary(path_of(""), "probe");
  std::error_code ignored;
  if (probe) {
    fs::remove(*probe, ignored);
  }
  return probe.has_value();
}

void DiskCache::store(const std::string& key, const std::string& binary) const {
  std::string contents = entry_header(key) + binary;
  contents += digest_of(contents);
  if (binary.empty() || contents.size() > max_bytes_) {
    return;
  }
  const fs::path path = path_of(key);
  // The file is not synced: if a power cut leaves it incomplete, its checksum is wrong.
  if (const std::optional<fs::path> temporary = write_temporary(path, contents)) {
    std::error_code error;
    fs::rename(*temporary, path, error);
    if (error) {
      fs::remove(*temporary, error);
    }
    evict(path);
  }
}

void DiskCache::evict(const fs::path& newest) const {
  struct File {
    fs::file_time_type last_use;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<File> files;
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator at(folder_, error), end; !error && at != end; at.increment(error)) {
    // Another process may remove a file at any moment.
    std::error_code time_error;
    std::error_code size_error;
    File file = {at->last_write_time(time_error), at->file_size(size_error), at->path()};
    if (!time_error && !size_error && is_cache_file(file.path)) {
      total += file.bytes;
      files.push_back(std::move(file));
    }
  }
  std::ranges::sort(files, {}, &File::last_use);
  for (const File& file : files) {
    if (total > max_bytes_ && file.path != newest) {
      fs::remove(file.path, error);
      total -= file.bytes;
    }
  }
}

}  // namespace clvet
