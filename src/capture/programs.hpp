// The sources of the user's OpenCL programs, as they were when each was built.
#pragma once

#include "capture/dispatch.hpp"
#include "text/strings.hpp"

namespace clvet::capture {

// Its paths are those that the files get in the capture.
struct Program {
  Strings sources = {};  // empty if it was made from a binary or from IL
  std::map<std::string, std::string> files = {};
  std::string options = {};  // with the folders of -I in the capture
  std::string identity = {};
};

// Needs lock_objects. For a program that is not known, it gives one with no source.
std::shared_ptr<const Program> find_program(cl_program handle);

std::string binary_of(cl_program program, cl_device_id device);

}  // namespace clvet::capture
