// Guesses each buffer's type, size and role, and which sizes the kernel can be given.
#pragma once

#include "init/guesses.hpp"
#include "suites/user/test_file.hpp"

namespace clvet::user_suite::init {

struct BufferGuess {
  Usage usage;  // over all the dry runs
  const Type* element = nullptr;
  SizeFormula size = {};
  Kind kind = Kind::input;
};

struct BufferGuesses {
  std::map<std::size_t, BufferGuess> by_parameter;  // of the pointers and the images
  std::map<std::string, std::vector<double>> axes;
  Strings doubts;  // for the user to look into
};

// The sizes are fitted where every work-group is whole, so a kernel that runs over at other sizes
// still does. It may change how `launch` rounds a global size.
BufferGuesses guess_buffers(DryRunner& runner, LaunchGuess& launch);

}  // namespace clvet::user_suite::init
