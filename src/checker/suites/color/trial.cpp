// The trial of a legal conversion.
#include "harness/diagnosis.hpp"
#include "record/patterns.hpp"
#include "suites/color/converters.hpp"
#include "suites/color/inputs.hpp"
#include "suites/color/trials.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

// A picture, and the operand that holds it.
struct ImageOperand {
  Picture picture;
  Operand& operand;

  View view() const {
    return {{operand.buffer(), picture.width, picture.rows(), picture.channels,
             library_depth(picture.depth), operand.shape().offset, picture.step()},
            operand.host(),
            operand.name()};
  }

  Color initial(std::size_t x, std::size_t y) const {
    return picture.get(operand.initial(0), x, y);
  }
  Color result(std::size_t x, std::size_t y) const { return picture.get(operand.result(0), x, y); }

  // The components that pixel (x, y) owns, in the order of memory.
  std::vector<std::size_t> components(std::size_t x, std::size_t y) const {
    std::vector<std::size_t> owned;
    for (std::size_t i = 0; i < picture.components() && picture.owns(x, y, i); ++i) {
      owned.push_back(picture.format.order == "bgr" && picture.channels >= 3 && i < 3 ? 2 - i : i);
    }
    return owned;
  }

  std::string c_sample(std::size_t x, std::size_t y, std::size_t component) const {
    return fmt::format("sample<{}>({} + {})", c_name(sample_type(picture.depth)), operand.name(),
                       operand.shape().offset + picture.locate(x, y, component));
  }

  std::string describe(std::string_view name) const {
    return fmt::format("{} of {} with offset {} and step {}", name,
                       counted(picture.channels, "channel"), operand.shape().offset,
                       picture.step());
  }
};

// Hue is circular, so its range may be shifted by a period. Each copy is clipped to [0, period].
Alternatives alternatives_of(const Permitted& expected,
                             const std::vector<std::size_t>& components) {
  std::vector<Allowed> plain(components.size());
  std::ranges::transform(components, plain.begin(), [&](std::size_t i) {
    return Allowed::between(expected.components[i].low, expected.components[i].high);
  });
  const double period = expected.hue_period;
  Alternatives all;
  for (const double shift :
       period > 0 ? std::vector{0.0, period, -period} : std::vector<double>{}) {
    const double low = std::max(expected.components[0].low + shift, 0.0);
    const double high = std::min(expected.components[0].high + shift, period);
    if (low <= high) {
      all.emplace_back(plain).front() = Allowed::between(low, high);
    }
  }
  return all.empty() ? Alternatives{plain} : all;
}

