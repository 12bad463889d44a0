#include "runner/icd_loader.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "support/program.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Each stand-in for a loader holds the strings that the real one's file has.
class IcdLoaders : public ::testing::Test {
 protected:
  IcdLoaders() {
    write_file("icd/etc/OpenCL/vendors/a.icd", "liba.so\n");
    write_file("icd/etc/OpenCL/vendors/deeper/b.icd", "libb.so\n");
    write_file("icd/other/c.icd", "libc.so");
    set({});
  }
  ~IcdLoaders() override {
    std::filesystem::remove_all(path(""));
    set({});
  }

  static std::string path(const std::string& name) { return scratch() / "icd" / name; }

  static void set(const Variables& variables) {
    for (const char* name :
         {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH", "CONDA_PREFIX"}) {
      variables.contains(name) ? setenv(name, variables.at(name).c_str(), 1) : unsetenv(name);
    }
  }

  static IcdLoader with_strings(const Strings& strings, const std::string& name = "loader.so") {
    return inspect_icd_loader(write_file("icd/" + name, join(strings, std::string(1, '\0'))));
  }
  static IcdLoader ocl_icd(const std::string& name = "loader.so") {
    return with_strings({"OCL_ICD_VENDORS", path("etc/OpenCL/vendors"), "OPENCL_VENDOR_PATH"},
                        name);
  }
  static IcdLoader conda() {
    write_file("icd/conda-meta/history", "");
    return ocl_icd("lib/libOpenCL.so.1");
  }
  static IcdLoader khronos(const std::string& end = "") {
    return with_strings({"OCL_ICD_FILENAMES", path("etc/OpenCL/vendors") + end, "OCL_ICD_VENDORS"});
  }
  static IcdLoader cuda() { return khronos("/"); }

  static Strings libraries(const IcdLoader& loader, const Variables& variables = {}) {
    set(variables);
    Strings found;
    for (const IcdEntry& entry : read_icd_registry(loader).entries) {
      found.push_back(entry.library);
    }
    return found;
  }
  static Strings notes(const IcdLoader& loader, const Variables& variables = {}) {
    set(variables);
    return read_icd_registry(loader).notes;
  }
};

TEST_F(IcdLoaders, OclIcdTakesAFolderAFileOrALibrary) {
  EXPECT_THAT(libraries(ocl_icd()), ElementsAre("liba.so"));
  EXPECT_THAT(libraries(ocl_icd(), {{"OCL_ICD_VENDORS", ""}}), ElementsAre("liba.so"));
  EXPECT_THAT(libraries(ocl_icd(), {{"OCL_ICD_FILENAMES", "libd.so"}}), ElementsAre("liba.so"));
  for (const Variables& variables : std::vector<Variables>{
           {{"OPENCL_VENDOR_PATH", path("other")}},
           {{"OCL_ICD_VENDORS", path("other")}},
           {{"OCL_ICD_VENDORS", path("other/c.icd")}},
           {{"OCL_ICD_VENDORS", "libc.so"}},
           {{"OCL_ICD_VENDORS", "c.icd"}, {"OPENCL_VENDOR_PATH", path("other")}}}) {
    EXPECT_THAT(libraries(ocl_icd(), variables), ElementsAre("libc.so"));
    EXPECT_THAT(notes(ocl_icd(), variables), IsEmpty());
  }
}

TEST_F(IcdLoaders, CondasReadsItsOwnFolderAndWhatIsLinkedThere) {
  EXPECT_THAT(notes(conda()),
              ElementsAre(AllOf(HasSubstr("reads " + path("etc/OpenCL/vendors")),
                                HasSubstr("libpocl"), HasSubstr("ocl-icd-system"))));
  std::filesystem::create_directory_symlink(path("other"), path("etc/OpenCL/vendors/system"));
  std::filesystem::create_directory_symlink(".", path("etc/OpenCL/vendors/loop"));
  EXPECT_THAT(libraries(conda()), ElementsAre("liba.so", "libb.so", "libc.so"));
}

TEST_F(IcdLoaders, AnActiveCondaEnvironmentIsNamedIfItSeesOtherDrivers) {
  const IcdLoader own = conda();
  const Variables active = {{"CONDA_PREFIX", path("")}};
  const auto names_it = Contains(HasSubstr("LD_PRELOAD=" + own.file));
  EXPECT_THAT(notes({}, active), names_it);
  EXPECT_THAT(notes(own, active), ::testing::Not(names_it));
  EXPECT_THAT(notes({}, active + Variables{{"OCL_ICD_VENDORS", path("other")}}), IsEmpty());
}

TEST_F(IcdLoaders, KhronosTakesLibrariesInOneVariableAndAFolderInTheOther) {
  EXPECT_THAT(libraries(khronos(), {{"OCL_ICD_FILENAMES", "libd.so:libe.so"}}),
              ElementsAre("libd.so", "libe.so", "liba.so"));
  EXPECT_THAT(libraries(khronos(), {{"OCL_ICD_VENDORS", path("other")}}), ElementsAre("libc.so"));

  const Variables library = {{"OCL_ICD_VENDORS", "libd.so"}};
  EXPECT_THAT(libraries(khronos(), library), IsEmpty());
  EXPECT_THAT(notes(khronos(), library), ElementsAre(HasSubstr("takes only a folder")));
  const Variables empty = {{"OCL_ICD_VENDORS", ""}};
  EXPECT_THAT(libraries(khronos(), empty), IsEmpty());
  EXPECT_THAT(notes(khronos(), empty), ElementsAre(HasSubstr("set and empty")));
  const Variables folder = {{"OPENCL_VENDOR_PATH", path("other")}};
  EXPECT_THAT(libraries(khronos(), folder), ElementsAre("liba.so"));
  EXPECT_THAT(notes(khronos(), folder), ElementsAre(HasSubstr("ignores OPENCL_VENDOR_PATH")));
}

TEST_F(IcdLoaders, AMistakeThatHidesADriverFromOtherProgramsIsNamed) {
  const Variables folder = {{"OCL_ICD_VENDORS", path("other")}};
  EXPECT_THAT(libraries(cuda(), folder), ElementsAre("libc.so"));
  EXPECT_THAT(notes(cuda(), folder), ElementsAre(HasSubstr("needs a / at the end")));
  EXPECT_THAT(notes(cuda(), {{"OCL_ICD_VENDORS", path("other/")}}), IsEmpty());
  EXPECT_THAT(notes(cuda(), folder + Variables{{"OCL_ICD_FILENAMES", "libc.so"}}), IsEmpty());

  write_file("icd/other/c.icd", "libc.so\r\n");
  EXPECT_THAT(libraries(ocl_icd(), folder), ElementsAre("libc.so"));
  EXPECT_THAT(notes(ocl_icd(), folder), ElementsAre(HasSubstr("carriage return")));
}

TEST_F(IcdLoaders, AnUnknownOneIsTakenToFollowEveryRule) {
  EXPECT_THAT(libraries(with_strings({"clGetPlatformIDs"}),
                        {{"OCL_ICD_FILENAMES", "libd.so"}, {"OCL_ICD_VENDORS", "libe.so"}}),
              ElementsAre("libd.so", "libe.so"));
}

}  // namespace
}  // namespace clvet::testing
