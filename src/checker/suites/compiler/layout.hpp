// How a kernel's arguments lie in memory (OpenCL C, "Alignment of Types"): each number and vector
// is aligned to its size, and a structure to its most aligned member.
#pragma once

#include "oracle/compiler/syntax.hpp"

namespace clvet::compiler {

std::size_t stored_size(const Program& program, const Type& type);
// The padding is zero.
Bytes stored_bytes(const Program& program, const Type& type, const Value& value);

}  // namespace clvet::compiler
