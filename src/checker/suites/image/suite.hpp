#pragma once

#include "harness/test.hpp"

namespace clvet::image_suite {

Suite make();

Test read_test();
Test samplerless_test();
Test write_test();
Test read_write_test();
Test query_test();
Test info_test();
Test create_test();
Test transfer_test();
Test map_test();
Test copy_test();
Test fill_test();
Test formats_test();
Test limits_test();
Test usage_test();
Test errors_test();

}  // namespace clvet::image_suite
