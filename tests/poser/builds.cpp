// The sources and build options that the device refuses. The driver's own compiler does the
// refusing, so that the status and the log are those of a real failure.
#include <atomic>
#include <cstdio>
#include <sstream>

#include "poser/layer.hpp"
#include "poser/source_filter.hpp"

namespace posed {
namespace {

std::atomic<void (*)()> build_observer;

std::string preamble() {
  const Profile& p = profile();
  std::string text =
      "#ifdef POSED_ROUNDED_DIVISION\n#error the device has no correctly rounded division\n#endif\n"
      "#ifdef POSED_LATER_LANGUAGE\n#error the device lacks this version of OpenCL C\n#endif\n";
  const auto add_if = [&](bool condition, const char* lines) { text += condition ? lines : ""; };
  add_if(lacks(p.doubles), "#undef cl_khr_fp64\n#undef __opencl_c_fp64\n");
  add_if(lacks(p.halves), "#undef cl_khr_fp16\n");
  add_if(lacks(p.int64), "#undef cles_khr_int64\n#undef __opencl_c_int64\n");
  add_if(p.embedded == 1, "#undef __EMBEDDED_PROFILE__\n#define __EMBEDDED_PROFILE__ 1\n");
  add_if(p.embedded == 1 && !lacks(p.int64), "#undef cles_khr_int64\n#define cles_khr_int64 1\n");
  return text + "#line 1\n";
}

cl_program create_program(cl_context context, cl_uint count, const char** strings,
                          const std::size_t* lengths, cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    const bool has_length = lengths != nullptr && lengths[i] != 0;
    source += has_length ? std::string_view(strings[i], lengths[i]) : strings[i];
  }
  source = preamble() + without_absent_types(source, profile());
  const char* text = source.c_str();
  return driver().clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

bool names_later_language(const std::string& option) {
  unsigned major = 0;
  unsigned minor = 0;
  return std::sscanf(option.c_str(), "-cl-std=CL%u.%u", &major, &minor) == 2 &&
         exceeds(major * 100 + minor * 10, profile().version);
}

// What the driver is given. Nothing if an option is one of another vendor's.
std::optional<std::string> options_for_driver(const char* given) {
  const Profile& p = profile();
  const std::string wanted = given != nullptr ? given : "";
  std::string options = without_absent_types(wanted, p);
  std::istringstream words(wanted);
  for (std::string option; words >> option;) {
    if (!p.name.empty() && option.starts_with("-cl-nv-")) {
      return {};
    }
    if (option == "-cl-fp32-correctly-rounded-divide-sqrt" && lacks(p.rounded_division)) {
      options += " -DPOSED_ROUNDED_DIVISION";
    }
    if (names_later_language(option)) {
      options += " -DPOSED_LATER_LANGUAGE";
    }
  }
  // Without doubles, a literal such as 0.1 is a float.
  options += lacks(p.doubles) ? " -cl-single-precision-constant" : "";
  // The option would flush doubles too, whose denormals no device may lack.
  options += lacks(p.denormals) && lacks(p.doubles) ? " -cl-denorms-are-zero" : "";
  return options;
}

using Notify = void (*)(cl_program, void*);

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* given, Notify notify, void* user_data) {
  if (const auto observer = build_observer.load()) {
    observer();
  }
  const auto options = options_for_driver(given);
  return options
             ? driver().clBuildProgram(program, count, devices, options->c_str(), notify, user_data)
             : CL_INVALID_BUILD_OPTIONS;
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* given, cl_uint header_count, const cl_program* headers,
                       const char** header_names, Notify notify, void* user_data) {
  const auto options = options_for_driver(given);
  return options ? driver().clCompileProgram(program, count, devices, options->c_str(),
                                             header_count, headers, header_names, notify, user_data)
                 : CL_INVALID_COMPILER_OPTIONS;
}

}  // namespace

void pose_builds(cl_icd_dispatch& calls) {
  calls.clCreateProgramWithSource = create_program;
  calls.clBuildProgram = build_program;
  calls.clCompileProgram = compile_program;
}

}  // namespace posed

void clvet_pose_observe_builds(void (*observer)()) {
  posed::build_observer = observer;
}
