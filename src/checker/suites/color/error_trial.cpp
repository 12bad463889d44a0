#include "suites/color/error_trial.hpp"

#include <algorithm>

#include "oracle/color/picture.hpp"
#include "record/patterns.hpp"
#include "suites/color/converters.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

constexpr Bound refusal_bound = {Basis::spec, "docs/color.md, \"Errors\""};

// Repeated, it is an ordinary sample at any depth. NaN and huge floats are another case's promise.
constexpr std::byte ordinary_byte{0x3c};

std::size_t bytes_per_sample(const color::Image& image) {
  return color_oracle::sample_bytes(static_cast<color_oracle::Depth>(image.depth));
}

std::string describe_image(const color::Image& image) {
  return fmt::format("{}x{} pixels with {} of {} bits", image.width, image.height,
                     counted(image.channels, "channel"), 8 * bytes_per_sample(image));
}

class ErrorTrial : public OperandTrial {
 public:
  ErrorTrial(Case& context, const color_oracle::Conversion& conversion, const BadCall& call,
             bool on_host)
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
    const auto code = static_cast<color::Code>(conversion_.code);
    const View source = {call_.source, source_.host()};
    const View target = {call_.target, target_.host()};
    refused_ = false;
    try {
      if (by_host_call_) {
        converter_.convert_host(code, source, target, {});
      } else {
        converter_.convert(code, source, target);
      }
    } catch (const Refusal&) {
      refused_ = true;
    } catch (const TargetReplaced&) {
      // That is OpenCV's documented answer to a target of another size or type.
      refused_ = true;
    }
  }

  std::string reproducer(bool has_result) const override {
    Reproducer program = converter_.transcribe(
        {conversion_.name, conversion_.code, call_.source, call_.target, source_.name(),
         target_.name(), by_host_call_ ? std::optional(color::HostOptions{}) : std::nullopt, true});
    program.verdict = has_result ? c_verdict_on_result() : "";
    return c_program_of(context_.device, context_.id, program);
  }

 private:
  // The rows have no gaps, since keeping to a step is another case's promise. The guard zones are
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
  const color_oracle::Conversion& conversion_;
  BadCall call_;
  bool by_host_call_;
  Operand& source_;
  Operand& target_;
  bool refused_ = false;
};

}  // namespace

void add_error_trials(Trials& trials, Case& context, const color_oracle::Conversion& conversion,
                      const BadCall& call) {
  // Even without such a call, since a subject and its reference must have the same trials.
  for (const bool on_host : {false, true}) {
    add_trial<ErrorTrial>(trials, std::ref(context), std::cref(conversion), call, on_host);
  }
}

}  // namespace clvet::color_suite
