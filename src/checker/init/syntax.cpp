#include "init/syntax.hpp"

namespace clvet::user_suite::init {
namespace {

constexpr std::size_t most_vector_lanes = 16;

double apply_bitwise(int sign, std::int64_t a, std::int64_t b) {
  constexpr std::int64_t widest_shift = 63;
  switch (sign) {
    case sign_of("&"):
      return static_cast<double>(a & b);
    case sign_of("|"):
      return static_cast<double>(a | b);
    case sign_of("^"):
      return static_cast<double>(a ^ b);
    case sign_of("<<"):
      return std::ldexp(static_cast<double>(a), static_cast<int>(b & widest_shift));
    case sign_of(">>"):
      return static_cast<double>(a >> (b & widest_shift));
    default:
      return NAN;
  }
}

}  // namespace

const Type& number_type(const ScalarType& lane, std::size_t lanes) {
  static const std::vector<Type> all = [] {
    std::vector<Type> types;
    for (const ScalarType& scalar : scalar::all) {
      for (std::size_t count = 1; count <= most_vector_lanes; ++count) {
        const ElementType type(scalar, count);
        types.push_back(
            {Type::Form::number, type.full_name(), type.stored_size(), type.stored_size(), type});
      }
    }
    return types;
  }();
  const auto row =
      static_cast<std::size_t>(scalar::find(lane.kind, lane.size) - scalar::all.data());
  return all[row * most_vector_lanes + std::clamp<std::size_t>(lanes, 1, most_vector_lanes) - 1];
}

double apply_binary(int sign, double a, double b, bool are_integers) {
  if (!(std::abs(a) < 0x1p62 && std::abs(b) < 0x1p62)) {
    return NAN;
  }
  switch (sign) {
    case sign_of("+"):
      return a + b;
    case sign_of("-"):
      return a - b;
    case sign_of("*"):
      return a * b;
    case sign_of("/"):
      return b == 0 ? NAN : (are_integers ? std::trunc(a / b) : a / b);
    case sign_of("%"):
      return std::fmod(a, b);
    case sign_of("<"):
      return a < b ? 1 : 0;
    case sign_of(">"):
      return a > b ? 1 : 0;
    case sign_of("<="):
      return a <= b ? 1 : 0;
    case sign_of(">="):
      return a >= b ? 1 : 0;
    case sign_of("=="):
      return a == b ? 1 : 0;
    case sign_of("!="):
      return a != b ? 1 : 0;
    default:
      return apply_bitwise(sign, static_cast<std::int64_t>(a), static_cast<std::int64_t>(b));
  }
}

}  // namespace clvet::user_suite::init
