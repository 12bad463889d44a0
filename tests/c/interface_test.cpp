// The shared libclvet and its C interface. client.c has the values of each function.
#include <gmock/gmock.h>

#include <thread>

#include "clvet/clvet.h"
#include "platform/shared_library.hpp"
#include "support/drivers.hpp"
#include "text/format.hpp"

#define SHARED(function) \
  SharedLibrary(built("libclvet.so.1"), {}).get<decltype(function)>(#function)

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Outcome run_script(const std::string& script, const Variables& variables = {}) {
  return shell(script, Variables{{"BUILD", built("")}, {"SOURCE", source_file("")}} + variables);
}

Outcome run_client(const std::string& arguments, const Variables& variables = {}) {
  return run_script(
      "cc -std=c99 -pedantic -Wall -Wextra -Wstrict-prototypes -Werror -I$SOURCE/include \\\n"
      "  $SOURCE/tests/c/client.c -L$BUILD -Wl,-rpath,$BUILD -lclvet_c -lOpenCL && ./a.out " +
          arguments,
      variables);
}

TEST(CInterface, ComputesAndRefusesForAC99Program) {
  EXPECT_EQ(run_client("").text(), "53 of 53 are right\n");
}

TEST(ReleaseCInterface, EveryFunctionGivesItsValues) {
  EXPECT_EQ(run_client("all").text(), "99 of 99 are right\n");
  EXPECT_EQ(run_script("grep -oP 'clvet_\\w+\\(' $SOURCE/include/clvet/clvet.h | while read f; do\n"
                       "  grep -qF $f $SOURCE/tests/c/client.c || echo $f is not called; done")
                .text(),
            "");
}

TEST(ReleaseCInterface, TheProgramNoticesABrokenKernel) {
  const Outcome run = run_client("all", plant_edit("h11 * a + h12 * b", "h11 * a - h12 * b"));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("is wrong"));
}

TEST(CInterface, EachThreadHasItsOwnMessage) {
  EXPECT_EQ(SHARED(clvet_copy)(nullptr, nullptr, nullptr), CLVET_INVALID_ARGUMENT);
  const std::string message = SHARED(clvet_error_message)();
  EXPECT_THAT(message, HasSubstr(": it is null"));
  std::thread([] {
    EXPECT_STREQ(SHARED(clvet_error_message)(), "");
    EXPECT_EQ(SHARED(clvet_set_path)(nullptr, 9), CLVET_INVALID_ARGUMENT);
    EXPECT_STREQ(SHARED(clvet_error_message)(), "path: it is none of the enumerators");
  }).join();
  EXPECT_EQ(SHARED(clvet_release_kernels)(nullptr), CLVET_SUCCESS);
  EXPECT_EQ(SHARED(clvet_error_message)(), message);
}

// Runs the example in this type. It prints the status and the message of its first failure.
std::string failure_of_example(const std::string& type, const Variables& variables) {
  return run_script(
             "sed s/CLVET_F32/$TYPE/ $SOURCE/examples/c/example.c >example.c\n"
             "cc -I$SOURCE/include example.c -L$BUILD -Wl,-rpath,$BUILD -lclvet_c -lOpenCL; "
             "./a.out",
             variables + Variables{{"TYPE", type}})
      .err;
}

TEST(CInterface, ADeviceWithoutDoublesHasAStatusOfItsOwn) {
  EXPECT_THAT(failure_of_example("CLVET_F64", driver("rusticl").variables),
              HasSubstr("status 2: the device has no double precision"));
}

TEST(CInterface, ADriversErrorKeepsItsCodeAndItsLog) {
  EXPECT_THAT(failure_of_example("CLVET_F32", plant_preamble("#error planted\n")),
              ::testing::ContainsRegex("status -11: .*CL_BUILD_PROGRAM_FAILURE\n.*planted"));
}

TEST(CInterface, TheVersionsAreTheProjects) {
  EXPECT_EQ(
      run_script("sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' $BUILD/CMakeCache.txt").out,
      fmt::format("{}.{}.{}\n", CLVET_VERSION_MAJOR, CLVET_VERSION_MINOR, CLVET_VERSION_PATCH))
      << "include/clvet/version.h must change with CMakeLists.txt";
  EXPECT_EQ(SHARED(clvet_version)(), CLVET_VERSION_NUMBER);
  for (const std::string header : {"blas.hpp", "color.hpp", "testing.hpp"}) {
    EXPECT_THAT(run_script("c++ -std=c++20 -E -dM -I$SOURCE/include $SOURCE/include/clvet/" +
                           header + " | grep CLVET_VERSION")
                    .out,
                HasSubstr("CLVET_VERSION_NUMBER"));
  }
}

TEST(CInterface, TheLibraryExportsItsHeaderAndNothingElse) {
  const Strings declared =
      lines_of(run_script("grep -oP 'clvet_\\w+(?=\\()' $SOURCE/include/clvet/clvet.h |\n"
                          "  while read f; do\n"
                          "    sed -n '/^CLVET_2/,$p' $SOURCE/src/library/c/clvet.map |\n"
                          "      grep -qw $f && echo $f@@CLVET_2 || echo $f@@CLVET_1\n"
                          "  done")
                   .out);
  // Only some linkers add a symbol for each version.
  EXPECT_THAT(
      lines_of(run_script("nm -D --defined-only -j $BUILD/libclvet.so.1 | grep -v ^CLVET_").out),
      ::testing::UnorderedElementsAreArray(declared));
  const std::string dynamic = run_script("readelf -d $BUILD/libclvet.so.1").out;
  EXPECT_THAT(dynamic, HasSubstr("soname: [libclvet.so.1]"));
  EXPECT_THAT(dynamic, Not(HasSubstr("libstdc++")));
  EXPECT_FALSE(std::filesystem::exists(built("libclvet.so"))) << "it would capture -lclvet";
}

}  // namespace
}  // namespace clvet::testing