class ConversionTrial : public OperandTrial {
 public:
  ConversionTrial(Case& context, const ColorProblem& problem)
      : context_(context),
        converter_(context.subject<Converter>()),
        problem_(problem),
        conversion_(*problem.conversion),
        in_place_(problem.route == Route::in_place),
        by_host_call_(converter_.has_host_call() &&
                      (problem.route == Route::host || problem.route == Route::host_tiles)),
        memory_(by_host_call_ ? nullptr : context.memory()),
        source_(add_image(in_place_ ? "image" : "source", in_place_ ? Role::in_out : Role::input,
                          conversion_.source, problem.channels.source, problem.geometry.source)),
        target_(in_place_ ? source_
                          : add_image("target", Role::output, conversion_.target,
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

  void launch() override { converter_.run(call(host_options())); }

  void round_trip() override {
    if (converter_.has_host_call()) {
      return converter_.run(call(color::HostOptions{}));
    }
    OperandTrial::round_trip();
  }

  Work work() const override {
    // The luma of 4:2:0 is all that a conversion to gray needs.
    const bool luma_only = conversion_.source.is_420() && conversion_.target.model == Model::gray;
    return {.bytes = static_cast<double>((luma_only ? target_ : source_).operand.shape().count() +
                                         target_.operand.shape().count())};
  }

  // Tries each half of the rows, each half of the columns, and then no offsets or gaps.
  Trials smaller() const override {
    const Picture& source = source_.picture;
    // Chroma and mosaics must stay in phase, and a mosaic is at least 3x3.
    const bool is_mosaic = conversion_.involves(Model::bayer);
    const std::size_t unit = is_mosaic || conversion_.involves(Model::video) ? 2 : 1;
    const std::array whole = {source.width, source.height};
    Trials trials;
    for (const std::size_t axis : {1, 0}) {
      const std::size_t cut = whole[axis] / 2 / unit * unit;
      std::array size = whole;
      size[axis] -= cut;
      if (cut > 0 && (!is_mosaic || size[axis] >= 3)) {
        add_conversion(trials, context_, cropped({0, 0}, size));
        add_conversion(trials, context_, cropped({axis == 0 ? cut : 0, axis == 1 ? cut : 0}, size));
      }
    }
    const Geometry& at = problem_.geometry;
    if (at.source.offset + at.source.row_gap + at.target.offset + at.target.row_gap > 0) {
      ColorProblem plain = cropped({0, 0}, whole);
      plain.geometry.source = plain.geometry.target = {};
      add_conversion(trials, context_, plain);
    }
    return trials;
  }

  std::string reproducer(bool has_result) const override {
    Reproducer program = converter_.cpp_call(call(host_options()));
    program.definitions += c_sample_reader;
    program.verdict = has_result ? c_verdict_on_result() : "";
    return c_program_of(context_.device, context_.id, program);
  }

 private:
  ConversionCall call(const std::optional<color::HostOptions>& options) const {
    const bool is_exact_lab =
        problem_.accuracy == Accuracy::exact && conversion_.target.model == Model::lab;
    return {conversion_, source_.view(), target_.view(), options, false, is_exact_lab};
  }

  std::optional<color::HostOptions> host_options() const {
    const auto options = problem_.route == Route::host ? color::HostOptions{} : small_tiles;
    return by_host_call_ ? std::optional(options) : std::nullopt;
  }

  ColorProblem cropped(std::array<std::size_t, 2> origin, std::array<std::size_t, 2> size) const {
    auto pixels = std::make_shared<std::vector<Color>>();
    for (std::size_t i = 0; i < size[0] * size[1]; ++i) {
      pixels->push_back(source_.initial(origin[0] + i % size[0], origin[1] + i / size[0]));
    }
    ColorProblem part = problem_;
    part.geometry.width = size[0];
    part.geometry.height = size[1];
    part.pixels = Pixels::given;
    part.repeats = false;
    part.given = std::move(pixels);
    return part;
  }

  std::string c_verdict_on_result() const {
    if (std::string damage = c_verdict_on_damage(); !damage.empty()) {
      return damage;
    }
    const std::size_t first = examine(nullptr).first_wrong();
    const std::size_t x = first % target_.picture.width;
    const std::size_t y = first / target_.picture.width;
    Strings samples;
    for (const std::size_t i : target_.components(x, y)) {
      samples.push_back(target_.c_sample(x, y, i));
    }
    return c_verdict(samples, alternatives_of(allowed(x, y, nullptr), target_.components(x, y)));
  }

  ImageOperand add_image(const std::string& name, Role role, const Format& format,
                         std::size_t channels, const Placement& placement) {
    const Geometry& geometry = problem_.geometry;
    const std::size_t unit =
        converter_.takes_any_alignment() ? 1 : channels * sample_bytes(problem_.depth);
    const Picture picture = {format,          problem_.depth,
                             channels,        geometry.width,
                             geometry.height, cl::divide_up(placement.row_gap, unit) * unit};
    // A guard zone would hide a stray read from a simulator.
    const std::size_t guard = memory_ != nullptr && memory_->is_simulator() ? 0 : geometry.tail;
    // OpenCV wraps only a buffer that holds whole rows, the last one's gap included.
    const std::size_t tail = std::max(guard, converter_.takes_any_alignment() ? 0 : picture.gap);
    const BufferLayout shape = {.offset = cl::divide_up(placement.offset, unit) * unit,
                                .extents = {picture.row_bytes(), picture.rows(), 1},
                                .strides = {1, picture.step(), 0},
                                .tail = tail};
    return {picture, add({name, role, shape, memory_})};
  }

  Verdict judge_values(const Bytes* reference) const override {
    if (!problem_.accuracy) {
      return std::nullopt;
    }
    Tally tally = examine(reference);
    if (tally.has_wrong()) {
      const std::size_t width = target_.picture.width;
      tally.illustrate(
          map_pixels("pixel", width, tally.judged(), tally.first_wrong(),
                     [&](std::size_t i) { return map_pixel(i % width, i / width, reference); }));
    }
    return tally.verdict("pixel");
  }

  Tally examine(const Bytes* reference) const {
    const Picture& target = target_.picture;
    Tally tally;
    std::vector<bool> right_rows(target.height);
    for (std::size_t y = 0; y < target.height; ++y) {
      // A row is right if its input and output repeat those of a right row. The rows near the top
      // and the bottom are always judged, since a mosaic's borders differ.
      const bool known = y >= period_ + 2 && y + 2 < target.height && right_rows[y - period_] &&
                         repeats_row(target, target_.operand.result(0), y, period_);
      bool right_row = true;
      for (std::size_t x = 0; x < target.width; ++x) {
        const bool right = known || is_right(x, y, allowed(x, y, reference));
        right_row = right_row && right;
        tally.note(right, [&] { return evidence(x, y, reference); });
      }
      right_rows[y] = right_row;
    }
    return tally;
  }

  Permitted allowed(std::size_t x, std::size_t y, const Bytes* reference) const {
    Permitted result = permitted(conversion_, *problem_.accuracy, source_.picture,
                                 source_.operand.initial(0), x, y);
    if (reference != nullptr) {
      Picture packed = target_.picture;
      packed.gap = 0;
      for (std::size_t i = 0; i < packed.components(); ++i) {
        // The subject and the reference may each lie anywhere in the oracle's range.
        Interval& range = result.components[i];
        const double value = packed.get(reference->data(), x, y, i);
        range = {value - (range.high - range.low), value + (range.high - range.low)};
      }
    }
    return result;
  }

  bool is_right(std::size_t x, std::size_t y, const Permitted& expected) const {
    const Color got = target_.result(x, y);
    for (std::size_t i = 0; i < target_.picture.components(); ++i) {
      if (target_.picture.owns(x, y, i) && expected.distance(i, got[i]) != 0) {
        return false;
      }
    }
    return true;
  }

  MapPixel map_pixel(std::size_t x, std::size_t y, const Bytes* reference) const {
    const Picture& target = target_.picture;
    const Permitted expected = allowed(x, y, reference);
    MapPixel map_pixel = {is_right(x, y, expected)};
    for (std::size_t i = 0; i < target.components(); ++i) {
      const double got = target_.result(x, y)[i];
      const auto [low, high] = expected.components[i];
      map_pixel.got.push_back(got);
      map_pixel.allowed.push_back(target.owns(x, y, i) ? Allowed::between(low, high)
                                                       : Allowed::exactly(got));
    }
    return map_pixel;
  }

  Strings explain(std::size_t x, std::size_t y, const Bytes* reference, bool unwritten) const {
    const Picture& target = target_.picture;
    Strings found = unwritten ? Strings{patterns::not_written} : Strings{};
    const std::vector<std::size_t> components = target_.components(x, y);
    std::vector<double> got(components.size());
    std::ranges::transform(components, got.begin(),
                           [&](auto i) { return target_.result(x, y)[i]; });
    explain_offset(found, 2, 2, [&](std::size_t axis, int step) {
      const std::size_t column = axis == 0 ? x + step : x;
      const std::size_t row = axis == 1 ? y + step : y;
      return column < target.width && row < target.height &&
             is_right(x, y, allowed(column, row, reference));
    });
    explain_pixel(found, got, alternatives_of(allowed(x, y, reference), components));
    return found;
  }

  Tally::Evidence evidence(std::size_t x, std::size_t y, const Bytes* reference) const {
    const Permitted expected = allowed(x, y, reference);
    const Picture& target = target_.picture;
    Strings inputs;
    for (std::size_t i = 0; i < source_.picture.components(); ++i) {
      inputs.push_back(describe_number(source_.initial(x, y)[i]));
    }
    Strings results;
    Strings ranges;
    bool unwritten = true;
    for (std::size_t i = 0; i < target.components() && target.owns(x, y, i); ++i) {
      const auto [low, high] = expected.components[i];
      const double period = i == 0 && high < 0 ? expected.hue_period : 0;
      results.push_back(describe_number(target_.result(x, y)[i]));
      ranges.push_back(Allowed::between(low + period, high + period).describe());
      const std::size_t at = target.locate(x, y, i);
      unwritten =
          unwritten && std::memcmp(target_.operand.result(0) + at, target_.operand.initial(0) + at,
                                   sample_bytes(target.depth)) == 0;
    }
    return {bound_of(conversion_, problem_.depth, *problem_.accuracy),
            fmt::format("pixel ({}, {}) is {}", x, y, tuple_of(inputs, conversion_.source)),
            tuple_of(results, conversion_.target) + (unwritten ? ", not written" : ""),
            tuple_of(ranges, conversion_.target), explain(x, y, reference, unwritten)};
  }

  // Lists the components in the order of memory.
  static std::string tuple_of(Strings components, const Format& format) {
    if (format.order == "bgr") {
      std::swap(components[0], components[2]);
    }
    return components.size() == 1 ? components.front() : "(" + join(components, ", ") + ")";
  }

  Case& context_;
  Converter& converter_;
  ColorProblem problem_;
  const Conversion& conversion_;
  bool in_place_;
  bool by_host_call_;
  const Device* memory_;
  ImageOperand source_;
  ImageOperand target_;
  std::size_t period_ = 0;
};

}  // namespace

void add_conversion(Trials& trials, Case& context, const ColorProblem& problem) {
  add_trial<ConversionTrial>(trials, std::ref(context), problem);
}

}  // namespace clvet::color_suite
