// Directed values for one operand.
#pragma once

#include "numeric/random.hpp"
#include "suites/builtin/features.hpp"

namespace clvet::builtin_suite {

// The reals of a type in order, so that neighbours differ by 1. Both zeros are 0.
std::int64_t ordinal_of(const ScalarType& type, Bits bits);
Bits from_ordinal(const ScalarType& type, std::int64_t ordinal);

// The value `steps` places further on. A real stops at infinity, and an integer wraps.
Bits stepped(const ScalarType& type, Bits bits, std::int64_t steps);
// The value of the type that is nearest to `number`.
Bits nearest_value(const ScalarType& type, Exact number);

// A few dozen values, every pair of which is worth a try.
std::vector<Bits> special_values(const ScalarType& type);
// A value of each sign for each exponent, in order, and the powers of two with their neighbours.
// With a `most`, only the exponents up to that size and those at the ends of the range.
std::vector<Bits> exponent_ladder(const ScalarType& type, Random& random, int most = INT32_MAX);
// Small integers and halves, and multiples of pi / 2, with their neighbours.
std::vector<Bits> landmarks(const ScalarType& real, Random& random);
// The ends of the range of `result`, and values that lie halfway between two of its own.
std::vector<Bits> conversion_edges(const ScalarType& type, const ScalarType& result,
                                   Random& random);

// One value from a mixture of distributions. A NaN is quiet, since no device need support others.
Bits draw_value(const ScalarType& type, Random& random);
// A number of either sign from 1 up to 2, times 2^exponent, with `digits` significant bits.
Exact draw_number(Random& random, int exponent, int digits = 64);

}  // namespace clvet::builtin_suite
