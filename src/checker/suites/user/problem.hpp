// A test file worked out for one choice of its axes' values.
#pragma once

#include "record/case_id.hpp"
#include "suites/user/pipeline.hpp"

namespace clvet::user_suite {

struct FileProblem {
  const TestFile* file;
  Scope scope;
  std::vector<Slot> slots;
  LaunchList subject;
  std::optional<LaunchList> reference;
  bool is_sampled = false;  // the simulator runs only the first and the last work-group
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

}  // namespace clvet::user_suite
