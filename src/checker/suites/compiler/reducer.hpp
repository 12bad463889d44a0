#pragma once

#include <functional>
#include <string>

namespace clvet::compiler {

// Offers `still_fails` ever smaller forms of a legal kernel, and goes on from each that it accepts,
// until no one edit is accepted. The interpreter refuses the illegal ones first, and none is
// offered twice. A kernel that rests on no disputed rule never comes to.
void reduce(const std::string& source, const std::function<bool(const std::string&)>& still_fails);

}  // namespace clvet::compiler
