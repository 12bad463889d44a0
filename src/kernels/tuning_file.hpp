// Where a device's tuned choices are kept. docs/tuning.md gives the format.
#pragma once

#include <filesystem>
#include <stdexcept>

#include "kernels/tuning.hpp"

namespace clvet::tuning {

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
  const std::filesystem::path& path() const { return path_; }

  // Nothing if there is no file. Throws DamagedFile, also for another device's or a newer one.
  Choices read() const;
  // Replaces the file in one step. Throws std::runtime_error.
  void write(const Choices& choices) const;

 private:
  std::vector<std::string> header_;
  std::filesystem::path path_;
};

}  // namespace clvet::tuning
