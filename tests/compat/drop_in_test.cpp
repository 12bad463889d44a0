// Our libclblast.so.1, called as CLBlast's own headers declare it.
#include <clblast.h>
#include <clblast_c.h>
#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "compat/libraries.hpp"
#include "platform/shared_library.hpp"
#include "support/drivers.hpp"

#define OURS(function) SharedLibrary(our_clblast(), {}).get<decltype(function)>(#function)

namespace clvet::testing {
namespace {

using ::testing::ElementsAre;
using Floats = std::vector<float>;

constexpr auto by_columns = CLBlastLayoutColMajor;
constexpr auto as_is = CLBlastTransposeNo;

class DropIn : public ::testing::Test {
 protected:
  explicit DropIn(const Variables& more = {}) : device(open_device(more)) {}

  cl_mem buffer(const Floats& values) {
    const auto bytes = std::as_bytes(std::span(values));
    cl_mem memory = buffers_.emplace_back(device.allocate(bytes.size())).get();
    device.write(memory, 0, bytes);
    return memory;
  }

  Floats contents(cl_mem memory) const {
    Floats values(cl::query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE) / sizeof(float));
    device.read(memory, 0, std::as_writable_bytes(std::span(values)));
    return values;
  }

  Device device;
  cl_command_queue queue = device.queue();

