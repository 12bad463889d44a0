#include "suites/image/suite.hpp"

#include "suites/image/tests.hpp"

namespace clvet::image_suite {

Suite make() {
  return {.name = "image",
          .tests = {read_test(), samplerless_test(), write_test(), read_write_test(), query_test(),
                    info_test(), create_test(), transfer_test(), map_test(), copy_test(),
                    fill_test(), formats_test(), limits_test(), usage_test(), errors_test()},
          .most_jobs_on_a_gpu = 4};
}

}  // namespace clvet::image_suite
