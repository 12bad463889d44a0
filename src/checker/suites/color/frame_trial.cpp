#include "suites/color/frame_trial.hpp"

#include "harness/diagnosis.hpp"
#include "record/patterns.hpp"
#include "suites/color/trials.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

using PlaneOperands = std::vector<Operand*>;

template <class Address>
PlaneAddresses addresses_of(const PlaneOperands& planes, Address address) {
  PlaneAddresses addresses = {};
  std::ranges::transform(planes, addresses.begin(), address);
  return addresses;
}

PlaneAddresses before_launch(const PlaneOperands& planes) {
  return addresses_of(planes, [](const Operand* plane) { return plane->initial(0); });
}

PlaneAddresses after_launch(const PlaneOperands& planes) {
  return addresses_of(planes, [](const Operand* plane) { return plane->result(0); });
}

std::string describe_frame(const FramePicture& picture, const PlaneOperands& planes) {
  Strings offsets;
  Strings pitches;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    offsets.push_back(std::to_string(planes[i]->shape().offset));
    pitches.push_back(std::to_string(picture.pitch(i)));
  }
  return fmt::format("{} with offset {} and pitch {}", picture.format.name, join(offsets, ", "),
                     join(pitches, ", "));
}

std::string as_tuple(const Strings& components) {
  return components.size() == 1 ? components.front() : "(" + join(components, ", ") + ")";
}

class FrameTrial : public OperandTrial {
 public:
  FrameTrial(Case& context, const FrameProblem& problem)
      : context_(context), converter_(context.subject<Converter>()), problem_(problem) {
    FrameConversion& conversion = problem_.conversion;
    source_ = add_planes("source", Role::input, conversion.source, problem.source_planes);
    target_ = add_planes("target", Role::output, conversion.target, problem.target_planes);
    std::array<std::byte*, 3> planes = {};
    std::ranges::transform(source_, planes.begin(), [](Operand* one) { return one->initial(0); });
    period_ = fill_frame(context, problem_, planes);
  }

  std::string describe() const override {
    constexpr std::array places = {"", " in images", " in host memory"};
    const VideoSettings& settings = problem_.conversion.settings;
    const bool repeats = target().format.is_rgb() && !settings.interpolates;
    return fmt::format("{}x{} pixels{}, from {} to {}; {}, {} range, chroma {}", target().width,
                       target().height, places.at(static_cast<std::size_t>(problem_.memory)),
                       describe_frame(source(), source_), describe_frame(target(), target_),
                       settings.matrix.name, settings.is_full_range ? "full" : "limited",
                       repeats ? "repeated" : settings.siting.name);
  }

  void launch() override { converter_.convert_frame(call(problem_.memory)); }

  void round_trip() override { converter_.convert_frame(call(FrameMemory::host)); }

  Work work() const override {
    Work work;
    for (const FramePicture* picture : {&source(), &target()}) {
      for (std::size_t i = 0; i < picture->format.planes(); ++i) {
        work.bytes += static_cast<double>(picture->rows(i) * picture->row_bytes(i));
      }
    }
    return work;
  }

  // The target's planes with no gaps, whatever padding the library was given.
  Bytes outputs() const override {
    Bytes packed;
    for (std::size_t i = 0; i < target_.size(); ++i) {
      for (std::size_t y = 0; y < target().rows(i); ++y) {
        const std::byte* row = target_[i]->result(0, y);
        packed.insert(packed.end(), row, row + target().row_bytes(i));
      }
    }
    return packed;
  }

  // Tries each half of the rows, each half of the columns, and then no offsets or gaps.
  Trials smaller() const override {
    const std::array whole = {target().width, target().height};
    Trials trials;
    for (const std::size_t axis : {1, 0}) {
      // An even cut keeps the chroma in phase.
      const std::size_t cut = (whole[axis] + 1) / 4 * 2;
      std::array size = whole;
      size[axis] -= cut;
      FrameProblem part = problem_;
      part.resize(size[0], size[1]);
      for (int half = 0; half < 2 && cut > 0; ++half, part.origin[axis] += cut) {
        add_frame_trial(trials, context_, part);
      }
    }
    const auto is_placed = [](const Placement& at) { return at.offset + at.row_gap > 0; };
    if (std::ranges::any_of(problem_.source_planes, is_placed) ||
        std::ranges::any_of(problem_.target_planes, is_placed)) {
      FrameProblem plain = problem_;
      plain.source_planes = plain.target_planes = {};
      add_frame_trial(trials, context_, plain);
    }
    return trials;
  }

