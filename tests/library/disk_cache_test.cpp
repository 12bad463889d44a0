// The kernel cache on disk: its files alone, then in programs that use libclvet. The other tests
// run with it off.
#include "runtime/disk_cache.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "cl/program.hpp"
#include "clvet/blas.hpp"
#include "runtime/program_cache.hpp"
#include "support/drivers.hpp"

namespace clvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::StartsWith;

class DiskCacheFiles : public ::testing::Test {
 protected:
  using Path = std::filesystem::path;
  using Perms = std::filesystem::perms;

  ~DiskCacheFiles() override {
    release_kernels();
    std::filesystem::remove_all(root);
    setenv("CLVET_CACHE", "0", 1);
  }

  std::vector<Path> entries() const {
    std::error_code absent;
    return {std::filesystem::directory_iterator(folder, absent), {}};
  }

  void overwrite_entry(const std::string& contents) const {
    std::ofstream(entries().at(0)) << contents;
  }

  const Path root = scratch() / "cache-test";
  const Path folder = root / "kernels";
  Warnings warnings;
  const DiskCache cache = {folder, 3500, warnings};
  const std::string kilobyte = std::string(1000, 'x');
};

TEST_F(DiskCacheFiles, HaveAFixedFormatAndOnlyTheirOwnerCanOpenThem) {
  EXPECT_EQ(cache.load("key"), std::nullopt);
  const std::string binary("a\0\n", 3);
  cache.store("key", binary);
  EXPECT_EQ(cache.load("key"), binary);
  EXPECT_EQ(cache.load("other"), std::nullopt);
  ASSERT_THAT(entries(), ElementsAre(folder / "76a90c60664d1c4d.clvet-kernel"));
  EXPECT_EQ(read_file(entries()[0]), "clvet kernel cache 1\n3\nkey" + binary + "af5d8be9f3296f32");
  EXPECT_EQ(std::filesystem::status(entries()[0]).permissions(), Perms{0600});
  EXPECT_EQ(std::filesystem::status(folder).permissions(), Perms{0700});
  EXPECT_EQ(std::filesystem::status(root).permissions(), Perms{0700});
}

TEST_F(DiskCacheFiles, AnyChangedByteOrLengthIsAMiss) {
  cache.store("key", "binary");
  const std::string whole = read_file(entries().at(0));
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 1;
    for (const std::string& damaged : {changed, whole.substr(0, i), whole + whole.substr(i)}) {
      overwrite_entry(damaged);
      EXPECT_EQ(cache.load("key"), std::nullopt) << damaged;
    }
  }
  cache.store("key", "again");
  EXPECT_EQ(cache.load("key"), "again");
}

TEST_F(DiskCacheFiles, AnEntryUnderAnotherKeysNameIsAMiss) {
  cache.store("one", "binary");
  const std::string first = read_file(entries().at(0));
  std::filesystem::remove_all(folder);
  cache.store("two", "binary");
  overwrite_entry(first);
  EXPECT_EQ(cache.load("two"), std::nullopt);
}

TEST_F(DiskCacheFiles, TheLeastRecentlyUsedGoFirstAndOtherFilesStay) {
  const auto let_an_hour_pass = [&] {
    for (const Path& path : entries()) {
      last_write_time(path, last_write_time(path) - std::chrono::hours(1));
    }
  };
  ASSERT_TRUE(cache.is_writable());
  std::ofstream(folder / "notes.txt") << kilobyte;
  std::ofstream(folder / "0123456789abcdef.clvet-kernel.1-2") << kilobyte;
  for (const char* key : {"a", "b", "c"}) {
    let_an_hour_pass();
    cache.store(key, kilobyte);
  }
  let_an_hour_pass();
  EXPECT_EQ(cache.load("a"), kilobyte);
  cache.store("d", kilobyte);
  cache.store("too large", std::string(3500, 'x'));
  for (const std::string key : {"a", "b", "c", "d"}) {
    EXPECT_EQ(cache.load(key).has_value(), key != "b") << key;
  }
  EXPECT_THAT(entries(), SizeIs(4));
  EXPECT_EQ(read_file(folder / "notes.txt"), kilobyte);
}

TEST_F(DiskCacheFiles, WhatOthersCanWriteIsRefused) {
  cache.store("key", "binary");
  for (const Path& path : {entries().at(0), folder}) {
    for (const Perms bit : {Perms::group_write, Perms::others_write}) {
      permissions(path, bit, std::filesystem::perm_options::add);
      EXPECT_EQ(cache.load("key"), std::nullopt) << path;
      EXPECT_EQ(cache.is_writable(), path != folder);
      permissions(path, bit, std::filesystem::perm_options::remove);
    }
  }
  EXPECT_EQ(cache.load("key"), "binary");
  EXPECT_THAT(warnings.all(), ElementsAre(HasSubstr("other users can write to it")));
}

