// What the suite asks of a BLAS library. A new library is one class derived from Library.
#pragma once

#include "harness/test.hpp"
#include "suites/blas/routine.hpp"

namespace clvet::blas_suite {

// An operand as it is passed. All its numbers count elements.
struct Argument {
  cl_mem buffer;
  std::byte* address;  // of the buffer's first byte, for a library that takes pointers
  std::size_t element_size;
  std::vector<std::size_t> offsets;  // one for each batch, and at least one
  std::ptrdiff_t stride;             // the leading dimension, or the increment
  std::size_t batch_stride;
};

struct BlasCall {
  const Routine& routine;
  const Type& type;
  Scalars scalars;
  std::vector<Argument> arguments;
  bool wants_event = true;
};

constexpr int success = 0;

struct Answer {
  int status = success;
  cl::Event event;
};

// Makes a call, which may still be running when it returns. Throws Skip if the answer is that the
// library or the device lacks something.
using Launch = std::function<Answer()>;

// What a library documents about itself. None of it is a finding.
struct Conventions {
  bool negative_increments = true;
  bool row_major = true;  // without it, the same matrices are stored by columns
  std::size_t first_index = 0;
  bool any_tie = false;             // amax, amin, max and min may pick any of tied elements
  bool pads_real_results = false;   // a complex routine's real result takes a whole complex element
  std::vector<int> empty_statuses;  // how it may refuse a zero size
  // The operands for which a bad argument has a documented status, and the skip's reason otherwise.
  Strings checked_operands;
  std::string no_status_reason;
};

// A copy of a host buffer, in memory that only its library can reach.
class DeviceCopy {
 public:
  virtual ~DeviceCopy() = default;

  virtual std::byte* address() const = 0;
  virtual void write(const std::byte* bytes) = 0;
  virtual void read(std::byte* bytes) const = 0;
};

class Library : public Implementation {
 public:
  virtual Conventions conventions() const = 0;
  // Called before each case. Throws Skip for a routine or a type that the library lacks.
  virtual void prepare(const Routine& routine, const Type& type, const Case& context) = 0;
  // The operands already hold their inputs, and they outlive the Launch.
  virtual Launch bind(const BlasCall& call) = 0;
  // For `repro`: C statements that load the library and make the call on the buffers of
  // Operand::c_definition, and define `answer` and `event`. Empty if it cannot.
  virtual std::string c_call(const BlasCall& /*call*/) { return {}; }
  virtual std::string c_includes() const { return "#include <dlfcn.h>\n"; }
  // Waits for all the work that it has started.
  virtual void finish() {}

  // A library that takes OpenCL buffers must return an event. This is a queue that it does not use,
  // for looking at its outputs once that event is complete. Null for any other library.
  virtual cl_command_queue readback_queue() const { return nullptr; }
  // Allocates a copy. Null for a library that works on OpenCL buffers or on host memory.
  virtual std::unique_ptr<DeviceCopy> device_copy(std::size_t /*size*/) { return nullptr; }
};

std::unique_ptr<Implementation> load_clvet(const std::string& path);
std::unique_ptr<Implementation> load_clblast(const std::string& path);
std::unique_ptr<Implementation> load_clblas(const std::string& path);
std::unique_ptr<Implementation> load_cblas(const std::string& path);
std::unique_ptr<Implementation> load_cublas(const std::string& path);

}  // namespace clvet::blas_suite
