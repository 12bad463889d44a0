#include "oracle/builtin/screen.hpp"

#include <gmock/gmock.h>

#include "suites/builtin/inputs.hpp"

namespace clvet::builtin {
namespace {

using builtin_suite::Effort;
using builtin_suite::nearest_value;
using builtin_suite::stepped;

// The first value of the type, up or down from the reference, that the oracle does not permit.
std::optional<double> first_wrong(const ScalarType& type, const Expected& expected, int direction) {
  const Interval hull = expected.allowed.hull();
  const double end = direction > 0 ? hull.high : hull.low;
  if (std::isnan(expected.reference)) {
    return direction;
  }
  const auto wrong =
      static_cast<double>(number_of(type, stepped(type, nearest_value(type, end), direction)));
  // A screen compares doubles, which do not tell the ends of a long's range from their neighbours.
  const bool is_told_apart = type.is_real() || std::abs(end) < 0x1p53;
  return is_told_apart && !expected.allowed.contains(wrong) ? std::optional(wrong) : std::nullopt;
}

void hold_to_oracle(const Overload& overload, const Profile& profile, Effort effort) {
  const Screen screen(overload, profile);
  Oracle oracle(profile);
  Random random(1);
  for (const Values& values : builtin_suite::lane_inputs(overload, effort, oracle, random)) {
    const Expected& expected = oracle.expect(overload, values);
    const auto input = static_cast<std::uint32_t>(values[0]);
    const auto x = std::bit_cast<float>(input);
    ASSERT_TRUE(screen.agrees(screen.value(x), expected)) << x << " gives " << screen.value(x);
    // A screen may leave a special value to the default cases, and with it what may be flushed to
    // one.
    const bool may_be_zero = binary32.is_denormal(x) && !profile.of(scalar::f32).has_subnormals;
    if (!expected.is_defined || expected.promise == Promise::special ||
        (may_be_zero && !screen.is_suspect(screen.estimate(0, 12345).error))) {
      continue;
    }
    for (const int direction : {-1, 1}) {
      const auto wrong = first_wrong(overload.result(), expected, direction);
      ASSERT_TRUE(!wrong || screen.is_suspect(screen.estimate(input, *wrong).error))
          << x << " may give " << *wrong << " for " << expected.allowed.describe();
    }
  }
}

void hold_all_to_oracle(Effort effort) {
  const Profile flushes_all = {.by_size = {Arithmetic{false}, {false}, {}}};
  int screened = 0;
  for (const Function& function : all_functions()) {
    if (has_screen(function)) {
      SCOPED_TRACE(function.name + function.keys);
      ++screened;
      for (const Profile& profile : {Profile(), flushes_all}) {
        hold_to_oracle({function, scalar::f32, 1}, profile, effort);
      }
    }
  }
  EXPECT_GT(screened, 150);
}

TEST(BuiltinScreen, IsNearMpfrAndSuspectsTheFirstWrongValue) {
  hold_all_to_oracle(Effort::few);
}

TEST(ReleaseBuiltinScreen, IsNearMpfrAndSuspectsTheFirstWrongValue) {
  hold_all_to_oracle(Effort::full);
}

TEST(BuiltinScreen, ExistsForEveryFunctionOfOneFloat) {
  Strings without;
  for (const Function& function : all_functions()) {
    const Overload overload(function, function.types.front(), 1);
    if (contains(function.types, scalar::f32) && overload.operands.size() == 1 &&
        function.kind == Kind::lane_by_lane && function.math == Math::strict &&
        function.space == Space::private_memory && !has_screen(function)) {
      add_unique(without, function.name);
    }
  }
  // The operand of nan is an integer, and a cast is a conversion under another name.
  EXPECT_THAT(without, ::testing::UnorderedElementsAre("nan", "cast", "as_type"));
}

}  // namespace
}  // namespace clvet::builtin
