#include "oracle/blas/number.hpp"

namespace clvet::blas_oracle {

const Type& Type::real() const {
  return types.at(part.size / 4);
}

Number Type::load(const std::byte* address) const {
  return {part.load(address), is_complex ? part.load(address + part.size) : 0};
}

void Type::store(std::byte* address, Number value) const {
  // A poison that is no index becomes an index that no call can return.
  if (!part.store(address, value.real())) {
    part.store_bits(address, 0xBAD0'BAD0);
  }
  if (is_complex) {
    part.store(address + part.size, value.imag());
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
