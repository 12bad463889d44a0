// Builds the DLLs with MinGW, and runs programs on them under Wine, which passes OpenCL to PoCL.
#include <gmock/gmock.h>

#include "compat/libraries.hpp"
#include "cross/cross_build.hpp"

namespace clvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;

std::string windows_build() {
  require_programs({"x86_64-w64-mingw32-g++-posix"});
  return cross_build("windows");
}

// Makes program.exe in the scratch folder. The arguments name the build folder as $build.
void compile_for_windows(const std::string& compiler, const std::string& arguments) {
  require_programs({"wine", "wineserver"});
  const Outcome build =
      shell("x86_64-w64-mingw32-" + compiler +
                "-posix -o program.exe -DCL_TARGET_OPENCL_VERSION=120 -I\"$source/include\" "
                "-I\"$build/sysroot/include\" -L\"$build/sysroot/lib\" -L\"$build\" " +
                arguments + " -lOpenCL",
            {{"build", windows_build()}, {"source", source_file("")}});
  if (build.status != 0) {
    throw std::runtime_error(build.text());
  }
}

// Copies a file to the scratch folder. Windows looks for a program's DLLs beside the program.
void copy_to_scratch(const std::filesystem::path& file) {
  std::filesystem::copy(file, scratch(), std::filesystem::copy_options::overwrite_existing);
}

// The lines that program.exe prints. The tests share one Wine prefix, which is slow to make, so
// they take turns, and each stops the prefix's server. The overrides keep Wine from fetching Mono
// and Gecko, and from writing to the user's menus.
Strings run_under_wine(const Variables& variables = {}) {
  const Outcome run =
      shell(R"(
      unset DISPLAY
      exec 9>"$WINEPREFIX.lock" && flock 9
      trap 'wineserver --kill; wineserver --wait' EXIT
      timeout 600 wine program.exe >printed
      status=$?
      tr -d '\r' <printed
      exit $status)",
            variables + Variables{{"WINEPREFIX", built("tests/wine")},
                                  {"WINEDEBUG", "-all,err+module"},
                                  {"WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe="}});
  EXPECT_EQ(run.status, 0) << run.text();
  return lines_of(run.out);
}

// What the sed script picks from the DLL's headers, sorted.
Strings from_headers(const std::string& dll, const std::string& script) {
  return lines_of(shell("x86_64-w64-mingw32-objdump -p " + shell_quote(dll) + " | sed -nE " +
                        shell_quote(script) + " | LC_ALL=C sort")
                      .out);
}

Strings dll_exports(const std::string& dll) {
  return from_headers(dll, R"(/Name Pointer\] Table/,/^$/ s/^\s+\[.* (\S+)$/\1/p)");
}

Strings linux_exports(const std::string& library, const std::string& prefix) {
  return lines_of(shell("nm -D --defined-only --format=just-symbols " + shell_quote(library) +
                        " | cut -d @ -f 1 | grep ^" + prefix + " | LC_ALL=C sort")
                      .out);
}

TEST(ReleaseWindows, DllsExportTheCInterfacesAlone) {
  const std::string folder = windows_build();
  const Strings clblast = dll_exports(folder + "/compat/clblast.dll");
  EXPECT_THAT(clblast, SizeIs(235));
  EXPECT_EQ(clblast, linux_exports(system_file("libclblast.so.1"), "CLBlast"));
  const Strings own = dll_exports(folder + "/clvet.dll");
  EXPECT_THAT(own, ::testing::Contains("clvet_gemm"));
  EXPECT_EQ(own, linux_exports(built("libclvet.so.1"), "clvet_"));
}

TEST(ReleaseWindows, DllsNeedOnlyOpenClAndWindows) {
  const std::string folder = windows_build();
  for (const char* dll : {"/compat/clblast.dll", "/clvet.dll"}) {
    EXPECT_THAT(from_headers(folder + dll, "s/.*DLL Name: //p"),
                ::testing::AllOf(::testing::Contains("OpenCL.dll"),
                                 ::testing::IsSubsetOf(
                                     {"ADVAPI32.dll", "KERNEL32.dll", "OpenCL.dll", "msvcrt.dll"})))
        << dll;
  }
}

TEST(ReleaseWindows, ClblastDllComputesUnderWine) {
  copy_to_scratch("/usr/include/clblast_c.h");
  compile_for_windows("gcc", R"(-I. -DCLBLAST_DLL "$source/tests/cross/clblast_program.c" )"
                             R"(-L"$build/compat" -lclblast)");
  copy_to_scratch(built("tests/windows/compat/clblast.dll"));
  EXPECT_THAT(run_under_wine(),
              ElementsAre("gemm: 3015 of 3015 right", "dot: 333833500.0", "cscal: -5 10",
                          "zscal: -7 16", "short leading dimension: -1016"));
}

TEST(ReleaseWindows, ClblastDllCanBeUnloadedAndLoadedAgain) {
  compile_for_windows("gcc",
                      R"(-I"$build/compat/include" "$source/tests/cross/unloading_program.c")");
  copy_to_scratch(built("tests/windows/compat/clblast.dll"));
  EXPECT_THAT(run_under_wine(), ElementsAre("3, unloaded", "9, unloaded"));
}

TEST(ReleaseWindows, ClvetDllComputesUnderWine) {
  compile_for_windows("gcc", R"("$source/tests/cross/clvet_program.c" -lclvet_c)");
  copy_to_scratch(built("tests/windows/clvet.dll"));
  const std::string refusal = "null buffer: 1, x.buffer: it is null";
  EXPECT_THAT(run_under_wine(), ElementsAre("gemm: 3015 of 3015 right", "nrm2: 13",
                                            "bgr2rgb: 1021000 of 1021000 right", refusal,
                                            "this thread's message: ''", refusal));
  EXPECT_THAT(run_under_wine(plant_edit("{p.z, p.y, p.x, p.w}", "p")),
              ::testing::Contains("bgr2rgb: 0 of 1021000 right"));
}

TEST(ReleaseWindows, StaticLibraryRunsTheColorExampleUnderWine) {
  compile_for_windows("g++", R"(-std=c++20 -static "$source/examples/color/convert.cpp" -lclvet)");
  EXPECT_THAT(run_under_wine(),
              ElementsAre("orange in HSV: 15 255 255", "a video frame in RGB: 254 0 0",
                          "and through pinned memory, in gray: 76"));
}

}  // namespace
}  // namespace clvet::testing