TEST_F(DiskCacheFiles, WhatAnotherUserOwnsIsRefused) {
  cache.store("key", "binary");
  for (const Path& path : {entries().at(0), folder}) {
    if (chown(path.c_str(), geteuid() + 1, getegid()) != 0) {
      GTEST_SKIP() << "only root can give a file away";
    }
    EXPECT_EQ(cache.load("key"), std::nullopt) << path;
    EXPECT_EQ(cache.is_writable(), path != folder);
    ASSERT_EQ(chown(path.c_str(), geteuid(), getegid()), 0);
  }
  EXPECT_THAT(warnings.all(), ElementsAre(HasSubstr("another user owns it")));
}

TEST_F(DiskCacheFiles, AWriteThatFailsKeepsTheOldEntryAndLeavesNothing) {
  cache.store("key", "old");
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  cache.store("key", kilobyte);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(cache.load("key"), "old");
  EXPECT_THAT(entries(), SizeIs(1));
  EXPECT_THAT(warnings.all(), IsEmpty());
}

TEST_F(DiskCacheFiles, AReaderNeverSeesAnEntryThatIsBeingReplaced) {
  cache.store("key", kilobyte);
  const DiskCache roomy(folder, 1 << 20, warnings);
  const auto replace_and_read = [&] {
    for (int round = 0; round < 100; ++round) {
      roomy.store("key", kilobyte);
      ASSERT_EQ(roomy.load("key"), kilobyte);
    }
  };
  {
    const std::jthread one(replace_and_read);
    const std::jthread other(replace_and_read);
    replace_and_read();
  }
  EXPECT_THAT(entries(), SizeIs(1));
}

// These run first_call.cpp, which checks its own results.
class DiskCachePrograms : public DiskCacheFiles {
 protected:
  Variables cache_on() const {
    return {{"CLVET_CACHE", ""}, {"CLVET_CACHE_DIR", folder}, {"CLVET_CACHE_MIB", ""}};
  }

  Outcome first_call(const Variables& more = {}, const std::string& routine = "axpy") const {
    Outcome run =
        shell(shell_quote(built("tests/first_call")) + " " + routine + " 8 2", cache_on() + more);
    EXPECT_EQ(run.status, 0) << run.text();
    return run;
  }

  bool builds_from_source(const Variables& more = {}, const std::string& routine = "axpy") const {
    return !first_call(more, routine).out.starts_with("source_builds 0 ");
  }

  void expect_only_the_first_process_to_build(const std::string& name, const char* routine) const {
    const Variables variables = driver(name).variables + cache_on();
    EXPECT_TRUE(builds_from_source(variables, routine)) << name;
    EXPECT_FALSE(builds_from_source(variables, routine)) << name;
  }
};

TEST_F(DiskCachePrograms, OnlyTheFirstProcessBuildsOnEachDriver) {
  expect_only_the_first_process_to_build("pocl-3", "gemm");
  expect_only_the_first_process_to_build("pocl-3", "color");
  // It is not taken for a CPU, so its binary is stored straight after the build, as a GPU's is.
  expect_only_the_first_process_to_build("oclgrind", "gemm");
  EXPECT_THAT(entries(), SizeIs(3));
}

TEST_F(DiskCachePrograms, PoclsBinaryHoldsTheCodeOfTheFirstLaunch) {
  const auto machine_code_after_a_call = [&](const std::string& name) {
    first_call({{"POCL_CACHE_DIR", (root / name).string()}}, "gemm");
    return shell("cd " + shell_quote((root / name).string()) + " && find . -name '*.so' | sort")
        .out;
  };
  const std::string built_code = machine_code_after_a_call("first");
  const std::string entry = read_file(entries().at(0));
  ASSERT_THAT(lines_of(built_code), SizeIs(::testing::Ge(2)));
  for (const Path file : lines_of(built_code)) {
    EXPECT_TRUE(entry.find(file.parent_path().filename() / file.filename()) != std::string::npos)
        << file;
  }
  EXPECT_EQ(machine_code_after_a_call("second"), built_code);
}

// PoCL deletes a program's folder when it is released, and other programs that use it then abort.
TEST_F(DiskCachePrograms, WithPoclsCacheOffNoTwoProgramsShareItsFolder) {
  const Path pocl = root / "pocl";
  const Variables off = {{"POCL_KERNEL_CACHE", "0"}, {"POCL_CACHE_DIR", pocl}};
  first_call();
  EXPECT_TRUE(builds_from_source(off));
  EXPECT_FALSE(builds_from_source(off));
  EXPECT_FALSE(builds_from_source(off));
  EXPECT_THAT(lines_of(shell("ls -d " + shell_quote(pocl.string()) + "/_UNCACHED_*/").out),
              SizeIs(3));
}

