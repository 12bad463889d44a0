#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace clvet {

using Bytes = std::vector<std::byte>;

template <class Value>
Value load(const std::byte* address) {
  Value value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class Value>
void store(std::byte* address, const Value& value) {
  std::memcpy(address, &value, sizeof value);
}

template <class Value>
Bytes bytes_of(const Value& value) {
  Bytes bytes(sizeof value);
  store(bytes.data(), value);
  return bytes;
}

}  // namespace clvet
