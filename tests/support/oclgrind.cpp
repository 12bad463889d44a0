#include "support/oclgrind.hpp"

#include <gmock/gmock.h>

#include "support/drivers.hpp"

namespace clvet::testing {

void expect_all_pass(const Outcome& run, std::size_t count) {
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_EQ(run.ids("pass").size(), count) << run.text();
}

Outcome check_under_oclgrind(const std::string& selectors, const Variables& defect) {
  // After each launch the race detector clears a record of every byte of every buffer. A small
  // memory makes the host call's tiles small.
  const Variables small = {{"OCLGRIND_GLOBAL_MEM_SIZE", "131072"}};
  return clvet("check --jobs 1 " + selectors, defect + driver("oclgrind").variables + small);
}

void expect_clean_under_oclgrind(const std::string& selectors, std::size_t count) {
  expect_all_pass(check_under_oclgrind(selectors), count);
}

void expect_report(const Outcome& run, const std::string& pattern) {
  EXPECT_EQ(run.status, 1) << run.text();
  EXPECT_THAT(run.out, ::testing::ContainsRegex(pattern));
}

}  // namespace clvet::testing
