#include <gmock/gmock.h>

#include <cctype>

#include "compat/libraries.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;

Strings exports(const std::string& library, const std::string& filter = "cat") {
  return lines_of(shell("nm -D --defined-only --format=just-symbols " + shell_quote(library) +
                        " | " + filter + " | sort")
                      .out);
}

TEST(Exports, AreThoseOfClblastsHeaders) {
  // Debian's build exports its internals too. The public C++ functions are those that its header
  // declares, which all return a StatusCode.
  const std::string header = read_file("/usr/include/clblast.h");
  Strings expected = exports(system_file("libclblast.so.1"), "grep ^CLBlast");
  EXPECT_THAT(expected, SizeIs(235));
  for (const std::string& symbol : exports(system_file("libclblast.so.1"), "grep ^_ZN7clblast")) {
    std::size_t digits = 0;
    const std::string rest = symbol.substr(std::string("_ZN7clblast").size());
    const std::size_t length = std::isdigit(rest[0]) != 0 ? std::stoul(rest, &digits) : 0;
    const std::string name = rest.substr(digits, length) + "(";
    if (header.find("StatusCode " + name) != std::string::npos ||
        header.find("StatusCode PUBLIC_API " + name) != std::string::npos) {
      expected.push_back(symbol);
    }
  }
  EXPECT_THAT(expected, SizeIs(235 + 286));
  EXPECT_THAT(exports(our_clblast()), ::testing::UnorderedElementsAreArray(expected));
}

TEST(Exports, AreThoseOfNetlibsCblas) {
  // The system's BLAS may be older than gemmtr.
  const Strings expected = exports(
      system_file("blas/libblas.so.3"),
      "{ grep -e ^cblas_ -e ^RowMajorStrg; printf 'cblas_%sgemmtr\\n' s d c z; } | sort -u");
  EXPECT_THAT(expected, SizeIs(154));
  EXPECT_EQ(exports(our_cblas()), expected);
}

TEST(Exports, NeitherLibraryLoadsASharedCxxRuntime) {
  for (const std::string& library : {our_clblast(), our_cblas()}) {
    const std::string dynamic = shell("readelf -d " + shell_quote(library)).out;
    EXPECT_THAT(dynamic, HasSubstr("soname: [" + library.substr(library.rfind('/') + 1) + "]"));
    EXPECT_THAT(dynamic, Not(HasSubstr("libstdc++")));
  }
}

}  // namespace
}  // namespace clvet::testing
