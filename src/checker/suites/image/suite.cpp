#include "suites/image/suite.hpp"

#include "suites/image/tests.hpp"

namespace clvet::image_suite {

namespace {

// A driver that gets a region wrong often writes outside the image.
Test on_regions(Test test) {
  test.policy.may_corrupt_heap = true;
  return test;
}

// Each case makes one call in a worker of its own, so the time goes into starting workers. With one
// hardware queue in place of eight, NVIDIA's driver makes and destroys contexts three times as
// fast.
Test on_many_workers(Test test) {
  test.policy.gpu_workers = {.most = 10, .environment = {{"CUDA_DEVICE_MAX_CONNECTIONS", "1"}}};
  return test;
}

}  // namespace

Suite make() {
  Suite suite = {.name = "image",
                 .tests = {read_test(), samplerless_test(), write_test(), read_write_test(),
                           query_test(), info_test(), on_regions(create_test()),
                           on_regions(transfer_test()), on_regions(map_test()),
                           on_regions(copy_test()), on_regions(fill_test()), formats_test(),
                           limits_test(), usage_test(), on_many_workers(on_regions(errors_test()))},
                 .page_layout = {"format", {"order", "type"}}};
  for (Test& test : suite.tests) {
    // The time goes into many tiny commands, so more workers than this would make it slower.
    test.policy.gpu_workers =
        test.policy.gpu_workers.value_or(GpuWorkers{.most = 6, .share_a_lock = true});
  }
  return suite;
}

}  // namespace clvet::image_suite
