// What Netlib's test programs leave out of libclvet_cblas. Netlib's own BLAS says what is right.
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <thread>
#include <tuple>

#include "compat/libraries.hpp"
#include "platform/shared_library.hpp"
#include "support/drivers.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Complex = std::complex<float>;
using Floats = std::vector<float>;

constexpr int row_major = 101;
constexpr int column_major = 102;
constexpr int no_transpose = 111;
constexpr int upper = 121;

const SharedLibrary& ours() {
  [[maybe_unused]] static const auto* const device = new Device(open_device());
  static const SharedLibrary library(our_cblas(), {});
  return library;
}

template <class Result = void, class... Arguments>
Result call(const SharedLibrary& library, const std::string& name, Arguments... arguments) {
  return library.get<Result(Arguments...)>("cblas_" + name)(arguments...);
}

// `use` gets a library and two vectors of small integers, and may return a number.
template <class Use>
void expect_as_netlib(const std::string& what, Use use) {
  const auto outcome = [&](const SharedLibrary& library) {
    Floats x = {1, -2, 3, 7, -5, 6, 4, 8, 9, -3, 2, 5};
    Floats y = {2, 1, -4, 3, 6, -1, 5, -7, 8, 4, -6, 1};
    double result = 0;
    if constexpr (std::is_void_v<decltype(use(library, x.data(), y.data()))>) {
      use(library, x.data(), y.data());
    } else {
      result = static_cast<double>(use(library, x.data(), y.data()));
    }
    return std::tuple(x, y, result);
  };
  EXPECT_EQ(outcome(ours()), outcome(SharedLibrary(system_file("blas/libblas.so.3"), {}))) << what;
}

void expect_level_one_as_netlib(int n, int i, int j) {
  const auto expect = [&](const char* name, auto use) {
    expect_as_netlib(fmt::format("{}, n = {}, increments {} and {}", name, n, i, j),
                     [&](auto& library, float* x, float* y) { return use(library, name, x, y); });
  };
  for (const char* name : {"scopy", "sswap"}) {
    expect(name, [&](auto& l, auto f, float* x, float* y) { call(l, f, n, x, i, y, j); });
  }
  expect("saxpy", [&](auto& l, auto f, float* x, float* y) { call(l, f, n, 2.F, x, i, y, j); });
  for (const char* name : {"srot", "csrot"}) {
    expect(name, [&](auto& l, auto f, float* x, float* y) { call(l, f, n, x, i, y, j, 2.F, 3.F); });
  }
  const std::array<float, 5> h = {-1, 2, 3, -1, 4};
  expect("srotm", [&](auto& l, auto f, float* x, float* y) { call(l, f, n, x, i, y, j, &h); });
  expect("sdot",
         [&](auto& l, auto f, float* x, float* y) { return call<float>(l, f, n, x, i, y, j); });
  expect("dsdot",
         [&](auto& l, auto f, float* x, float* y) { return call<double>(l, f, n, x, i, y, j); });
  expect("sdsdot", [&](auto& l, auto f, float* x, float* y) {
    return call<float>(l, f, n, 5.F, x, i, y, j);
  });
  expect("sscal", [&](auto& l, auto f, float* x, float*) { call(l, f, n, 2.F, x, i); });
  expect("sasum", [&](auto& l, auto f, float* x, float*) { return call<float>(l, f, n, x, i); });
  expect("isamax",
         [&](auto& l, auto f, float* x, float*) { return call<std::size_t>(l, f, n, x, i); });
  // The squares add up exactly.
  expect("snrm2", [&](auto& l, auto f, float* x, float*) {
    return std::round(std::pow(call<float>(l, f, n, x, i), 2));
  });
}

TEST(Cblas, LevelOneTakesAnySizeAndIncrement) {
  for (const int n : {-1, 0, 3}) {
    for (const int x_increment : {-2, 0, 1}) {
      for (const int y_increment : {-1, 0, 2}) {
        expect_level_one_as_netlib(n, x_increment, y_increment);
      }
    }
  }
}

TEST(Cblas, ASearchStaysAtALeadingNan) {
  for (const int place : {0, 1}) {
    expect_as_netlib("isamax", [&](auto& library, float* x, float* /*y*/) {
      Floats values(x, x + 5);
      values[place] = NAN;
      return call<std::size_t>(library, "isamax", 5, values.data(), 1);
    });
  }
}

TEST(Cblas, TheHostsFunctionsAreRight) {
  const Floats x = {1e8F, 1, -1e8F};
  const Floats ones = {1, 1, 1};
  EXPECT_EQ(call<double>(ours(), "dsdot", 3, x.data(), 1, ones.data(), 1), 1);
  EXPECT_EQ(call<float>(ours(), "sdsdot", 3, 2.F, x.data(), 1, ones.data(), 1), 3);
  const Complex z(-3, 4);
  const std::complex<double> wide_z = z;
  EXPECT_EQ(call<float>(ours(), "scabs1", &z), 7);
  EXPECT_EQ(call<double>(ours(), "dcabs1", &wide_z), 7);
}