 private:
  std::vector<cl::Memory> buffers_;
};

TEST_F(DropIn, AZeroSizeIsRefusedBeforeTheBuffers) {
  EXPECT_EQ(OURS(CLBlastSscal)(0, 1, nullptr, 0, 0, &queue, nullptr), CLBlastInvalidDimension);
  EXPECT_EQ(OURS(CLBlastSgemm)(by_columns, as_is, as_is, 1, 1, 0, 1, nullptr, 0, 1, nullptr, 0, 1,
                               1, nullptr, 0, 1, &queue, nullptr),
            CLBlastInvalidDimension);
  EXPECT_EQ(OURS(CLBlastSaxpyBatched)(0, nullptr, nullptr, nullptr, 1, nullptr, nullptr, 1, 0,
                                      &queue, nullptr),
            CLBlastInvalidBatchCount);
  EXPECT_EQ(OURS(CLBlastSim2col)(CLBlastKernelModeConvolution, 1, 0, 1, 1, 1, 0, 0, 1, 1, 1, 1,
                                 nullptr, 0, nullptr, 0, &queue, nullptr),
            CLBlastInvalidDimension);
}

TEST_F(DropIn, OfSeveralMistakesClblastsFirstIsReported) {
  cl_mem one = buffer({1});
  // The matrix comes before the vectors, and an operand's stride before its buffer.
  EXPECT_EQ(OURS(CLBlastSger)(by_columns, 2, 2, 1, nullptr, 0, 0, nullptr, 0, 0, nullptr, 0, 1,
                              &queue, nullptr),
            CLBlastInvalidLeadDimA);
  EXPECT_EQ(OURS(CLBlastSspr)(by_columns, CLBlastTriangleUpper, 2, 1, nullptr, 0, 0, one, 0, &queue,
                              nullptr),
            CLBlastInsufficientMemoryA);
  EXPECT_EQ(OURS(CLBlastSdot)(2, nullptr, 0, one, 0, 1, nullptr, 0, 0, &queue, nullptr),
            CLBlastInsufficientMemoryX);
  EXPECT_EQ(OURS(CLBlastSdot)(1, nullptr, 0, one, 0, 1, nullptr, 0, 0, &queue, nullptr),
            CLBlastInvalidIncrementY);
}

TEST_F(DropIn, WhatClblastLeavesUncheckedGetsAStatus) {
  cl_mem x = buffer({1, 2, 3});
  cl_command_queue no_queue = nullptr;
  const auto minus_one = static_cast<std::size_t>(-1);
  EXPECT_EQ(OURS(CLBlastSscal)(1, 2, x, 0, 1, nullptr, nullptr), CLBlastInvalidCommandQueue);
  EXPECT_EQ(OURS(CLBlastSscal)(1, 2, x, 0, 1, &no_queue, nullptr), CLBlastInvalidCommandQueue);
  EXPECT_EQ(OURS(CLBlastSscal)(2, 2, x, 1, minus_one, &queue, nullptr), CLBlastInsufficientMemoryX);
  EXPECT_EQ(OURS(CLBlastSscal)(2, 2, x, minus_one, 1, &queue, nullptr), CLBlastInsufficientMemoryX);
  EXPECT_EQ(OURS(CLBlastScnrm2)(1, x, minus_one / 2 + 1, x, 0, 1, &queue, nullptr),
            CLBlastInsufficientMemoryScalar);
  EXPECT_EQ(OURS(CLBlastSger)(CLBlastLayout{}, 1, 1, 1, x, 0, 1, x, 1, 1, x, 2, 1, &queue, nullptr),
            CLBlastInvalidValue);
  const std::size_t offset = 0;
  const float alpha = 1;
  EXPECT_EQ(OURS(CLBlastSaxpyBatched)(1, &alpha, x, &offset, 1, x, nullptr, 1, 1, &queue, nullptr),
            CLBlastInvalidValue);
  // The list of scalars cannot be copied, and the exception stays inside.
  EXPECT_EQ(OURS(CLBlastSaxpyBatched)(1, &alpha, x, &offset, 1, x, &offset, 1, minus_one, &queue,
                                      nullptr),
            CLBlastUnknownError);
  EXPECT_THAT(contents(x), ElementsAre(1, 2, 3));
}

TEST_F(DropIn, ARealResultTakesAComplexSlot) {
  cl_mem result = buffer({-1, -1, -1, -1});
  EXPECT_EQ(OURS(CLBlastScasum)(1, result, 1, buffer({3, -4}), 0, 1, &queue, nullptr), 0);
  EXPECT_THAT(contents(result), ElementsAre(-1, -1, 7, -1));
}

using ReleaseDropIn = DropIn;

TEST_F(ReleaseDropIn, ARankUpdateTakesEitherTransposition) {
  cl_mem a = buffer({1, 2});
  cl_mem c = buffer({0, 0});
  const auto triangle = CLBlastTriangleUpper;
  EXPECT_EQ(OURS(CLBlastCherk)(by_columns, triangle, CLBlastTransposeYes, 1, 1, 1, a, 0, 1, 0, c, 0,
                               1, &queue, nullptr),
            0);
  EXPECT_THAT(contents(c), ElementsAre(5, 0));
  EXPECT_EQ(OURS(CLBlastCsyrk)(by_columns, triangle, CLBlastTransposeConjugate, 1, 1, {{1, 0}}, a,
                               0, 1, {{0, 0}}, c, 0, 1, &queue, nullptr),
            0);
  EXPECT_THAT(contents(c), ElementsAre(-3, 4));
}

TEST_F(DropIn, GemmTakesTheTemporaryBufferThatItAsksFor) {
  std::size_t bytes = 0;
  EXPECT_EQ(OURS(CLBlastSGemmTempBufferSize)(by_columns, as_is, as_is, 1, 1, 2, 0, 1, 0, 2, 0, 1,
                                             &queue, &bytes),
            0);
  const cl::Memory temporary = device.allocate(bytes);
  cl_mem c = buffer({1});
  EXPECT_EQ(OURS(CLBlastSgemmWithTempBuffer)(by_columns, as_is, as_is, 1, 1, 2, 2, buffer({1, 2}),
                                             0, 1, buffer({3, 4}), 0, 2, 5, c, 0, 1, &queue,
                                             nullptr, temporary.get()),
            0);
  EXPECT_THAT(contents(c), ElementsAre(27));
}

TEST_F(DropIn, ClearingTheCacheLetsGoOfTheContext) {
  const auto references = [&] {
    return cl::query<cl_uint>(clGetContextInfo, device.context(), CL_CONTEXT_REFERENCE_COUNT);
  };
  cl_mem x = buffer({1});
  const cl_uint before = references();
  for (const float expected : {2.F, 4.F}) {
    EXPECT_EQ(OURS(CLBlastSscal)(1, 2, x, 0, 1, &queue, nullptr), 0);
    EXPECT_THAT(contents(x), ElementsAre(expected));
    EXPECT_GT(references(), before);
    EXPECT_EQ(OURS(CLBlastClearCache)(), 0);
    // The driver lets go of a finished command on a thread of its own.
    for (int tries = 0; tries < 5000 && references() > before; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    EXPECT_LE(references(), before);
  }
}

TEST_F(DropIn, ThereAreNoParametersToTune) {
  using Parameters = std::unordered_map<std::string, std::size_t>;
  const SharedLibrary library(our_clblast(), {});
  const auto symbol = [](const std::string& start) {
    return lines_of(shell("nm -D --format=just-symbols " + shell_quote(our_clblast()) + " | grep " +
                          start)
                        .out)
        .at(0);
  };
  Parameters parameters = {{"WGS", 64}};
  EXPECT_EQ(library.get<decltype(clblast::TuneXaxpy<float>)>(symbol("TuneXaxpyIf"))(&queue, 9, 1,
                                                                                    parameters),
            clblast::StatusCode::kNotImplemented);
  EXPECT_EQ(library.get<decltype(clblast::RetrieveParameters)>(symbol("Retrieve"))(
                device.id(), "Xaxpy", clblast::Precision::kSingle, parameters),
            clblast::StatusCode::kNotImplemented);
  EXPECT_EQ(parameters, (Parameters{{"WGS", 64}}));
  EXPECT_EQ(OURS(CLBlastOverrideParameters)(device.id(), "Xaxpy", CLBlastPrecisionSingle, 0,
                                            nullptr, nullptr),
            CLBlastSuccess);
}

// Other tests write to the shared cache, and may have left there the very program that is missed.
class ReleaseColdDropIn : public DropIn {
 protected:
  ReleaseColdDropIn() : DropIn({{"POCL_CACHE_DIR", scratch().string()}}) {}
};

TEST_F(ReleaseColdDropIn, FillingTheCacheLeavesTheDriverNoProgramToCompile) {
  EXPECT_NE(OURS(CLBlastFillCache)(nullptr), 0);
  ASSERT_EQ(OURS(CLBlastFillCache)(device.id()), 0);
  // PoCL touches this file in a program's folder whenever the program is built.
  const std::string cache = shell_quote(scratch().string());
  const auto programs = [&] { return lines_of(shell("find " + cache + " -name program.bc").out); };
  const Strings before = programs();
  ASSERT_THAT(before, ::testing::Not(::testing::IsEmpty()));
  cl_mem x = buffer(Floats(400));
  EXPECT_EQ(OURS(CLBlastZtrsv)(by_columns, CLBlastTriangleLower, as_is, CLBlastDiagonalUnit, 9,
                               buffer(Floats(400)), 0, 9, x, 0, 1, &queue, nullptr),
            0);
  device.finish();
  EXPECT_THAT(programs(), ::testing::UnorderedElementsAreArray(before));
}

TEST(CheckedDropIn, SomeOfItPasses) {
  const Outcome run = clvet(
      "check blas/rotg,amax,nrm2,sbmv,axpy_batched,im2col/type=f32 blas/axpy/type=f16,c64 "
      "--impl clblast:" +
      shell_quote(our_clblast()));
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.ids("skip"), ::testing::IsEmpty());
}

TEST(CheckedDropIn, ADeviceWithoutDoublesSaysSo) {
  const Outcome run = clvet(
      "check blas/axpy/type=f64/inputs=exact,empty --impl clblast:" + shell_quote(our_clblast()),
      driver("rusticl").variables);
  EXPECT_EQ(run.record("exact")["reason"], "the device has no double precision");
  EXPECT_EQ(run.record("empty")["reason"], "the device has no double precision");
}

}  // namespace
}  // namespace clvet::testing