TEST_F(DiskCachePrograms, ProcessesThatStartTogetherLeaveOneEntry) {
  const std::string call = shell_quote(built("tests/first_call")) + " gemm 8";
  EXPECT_EQ(shell("seq 4 | xargs -P 4 -I{} " + call, cache_on()).status, 0);
  EXPECT_THAT(entries(), SizeIs(1));
  EXPECT_FALSE(builds_from_source({}, "gemm"));
}

TEST_F(DiskCachePrograms, ADamagedOrRefusedEntryIsBuiltAgain) {
  first_call();
  const std::string whole = read_file(entries().at(0));
  const std::size_t size_at = whole.find('\n') + 1;
  const std::string key =
      whole.substr(whole.find('\n', size_at) + 1, std::stoul(whole.substr(size_at)));
  const auto expect_one_build = [&](const char* damage) {
    const Outcome run = first_call();
    EXPECT_THAT(run.out, StartsWith("source_builds 1 ")) << damage;
    EXPECT_EQ(run.err, "") << damage;
    EXPECT_FALSE(builds_from_source()) << damage;
  };
  overwrite_entry(whole.substr(0, whole.size() - 100));
  expect_one_build("cut short");

  const DiskCache same(folder, 1 << 30, warnings);
  same.store(key, "this is no program");
  expect_one_build("no binary");

  const Device device = open_device();
  const cl::Program other =
      cl::build_program(device.context(), device.id(), "kernel void other() {}", "");
  same.store(key, cl::binary_of(other.get(), device.id()));
  expect_one_build("without the kernel");
  EXPECT_THAT(entries(), SizeIs(1));
}

TEST_F(DiskCachePrograms, AFolderThatCannotBeMadeIsNoError) {
  const Outcome run = first_call({{"CLVET_CACHE_DIR", write_file("a_file", "") + "/kernels"}});
  EXPECT_THAT(run.out, StartsWith("source_builds 1 "));
  EXPECT_EQ(run.err, "");
}

TEST_F(DiskCachePrograms, TheEnvironmentChoosesTheFolder) {
  Variables places = {{"CLVET_CACHE_DIR", ""},
                      {"XDG_CACHE_HOME", "relative"},
                      {"LOCALAPPDATA", ""},
                      {"HOME", root / "home"}};
  EXPECT_TRUE(builds_from_source(places));
  std::filesystem::rename(root / "home/.cache", root / "xdg");
  places["XDG_CACHE_HOME"] = root / "xdg";
  EXPECT_FALSE(builds_from_source(places));
  std::filesystem::rename(root / "xdg/clvet/kernels", folder);
  places["CLVET_CACHE_DIR"] = folder;
  EXPECT_FALSE(builds_from_source(places));
}

TEST_F(DiskCachePrograms, WhenItIsOffNothingIsReadOrWritten) {
  const std::vector<Variables> ways = {{{"CLVET_CACHE", "0"}},
                                       {{"CLVET_CACHE", "off"}},
                                       {{"CLVET_CACHE_MIB", "0"}},
                                       plant_preamble("// A layer may edit the source.")};
  for (const Variables& off : ways) {
    EXPECT_EQ(first_call(off).err, "");
  }
  EXPECT_THAT(first_call({{"CLVET_CACHE", "no"}}).err, HasSubstr("CLVET_CACHE must be"));
  EXPECT_FALSE(exists(root));
  EXPECT_THAT(first_call({{"CLVET_CACHE_MIB", "-1"}}).err, HasSubstr("ignoring CLVET_CACHE_MIB"));
  EXPECT_THAT(entries(), SizeIs(1));
  for (const Variables& off : ways) {
    EXPECT_TRUE(builds_from_source(off));
  }
}

TEST_F(DiskCachePrograms, TheCheckerNeverUsesIt) {
  for (const std::string& implementation :
       {std::string("clvet"), "clblast:" + built("compat/libclblast.so.1")}) {
    const Outcome run =
        clvet("check blas/axpy/type=f32/inputs=exact --impl " + shell_quote(implementation),
              cache_on() + Variables{{"CLVET_CACHE", "1"}});
    EXPECT_THAT(run.ids("pass"), SizeIs(::testing::Ge(1))) << run.text();
  }
  EXPECT_FALSE(exists(root));
}

using ReleaseDiskCache = DiskCachePrograms;

TEST_F(ReleaseDiskCache, OnlyTheFirstProcessBuildsOnTheOtherDrivers) {
  for (const char* name : {"rusticl", "pocl-7", "intel"}) {
    for (const char* routine : {"gemm", "axpy", "color"}) {
      expect_only_the_first_process_to_build(name, routine);
    }
  }
}

