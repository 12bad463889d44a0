// The cases in which one argument of a conversion is wrong.
#include <algorithm>

#include "record/patterns.hpp"
#include "suites/color/converters.hpp"
#include "suites/color/trials.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

// The images have sizes, channels and depths, and no place in memory yet.
struct BadCall {
  color::Image source;
  color::Image target;
};

using BadCalls = std::vector<BadCall>;
using Counts = std::vector<std::size_t>;

constexpr std::array every_depth = {Depth::u8, Depth::u16, Depth::f32};
// Every conversion takes a source of this width and this many rows.
constexpr std::size_t legal_side = 6;

// The target has the size that OpenCV would give it, so that OpenCV keeps the guarded buffer.
BadCall call_with(const Conversion& conversion, Depth depth, Channels channels,
                  std::size_t width = legal_side, std::size_t rows = legal_side) {
  const std::size_t height = conversion.source.is_420() ? rows * 2 / 3 : rows;
  const std::size_t target_rows = conversion.target.is_420() ? rows / 2 * 3 : height;
  return {{nullptr, width, rows, channels.source, library_depth(depth)},
          {nullptr, width, target_rows, channels.target, library_depth(depth)}};
}

BadCall legal_call(const Conversion& conversion, Depth depth) {
  return call_with(conversion, depth, conversion.channel_counts().front());
}

BadCalls calls_at(const Conversion& conversion, Depth depth, const Counts& widths,
                  const Counts& row_counts) {
  BadCalls calls;
  for (const Channels& channels : conversion.channel_counts()) {
    for (const std::size_t width : widths) {
      for (const std::size_t rows : row_counts) {
        calls.push_back(call_with(conversion, depth, channels, width, rows));
      }
    }
  }
  return calls;
}

BadCalls bad_widths(const Conversion& conversion, Depth depth) {
  // The two largest widths end just before and just after a whole number of vectors.
  const Counts odd = conversion.involves(Model::video) ? Counts{3, 1, 127, 129} : Counts{};
  return calls_at(conversion, depth, conversion.involves(Model::bayer) ? Counts{2, 1} : odd,
                  {legal_side});
}

BadCalls bad_heights(const Conversion& conversion, Depth depth) {
  Counts row_counts;
  if (conversion.involves(Model::bayer)) {
    row_counts = {2, 1};
  } else if (conversion.source.is_420()) {
    row_counts = {4, 5, 2};
  } else if (conversion.target.is_420()) {
    row_counts = {3, 5};
  }
  return calls_at(conversion, depth, {legal_side, 130}, row_counts);
}

template <std::size_t Channels::*side>
BadCalls bad_channels(const Conversion& conversion, Depth depth) {
  std::vector<Channels> legal = conversion.channel_counts();
  // Both libraries let a code that reorders RGB take gray too.
  if (conversion.source.model == conversion.target.model) {
    legal.push_back({1, legal.front().target});
  }
  BadCalls calls;
  Channels channels = legal.front();
  for (channels.*side = 1; channels.*side <= 5; ++(channels.*side)) {
    if (std::ranges::count(legal, channels.*side, side) == 0) {
      calls.push_back(call_with(conversion, depth, channels));
    }
  }
  return calls;
}

BadCalls bad_source_depths(const Conversion& conversion, Depth /*depth*/) {
  BadCalls calls;
  for (const Depth other : every_depth) {
    if (!contains(conversion.depths(), other)) {
      calls.push_back(legal_call(conversion, other));
    }
  }
  return calls;
}

BadCalls bad_target_depths(const Conversion& conversion, Depth /*depth*/) {
  BadCalls calls;
  for (const Depth depth : conversion.depths()) {
    for (const Depth other : every_depth) {
      if (other != depth) {
        calls.emplace_back(legal_call(conversion, depth)).target.depth = library_depth(other);
      }
    }
  }
  return calls;
}

BadCalls bad_target_sizes(const Conversion& conversion, Depth depth) {
  BadCalls calls;
  for (const auto side : {&color::Image::width, &color::Image::height}) {
    calls.emplace_back(legal_call(conversion, depth)).target.*side -= 2;
    calls.emplace_back(legal_call(conversion, depth)).target.*side += 2;
  }
  return calls;
}

struct BadArgument {
  std::string_view name;
  // It gives no calls if the conversion has no such rule. `depth` is one that the conversion takes.
  BadCalls (*calls)(const Conversion&, Depth depth);
  // A library has loops of its own for each depth, and a wrong size may reach them.
  bool has_case_per_depth = false;
};

constexpr auto bad_arguments = std::to_array<BadArgument>({
    {"width", bad_widths, true},
    {"height", bad_heights, true},
    {"source_channels", bad_channels<&Channels::source>},
    {"target_channels", bad_channels<&Channels::target>},
    {"source_depth", bad_source_depths},
    {"target_depth", bad_target_depths},
    {"target_size", bad_target_sizes},
});

