#include "suites/user/number.hpp"

#include <charconv>
#include <cmath>
#include <stdexcept>

#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

using Wide = Number::Wide;
__extension__ using UnsignedWide = unsigned __int128;

constexpr Wide two_to_the_64 = Wide{1} << 64;
constexpr int wide_bits = 128;

bool fits_64_bits(Wide value) {
  return value >= -two_to_the_64 / 2 && value < two_to_the_64;
}

int shift_count(const Number& count) {
  if (count.whole() < 0 || count.whole() >= wide_bits - 1) {
    throw std::domain_error(fmt::format("a shift by {} is not from 0 to 126", count.str()));
  }
  return static_cast<int>(count.whole());
}

}  // namespace

Number Number::integer(Wide value) {
  const auto narrow = static_cast<std::int64_t>(value);
  // The conversion from 128 bits is a slow call.
  Number number(narrow == value ? static_cast<double>(narrow) : static_cast<double>(value));
  number.bits_ = value;
  number.form_ = Form::integer;
  return number;
}

Number Number::parse(const char* text, char** end) {
  const double real = std::strtod(text, end);
  std::string_view digits(text, *end - text);
  const bool is_negative = digits.starts_with('-');
  digits.remove_prefix(is_negative ? 1 : 0);
  const bool is_hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  std::uint64_t whole = 0;
  const auto [last, error] =
      std::from_chars(digits.data() + (is_hexadecimal ? 2 : 0), digits.data() + digits.size(),
                      whole, is_hexadecimal ? 16 : 10);
  if (error != std::errc() || last != *end) {
    return real;
  }
  return is_negative ? -integer(whole) : integer(whole);
}

Number Number::load(const ScalarType& type, const std::byte* address) {
  if (type.is_real()) {
    return type.load(address);
  }
  const std::uint64_t bits = type.load_bits(address);
  return integer(type.kind == 'i' ? Wide{static_cast<std::int64_t>(bits)} : Wide{bits});
}

bool Number::is_whole() const {
  return is_integer() ||
         (std::abs(real_) <= 0x1p53 && std::trunc(real_) == real_ && form_ != Form::overflowed);
}

Wide Number::whole() const {
  if (form_ == Form::overflowed) {
    throw std::domain_error("a product is beyond 2^127; wrap it first, as in ulong(a * b)");
  }
  if (!is_whole()) {
    throw std::domain_error(std::trunc(real_) == real_
                                ? str() + " is a real beyond 2^53, where it is not exact"
                                : str() + " is not a whole number; `/` does not round, div does");
  }
  return is_integer() ? bits_ : Wide{static_cast<std::int64_t>(real_)};
}

Wide Number::low_bits() const {
  return form_ == Form::real ? whole() : bits_;
}

bool Number::store(const ScalarType& type, std::byte* address) const {
  if (!is_integer() || !type.is_wide_integer()) {
    return type.store(address, real_);
  }
  const Wide lowest = type.kind == 'i' ? -two_to_the_64 / 2 : 0;
  type.store_bits(address, static_cast<std::uint64_t>(bits_));
  return bits_ >= lowest && bits_ < lowest + two_to_the_64;
}

std::string Number::str() const {
  if (is_integer() && fits_64_bits(bits_)) {
    return bits_ < 0 ? std::to_string(static_cast<std::int64_t>(bits_))
                     : std::to_string(static_cast<std::uint64_t>(bits_));
  }
  // Adding zero turns -0 into 0.
  return fmt::format("{}", real_ + 0.0);
}

Number Number::exactly(const Number& other, double real, Wide bits, bool has_overflowed) const {
  Number result(real);
  if (form_ == Form::real || other.form_ == Form::real) {
    return result;
  }
  result.bits_ = bits;
  result.form_ = has_overflowed || !are_integers(other) ? Form::overflowed : Form::integer;
  return result.is_integer() && (bits != 0 || real != 0) ? integer(bits) : result;
}

Number Number::bitwise(const Number& other, Wide bits) const {
  Number result = integer(bits);
  if (form_ == Form::overflowed || other.form_ == Form::overflowed) {
    result.form_ = Form::overflowed;
    result.real_ = NAN;
  }
  return result;
}

Number Number::operator-() const {
  return *this * integer(-1);
}

Number Number::operator+(const Number& other) const {
  Wide bits = 0;
  const bool has_overflowed = __builtin_add_overflow(bits_, other.bits_, &bits);
  return exactly(other, real_ + other.real_, bits, has_overflowed);
}