TEST_F(ReleaseDiskCache, AReproducerNeverUsesIt) {
  const Outcome written = clvet("repro blas/axpy/type=f32/inputs=exact -o repro.cpp",
                                plant_preamble("#error this is the failure to reproduce"));
  ASSERT_EQ(written.status, 0) << written.text();
  const Outcome run =
      shell("c++ -std=c++20 repro.cpp -o repro -I" + shell_quote(source_file("include")) + " " +
                shell_quote(built("libclvet.a")) + " -lOpenCL && ./repro",
            cache_on());
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_FALSE(exists(root));
}

// A process stores each program once, so each of these tests has a program of its own.
class DiskCacheCalls : public DiskCachePrograms {
 protected:
  template <class T>
  static cl::Memory buffer_of(const Device& on, T value) {
    cl::Memory buffer = on.allocate(sizeof(T));
    on.write(buffer.get(), 0, std::as_bytes(std::span(&value, 1)));
    return buffer;
  }

  template <class T>
  static T value_in(const Device& on, const cl::Memory& buffer) {
    T value = {};
    on.read(buffer.get(), 0, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  static cl::Event user_event(const Device& on) {
    return cl::create<cl::Event>("clCreateUserEvent", clCreateUserEvent, on.context());
  }

  Device device = open_device(cache_on());
};

TEST_F(DiskCacheCalls, AFirstCallReturnsThoughItsKernelWaitsForTheCaller) {
  const cl::Memory x = buffer_of(device, 2.0F);
  const cl::Event gate = user_event(device);
  const std::array gates = {gate.get()};
  cl_event done = nullptr;
  blas::scal<float>(device.queue(), 3, {x.get(), 1}, {gates, &done});
  const cl::Event owned(done);
  EXPECT_THAT(entries(), IsEmpty());
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  EXPECT_EQ(clWaitForEvents(1, &done), CL_SUCCESS);
  EXPECT_EQ(value_in<float>(device, x), 6);
  release_kernels(device.context());
  EXPECT_THAT(entries(), SizeIs(1));
}

TEST_F(DiskCacheCalls, NoBinaryIsFetchedWhileAnotherContextMayRunTheProgram) {
  const Device other = open_device(cache_on());
  const cl::Memory x = buffer_of(device, 2.0);
  const cl::Memory y = buffer_of(other, 5.0);
  const cl::Event gate = user_event(other);
  const std::array gates = {gate.get()};
  blas::scal<double>(other.queue(), 3, {y.get(), 1}, {gates});
  blas::scal<double>(device.queue(), 3, {x.get(), 1});
  EXPECT_EQ(value_in<double>(device, x), 6);
  EXPECT_THAT(entries(), IsEmpty());
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  EXPECT_EQ(value_in<double>(other, y), 15);
  blas::scal<double>(device.queue(), 3, {x.get(), 1});
  EXPECT_THAT(entries(), SizeIs(1));
  EXPECT_EQ(value_in<double>(device, x), 18);
}

// The hopper path rewrites its PTX in this way.
TEST_F(DiskCacheCalls, ARewriteIsAppliedToALoadedBinaryToo) {
  static int rewrites = 0;
  const BinaryRewrite count = [](std::string binary) {
    ++rewrites;
    return binary;
  };
  const Source source("kernel void nothing() {}");
  const auto request = [&] {
    ProgramCache(device.context(), device.id(), warnings).kernel(source, "", "nothing", count);
  };
  request();
  const Path link = root / "link";
  create_hard_link(entries().at(0), link);
  request();
  EXPECT_EQ(rewrites, 2);
  EXPECT_EQ(hard_link_count(link), 2) << "the entry was built and stored again";
}

TEST_F(DiskCacheCalls, TheKeyNamesTheSourceOptionsDevicePlatformAndDriver) {
  const std::string key = disk_cache_key(device.id(), Source("the source"), "the options", false);
  auto* platform = device.info<cl_platform_id>(CL_DEVICE_PLATFORM);
  for (const std::string& part :
       {std::string("the source"), std::string("the options"),
        cl::query_text(clGetDeviceInfo, device.id(), CL_DEVICE_NAME),
        cl::query_text(clGetDeviceInfo, device.id(), CL_DRIVER_VERSION),
        cl::query_text(clGetPlatformInfo, platform, CL_PLATFORM_VERSION)}) {
    EXPECT_THAT(key, HasSubstr(std::to_string(part.size()) + " " + part + "\n"));
  }
  EXPECT_NE(key, disk_cache_key(device.id(), Source("the source"), "the options", true));
}

}  // namespace
}  // namespace clvet::testing
