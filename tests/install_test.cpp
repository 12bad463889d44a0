// clvet as others get it: installed, packaged, cloned, and linked into their projects.
#include <gmock/gmock.h>

#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Runs a script that must succeed, with $BUILD and $SOURCE set, and returns what it printed.
std::string succeed(const std::string& script, const Variables& variables = {}) {
  const Outcome run =
      shell("set -e\n" + script,
            Variables{{"BUILD", built("")}, {"SOURCE", source_file("")}} + variables);
  EXPECT_EQ(run.status, 0) << script << "\n" << run.text();
  return run.out;
}

// From a tree that was not where it is when it was made.
void install_and_move(const std::string& build) {
  succeed(fmt::format("cmake --install {} --prefix $PWD/first && mv first moved", build));
}

void expect_main_job(const std::string& prefix) {
  EXPECT_THAT(
      succeed("PATH=$PWD/$PREFIX/bin:$PATH; clvet --version; clvet devices\n"
              "clvet check image/info/dim=2d color/rgba2gray/depth=8u \\\n"
              "  blas/axpy/type=f32 $PREFIX/share/doc/clvet/examples/blur.toml \\\n"
              "  --baseline $PREFIX/share/doc/clvet/known/pocl-3.txt --html page.html\n"
              "clvet capture -o $PREFIX-launches -- clvet check color/rgba2gray/depth=8u\n"
              "clvet bench color/rgba2gray/size=64 --impl clvet,opencv-cpu; test -s page.html",
              {{"PREFIX", prefix}}),
      HasSubstr(prefix + "/bin/clvet"));
}

void expect_color_example(const std::string& options) {
  EXPECT_THAT(
      succeed(fmt::format("cp -r $SOURCE/examples/color .; cmake -S color -B made -G Ninja {}\n"
                          "cmake --build made; made/color_example",
                          options)),
      HasSubstr("orange in HSV: 15 255 255"));
}

bool is_a_checkout() {
  return std::filesystem::exists(source_file(".git"));
}

// Builds what is committed, installs it, and removes all else.
void expect_build_from_git(const std::string& options) {
  succeed(
      fmt::format("git clone -q file://$SOURCE clone\n"
                  "cmake -S clone -B clone/build -G Ninja -DCLVET_WERROR=ON {}\n"
                  "cmake --build clone/build --parallel $(nproc)",
                  options));
  install_and_move("clone/build");
  succeed("rm -rf clone");
  expect_main_job("moved");
}

TEST(Install, TheProgramRunsWhereOnlyItHasBeenCopied) {
  succeed(
      "mkdir alone; cp $BUILD/clvet $SOURCE/examples/transpose.* alone; cd alone\n"
      "LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded ./clvet list transpose.toml");
  for (const std::string& library :
       lines_of(succeed("sed -n 's/.*find library=\\([^ ]*\\).*/\\1/p' alone/loaded.*"))) {
    EXPECT_THAT(library, ::testing::ContainsRegex("^(libOpenCL|libm|libc|libgcc_s|libasan)\\.so"));
  }
  succeed("cd alone; ./clvet check transpose.toml/check=values --html page.html --junit junit.xml");
}

TEST(Install, CanBeMovedAndShadowsNothing) {
  install_and_move("$BUILD");
  expect_main_job("moved");
  EXPECT_EQ(succeed("cd moved; find . -name libclblast.so.1 | sed 's|.*/clvet/|clvet/|'"),
            "clvet/compat/libclblast.so.1\n");
  EXPECT_EQ(succeed("find moved -iname '*clblast*' ! -path '*/clvet/compat/*' ! -name '*.md' "
                    "! -name '*.txt' -o -name libclvet.so"),
            "");
  EXPECT_EQ(succeed("ls moved/share/man/man1"), "clvet.1\n");
}

TEST(ReleaseInstall, TheCInterfaceIsFoundByCMakeAndPkgConfig) {
  install_and_move("$BUILD");
  const std::string results = "a a^T: 14 32 32 77\norange in HSV: 15 255 255\n";
  EXPECT_EQ(succeed("cp -r moved/share/doc/clvet/examples/c .\n"
                    "cmake -S c -B made -G Ninja -DCMAKE_PREFIX_PATH=$PWD/moved >log\n"
                    "cmake --build made >log; made/c_example\n"
                    "export PKG_CONFIG_PATH=$(dirname $(find $PWD/moved -name clvet-c.pc))\n"
                    "cc -std=c99 c/example.c $(pkg-config --cflags --libs clvet-c)\n"
                    "LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.. ./a.out"),
            results + results);
}

TEST(ReleaseInstall, AProgramForClblastNeedsNothingOfClblasts) {
  install_and_move("$BUILD");
  const std::string results = "0: 4.5 12\n";
  EXPECT_EQ(succeed("compat=$(find $PWD/moved -name compat); cp -r $SOURCE/tests/compat/client .\n"
                    "cmake -S client -B made -G Ninja -DCMAKE_PREFIX_PATH=$compat >log\n"
                    "cmake --build made >log; made/in_c; made/in_cxx\n"
                    "cc -std=c99 -pedantic -Wall -Werror -MD client/client.c -o by_pkg_config \\\n"
                    "  $(PKG_CONFIG_PATH=$compat/pkgconfig pkg-config --cflags --libs clblast)\n"
                    "./by_pkg_config"),
            results + results + results);
  // Two headers and the library, for each of the three programs.
  EXPECT_THAT(
      lines_of(succeed("{ ninja -C made -t deps; cat *.d; ldd made/in_* by_pkg_config; } |\n"
                       "  grep -oE '\\S*/(lib)?clblast\\w*\\.(h|so)'")),
      ::testing::AllOf(::testing::SizeIs(9), ::testing::Each(HasSubstr("/clvet/compat/"))));
}

