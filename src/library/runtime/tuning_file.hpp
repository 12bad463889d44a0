// Where a device's tuned choices are kept. docs/tuning.md gives the format.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace clvet::tuning {

// A value for each knob. A kernel receives them as -D options.
using Choice = std::map<std::string, int, std::less<>>;

// "TILE_K=8 TILE_M=128"
std::string text_of(const Choice& choice, std::string_view before_each = "");
std::optional<Choice> parse_choice(const std::string& text);

// The dimensions of one launch's problem, such as m, n, k and the batch count. Unused ones are 1.
struct Extent {
  Extent(std::size_t a = 1, std::size_t b = 1, std::size_t c = 1, std::size_t d = 1)
      : sides{a, b, c, d} {}

  std::array<std::size_t, 4> sides;
};

// All the extents that lie between two, in each dimension.
struct Sizes {
  Extent least;
  Extent most;

  bool contains(const Extent& extent) const;
  bool contains(const Sizes& other) const { return contains(other.least) && contains(other.most); }
  bool overlaps(const Sizes& other) const;
  // The smallest range that contains both.
  Sizes joined(const Sizes& other) const;
};

// "512x512x512..1024x1024x1024"
std::string text_of(const Sizes& sizes);
std::optional<Sizes> parse_sizes(const std::string& text);

// One line of a file.
struct Stored {
  std::string kernel;
  Choice choice;
  int version = 1;  // of the kernel that was vetted; 1 is that of clvet 0.1.0
  // The sizes at which the choice was fastest. Format 1 had none, so its choices apply to every
  // size.
  std::optional<Sizes> sizes = {};
};

// Its message is the file's path, then the cause.
class DamagedFile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class File {
 public:
  // If two entries apply, the earlier one wins.
  using Choices = std::vector<Stored>;

  // Takes CL_DEVICE_NAME and CL_DRIVER_VERSION.
  File(const std::string& device, const std::string& driver);

  // Empty if the environment names no folder.
  const std::string& path() const { return path_; }

  // Returns no entries if there is no file. Throws DamagedFile, also for a file of another device
  // or of a newer format.
  Choices read() const;
  // Replaces the file atomically. Throws std::runtime_error.
  void write(const Choices& choices) const;
  void require_writable() const;

 private:
  // Writes a temporary file in the same folder, and returns its path.
  std::string write_temporary(const Choices& choices) const;

  std::vector<std::string> header_;
  std::string path_;
};

}  // namespace clvet::tuning
