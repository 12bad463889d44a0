#include "suites/compiler/layout.hpp"

namespace clvet::compiler {
namespace {

std::size_t alignment_of(const Program& program, const Type& type) {
  if (type.structure.empty()) {
    return ElementType(type.scalar, type.lanes).stored_size();
  }
  std::size_t largest = 1;
  for (const Node& member : program.structure(type.structure).children) {
    largest = std::max(largest, alignment_of(program, member.type));
  }
  return largest;
}

// Takes its numbers from the front of `rest`.
void append_object(const Program& program, const Type& type, std::span<const Number>& rest,
                   Bytes& bytes) {
  const std::size_t alignment = alignment_of(program, type);
  const auto align = [&] { bytes.resize((bytes.size() + alignment - 1) / alignment * alignment); };
  align();
  if (type.is_array()) {
    for (std::size_t i = 0; i < type.extents[0]; ++i) {
      append_object(program, type.element(), rest, bytes);
    }
  } else if (type.is_structure()) {
    for (const Node& member : program.structure(type.structure).children) {
      append_object(program, member.type, rest, bytes);
    }
  } else {
    for (const Number number : rest.first(type.lanes)) {
      bytes.resize(bytes.size() + type.scalar.size);
      std::byte* lane = &bytes[bytes.size() - type.scalar.size];
      if (type.scalar.is_real()) {
        type.scalar.store(lane, static_cast<double>(exact_value(type.scalar, number)));
      } else {
        type.scalar.store_bits(lane, static_cast<std::uint64_t>(number));
      }
    }
    rest = rest.subspan(type.lanes);
  }
  align();
}

}  // namespace

std::size_t stored_size(const Program& program, const Type& type) {
  return stored_bytes(program, type, Value(type.cells())).size();
}

Bytes stored_bytes(const Program& program, const Type& type, const Value& value) {
  Bytes bytes;
  std::span<const Number> rest = value;
  append_object(program, type, rest, bytes);
  return bytes;
}

}  // namespace clvet::compiler
