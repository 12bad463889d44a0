#include "suites/image/suite.hpp"

namespace clvet::image_suite {

Suite make() {
  // A driver that gets a region wrong often writes outside the image.
  const Strings with_regions = {"create", "transfer", "map", "copy", "fill", "errors"};
  // The time goes into many tiny commands, so more workers than this would make a run slower.
  const GpuWorkers few_workers = {.most = 6, .share_a_lock = true};
  // Each case of image/errors makes one call in a worker of its own, so the time goes into starting
  // workers. With one hardware queue in place of eight, NVIDIA's driver makes and destroys contexts
  // three times as fast.
  const GpuWorkers many_workers = {.most = 10,
                                   .environment = {{"CUDA_DEVICE_MAX_CONNECTIONS", "1"}}};

  Suite suite = {
      .name = "image",
      .tests = {read_test(), samplerless_test(), write_test(), read_write_test(), query_test(),
                info_test(), create_test(), transfer_test(), map_test(), copy_test(), fill_test(),
                formats_test(), limits_test(), usage_test(), errors_test()},
      .page_layout = {"format", {"order", "type"}}};
  for (Test& test : suite.tests) {
    test.policy.may_corrupt_heap = contains(with_regions, test.name);
    test.policy.gpu_workers = test.name == "errors" ? many_workers : few_workers;
  }
  return suite;
}

}  // namespace clvet::image_suite
