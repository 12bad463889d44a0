#include "suites/color/trial.hpp"

#include "harness/diagnosis.hpp"
#include "record/patterns.hpp"
#include "suites/color/converters.hpp"
#include "suites/color/inputs.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

// One thread, since Oclgrind aborts if two launch kernels at once.
constexpr color::HostOptions small_tiles = {.threads = 1, .tile_bytes = 1024, .always_copy = true};

// A picture, and the operand that holds it.
struct Side {
  Picture picture;
  Operand& operand;

  View view() const {
    return {{operand.buffer(), picture.width, picture.rows(), picture.channels,
             library_depth(picture.depth), operand.shape().offset, picture.step()},
            operand.host()};
  }

  // The components that pixel (x, y) owns, in the order of memory.
  std::vector<std::size_t> components(std::size_t x, std::size_t y) const {
    std::vector<std::size_t> owned;
    for (std::size_t i = 0; i < picture.components() && picture.owns(x, y, i); ++i) {
      owned.push_back(picture.format.order == "bgr" && picture.channels >= 3 && i < 3 ? 2 - i : i);
    }
    return owned;
  }

  std::string c_sample(std::size_t x, std::size_t y, std::size_t component) const {
    constexpr std::array types = {scalar::u8, scalar::u16, scalar::f32};
    return fmt::format("sample<{}>({} + {})",
                       c_name(types.at(static_cast<std::size_t>(picture.depth))), operand.name(),
                       operand.shape().offset + picture.locate(x, y, component));
  }

  std::string describe(std::string_view name) const {
    return fmt::format("{} of {} with offset {} and step {}", name,
                       counted(picture.channels, "channel"), operand.shape().offset,
                       picture.step());
  }
};

constexpr const char* c_sample_reader = R"(
template <class Sample>
Sample sample(const cl_uchar* bytes) {
  Sample value;
  memcpy(&value, bytes, sizeof value);
  return value;
}
)";

// A hue may be a whole turn away from its range, for as far as that is within one turn.
Alternatives alternatives_of(const Permitted& expected,
                             const std::vector<std::size_t>& components) {
  std::vector<Allowed> plain;
  plain.reserve(components.size());
  for (const std::size_t i : components) {
    plain.push_back(Allowed::between(expected.components[i].low, expected.components[i].high));
  }
  const double turn = expected.hue_period;
  Alternatives all;
  for (const double shift : turn > 0 ? std::vector{0.0, turn, -turn} : std::vector<double>{}) {
    const double low = std::max(expected.components[0].low + shift, 0.0);
    const double high = std::min(expected.components[0].high + shift, turn);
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
        source_(add_side(in_place_ ? "image" : "source", in_place_ ? Role::in_out : Role::input,
                         conversion_.source, problem.channels.source, problem.geometry.source)),
        target_(in_place_ ? source_
                          : add_side("target", Role::output, conversion_.target,
                                     problem.channels.target, problem.geometry.target)) {
    target_.picture.format = conversion_.target;
    if (problem.given) {
      const Picture& source = source_.picture;
      for (std::size_t i = 0; i < problem.given->size(); ++i) {
        source.set(source_.operand.initial(0), i % source.width, i / source.width,
                   (*problem.given)[i]);
      }
      period_ = source.height;
      return;
    }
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
      converter_.convert_host(code(), source_.view(), target_.view(), host_options());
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

  // Either half of the rows or of the columns; then no offsets or gaps.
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
    Reproducer program =
        converter_.transcribe({conversion_.name, conversion_.code, source_.view().image,
                               target_.view().image, source_.operand.name(), target_.operand.name(),
                               by_host_call_ ? std::optional(host_options()) : std::nullopt});
    program.definitions += c_sample_reader;
    program.verdict = has_result ? c_verdict_on_result() : "";
    return c_program_of(context_.device, context_.id, program);
  }

 private:
  color::Code code() const { return static_cast<color::Code>(conversion_.code); }

  color::HostOptions host_options() const {
    return problem_.route == Route::host ? color::HostOptions{} : small_tiles;
  }

  ColorProblem cropped(std::array<std::size_t, 2> origin, std::array<std::size_t, 2> size) const {
    auto pixels = std::make_shared<std::vector<Color>>();
    for (std::size_t i = 0; i < size[0] * size[1]; ++i) {
      pixels->push_back(source_.picture.get(source_.operand.initial(0), origin[0] + i % size[0],
                                            origin[1] + i / size[0]));
    }
    ColorProblem part = problem_;
    part.geometry.width = size[0];
    part.geometry.height = size[1];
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

  Side add_side(const std::string& name, Role role, const Format& format, std::size_t channels,
                const Placement& placement) {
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
    if (!problem_.closeness) {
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
      // A row whose input and output both repeat a right one's is right. A mosaic's borders differ.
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

  MapPixel map_pixel(std::size_t x, std::size_t y, const Bytes* reference) const {
    const Picture& target = target_.picture;
    const Permitted expected = allowed(x, y, reference);
    MapPixel map_pixel = {is_right(x, y, expected)};
    for (std::size_t i = 0; i < target.components(); ++i) {
      const double got = target.get(target_.operand.result(0), x, y, i);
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
    std::vector<double> got;
    got.reserve(components.size());
    for (const std::size_t i : components) {
      got.push_back(target.get(target_.operand.result(0), x, y, i));
    }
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
    const Color got = target.get(target_.operand.result(0), x, y);
    Strings inputs;
    for (std::size_t i = 0; i < source_.picture.components(); ++i) {
      inputs.push_back(describe_number(source_.picture.get(source_.operand.initial(0), x, y, i)));
    }
    Strings results;
    Strings ranges;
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
            tuple_of(ranges, conversion_.target), explain(x, y, reference, unwritten)};
  }

  // In the order of memory.
  static std::string tuple_of(Strings components, const Format& format) {
    if (components.size() == 1) {
      return components.front();
    }
    if (format.order == "bgr") {
      std::swap(components[0], components[2]);
    }
    return "(" + join(components, ", ") + ")";
  }

  Case& context_;
  Converter& converter_;
  ColorProblem problem_;
  const Conversion& conversion_;
  bool in_place_;
  bool by_host_call_;
  const Device* memory_;
  Side source_;
  Side target_;
  std::size_t period_ = 0;
};

}  // namespace

void add_conversion(Trials& trials, Case& context, const ColorProblem& problem) {
  add_trial<ConversionTrial>(trials, std::ref(context), problem);
}

}  // namespace clvet::color_suite
