#pragma once

#include <cstdint>
#include <string>

namespace clvet::compiler {

// A kernel with its launch, as `print` writes it. It has no race and no undefined behaviour, and
// depends on nothing but the seed.
std::string generate_kernel(std::uint64_t seed);

}  // namespace clvet::compiler
