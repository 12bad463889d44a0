#include "oracle/blas/number.hpp"

#include "numeric/bytes.hpp"

namespace clvet::blas_oracle {
namespace {

double load_part(int precision, const std::byte* address) {
  switch (precision) {
    case binary16.precision:
      return from_half(load<std::uint16_t>(address));
    case binary32.precision:
      return load<float>(address);
    case double_format.precision:
      return load<double>(address);
    default:
      return load<std::uint32_t>(address);
  }
}

void store_part(int precision, std::byte* address, double value) {
  switch (precision) {
    case binary16.precision:
      return store(address, to_half(value));
    case binary32.precision:
      return store(address, static_cast<float>(value));
    case double_format.precision:
      return store(address, value);
    default:
      return store(address, value >= 0 ? static_cast<std::uint32_t>(value) : 0xBAD0'BAD0);
  }
}

}  // namespace

const Type& Type::real() const {
  return types.at(part_size / 4);
}

Number Type::load(const std::byte* address) const {
  return {load_part(format.precision, address),
          is_complex ? load_part(format.precision, address + part_size) : 0};
}

void Type::store(std::byte* address, Number value) const {
  store_part(format.precision, address, value.real());
  if (is_complex) {
    store_part(format.precision, address + part_size, value.imag());
  }
}

Number Type::round(Number value) const {
  std::array<std::byte, sizeof(Number)> bytes{};
  store(bytes.data(), value);
  return load(bytes.data());
}

Allowed within(Wide value, Wide error) {
  if (!std::isfinite(value)) {
    return Allowed::exactly(static_cast<double>(value));
  }
  return Allowed::between(static_cast<double>(value - error), static_cast<double>(value + error));
}

std::string describe(Number value, bool is_complex) {
  const std::string real = describe_number(value.real());
  return is_complex ? "(" + real + ", " + describe_number(value.imag()) + ")" : real;
}

}  // namespace clvet::blas_oracle
