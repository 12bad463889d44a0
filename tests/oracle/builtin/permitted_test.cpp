#include "oracle/builtin/permitted.hpp"

#include <gmock/gmock.h>

#include <cfloat>
#include <climits>

#include "numeric/random.hpp"

namespace clvet::builtin {
namespace {

using scalar::f16;
using scalar::f32;
using scalar::f64;
using scalar::i32;

constexpr Profile flushing = {.by_size = {Arithmetic{}, {.has_subnormals = false}, {}}};

// One lane of a call of the first row that has this name and type, and whose keys begin so.
struct OneCall {
  std::string name;
  ScalarType type;
  std::vector<Exact> operands;
  std::string keys = {};
  Profile profile = {};
  Math math = Math::strict;
  std::size_t width = 1;

  Expected expected() const {
    const auto row = std::ranges::find_if(all_functions(), [&](const Function& one) {
      return one.name == name && contains(one.types, type) && one.keys.starts_with(keys) &&
             one.math == math;
    });
    const Overload overload(all_functions().at(row - all_functions().begin()), type, width);
    Values values = {};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      values.at(i) = bits_of(overload.operands.at(i), operands[i]);
    }
    return expected_of({overload, profile, values});
  }

  std::string permitted() const {
    const Expected result = expected();
    return result.is_defined ? result.allowed.describe() : "undefined";
  }
};

TEST(BuiltinOracle, PermitsOnlyTheExactResultWhereThereIsOne) {
  const std::string stored = "/result=stored";
  for (const auto& [call, right] : std::vector<std::pair<OneCall, std::string>>{
           {{"mad_sat", i32, {-1, 1, 2}}, "1"},
           {{"mad_sat", scalar::i64, {1, 1, LONG_MAX}}, "9223372036854775807"},
           {{"mad_sat", scalar::i64, {LONG_MIN, LONG_MAX, LONG_MAX}}, "-9223372036854775808"},
           {{"mul_hi", scalar::u64, {ULONG_MAX, ULONG_MAX}}, "18446744073709551614"},
           {{"add_sat", i32, {3, INT_MAX}}, "2147483647"},
           {{"rhadd", scalar::i8, {-128, -127}}, "-127"},
           {{"abs", scalar::i8, {-128}}, "128"},
           {{"rotate", scalar::u8, {0x81, 9}}, "3"},
           {{"clz", scalar::i16, {0}}, "16"},
           {{"upsample", scalar::i8, {-1, 2}}, "-254"},
           {{"shift_left", scalar::u8, {1, 9}}, "512"},
           {{.name = "shift_left", .type = scalar::u8, .operands = {1, 9}, .width = 2}, "2"},
           {{"isless", f32, {1, 2}}, "1"},
           {{.name = "isless", .type = f32, .operands = {1, 2}, .width = 2}, "-1"},
           {{"select", i32, {5, 6, 1}}, "6"},
           {{.name = "select", .type = i32, .operands = {5, 6, 1}, .width = 2}, "5"},
           {{"convert", f32, {-2.5}, "/to=int/round=rtp"}, "-2"},
           {{"convert", f32, {NAN}, "/to=uint/round=default/sat=yes"}, "0"},
           {{"convert", i32, {0x1000001}, "/to=float/round=rtp"}, "16777218"},
           {{"convert", f32, {1e6}, "/to=half/round=rtz"}, "65504"},
           {{"lgamma_r", f32, {-0.5}, stored}, "-1"},
           {{"remquo", f32, {-7, 2}, stored}, "-4"},
           {{"remquo", f32, {INFINITY, 2}, stored}, "0"},
           {{"pown", f32, {NAN, 0}}, "1"},
           {{"pow", f32, {-0.0, -INFINITY}}, "inf"},
           {{"tanpi", f32, {1.5}}, "-inf"},
           {{"atan2pi", f32, {-INFINITY, -INFINITY}}, "-0.75"},
           {{"fma", f64, {1 + 0x1p-52, 1 - 0x1p-52, -1}}, describe_number(-0x1p-104)},
           {{"fract", f32, {-1e-20}}, describe_number(0x1.fffffep-1)},
           {{"add", i32, {INT_MAX, 1}}, "undefined"},
           {{"divide", i32, {1, 0}}, "undefined"},
           {{"mul24", i32, {1 << 23, 1}}, "undefined"},
           {{"clamp", f32, {0, 2, 1}}, "undefined"},
           {{"convert", f32, {0x1p31}, "/to=int/round=default/sat=no"}, "undefined"}}) {
    EXPECT_EQ(call.permitted(), right) << call.name << call.keys;
  }
}

// MPFR is the oracle. This shows that each row calls the right function of it.
TEST(BuiltinOracle, AgreesWithTheHostsMathLibrary) {
  const std::map<std::string, Exact (*)(Exact)> unary = {
      {"acos", acosl},    {"acosh", acoshl}, {"asin", asinl},   {"asinh", asinhl},
      {"atan", atanl},    {"atanh", atanhl}, {"cbrt", cbrtl},   {"cos", cosl},
      {"cosh", coshl},    {"erf", erfl},     {"erfc", erfcl},   {"exp", expl},
      {"exp2", exp2l},    {"exp10", exp10l}, {"expm1", expm1l}, {"log", logl},
      {"log2", log2l},    {"log10", log10l}, {"log1p", log1pl}, {"sin", sinl},
      {"sinh", sinhl},    {"sqrt", sqrtl},   {"tan", tanl},     {"tanh", tanhl},
      {"tgamma", tgammal}};
  const std::map<std::string, Exact (*)(Exact, Exact)> binary = {
      {"atan2", atan2l}, {"fdim", fdiml}, {"fmod", fmodl},
      {"hypot", hypotl}, {"pow", powl},   {"remainder", remainderl}};
  const auto expect_near = [](const OneCall& call, Exact right) {
    const Exact reference = call.expected().reference;
    EXPECT_TRUE(std::isnan(right) ? std::isnan(reference)
                                  : std::abs(reference - right) <= 0x1p-58 * std::abs(right))
        << call.name << " at " << call.operands[0];
  };
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    const double x = random.uniform(-2, 3);
    const double y = random.uniform(-2, 3);
    for (const auto& [name, function] : unary) {
      expect_near({name, f64, {x}}, function(x));
    }
    for (const auto& [name, function] : binary) {
      expect_near({name, f64, {x, y}}, function(x, y));
    }
  }
}

