#include "suites/image/suite.hpp"

#include "suites/image/tests.hpp"

namespace clvet::image_suite {

namespace {

// A driver that gets a region wrong often writes outside the image.
Test on_regions(Test test) {
  test.may_corrupt_heap = true;
  return test;
}

}  // namespace

Suite make() {
  return {.name = "image",
          .tests = {read_test(), samplerless_test(), write_test(), read_write_test(), query_test(),
                    info_test(), on_regions(create_test()), on_regions(transfer_test()),
                    on_regions(map_test()), on_regions(copy_test()), on_regions(fill_test()),
                    formats_test(), limits_test(), usage_test(), on_regions(errors_test())},
          .most_jobs_on_a_gpu = 6};
}

}  // namespace clvet::image_suite
