// The hand-written kernels, one for each construct that some driver has got wrong.
#pragma once

#include <string>
#include <vector>

namespace clvet::compiler {

struct Pattern {
  std::string name;
  std::string_view topic;  // the name of its file
  std::string source;
};

const std::vector<Pattern>& patterns();

}  // namespace clvet::compiler
