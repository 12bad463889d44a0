#include "suites/color/trial.hpp"

#include <fmt/core.h>

#include "numeric/allowed.hpp"
#include "oracle/color/gray.hpp"
#include "suites/color/converters.hpp"

namespace clvet::color_suite {
namespace {

constexpr std::size_t source_channels = 4;

Shape shape_of(const Geometry& geometry, const Placement& placement, std::size_t channels) {
  const std::size_t row = geometry.width * channels;
  return {.offset = placement.offset,
          .extents = {row, geometry.height, 1},
          .strides = {1, row + placement.row_gap, 0},
          .tail = geometry.tail};
}

int code_at(const std::byte* pixel, std::size_t channel = 0) {
  return std::to_integer<int>(pixel[channel]);
}

bool is_near_tie(const std::byte* pixel) {
  const double gray =
      oracle::gray_formula(code_at(pixel, 0), code_at(pixel, 1), code_at(pixel, 2)).value;
  return std::abs(gray - std::floor(gray) - 0.5) < 0.01;
}

// Directs the colour of a pixel that is random so far.
void direct(std::byte* pixel, Pixels pixels, std::size_t index, Random& random) {
  constexpr std::array<std::uint8_t, 8> extremes = {0, 1, 2, 127, 128, 253, 254, 255};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    if (pixels == Pixels::extremes) {
      pixel[channel] = std::byte{extremes[(index >> (3 * channel)) % extremes.size()]};
    } else if (pixels == Pixels::every_color) {
      pixel[channel] = static_cast<std::byte>(index >> (8 * channel));
    }
  }
  while (pixels == Pixels::near_ties && !is_near_tie(pixel)) {
    random.fill({pixel, 3});
  }
}

class ConversionTrial : public OperandTrial {
 public:
  ConversionTrial(Case& context, const Problem& problem)
      : converter_(context.subject<Converter>()),
        geometry_(problem.geometry),
        closeness_(problem.closeness),
        source_(add({"source", Role::input, shape_of(geometry_, geometry_.source, source_channels),
                     context.memory()})),
        target_(add(
            {"target", Role::output, shape_of(geometry_, geometry_.target, 1), context.memory()})) {
    for (std::size_t y = 0; y < geometry_.height; ++y) {
      context.random.fill({source_.initial(0, y), geometry_.width * source_channels});
      for (std::size_t x = 0; x < geometry_.width; ++x) {
        if (problem.pixels != Pixels::random) {
          direct(source_.initial(x * source_channels, y), problem.pixels, y * geometry_.width + x,
                 context.random);
        }
        // As far from right as a byte can be, so that a pixel left unwritten cannot pass.
        *target_.initial(x, y) = static_cast<std::byte>(static_cast<int>(ideal(x, y).value) + 128);
      }
    }
  }

  std::string describe() const override {
    return fmt::format("{}x{} pixels, source offset {} and step {}, target offset {} and step {}",
                       geometry_.width, geometry_.height, source_.shape().offset,
                       source_.shape().strides[1], target_.shape().offset,
                       target_.shape().strides[1]);
  }

  void launch() override {
    converter_.convert(color::Code::rgba2gray, view(source_, source_channels), view(target_, 1));
  }

  Work work() const override {
    return {.bytes = static_cast<double>(source_.shape().count() + target_.shape().count())};
  }

 private:
  View view(Operand& operand, std::size_t channels) const {
    return {{operand.buffer(), geometry_.width, geometry_.height, channels, color::Depth::u8,
             operand.shape().offset, operand.shape().strides[1]},
            operand.host()};
  }

  const std::byte* pixel(std::size_t x, std::size_t y) const {
    return source_.initial(x * source_channels, y);
  }

  oracle::Ideal ideal(std::size_t x, std::size_t y) const {
    const auto rule =
        closeness_ == Closeness::exact ? oracle::gray_fixed_point : oracle::gray_formula;
    return rule(code_at(pixel(x, y), 0), code_at(pixel(x, y), 1), code_at(pixel(x, y), 2));
  }

  Verdict judge_values(const Bytes* reference) const override {
    Tally tally;
    for (std::size_t y = 0; y < geometry_.height; ++y) {
      for (std::size_t x = 0; x < geometry_.width; ++x) {
        oracle::Ideal expected = ideal(x, y);
        if (reference != nullptr) {
          expected = {static_cast<double>(code_at(&reference->at(y * geometry_.width + x))),
                      2 * expected.error};
        }
        tally.note(std::abs(code_at(target_.result(x, y)) - expected.value) <= expected.error,
                   [&] { return evidence(x, y, expected); });
      }
    }
    return tally.verdict("pixel");
  }

  Tally::Evidence evidence(std::size_t x, std::size_t y, const oracle::Ideal& expected) const {
    const std::byte* color = pixel(x, y);
    const bool unwritten = *target_.result(x, y) == *target_.initial(x, y);
    return {
        closeness_ == Closeness::exact ? oracle::color_exact_bound : oracle::color_formula_bound,
        fmt::format("pixel ({}, {}) is ({}, {}, {}, {})", x, y, code_at(color, 0),
                    code_at(color, 1), code_at(color, 2), code_at(color, 3)),
        fmt::format("{}{}", code_at(target_.result(x, y)), unwritten ? ", not written" : ""),
        Allowed::between(std::ceil(expected.value - expected.error) + 0.0,
                         std::floor(expected.value + expected.error))
            .describe()};
  }

  Converter& converter_;
  Geometry geometry_;
  Closeness closeness_;
  Operand& source_;
  Operand& target_;
};

}  // namespace

void add_conversion(Trials& trials, Case& context, const Problem& problem) {
  add_trial<ConversionTrial>(trials, std::ref(context), problem);
}

}  // namespace clvet::color_suite
