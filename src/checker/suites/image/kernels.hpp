// Reading and writing pixels in a kernel. One program serves every format and sampler of an image
// type and built-in, since compiling is most of the suite's cost.
#pragma once

#include "suites/image/compare.hpp"

namespace clvet::image_suite {

// The read_image and write_image functions with one suffix.
struct Builtin {
  std::string_view name;
  std::string_view suffix;
  std::string_view color;  // the type in which a kernel takes and gives its colours
  ScalarType scalar;

  bool is_half() const { return name == "half"; }
};

// The names of those that the specification defines for the format; the usual one is first.
Strings builtins_for(const Format& format);
// Throws Skip.
const Builtin& require_builtin(const Device& device, std::string_view name);
oracle::Precision precision_of(const Device& device, const Builtin& builtin);

// Stores a component of a colour or a coordinate as a float, an int or a uint.
void store_scalar(std::byte* address, ScalarType type, double value);

// The build options that say what the image's type is.
std::string type_options(const Dim& dim, const Format& format);

enum class SamplerForm { none, argument, constant };

struct Reading {
  const Builtin* builtin;
  SamplerForm form = SamplerForm::none;
  oracle::Sampler sampler = {};
};

// Reads `object` at each coordinate, and returns the block of colours that came back.
const Block& read_in_kernel(Script& script, const Term& object, const Image& like,
                            const Reading& reading, const std::vector<oracle::Coordinate>& at);

// Writes the colours. With `read_write`, returns what each pixel read before and after.
const Block* write_in_kernel(Script& script, const Term& object, const Image& like,
                             const Builtin& builtin, const Stores& stores, bool read_write);

// Notes whether the colour at `index` of a block from the functions above is one of `colors`.
// `explain` may add patterns that fit a wrong one.
void note_color(Mismatches& mismatches, const Bound& bound, const Block& block, std::size_t index,
                std::span<const oracle::AllowedColor> colors,
                const std::function<std::string()>& input,
                const std::function<void(Strings&)>& explain = {});

// Reads `object` at each coordinate, and expects what the oracle permits for `image`.
void expect_reads(ScriptTrial& trial, const Term& object, const Image& image,
                  const Reading& reading, const std::vector<oracle::Coordinate>& at,
                  const Bound& bound);

}  // namespace clvet::image_suite