  std::string reproducer(bool has_result) const override {
    Reproducer program = converter_.cpp_frame_call(call(problem_.memory));
    program.definitions += c_sample_reader;
    program.verdict = has_result ? c_verdict_on_result() : "";
    return c_program_of(context_.device, context_.id, program);
  }

 private:
  const FramePicture& source() const { return problem_.conversion.source; }
  const FramePicture& target() const { return problem_.conversion.target; }

  PlaneOperands add_planes(const char* name, Role role, FramePicture& picture,
                           const std::array<Placement, 3>& placements) {
    const Device* memory = problem_.memory == FrameMemory::buffers ? context_.memory() : nullptr;
    // FFmpeg asks for rows that are aligned and padded to its vectors, and it may use the padding.
    const bool is_padded = !converter_.takes_any_alignment();
    const std::size_t unit = is_padded ? 64 : 1;
    // A guard zone would hide a stray read from a simulator.
    const std::size_t tail = memory != nullptr && memory->is_simulator() ? 0 : 64;
    PlaneOperands planes;
    for (std::size_t i = 0; i < picture.format.planes(); ++i) {
      const std::size_t row = picture.row_bytes(i);
      const std::size_t used = is_padded ? (cl::divide_up(row, unit) + 1) * unit : row;
      picture.gaps[i] = used - row + cl::divide_up(placements[i].row_gap, unit) * unit;
      const BufferLayout shape = {.offset = cl::divide_up(placements[i].offset, unit) * unit,
                                  .extents = {used, picture.rows(i), 1},
                                  .strides = {1, picture.pitch(i), 0},
                                  .tail = tail};
      planes.push_back(&add({name + std::to_string(i), role, shape, memory}));
    }
    return planes;
  }

  FrameCall call(FrameMemory memory) const {
    const auto views = [](const PlaneOperands& planes) {
      std::vector<PlaneView> all;
      for (Operand* plane : planes) {
        all.push_back({plane->buffer(), plane->host(), plane->shape().offset, plane->name()});
      }
      return all;
    };
    return {problem_.conversion, views(source_), views(target_), memory, problem_.host_options};
  }

  // One pixel's components: those that it owns, with what each is and may be.
  MapPixel examine_pixel(std::size_t x, std::size_t y, const Bytes* reference) const {
    const Permitted expected =
        permitted(problem_.conversion, *problem_.accuracy, before_launch(source_), x, y);
    MapPixel pixel = {true};
    for (std::size_t i = 0; i < target().format.components && target().owns(x, y, i); ++i) {
      auto [low, high] = expected.components[i];
      if (reference != nullptr) {
        // The subject and the reference may each lie anywhere in the oracle's range.
        const double value = reference_sample(*reference, x, y, i);
        std::tie(low, high) = std::pair(value - (high - low), value + (high - low));
      }
      const double got = target().get(after_launch(target_), x, y, i);
      const bool is_code = target().depth == Depth::f32 || got == std::floor(got);
      pixel.right = pixel.right && is_code && got >= low && got <= high;
      pixel.got.push_back(got);
      pixel.allowed.push_back(Allowed::between(low, high));
    }
    return pixel;
  }

  double reference_sample(const Bytes& reference, std::size_t x, std::size_t y,
                          std::size_t component) const {
    FramePicture packed = target();
    packed.gaps = {};
    PlaneAddresses planes = {reference.data()};
    for (std::size_t i = 1; i < target_.size(); ++i) {
      planes[i] = planes[i - 1] + packed.rows(i - 1) * packed.row_bytes(i - 1);
    }
    return packed.get(planes, x, y, component);
  }