constexpr Bound refusal_bound = {Basis::spec, "docs/color.md, \"Errors\""};

// This byte, repeated, is an ordinary sample at any depth. Other cases test NaN and huge floats.
constexpr std::byte ordinary_byte{0x3c};

std::size_t bytes_per_sample(const color::Image& image) {
  return sample_bytes(static_cast<Depth>(image.depth));
}

std::string describe_image(const color::Image& image) {
  return fmt::format("{}x{} pixels with {} of {} bits", image.width, image.height,
                     counted(image.channels, "channel"), 8 * bytes_per_sample(image));
}

class ErrorTrial : public OperandTrial {
 public:
  ErrorTrial(Case& context, const Conversion& conversion, const BadCall& call, bool on_host)
      : context_(context),
        converter_(context.subject<Converter>()),
        conversion_(conversion),
        call_(call),
        by_host_call_(on_host && converter_.has_host_call()),
        source_(place("source", Role::input, call_.source)),
        target_(place("target", Role::output, call_.target)) {}

  std::string describe() const override {
    return fmt::format("a source of {} and a target of {}{}", describe_image(call_.source),
                       describe_image(call_.target), by_host_call_ ? ", in host memory" : "");
  }

  void launch() override {
    refused_ = false;
    try {
      converter_.run(conversion_call());
    } catch (const Refusal&) {
      refused_ = true;
    } catch (const TargetReplaced&) {
      // That is OpenCV's documented answer to a target of another size or type.
      refused_ = true;
    }
  }

  std::string reproducer(bool has_result) const override {
    Reproducer program = converter_.cpp_call(conversion_call());
    program.verdict = has_result ? c_verdict_on_result() : "";
    return c_program_of(context_.device, context_.id, program);
  }

 private:
  ConversionCall conversion_call() const {
    const View source = {call_.source, source_.host(), source_.name()};
    const View target = {call_.target, target_.host(), target_.name()};
    const auto options = by_host_call_ ? std::optional(color::HostOptions{}) : std::nullopt;
    return {conversion_, source, target, options, true};
  }

  // The rows have no gaps, since other cases test that a step is respected. The guard zones are
  // wide enough that an overrun by a few rows stays within them.
  Operand& place(const char* name, Role role, color::Image& image) {
    const std::size_t pixel = image.channels * bytes_per_sample(image);
    image.step = image.width * pixel;
    image.offset = 4 * image.step + 64 * pixel;
    const BufferLayout shape = {
        .offset = image.offset, .extents = {image.step * image.height, 1, 1}, .tail = image.offset};
    Operand& operand = add({name, role, shape, by_host_call_ ? nullptr : context_.memory()});
    if (role == Role::input) {
      std::fill_n(operand.initial(0), shape.count(), ordinary_byte);
    }
    image.buffer = operand.buffer();
    return operand;
  }

  Verdict judge_values(const Bytes* /*reference*/) const override {
    if (!converter_.promises_refusal()) {
      return std::nullopt;
    }
    if (!refused_) {
      return Failure(refusal_bound, "a broken call was accepted", "", "success", "a refusal",
                     patterns::accepted);
    }
    if (target_.first_change()) {
      return Failure(refusal_bound, "a refused call changed the target", "", "other bytes",
                     "no change");
    }
    return std::nullopt;
  }

  std::string c_verdict_on_result() const {
    if (std::string damage = c_verdict_on_damage(); !damage.empty()) {
      return damage;
    }
    const auto byte = target_.first_change();
    return refused_ && byte ? target_.c_unchanged(*byte)
                            : c_verdict({"refused"}, {{Allowed::exactly(1)}});
  }

  Case& context_;
  Converter& converter_;
  const Conversion& conversion_;
  BadCall call_;
  bool by_host_call_;
  Operand& source_;
  Operand& target_;
  bool refused_ = false;
};

}  // namespace

void add_error_cases(std::vector<CaseId>& cases, const Conversion& conversion) {
  const CaseId stem("color", conversion.name);
  for (const auto& [name, calls, per_depth] : bad_arguments) {
    for (const Depth depth : per_depth ? conversion.depths() : std::vector{Depth::u8}) {
      if (!calls(conversion, depth).empty()) {
        const CaseId id = per_depth ? stem.with("depth", name_of(depth)) : stem;
        cases.push_back(id.with("bound", errors_bound).with("broken", name));
      }
    }
  }
}

Trials error_trials(Case& context, const Conversion& conversion) {
  const BadArgument& bad_argument = row_named(bad_arguments, context.id.at("broken"));
  Trials trials;
  for (const BadCall& call : bad_argument.calls(conversion, depth_of(context.id))) {
    // A library with no host call gets both too, since its reference must have the same trials.
    for (const bool on_host : {false, true}) {
      add_trial<ErrorTrial>(trials, std::ref(context), std::cref(conversion), call, on_host);
    }
  }
  return trials;
}

}  // namespace clvet::color_suite