TEST(BuiltinOracle, PermitsTheLimitAndNotOneUlpMore) {
  const auto ends_in_ulps = [](const OneCall& call, double exact) {
    const Interval hull = call.expected().allowed.hull();
    const double ulp = call.type.format().ulp(exact);
    return std::pair((hull.low - exact) / ulp, (hull.high - exact) / ulp);
  };
  EXPECT_EQ(ends_in_ulps({"sqrt", f32, {9}}, 3), std::pair(-3.0, 3.0));
  EXPECT_EQ(ends_in_ulps({"sqrt", f32, {9}, "", {.is_embedded = true}}, 3), std::pair(-4.0, 4.0));
  EXPECT_EQ(ends_in_ulps({"sqrt", f16, {9}}, 3), std::pair(-1.0, 1.0));
  EXPECT_EQ(ends_in_ulps({"sqrt", f64, {9}}, 3), std::pair(0.0, 0.0));
  EXPECT_EQ(ends_in_ulps({"sqrt", f32, {9}, "", {}, Math::correctly_rounded}, 3),
            std::pair(0.0, 0.0));
  EXPECT_EQ(ends_in_ulps({"half_sqrt", f32, {9}}, 3), std::pair(-8192.0, 8192.0));
  // At a power of two an ulp is the smaller gap, and the floats above are two of those apart.
  EXPECT_EQ(ends_in_ulps({"exp2", f32, {5}}, 32), std::pair(-3.0, 2.0));
  EXPECT_EQ(ends_in_ulps({"exp2", f32, {5}, "", {}, Math::relaxed}, 32), std::pair(-13.0, 12.0));
}

