// A test file worked out for one choice of its axes' values.
#pragma once

#include "harness/device_array.hpp"
#include "record/case_id.hpp"
#include "suites/user/formula.hpp"

namespace clvet::user_suite {

constexpr std::size_t most_array_mebibytes = 2048;

struct SamplerForm {
  cl_bool normalized;
  cl_addressing_mode address;
  cl_filter_mode filter;
};

// One argument of the kernel, with its type, size and value worked out for one case.
struct Slot {
  const Argument* written;
  std::string type_name;  // as a kernel declares it, less any pointer
  ElementType type = {};
  Extents extents = {};
  std::optional<ImageForm> image = {};
  std::string layout = "rgba";  // which channel of a picture each lane takes
  Bytes value = {};             // of a scalar
  SamplerForm sampler = {};
  std::optional<Tolerance> tolerance = {};

  const std::string& name() const { return written->name.text; }
  Kind kind() const { return written->kind; }
  std::size_t size() const { return product(extents) * type.stored_size(); }
};

struct KernelLaunch {
  const Invocation* written;
  std::string kernel;
  std::string options;
  Extents global;
  Extents local;  // empty to leave it to the driver
};

struct FileProblem {
  const TestFile* file;
  Scope scope;
  std::vector<Slot> slots;
  KernelLaunch subject;
  std::optional<KernelLaunch> reference;
};

// The case keys of the file's axes and variants.
std::vector<Axis> axes_of(const TestFile& file);
// The axes that a benchmark's size stands for.
std::vector<const Parameter*> size_axes(const TestFile& file);

// Gives the axes their values from `id` and a benchmark's `size`. All of these throw UsageError.
Scope scope_of(const TestFile& file, const CaseId& id, const Extents& size = {});
// Whether the file's `where` admits them.
bool is_admitted(const TestFile& file, const Scope& scope);
// The same axes with the first variant that is admitted, or nothing if that is this one.
std::optional<Scope> first_variant(const TestFile& file, const Scope& scope);
FileProblem resolve(const TestFile& file, Scope scope);

// Stores the value of an expression, or a 64-bit integer exactly as it was written.
void store_value(const Text& text, const Scope& scope, const ElementType& type, std::byte* lane);
// Refuses a number that an integer type does not have.
void store_number(const Text& origin, double number, const ElementType& type, std::byte* lane);

}  // namespace clvet::user_suite
