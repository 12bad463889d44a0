// Program binaries that are kept between processes. docs/kernel-cache.md gives the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "runtime/warnings.hpp"

namespace clvet {

// A bounded map from keys to binaries, with one file for each entry. Threads and processes share it
// without locks, since an entry appears by a rename and is never changed. A fault of the file
// system only makes a miss or loses an entry.
class DiskCache {
 public:
  // Returns nothing if the environment turns the cache off or names no folder.
  static std::optional<DiskCache> from_environment(Warnings& warnings);

  DiskCache(std::filesystem::path folder, std::uintmax_t max_bytes, Warnings& warnings)
      : folder_(std::move(folder)), max_bytes_(max_bytes), warnings_(&warnings) {}

  const std::filesystem::path& folder() const { return folder_; }
  std::uintmax_t max_bytes() const { return max_bytes_; }

  // Returns nothing if the entry is absent, damaged, of another format or not private.
  std::optional<std::string> load(const std::string& key) const;
  // Creates the folder, and tries to write to it.
  bool is_writable() const;
  // Replaces any entry of this key, then removes the least recently used ones that do not fit.
  void store(const std::string& key, const std::string& binary) const;

 private:
  std::filesystem::path path_of(const std::string& key) const;
  bool has_private_folder() const;
  // Returns the path of a new file beside `entry`, or nothing if it could not be written in full.
  std::optional<std::filesystem::path> write_temporary(const std::filesystem::path& entry,
                                                       const std::string& contents) const;
  void evict(const std::filesystem::path& newest) const;

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_;
  Warnings* warnings_;
};

}  // namespace clvet
