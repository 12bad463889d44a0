// A test that has a KernelSource can be asked to build a case's kernel and not run it. Its trial
// then ends in a Skip. No selector can name such a case, since the test does not list it.
#pragma once

#include "record/case_id.hpp"

namespace clvet {

inline CaseId as_build_only(const CaseId& id) {
  return id.with("only", "build");
}

inline bool is_build_only(const CaseId& id) {
  return id.find("only") == "build";
}

}  // namespace clvet
