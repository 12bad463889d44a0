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
  const Variables checked = {{"OCLGRIND_DATA_RACES", "1"}, {"OCLGRIND_GLOBAL_MEM_SIZE", "131072"}};
  // In one process, since what a worker prints is kept only with a finding. OCLGRIND_LOG would not
  // do: each new context empties it.
  return clvet("check --in-process --jobs 1 " + selectors,
               defect + driver("oclgrind").variables + checked);
}

void expect_clean_under_oclgrind(const std::string& selectors, std::size_t count) {
  const Outcome run = check_under_oclgrind(selectors);
  expect_all_pass(run, count);
  for (const std::string& line : lines_of(run.err)) {
    ASSERT_THAT(line, ::testing::ContainsRegex(" done, |warnings? generated"))
        << run.err.substr(0, 2000);
  }
}

}  // namespace clvet::testing
