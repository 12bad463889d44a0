#include "support/posing.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "platform/shared_library.hpp"

namespace clvet::testing {

Variables pose(const std::string& profile, const std::string& limits) {
  return {{"OPENCL_LAYERS", built("tests/libposing_layer.so")},
          {"CLVET_POSE", profile},
          {"CLVET_POSE_LIMITS", limits}};
}

void on_posed_device(const Variables& variables, const std::function<void(Device&)>& body) {
  if (std::getenv("CLVET_TEST_IS_POSED") != nullptr) {
    Device device = open_device();
    return body(device);
  }
  const auto& test = *::testing::UnitTest::GetInstance()->current_test_info();
  const std::string name = std::string(test.test_suite_name()) + "." + test.name();
  const Outcome run = shell(shell_quote(program_path()) + " --gtest_filter=" + shell_quote(name),
                            variables + Variables{{"CLVET_TEST_IS_POSED", "1"}});
  if (run.status == 0 && run.out.find("[  SKIPPED ]") != std::string::npos) {
    skip_test(run.out);
  }
  EXPECT_TRUE(run.status == 0 && run.out.find("[  PASSED  ] 1 test") != std::string::npos)
      << run.text();
}

}  // namespace clvet::testing
