#include "suites/color/trial.hpp"

#include <fmt/core.h>

#include "suites/color/converters.hpp"
#include "suites/color/inputs.hpp"

namespace clvet::color_suite {
namespace {

// One thread, since Oclgrind aborts if two launch kernels at once.
constexpr color::HostOptions small_tiles = {.threads = 1, .tile_bytes = 1024, .always_copy = true};

// A picture, and the operand that holds it.
struct Side {
  Picture picture;
  Operand& operand;

  View view() const {
    constexpr std::array depths = {color::Depth::u8, color::Depth::u16, color::Depth::f32};
    return {{operand.buffer(), picture.width, picture.rows(), picture.channels,
             depths.at(static_cast<std::size_t>(picture.depth)), operand.shape().offset,
             picture.step()},
            operand.host()};
  }

  std::string describe(std::string_view name) const {
    return fmt::format("{} of {} with offset {} and step {}", name,
                       counted(picture.channels, "channel"), operand.shape().offset,
                       picture.step());
  }
};

class ConversionTrial : public OperandTrial {
 public:
  ConversionTrial(Case& context, const Problem& problem)
      : converter_(context.subject<Converter>()),
        problem_(problem),
        conversion_(*problem.conversion),
        in_place_(problem.route == Route::in_place),
        by_host_call_(converter_.has_host_call() &&
                      (problem.route == Route::host || problem.route == Route::host_tiles)),
        memory_(by_host_call_ ? nullptr : context.memory()),
        source_(add_side(in_place_ ? "image" : "source", in_place_ ? Role::in_out : Role::input,
                         conversion_.source, problem.channels.source, problem.geometry.source)),
        target_(in_place_ ? source_
                          : add_side("target", Role::output, conversion_.target,
                                     problem.channels.target, problem.geometry.target)) {
    target_.picture.format = conversion_.target;
    std::optional<Photo> photo;
    if (problem.pixels == Pixels::photo) {
      photo = read_png(row_named(context.settings, "input").value);
    }
    period_ = fill_source(problem, source_.picture, source_.operand.initial(0), context.random,
                          photo ? &*photo : nullptr);
  }

  std::string describe() const override {
    return fmt::format("{}x{} pixels{}, {}, {}", source_.picture.width, source_.picture.height,
                       by_host_call_ ? " in host memory" : "", source_.describe("source"),
                       in_place_ ? "in place" : target_.describe("target"));
  }

  void launch() override {
    if (by_host_call_) {
      converter_.convert_host(code(), source_.view(), target_.view(),
                              problem_.route == Route::host ? color::HostOptions{} : small_tiles);
    } else {
      converter_.convert(code(), source_.view(), target_.view());
    }
  }

  void round_trip() override {
    if (converter_.has_host_call()) {
      converter_.convert_host(code(), source_.view(), target_.view(), {});
    } else {
      OperandTrial::round_trip();
    }
  }

  Work work() const override {
    // The luma of 4:2:0 is all that a conversion to gray needs.
    const bool luma_only = conversion_.source.is_420() && conversion_.target.model == Model::gray;
    return {.bytes = static_cast<double>((luma_only ? target_ : source_).operand.shape().count() +
                                         target_.operand.shape().count())};
  }

 private:
  color::Code code() const { return static_cast<color::Code>(conversion_.code); }

  Side add_side(const std::string& name, Role role, const Format& format, std::size_t channels,
                const Placement& placement) {
    const Geometry& geometry = problem_.geometry;
    const std::size_t unit =
        converter_.takes_any_alignment() ? 1 : channels * sample_bytes(problem_.depth);
    const Picture picture = {format,          problem_.depth,
                             channels,        geometry.width,
                             geometry.height, cl::divide_up(placement.row_gap, unit) * unit};
    const Shape shape = {.offset = cl::divide_up(placement.offset, unit) * unit,
                         .extents = {picture.row_bytes(), picture.rows(), 1},
                         .strides = {1, picture.step(), 0},
                         .tail = geometry.tail};
    return {picture, add({name, role, shape, memory_})};
  }