Number Number::operator-(const Number& other) const {
  Wide bits = 0;
  const bool has_overflowed = __builtin_sub_overflow(bits_, other.bits_, &bits);
  return exactly(other, real_ - other.real_, bits, has_overflowed);
}

Number Number::operator*(const Number& other) const {
  const double real = real_ * other.real_;
  const auto bits = static_cast<UnsignedWide>(bits_) * static_cast<UnsignedWide>(other.bits_);
  // The margin is for the rounding of the doubles.
  return exactly(other, real, static_cast<Wide>(bits), !(std::abs(real) < 0x1.ffffp126));
}

Number Number::operator/(const Number& other) const {
  const double real = real_ / other.real_;
  const bool divides = are_integers(other) && other.bits_ > 0 && bits_ % other.bits_ == 0;
  return divides ? exactly(other, real, bits_ / other.bits_, false) : real;
}

Number Number::operator%(const Number& other) const {
  const Wide modulus = other.bits_;
  if (form_ == Form::overflowed && other.is_integer() && modulus > 0) {
    const bool is_a_mask = real_ > 0 && (modulus & (modulus - 1)) == 0;
    return integer((is_a_mask ? bits_ : whole()) & (modulus - 1));
  }
  if (!are_integers(other) || modulus == 0 || modulus == -1) {
    return std::fmod(real_, other.real_);
  }
  return exactly(other, std::copysign(0.0, real_), bits_ % modulus, false);
}

Number Number::operator&(const Number& other) const {
  const auto is_a_mask = [](const Number& one) { return one.is_whole() && one.whole() >= 0; };
  const Wide bits = low_bits() & other.low_bits();
  return is_a_mask(*this) || is_a_mask(other) ? integer(bits) : bitwise(other, bits);
}

Number Number::operator|(const Number& other) const {
  return bitwise(other, low_bits() | other.low_bits());
}

Number Number::exclusive_or(const Number& other) const {
  return bitwise(other, low_bits() ^ other.low_bits());
}

Number Number::operator<<(const Number& other) const {
  return (form_ == Form::real ? integer(whole()) : *this) * integer(Wide{1} << shift_count(other));
}

Number Number::operator>>(const Number& other) const {
  return integer(whole() >> shift_count(other));
}

bool Number::operator<(const Number& other) const {
  return are_integers(other) ? bits_ < other.bits_ : real_ < other.real_;
}

bool Number::operator==(const Number& other) const {
  return are_integers(other) ? bits_ == other.bits_ : real_ == other.real_;
}

Number Number::power(const Number& exponent) const {
  const double real = std::pow(real_, exponent.real_);
  if (!are_integers(exponent) || exponent.bits_ < 0 || exponent.bits_ >= wide_bits ||
      !(std::abs(real) < 0x1.ffffp126)) {
    return real;
  }
  Number result = integer(1);
  for (Wide i = 0; i < exponent.bits_; ++i) {
    result = result * *this;
  }
  return result;
}

Number Number::quotient(const Number& divisor) const {
  if (divisor.whole() == 0) {
    throw std::domain_error("div divides by zero");
  }
  return divisor.whole() == -1 ? -integer(whole()) : integer(whole() / divisor.whole());
}

Number Number::high_product(const Number& other) const {
  if (!fits_64_bits(whole()) || !fits_64_bits(other.whole())) {
    throw std::domain_error("mul_hi takes numbers of at most 64 bits");
  }
  const auto bits = static_cast<UnsignedWide>(whole()) * static_cast<UnsignedWide>(other.whole());
  return integer(whole() < 0 || other.whole() < 0 ? static_cast<Wide>(bits) >> 64
                                                  : static_cast<Wide>(bits >> 64));
}

Number Number::cast(const ScalarType& type) const {
  std::array<std::byte, sizeof(double)> lane{};
  if (type.is_real()) {
    type.store(lane.data(), real_);
  } else {
    const Number whole = rounded([](double real) { return std::trunc(real); });
    type.store_bits(lane.data(), static_cast<std::uint64_t>(whole.low_bits()));
  }
  return load(type, lane.data());
}

Number Number::rounded(double (*round)(double)) const {
  if (form_ != Form::real) {
    return *this;
  }
  Number result(round(real_));
  // At 2^53 itself, it may be what a larger number was rounded to.
  if (std::abs(result.real_) < 0x1p53) {
    result.bits_ = result.whole();
    result.form_ = Form::integer;
  }
  return result;
}

}  // namespace clvet::user_suite
