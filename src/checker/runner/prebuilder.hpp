#pragma once

#include "runner/case_runner.hpp"

namespace clvet {

// Makes it cheap to replace a worker whose launches often crash or hang. PoCL loads its library of
// built-in functions at a process's first build, which costs as much as five cases, unless it finds
// the program in its cache. So a worker that launches nothing builds each kernel first.
class Prebuilder {
 public:
  Prebuilder(const Plan& plan, const Lane& lane) : plan_(plan), runner_(plan, lane) {}

  // Comes before each first try, and does nothing until enough of them have ended their workers.
  void build(const CaseId& id, const std::string& other_kernel = {});
  // Comes after it.
  void note(const Record& record);

 private:
  const Plan& plan_;
  CaseRunner runner_;
  std::size_t tries_ = 0;
  std::size_t lost_workers_ = 0;
  std::size_t builds_ = 0;
  bool has_failed_ = false;
};

}  // namespace clvet