TEST(BuiltinOracle, PermitsAnOverflowOnlyWithinTheLimit) {
  const auto may_overflow = [](float x) {
    return OneCall{"hypot", f32, {x, 1}}.expected().allowed.contains(INFINITY);
  };
  EXPECT_TRUE(may_overflow(FLT_MAX));
  EXPECT_FALSE(may_overflow(FLT_MAX - 4 * 0x1p104F));
}

TEST(BuiltinOracle, PermitsFlushingOnlyWhereTheDeviceClaimsNoSubnormals) {
  for (OneCall call :
       {OneCall{"multiply", f32, {0x1p-100, 0x1p-30}}, OneCall{"multiply", f32, {0x1p-130, 0x1p30}},
        OneCall{"convert", f32, {0x1p-130}, "/to=int/round=rtp"}}) {
    EXPECT_FALSE(call.expected().allowed.contains(0)) << call.name;
    EXPECT_EQ(call.expected().promise, Promise::subnormal);
    call.profile = flushing;
    EXPECT_TRUE(call.expected().allowed.contains(0)) << call.name;
  }
  EXPECT_FALSE(
      (OneCall{"select", f32, {0x1p-130, 1, 0}, "", flushing}.expected().allowed.contains(0)));
  EXPECT_FALSE(
      (OneCall{"multiply", f64, {0x1p-1030, 1}, "", flushing}.expected().allowed.contains(0)));
}

TEST(BuiltinOracle, FollowsADeviceThatRoundsTowardZeroOrHasNoInfinity) {
  const Profile least = {true, {Arithmetic{}, {false, false, false}, {}}};
  OneCall sum = {"add", f32, {1, 0x1.8p-24}};
  EXPECT_FALSE(sum.expected().allowed.contains(1));
  sum.profile = least;
  EXPECT_TRUE(sum.expected().allowed.contains(1));
  EXPECT_EQ((OneCall{"exp", f32, {100}, "", least}.permitted()), "undefined");
}

TEST(BuiltinOracle, TheSignOfAZeroIsAPromiseOfItsOwn) {
  for (const auto& [call, is_negative] :
       std::vector<std::pair<OneCall, bool>>{{{"sinpi", f32, {1}}, false},
                                             {{"sinpi", f32, {-2}}, true},
                                             {{"tanpi", f32, {1}}, true},
                                             {{"cospi", f32, {-0.5}}, false},
                                             {{"ceil", f32, {-0.5}}, true},
                                             {{"fract", f32, {-INFINITY}}, true},
                                             {{"rootn", f32, {-0.0, 2}}, false},
                                             {{"subtract", f32, {1, 1}}, false}}) {
    const Expected expected = call.expected();
    EXPECT_TRUE(expected.tests(Promise::zero_sign)) << call.name;
    EXPECT_EQ(std::signbit(expected.reference), is_negative) << call.name;
    EXPECT_TRUE(expected.allowed.contains(0.0) && expected.allowed.contains(-0.0)) << call.name;
    EXPECT_FALSE(expected.allowed.contains(0x1p-149)) << call.name;
  }
  EXPECT_FALSE((OneCall{"fmax", f32, {0.0, -0.0}}.expected().tests(Promise::zero_sign)));
  EXPECT_FALSE((OneCall{"exp", f32, {-1e30}}.expected().tests(Promise::zero_sign)));
}

TEST(BuiltinOracle, WhatTheSpecificationLeavesOpenIsPolicy) {
  const auto basis = [](const OneCall& call) { return call.expected().bound->basis; };
  EXPECT_EQ(basis({"lgamma_r", f32, {-1}, "/result=stored"}), Basis::policy);
  EXPECT_EQ(basis({"lgamma_r", f32, {-1.5}, "/result=stored"}), Basis::spec);
  EXPECT_EQ(basis({"lgamma", f32, {3.5}}), Basis::policy);
  EXPECT_EQ(basis({"mad", f64, {1, 2, 3}}), Basis::policy);
  EXPECT_EQ(basis({"mad", f32, {1, 2, 3}}), Basis::spec);
  EXPECT_EQ(basis({"convert", i32, {200}, "/to=char"}), Basis::policy);
  EXPECT_EQ(basis({"convert", i32, {-1}, "/to=uchar"}), Basis::spec);
}

}  // namespace
}  // namespace clvet::builtin