TEST(ReleaseInstall, WritesReproducersThatLinkTheInstalledLibrary) {
  install_and_move("$BUILD");
  const Variables planted = plant_edit("yuv.y.even", "yuv.y.odd");
  const std::string report =
      succeed("moved/bin/clvet repro color/bgr2yuv_i420/bound=formula", planted);
  const std::size_t start = report.find("c++ ");
  const std::string command = report.substr(start, report.find('\n', start) - start);
  EXPECT_THAT(command, Not(HasSubstr(source_file(""))));
  succeed(command);
  EXPECT_EQ(shell("./a.out", planted).status, 1);
}

TEST(ReleaseInstall, IsFoundByCMakeAndPkgConfig) {
  install_and_move("$BUILD");
  expect_color_example("-DCMAKE_PREFIX_PATH=$PWD/moved");
  succeed(
      "cmake -S moved/share/doc/clvet/examples/testing -B tested -DCMAKE_PREFIX_PATH=$PWD/moved\n"
      "cmake --build tested; tested/saxpy_test");
  write_file("catch.cpp", R"(#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#include <clvet/testing.hpp>
using namespace clvet::testing;
TEST_CASE("off") { CHECK(compare("x", std::vector{1.0F}, std::vector{2.0}) == passed); })");
  EXPECT_THAT(
      succeed("export PKG_CONFIG_PATH=$(dirname $(find $PWD/moved -name clvet.pc))\n"
              "c++ -std=c++20 color/convert.cpp $(pkg-config --cflags --libs clvet); ./a.out\n"
              "c++ -std=c++20 catch.cpp $(pkg-config --cflags --libs clvet-testing); ! ./a.out"),
      HasSubstr("1 of 1 value is wrong"));
}

// Leaves the three .deb files in packages, and the tarball's contents in tar.
void make_packages() {
  succeed(
      "cpack --config $BUILD/CPackConfig.cmake -B packages\n"
      "mkdir tar; tar -xf packages/*.tar.gz -C tar --strip-components=1");
}

TEST(ReleaseInstall, TheDebsAndTheTarballEachRunTheMainJob) {
  make_packages();
  const auto needs = [](const std::string& package) {
    return succeed("dpkg-deb -f packages/" + package + "_*.deb Depends Recommends");
  };
  EXPECT_THAT(needs("libclvet"), ::testing::AllOf(HasSubstr("opencl"), Not(HasSubstr("opencv"))));
  EXPECT_THAT(needs("clvet"), ::testing::AllOf(HasSubstr("libclvet"), Not(HasSubstr("libopencv"))));
  EXPECT_THAT(needs("clvet-opencv"), HasSubstr("libopencv"));

  install_and_move("$BUILD");
  succeed("for package in packages/*.deb; do dpkg-deb -x $package deb; done");
  // The folder clvet, if there is one, is the Python module, which only the wheel ships.
  const std::string installed = succeed("cd moved; rm -rf clvet; find . | sort");
  EXPECT_EQ(succeed("cd deb/usr; find . | sort"), installed);
  EXPECT_EQ(succeed("cd tar; find . | sort"), installed);
  expect_main_job("deb/usr");
  expect_main_job("tar");
}

TEST(ReleaseInstall, TheDebsReplaceTheOnePackageOfOld) {
  make_packages();
  // A stand-in for it has every file. dpkg works in a root of its own, which has no other package.
  succeed(
      "mkdir -p old/DEBIAN; chmod 755 old/DEBIAN; mv tar old/usr\n"
      "printf '%s\\n' 'Package: clvet' 'Version: 0.1.0~' 'Architecture: all' 'Maintainer: none' "
      "\\\n"
      "  'Description: everything' >old/DEBIAN/control; dpkg-deb -Znone -b old");
  const std::string dpkg =
      "PATH=$PATH:/usr/sbin:/sbin; dpkg --root=$PWD/root --log=log --force-not-root "
      "--force-depends ";
  succeed("mkdir -p root/var/lib/dpkg; " + dpkg + "--install old.deb");
  // As apt does, this unpacks the new library first. No script runs, since the root has no shell.
  succeed(dpkg + "--auto-deconfigure --unpack packages/{libclvet,clvet-opencv,clvet}_*.deb");
  EXPECT_EQ(
      succeed("dpkg-query --root=root -S libclvet.a bin/clvet libclvet_opencv.so | cut -d: -f1"),
      "libclvet\nclvet\nclvet-opencv\n");
  succeed("diff -r old/usr root/usr");
}

TEST(ReleaseInstall, FetchContentTakesTheLibraryAlone) {
  if (!is_a_checkout()) {
    GTEST_SKIP() << "the source is not a git repository";
  }
  expect_color_example("-DCLVET_URL=file://$SOURCE");
  // Every search for a dependency leaves its name in the cache.
  EXPECT_EQ(
      shell("grep -E 'CLI11|fmt|json|PCG|png|TOML|PKG_CONFIG|OPENCV' made/CMakeCache.txt").out, "");
}

TEST(ReleaseInstall, ABuildFromAGitUrlRunsTheMainJob) {
  if (!is_a_checkout()) {
    GTEST_SKIP() << "the source is not a git repository";
  }
  expect_build_from_git("");
}

TEST(ReleaseInstall, SoDoesOneByClang) {
  if (!is_a_checkout()) {
    GTEST_SKIP() << "the source is not a git repository";
  }
  expect_build_from_git("-DCMAKE_CXX_COMPILER=clang++");
}

}  // namespace
}  // namespace clvet::testing