  Verdict judge_values(const Bytes* reference) const override {
    if (!problem_.closeness) {
      return std::nullopt;
    }
    const Picture& target = target_.picture;
    Tally tally;
    std::vector<bool> right_rows(target.height);
    for (std::size_t y = 0; y < target.height; ++y) {
      // A row whose input and output both repeat a right one's is right. A mosaic's borders differ.
      const bool known = y >= period_ + 2 && y + 2 < target.height && right_rows[y - period_] &&
                         repeats_row(target, target_.operand.result(0), y, period_);
      bool right_row = true;
      for (std::size_t x = 0; x < target.width; ++x) {
        const bool right = known || is_right(x, y, allowed(x, y, reference));
        right_row = right_row && right;
        tally.note(right, [&] { return evidence(x, y, allowed(x, y, reference)); });
      }
      right_rows[y] = right_row;
    }
    return tally.verdict("pixel");
  }

  Permitted allowed(std::size_t x, std::size_t y, const Bytes* reference) const {
    Permitted result = permitted(conversion_, *problem_.closeness, source_.picture,
                                 source_.operand.initial(0), x, y);
    if (reference != nullptr) {
      Picture packed = target_.picture;
      packed.gap = 0;
      for (std::size_t i = 0; i < packed.components(); ++i) {
        // Each of the two may lie anywhere in the oracle's range.
        Interval& range = result.components[i];
        const double value = packed.get(reference->data(), x, y, i);
        range = {value - (range.high - range.low), value + (range.high - range.low)};
      }
    }
    return result;
  }

  bool is_right(std::size_t x, std::size_t y, const Permitted& expected) const {
    const Picture& target = target_.picture;
    for (std::size_t i = 0; i < target.components(); ++i) {
      if (target.owns(x, y, i) &&
          expected.distance(i, target.get(target_.operand.result(0), x, y, i)) != 0) {
        return false;
      }
    }
    return true;
  }

  Tally::Evidence evidence(std::size_t x, std::size_t y, const Permitted& expected) const {
    const Picture& target = target_.picture;
    const Color got = target.get(target_.operand.result(0), x, y);
    Words inputs;
    for (std::size_t i = 0; i < source_.picture.components(); ++i) {
      inputs.push_back(describe_number(source_.picture.get(source_.operand.initial(0), x, y, i)));
    }
    Words results;
    Words ranges;
    bool unwritten = true;
    for (std::size_t i = 0; i < target.components() && target.owns(x, y, i); ++i) {
      const auto [low, high] = expected.components[i];
      const double turn = i == 0 && high < 0 ? expected.hue_period : 0;
      results.push_back(describe_number(got[i]));
      ranges.push_back(Allowed::between(low + turn, high + turn).describe());
      const std::size_t at = target.locate(x, y, i);
      unwritten =
          unwritten && std::memcmp(target_.operand.result(0) + at, target_.operand.initial(0) + at,
                                   sample_bytes(target.depth)) == 0;
    }
    return {bound_of(conversion_, problem_.depth, *problem_.closeness),
            fmt::format("pixel ({}, {}) is {}", x, y, tuple_of(inputs, conversion_.source)),
            tuple_of(results, conversion_.target) + (unwritten ? ", not written" : ""),
            tuple_of(ranges, conversion_.target)};
  }

  // In the order of memory.
  static std::string tuple_of(Words components, const Format& format) {
    if (components.size() == 1) {
      return components.front();
    }
    if (format.order == "bgr") {
      std::swap(components[0], components[2]);
    }
    return "(" + join(components, ", ") + ")";
  }

  Converter& converter_;
  Problem problem_;
  const Conversion& conversion_;
  bool in_place_;
  bool by_host_call_;
  const Device* memory_;
  Side source_;
  Side target_;
  std::size_t period_ = 0;
};

}  // namespace

void add_conversion(Trials& trials, Case& context, const Problem& problem) {
  add_trial<ConversionTrial>(trials, std::ref(context), problem);
}

}  // namespace clvet::color_suite
