#pragma once

#include "suites/blas/adapters/dialect.hpp"

namespace clvet::blas_suite {

// What CLBlast and clBLAS share: buffers, a queue, an event, and most status codes.
class OpenclLibrary : public Library {
 public:
  void set_up(Device& device) override;
  Launch bind(const BlasCall& call) override;
  std::string c_call(const BlasCall& call) override;
  void finish() override { device_->finish(); }
  cl_command_queue readback_queue() const override { return readback_queue_.get(); }

 protected:
  static constexpr int invalid_dimension = -1017;
  static constexpr const char* no_double = "the device has no double precision";

  // A routine's function is `prefix` and its typed name.
  OpenclLibrary(const std::string& path, const Strings& usual_names, std::string prefix)
      : library_(path, usual_names), prefix_(std::move(prefix)) {}

  const SharedLibrary& library() const { return library_; }
  // Null until it is set up.
  const Device* device() const { return device_; }

  // Throws Skip if the library has none.
  ForeignCall::Function* function_for(const Routine& routine, const Type& type) const;

  // Calls a function that a reproducer must call too, and returns its status.
  int configure(const std::string& name, ForeignCall& foreign);

  // Adds every parameter but the last, which is the event.
  virtual void add_arguments(ForeignCall& foreign, const BlasCall& call) = 0;
  void add_queue(ForeignCall& foreign) const;

 private:
  SharedLibrary library_;
  std::string prefix_;
  const Device* device_ = nullptr;
  cl::Queue readback_queue_;
  std::string c_configuration_;
};

}  // namespace clvet::blas_suite
