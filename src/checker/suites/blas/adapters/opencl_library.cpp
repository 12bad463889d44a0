#include "suites/blas/adapters/opencl_library.hpp"

#include "harness/c_text.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr const char* no_double = "the device has no double precision";

constexpr std::array<std::pair<int, const char*>, 4> excuses = {{
    {-1024, "the library does not implement the routine"},
    {-2044, no_double},
    {-2045, "the library finds no half precision on the device"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, "out of memory in the library"},
}};

}  // namespace

void OpenclLibrary::set_up(Device& device) {
  readback_queue_ =
      cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, device.context(),
                            device.id(), cl_command_queue_properties{0});
  device_ = &device;
}

void OpenclLibrary::require_double(const Type& type) const {
  if (type.part.size == 8 && !device_->has_extension("cl_khr_fp64")) {
    throw Skip(no_double);
  }
}

ForeignCall::Function* OpenclLibrary::function_for(const Routine& routine, const Type& type) const {
  return require_function(library_, {prefix_ + typed_name(routine, type)});
}

int OpenclLibrary::configure(const std::string& name, ForeignCall& foreign) {
  auto* function = library_.find<ForeignCall::Function>(name);
  if (function == nullptr) {
    return CL_INVALID_OPERATION;
  }
  c_configuration_ += foreign.c_expression(c_address(name)) + ";\n";
  return foreign.call(function);
}

void OpenclLibrary::add_queue(ForeignCall& foreign) const {
  foreign.add_copy(bytes_of(static_cast<void*>(device_->queue())), "&queue");
}

std::string OpenclLibrary::transcribe(const BlasCall& call) {
  ForeignCall foreign;
  spell(foreign, call);
  foreign.add(nullptr, "&event");
  return fmt::format(
      "{}{}cl_event event = NULL;\nconst int answer = {};\n(void)answer;\n",
      c_load(library_.path()), c_configuration_,
      foreign.c_expression(c_address(prefix_ + typed_name(call.routine, call.type))));
}

Launch OpenclLibrary::bind(const BlasCall& call) {
  auto foreign = std::make_shared<ForeignCall>();
  spell(*foreign, call);
  std::byte* event = foreign->add_copy(Bytes(sizeof(void*)), "&event");
  return [foreign, event, function = function_for(call.routine, call.type)] {
    store<void*>(event, nullptr);
    const int status = foreign->call(function);
    for (const auto& [code, reason] : excuses) {
      if (status == code) {
        throw Skip(reason);
      }
    }
    return Answer{status, cl::Event(static_cast<cl_event>(load<void*>(event)))};
  };
}

}  // namespace clvet::blas_suite
