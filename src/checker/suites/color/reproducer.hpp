// The pieces of C++ that `clvet repro` needs for a conversion. An image's whole buffer is an array
// of bytes with the image's name.
#pragma once

#include <optional>

#include "clvet/color.hpp"
#include "harness/c_text.hpp"
#include "record/run.hpp"

namespace clvet::color_suite {

// A conversion, as a program would ask for it.
struct Transcript {
  std::string code_name;  // "bgr2gray"
  int code;
  color::Image source;  // in the array `source_name`
  color::Image target;
  std::string source_name;
  std::string target_name;  // the same for a conversion in place
  std::optional<color::HostOptions> host_call;
  bool may_be_refused = false;  // if so, the statements define `refused`, as 0 or 1
};

// Each has definitions, and statements that convert.
Reproducer call_of_libclvet(const Transcript& transcript);
Reproducer call_of_opencv(const Transcript& transcript, bool on_host);

// `library` is the file that holds cvtColor.
Recipe opencv_recipe(const std::string& library);

}  // namespace clvet::color_suite
