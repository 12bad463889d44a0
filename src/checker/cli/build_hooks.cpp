// The program's own symbols come before the OpenCL loader's, so these see the builds of CLBlast and
// clBLAS as well as ours. They are here because the symbols of our static libraries are hidden.

#include "clvet/opencl.hpp"
#include "platform/shared_library.hpp"
#include "worker/build_watch.hpp"

namespace {

template <class... Arguments>
cl_int call_loader(const char* name, Arguments... arguments) {
  const clvet::BuildInProgress build;
  return reinterpret_cast<cl_int (*)(Arguments...)>(clvet::overridden_function(name))(arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): OpenCL's names
cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                      const char* options, void (*pfn_notify)(cl_program, void*), void* user_data) {
  return call_loader("clBuildProgram", program, num_devices, device_list, options, pfn_notify,
                     user_data);
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                        const char* options, cl_uint num_input_headers,
                        const cl_program* input_headers, const char** header_include_names,
                        void (*pfn_notify)(cl_program, void*), void* user_data) {
  return call_loader("clCompileProgram", program, num_devices, device_list, options,
                     num_input_headers, input_headers, header_include_names, pfn_notify, user_data);
}
// NOLINTEND(readability-identifier-naming)
