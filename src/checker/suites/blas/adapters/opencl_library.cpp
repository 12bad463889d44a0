#include "suites/blas/adapters/opencl_library.hpp"

#include "harness/c_text.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {

void OpenclLibrary::set_up(Device& device) {
  readback_queue_ =
      cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, device.context(),
                            device.id(), cl_command_queue_properties{0});
  device_ = &device;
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

std::string OpenclLibrary::c_call(const BlasCall& call) {
  ForeignCall foreign;
  add_arguments(foreign, call);
  foreign.add(nullptr, "&event");
  return fmt::format(
      "{}{}cl_event event = NULL;\nconst int answer = {};\n(void)answer;\n",
      c_load(library_.path()), c_configuration_,
      foreign.c_expression(c_address(prefix_ + typed_name(call.routine, call.type))));
}

Launch OpenclLibrary::bind(const BlasCall& call) {
  auto foreign = std::make_shared<ForeignCall>();
  add_arguments(*foreign, call);
  std::byte* event = nullptr;
  if (call.wants_event) {
    event = foreign->add_copy(Bytes(sizeof(void*)), "&event");
  } else {
    foreign->add(nullptr);
  }
  return [foreign, event, function = function_for(call.routine, call.type)] {
    if (event != nullptr) {
      store<void*>(event, nullptr);
    }
    const int status = foreign->call(function);
    switch (status) {
      case -1024:
        throw Skip("the library does not implement the routine");
      case -2044:
        throw Skip(no_double);
      case -2045:
        throw Skip("the library finds no half precision on the device");
      case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        throw Skip("out of memory in the library");
      default:
        return Answer{status, cl::Event(event != nullptr ? static_cast<cl_event>(load<void*>(event))
                                                         : nullptr)};
    }
  };
}

}  // namespace clvet::blas_suite