template <class Real>
void expect_rotations_as_netlib(const std::string& name, Real huge) {
  using Number = std::complex<Real>;
  const SharedLibrary netlib(system_file("blas/libblas.so.3"), {});
  const std::vector<Number> values = {0, {3, -4}, {0, 2}, {huge, -huge}, {1 / huge, 2 / huge}};
  for (const Number& a : values) {
    for (const Number& b : values) {
      const auto rotation = [&](const SharedLibrary& library) {
        std::array<Number, 4> parts = {a, b, 0, 0};
        call(library, name, parts.data(), &parts[1], &parts[2], &parts[3]);
        return parts;
      };
      for (std::size_t i = 0; i < 4; ++i) {
        // Netlib rounds about eight times on the way to each.
        const Number expected = rotation(netlib)[i];
        EXPECT_LE(std::abs(rotation(ours())[i] - expected),
                  4 * std::numeric_limits<Real>::epsilon() * std::abs(expected) +
                      std::numeric_limits<Real>::min())
            << name << " of " << a << " and " << b << ", output " << i;
      }
    }
  }
}

TEST(Cblas, ComplexRotationsAreNetlibs) {
  expect_rotations_as_netlib("crotg", 1e30F);
  expect_rotations_as_netlib("zrotg", 1e250);
}

TEST(Cblas, WhatIsNotReferencedIsNotTouched) {
  // A matrix of 2 by 2 whose first column begins just before a page that cannot be used.
  const auto page = static_cast<std::size_t>(getpagesize());
  auto* pages = static_cast<char*>(
      mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_NONE), 0);
  float* a = reinterpret_cast<float*>(pages + page) - 1;
  const auto step = static_cast<int>(page / sizeof(float)) + 1;
  const Floats x = {2, 3};

  call(ours(), "ssyr", column_major, upper, 2, 1.F, x.data(), 1, a, step);
  EXPECT_THAT((Floats{a[0], a[step], a[step + 1]}), ElementsAre(4, 6, 9));
  call(ours(), "saxpy", 2, 1.F, x.data(), 1, a, step);
  EXPECT_THAT((Floats{a[0], a[step]}), ElementsAre(6, 9));
  // With a zero alpha, the factors may be null.
  call(ours(), "sgemv", row_major, no_transpose, 2, 2, 0.F, nullptr, 2, nullptr, 1, 2.F, a, step);
  EXPECT_THAT((Floats{a[0], a[step]}), ElementsAre(12, 18));
  munmap(pages, 3 * page);
}

TEST(Cblas, ThreadsMayShareAnArray) {
  constexpr int threads = 4;
  constexpr int n = 50;
  const Floats ones(n, 1);
  Floats y(threads * n);
  {
    std::vector<std::jthread> running;
    running.reserve(threads);
    for (int t = 0; t < threads; ++t) {
      running.emplace_back([&, t] {
        for (int round = 0; round < 100; ++round) {
          call(ours(), "saxpy", n, 1.F, ones.data(), 1, &y[t], threads);
        }
      });
    }
  }
  EXPECT_THAT(y, ::testing::Each(100));
}

TEST(Cblas, AnIllegalArgumentEndsTheProgram) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(call(ours(), "sger", row_major, 1, 2, 1.F, nullptr, 1, nullptr, 1, nullptr, 1),
              ::testing::ExitedWithCode(255), "cblas_sger: parameter 10 is illegal: a leading");
}

// Level 1 in the given type, of a program that has no handler of its own.
Outcome run_program(char type, const Variables& variables) {
  return shell(system_file(fmt::format("blas/x{}cblat1", type)),
               Variables{{"LD_PRELOAD", our_cblas()}} + variables);
}

TEST(Cblas, TheVariableChoosesTheDevice) {
  for (const char* choice : {"", "cpu", "0:0", " Portable COMPUTING\r"}) {
    const Outcome run = run_program('s', {{"CLVET_CBLAS_DEVICE", choice}});
    EXPECT_EQ(run.status, 0) << run.err;
  }
  for (const char* choice : {"gpu", "0:7", "abacus"}) {
    const Outcome run = run_program('s', {{"CLVET_CBLAS_DEVICE", choice}});
    EXPECT_EQ(run.status, 255);
    EXPECT_THAT(run.err,
                HasSubstr(fmt::format("'{}', which matches none of these:\n  0:0", choice)));
  }
}

TEST(Cblas, AnAmbiguousChoiceIsRefused) {
  const Outcome run =
      run_program('s', {{"POCL_DEVICES", "basic pthread"}, {"CLVET_CBLAS_DEVICE", "portable"}});
  EXPECT_EQ(run.status, 255);
  EXPECT_THAT(run.err, HasSubstr("matches more than one"));
}

TEST(Cblas, WithoutADeviceOrItsDoublesTheProgramEnds) {
  const Outcome none = run_program('s', {{"OCL_ICD_VENDORS", scratch()}});
  EXPECT_EQ(none.status, 255);
  EXPECT_THAT(none.err, HasSubstr("cblas_sdot: there is no OpenCL device"));
  const Outcome singles = run_program('d', driver("rusticl").variables);
  EXPECT_EQ(singles.status, 255);
  EXPECT_THAT(singles.err, ::testing::ContainsRegex("cblas_ddot: on llvmpipe.*double precision"));
}

TEST(Cblas, TheCheckerPassesSomeOfIt) {
  const Outcome run = clvet("check blas/rotmg,rotm,amax,gbmv,spr/type=f32 --impl cblas:" +
                            shell_quote(our_cblas()));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_GE(run.ids("pass").size(), 30);
}

TEST(ReleaseCblas, TheCheckerPassesAllOfIt) {
  const Outcome run = clvet("check blas --impl cblas:" + shell_quote(our_cblas()));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_GE(run.ids("pass").size(), 2000);
}

}  // namespace
}  // namespace clvet::testing
