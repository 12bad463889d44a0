#include "suites/blas/suite.hpp"
#include "suites/builtin/suite.hpp"
#include "suites/color/suite.hpp"
#include "suites/compiler/suite.hpp"
#include "suites/image/suite.hpp"
#include "suites/suites.hpp"

namespace clvet {

Suites built_in_suites() {
  return {image_suite::make(), color_suite::make(), blas_suite::make(), builtin_suite::make(),
          compiler::make_suite()};
}

}  // namespace clvet