  bool repeats_output(std::size_t y) const {
    for (std::size_t i = 0; i < target_.size(); ++i) {
      const std::size_t sharing = target().sharing(i, 1);
      if (std::memcmp(target_[i]->result(0, y / sharing),
                      target_[i]->result(0, (y - period_) / sharing), target().row_bytes(i)) != 0) {
        return false;
      }
    }
    return true;
  }

  Tally examine(const Bytes* reference) const {
    Tally tally;
    std::vector<bool> right_rows(target().height, true);
    for (std::size_t y = 0; y < target().height; ++y) {
      // A row is right if its input and output repeat those of a right row. The rows near the top
      // and the bottom are always judged, since their chroma has fewer neighbours.
      const bool known = y >= period_ + 2 && y + 2 < target().height && right_rows[y - period_] &&
                         repeats_output(y);
      for (std::size_t x = 0; x < target().width; ++x) {
        const bool right = known || examine_pixel(x, y, reference).right;
        if (!right) {
          right_rows[y] = false;
        }
        tally.note(right, [&] { return evidence(x, y, reference); });
      }
    }
    return tally;
  }

  Verdict judge_values(const Bytes* reference) const override {
    if (!problem_.accuracy) {
      return std::nullopt;
    }
    Tally tally = examine(reference);
    if (tally.has_wrong()) {
      const std::size_t width = target().width;
      tally.illustrate(map_pixels(
          "pixel", width, tally.judged(), tally.first_wrong(),
          [&](std::size_t i) { return examine_pixel(i % width, i / width, reference); }));
    }
    return tally.verdict("pixel");
  }

  Tally::Evidence evidence(std::size_t x, std::size_t y, const Bytes* reference) const {
    const MapPixel pixel = examine_pixel(x, y, reference);
    Strings inputs;
    for (std::size_t i = 0; i < 3; ++i) {
      inputs.push_back(describe_number(source().get(before_launch(source_), x, y, i)));
    }
    Strings results;
    Strings ranges;
    bool unwritten = true;
    for (std::size_t i = 0; i < pixel.got.size(); ++i) {
      results.push_back(describe_number(pixel.got[i]));
      ranges.push_back(pixel.allowed[i].describe());
      unwritten = unwritten && pixel.got[i] == target().get(before_launch(target_), x, y, i);
    }
    Strings found = unwritten ? Strings{patterns::not_written} : Strings{};
    explain_pixel(found, pixel.got, {pixel.allowed});
    return {frame_bound(*problem_.accuracy),
            fmt::format("pixel ({}, {}) is {} {}", x, y, source().format.is_rgb() ? "RGB" : "YUV",
                        as_tuple(inputs)),
            as_tuple(results) + (unwritten ? ", not written" : ""), as_tuple(ranges), found};
  }

  std::string c_verdict_on_result() const {
    if (std::string damage = c_verdict_on_damage(); !damage.empty()) {
      return damage;
    }
    const std::size_t first = examine(nullptr).first_wrong();
    const std::size_t x = first % target().width;
    const std::size_t y = first / target().width;
    const MapPixel pixel = examine_pixel(x, y, nullptr);
    Strings samples;
    for (std::size_t i = 0; i < pixel.got.size(); ++i) {
      const Operand& plane = *target_[target().format.places[i].plane];
      const int shift = target().format.shift;
      samples.push_back(fmt::format("sample<{}>({} + {}){}", c_name(sample_type(target().depth)),
                                    plane.name(), plane.shape().offset + target().locate(x, y, i),
                                    shift == 0 ? "" : fmt::format(" / {}.0", 1 << shift)));
    }
    return c_verdict(samples, {pixel.allowed});
  }

  Case& context_;
  Converter& converter_;
  FrameProblem problem_;
  PlaneOperands source_;
  PlaneOperands target_;
  std::size_t period_ = 0;
};

}  // namespace

void add_frame_trial(Trials& trials, Case& context, const FrameProblem& problem) {
  add_trial<FrameTrial>(trials, std::ref(context), problem);
}

}  // namespace clvet::color_suite
