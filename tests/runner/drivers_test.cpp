#include "support/drivers.hpp"

#include <gmock/gmock.h>

#include "runner/icd_loader.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;

const std::string one_case = "check image/info/query=sampler_context ";

// A folder of .icd files, in this order.
Variables installed(const Strings& libraries) {
  std::filesystem::remove_all(scratch() / "vendors");
  std::filesystem::create_directories(scratch() / "vendors");
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    write_file(fmt::format("vendors/{}.icd", i), libraries[i] + "\n");
  }
  return {{"OCL_ICD_VENDORS", scratch() / "vendors"}};
}

TEST(Devices, ExplainsAFolderWithNoIcdFile) {
  const Variables none = installed({});
  const Outcome listing = clvet("devices", none);
  EXPECT_EQ(listing.status, 3);
  EXPECT_THAT(listing.out, HasSubstr("there is no .icd file in " + none.at("OCL_ICD_VENDORS")));
  const Outcome run = clvet(one_case, none);
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr(listing.out));
}

TEST(Devices, ExplainsEachDriverThatGivesNoDevice) {
  const Outcome run =
      clvet("devices", installed({"libmissing.so", "", "libm.so.6", driver("rusticl").library}));
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(
      run.out,
      AllOf(
          HasSubstr("0.icd: its library would not load: libmissing.so: cannot open shared object"),
          HasSubstr("1.icd: it cannot be read, or names no library"),
          HasSubstr("2.icd: libm.so.6 loads, but offers no OpenCL platform"),
          HasSubstr("3.icd: Rusticl offers no device until RUSTICL_ENABLE")));
}

TEST(Devices, NoticesNvidiasLibraryWithNoIcdFile) {
  std::filesystem::create_symlink(built("tests/libplanting_layer.so"),
                                  scratch() / "libnvidia-opencl.so.1");
  const Variables found = {{"LD_LIBRARY_PATH", scratch()}};
  EXPECT_THAT(clvet("devices", installed({}) + found).out,
              HasSubstr("libnvidia-opencl.so.1 is installed, but no .icd"));
  EXPECT_THAT(clvet("devices", installed({"libnvidia-opencl.so.1"}) + found).out,
              Not(HasSubstr("no .icd")));
}

TEST(Devices, OutlivesADriverThatCrashes) {
  const Outcome run = clvet("devices", plant("crash_while_listing"));
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out,
              HasSubstr("failed while it was asked for its devices: the worker was killed"));
}

TEST(Devices, ListsADriverThatIsNamedTwiceOnce) {
  const std::string library = driver("pocl-3").library;
  EXPECT_THAT(lines_of(clvet("devices", installed({library + "\r", library})).out), SizeIs(2));
}

TEST(Devices, LeavesOutADriverThatOnlyAnIgnoredVariableNames) {
  if (loaded_icd_loader().reads_filenames) {
    GTEST_SKIP() << "the system's OpenCL loader is not ocl-icd";
  }
  const std::string library = driver("pocl-3").library;
  const Variables named = {{"OCL_ICD_FILENAMES", library}};
  const Outcome alone = clvet("devices", installed({}) + named);
  EXPECT_EQ(alone.status, 3);
  EXPECT_THAT(alone.out,
              HasSubstr("ignores OCL_ICD_FILENAMES, so programs will not see " + library));
  EXPECT_THAT(lines_of(clvet("devices", installed({library}) + named).out), SizeIs(2));
}

TEST(Devices, AreChosenByNameTypeOrIndex) {
  const Variables two = installed({driver("pocl-3").library, driver("rusticl").library}) +
                        Variables{{"RUSTICL_ENABLE", "llvmpipe"}};
  const auto chosen = [&](const std::string& option, const Variables& more = {}) {
    return clvet(one_case + option, two + more).header["device/index"];
  };
  EXPECT_EQ(chosen(""), "0:0");
  EXPECT_EQ(chosen("--device STICL"), "1:0");
  EXPECT_EQ(chosen("--device 1:0"), "1:0");
  EXPECT_EQ(chosen("", {{"CLVET_DEVICE", "rusticl"}}), "1:0");
  EXPECT_EQ(chosen("--device cpu", {{"CLVET_DEVICE", "rusticl"}}), "0:0");

  const Outcome ambiguous = clvet(one_case + "--device r", two);
  EXPECT_EQ(ambiguous.status, 2);
  EXPECT_THAT(ambiguous.err, AllOf(HasSubstr("ambiguous"), HasSubstr("0:0"), HasSubstr("1:0")));
  const std::string name = clvet(one_case + "--device 1:0", two).header["device/name"];
  const Outcome mistyped = clvet(one_case + "--device " + shell_quote("x" + name.substr(1)), two);
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_THAT(mistyped.err, HasSubstr("nearest valid names: " + name));
  EXPECT_EQ(clvet(one_case + "--device gpu", two).status, 3);
}

// A shared C++ runtime that loads first makes some drivers vanish.
TEST(Program, LoadsNoSharedCxxLibrary) {
  const Outcome run = shell("ldd " + shell_quote(built("clvet")));
  EXPECT_THAT(run.out, AllOf(HasSubstr("libOpenCL"), Not(HasSubstr("c++"))));
}

TEST(ReleaseDevices, FollowsCondasLoader) {
  const std::filesystem::path library = driver("pocl-7").library;
  const Variables usual = {{"OCL_ICD_VENDORS", ""},
                           {"CONDA_PREFIX", library.parent_path().parent_path()}};
  const std::string loader = library.parent_path() / "libOpenCL.so.1";
  EXPECT_THAT(clvet("devices", usual).out, HasSubstr("LD_PRELOAD=" + shell_quote(loader)));
  const Outcome run = clvet(one_case, usual + Variables{{"LD_PRELOAD", loader}});
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_EQ(run.header["device/library"], library);
}

TEST(ReleaseDevices, AllFiveDriversWorkWhenInstalledTogether) {
  Strings libraries;
  for (const TestDriver& each : drivers()) {
    if (each.library.empty()) {
      GTEST_SKIP() << each.name << " is not installed";
    }
    libraries.push_back(each.library);
  }
  const Variables together = installed(libraries) + Variables{{"RUSTICL_ENABLE", "llvmpipe"}};
  EXPECT_THAT(lines_of(clvet("devices", together).out), SizeIs(10));
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    const Outcome run =
        clvet(fmt::format("check color/rgba2gray/depth=8u --device {}:0", i), together);
    EXPECT_EQ(run.status, 0) << run.text();
    EXPECT_EQ(run.header["device/library"], libraries[i]);
  }
}

}  // namespace
}  // namespace clvet::testing
