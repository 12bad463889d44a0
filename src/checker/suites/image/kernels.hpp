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
  oracle::Precision precision(const Device& on) const { return {is_half(), on.is_embedded()}; }
};

// Names the built-ins that the specification defines for the format, the usual one first.
Strings builtins_for(const Format& format);
std::vector<CaseId> builtin_cases(const CaseId& stem, const Kind& kind);
// Throws Skip.
const Builtin& require_builtin(const Device& device, std::string_view name);

// A block of four-component vectors. Each holds the numbers of one row, and then zeros.
template <class Row>
Block& vector_block(Script& script, const std::string& name, ScalarType type,
                    const std::vector<Row>& rows) {
  Bytes bytes(rows.size() * 4 * type.size);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < rows[i].size(); ++j) {
      type.store(&bytes[(4 * i + j) * type.size], static_cast<double>(rows[i][j]));
    }
  }
  return script.block(name, type, std::move(bytes));
}

// The build options that say what the image's type is.
std::string type_options(const Dim& dim, const Format& format);

// Builds a kernel of usage.cl, in a program that has no other.
Term usage_kernel(Script& script, const std::string& name);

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
