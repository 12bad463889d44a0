#include "suites/user/rounding.hpp"

#include "suites/user/agreement.hpp"

namespace clvet::user_suite {
namespace {

// Each is tried with both signs, so one of the two crosses a threshold that a value is close to.
constexpr std::uint64_t nudge_patterns = 3;
// How many times larger than what rounding is seen to do a difference may be, in count and in size.
constexpr double margin = 4;

const Stage rounding_stage = {"a launch that tests whether rounding explains a difference", false};

// The values of one result that are beyond the policy.
struct Gap {
  double count = 0;
  double largest = 0;
};

using Gaps = std::map<std::size_t, Gap>;  // by slot

// For memory whose type is not known: the real type that nearly all of it fits, if any does.
std::optional<ScalarType> likely_real_type(const KernelTraits& traits, const Bytes& bytes) {
  for (const ScalarType& type : {scalar::f32, scalar::f64}) {
    std::size_t misfits = 0;
    std::size_t count = 0;
    for (std::size_t at = 0; at + type.size <= bytes.size(); at += type.size) {
      const double number = type.load(&bytes[at]);
      count += number != 0 ? 1 : 0;
      misfits += is_plausible(number) ? 0 : 1;
    }
    if ((type.size == 8 ? traits.has_doubles : traits.has_floats) && misfits * 8 < count) {
      return type;
    }
  }
  return std::nullopt;
}

Gap gap_between(LaunchSet& launches, std::size_t index, const Array& other) {
  const Output& first = launches.outcome().outputs.at(index);
  Agreement agreement(launches, index, first, false);
  const Array excused = agreement.excuse(first.values, other).value_or(other);
  ElementType type = first.values.type;
  if (launches.problem.slots[index].written->compare == Compare::any_type) {
    type = likely_real_type(launches.traits(), first.values.bytes).value_or(type.lane());
  }
  Gap gap;
  for (std::size_t at = 0; at + type.size <= excused.bytes.size(); at += type.size) {
    const double one = type.load(&first.values.bytes[at]);
    const double another = type.load(&excused.bytes[at]);
    const double size = std::isnan(one) != std::isnan(another) ? INFINITY : std::abs(one - another);
    if (size > slack(type, one, agreement.tolerance)) {
      gap = {gap.count + 1, std::max(gap.largest, size)};
    }
  }
  return gap;
}

// Changes each real by up to 16 times the unit roundoff, or a sixteenth of the policy's tolerance
// with fast math. A half has too few digits for that, and changes by up to two steps.
void nudge(const KernelTraits& traits, const ScalarType& type, Bytes& bytes, Random& random,
           double sign) {
  const double roundoff =
      (type.size == 8 && traits.has_floats ? binary32 : type.format()).unit_roundoff();
  const double most =
      std::max((type.size == 2 ? 4 : 16) * roundoff, traits.has_fast_math ? 0x1p-12 : 0);
  for (std::size_t at = 0; at + type.size <= bytes.size(); at += type.size) {
    const double factor = 1 + sign * most * random.uniform(-1, 1);
    if (const double number = type.load(&bytes[at]); is_plausible(number)) {
      type.store(&bytes[at], number * factor);
    }
  }
}

// A kernel reads a normalized image as floats, which devices round differently. So it gets an image
// of those floats, which can be changed by less than a level.
void turn_into_floats(Slot& slot, Array& pixels) {
  const std::size_t lanes = slot.type.lanes;
  Array floats({scalar::f32, lanes}, pixels.extents);
  for (std::size_t i = 0; i < floats.count(); ++i) {
    floats.type.store(floats.at(i), std::max(pixels.number(i) / slot.type.scale, -1.0));
  }
  slot.image->format.image_channel_data_type = CL_FLOAT;
  slot.type = floats.type;
  slot.stride = floats.type.stored_size();
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    slot.lane_offsets[lane] = lane * floats.type.size;
  }
  pixels = std::move(floats);
}

bool can_turn_into_floats(const FileProblem& problem, std::size_t index) {
  const Slot& slot = problem.slots[index];
  return slot.image && slot.type.is_normalized() && slot.kind() == Kind::input &&
         std::ranges::count(problem.slots, slot.storage, &Slot::storage) == 1 &&
         contains(std::array<cl_uint, 3>{CL_R, CL_RG, CL_RGBA},
                  slot.image->format.image_channel_order);
}

Outcome launch_nudged(const LaunchSet& launches, std::uint64_t seed, double sign) {
  FileProblem problem = launches.problem;
  Contents contents = launches.contents;
  Random random(seed);
  // Half of a pointer may look like a float.
  const bool may_guess = std::ranges::none_of(problem.slots, &Slot::svm_address);
  for (std::size_t i = 0; i < problem.slots.size(); ++i) {
    Slot& slot = problem.slots[i];
    if (contents[i] && can_turn_into_floats(problem, i)) {
      turn_into_floats(slot, *contents[i]);
    }
    Bytes& bytes = contents[i] ? contents[i]->bytes : slot.value;
    if (slot.type.is_real()) {
      nudge(launches.traits(), slot.type, bytes, random, sign);
    } else if (may_guess && slot.type_name == "uchar" && contents[i]) {
      if (const auto type = likely_real_type(launches.traits(), bytes)) {
        nudge(launches.traits(), *type, bytes, random, sign);
      }
    }
  }
  return launch_once(launches.context, {&problem, &problem.subject, &contents}, rounding_stage);
}

// Both are ways to round that OpenCL leaves to the compiler, or that an option permits.
Outcome launch_rebuilt(const LaunchSet& launches, bool is_strict) {
  FileProblem problem = launches.problem;
  for (KernelLaunch& call : problem.subject.launches) {
    call.beginning = is_strict ? "#pragma OPENCL FP_CONTRACT OFF\n" : "";
    call.options += is_strict ? "" : " -cl-unsafe-math-optimizations";
  }
  return launch_once(launches.context, {&problem, &problem.subject, &launches.contents},
                     rounding_stage);
}

}  // namespace

