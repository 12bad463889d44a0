// Runs a kernel on the host, to see which elements it would touch with given sizes and scalars.
// It follows integers and pointers. The reals in memory are unknown, and a branch on an unknown
// value goes either way. So it needs no device, cannot crash, and is only good for guesses.
#pragma once

#include "init/trace.hpp"

namespace clvet::user_suite::init {

// One number that a kernel takes by value: an argument, or a lane or a field of one.
struct ScalarPlace {
  std::size_t variable;
  std::size_t offset;  // in bytes
  const Type* type;
  std::string name;  // "n", "view.shape[2]"
};

std::vector<ScalarPlace> scalars_of(const Program& program, const Function& kernel);

struct DryLaunch {
  std::array<std::size_t, 3> global = {1, 1, 1};
  std::array<std::size_t, 3> local = {1, 1, 1};
  std::array<std::size_t, 3> image = {1, 1, 1};  // the size of every image
  std::vector<double> scalars;                   // in the order of scalars_of
  bool integers_are_indices = false;  // each element of a buffer of integers holds its own index
};

Trace dry_run(const Program& program, const Function& kernel, const DryLaunch& launch);

}  // namespace clvet::user_suite::init