std::map<std::size_t, Array> results_of(const Outcome& outcome) {
  std::map<std::size_t, Array> results;
  for (const auto& [index, output] : outcome.outputs) {
    results.emplace(index, output.values);
  }
  return results;
}

bool rounding_explains(LaunchSet& launches, const std::map<std::size_t, Array>& other) {
  Gaps unexplained;
  for (const auto& [index, values] : other) {
    const Slot& slot = launches.problem.slots[index];
    // What the file states of a result has the last word.
    if (!launches.traits().has_reals || slot.tolerance || slot.written->length ||
        !contains(std::array{Compare::values, Compare::any_type}, slot.written->compare)) {
      return false;
    }
    if (const Gap gap = gap_between(launches, index, values); gap.count > 0) {
      unexplained[index] = gap;
    }
  }
  Gaps seen;
  // `most_share` is the share of a result's values that the outcome can explain.
  const auto explains_the_rest = [&](const Outcome& outcome, double most_share) {
    std::erase_if(unexplained, [&](const auto& entry) {
      const auto& [index, gap] = entry;
      const Array& values = outcome.outputs.at(index).values;
      const Gap moved = gap_between(launches, index, values);
      if (gap.count > most_share * static_cast<double>(values.count())) {
        return false;
      }
      Gap& most = seen[index];
      most = {std::max(most.count, moved.count), std::max(most.largest, moved.largest)};
      return gap.count <= margin * most.count && gap.largest <= margin * most.largest;
    });
    return unexplained.empty();
  };
  if (unexplained.empty()) {
    return false;
  }
  try {
    for (std::uint64_t number = 0; number < 2 * nudge_patterns; ++number) {
      if (explains_the_rest(launch_nudged(launches, number / 2, number % 2 == 0 ? 1 : -1), 1)) {
        return true;
      }
    }
    // A kernel's inputs may all be integers. But another build may also just lack a miscompile, so
    // it explains only a few values.
    constexpr double few = 1.0 / 8;
    return explains_the_rest(launch_rebuilt(launches, true), few) ||
           explains_the_rest(launch_rebuilt(launches, false), few);
  } catch (const std::runtime_error&) {
    // A launch that cannot be made explains nothing.
    launches.context.report_stage({});
    return false;
  }
}

}  // namespace clvet::user_suite
