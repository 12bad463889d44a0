// What libclvet's BLAS promises beyond right answers, which are the suite's to judge.
#include <gmock/gmock.h>

#include <cstring>
#include <thread>

#include "clvet/blas.hpp"
#include "clvet/blas_classic.hpp"
#include "numeric/random.hpp"
#include "runtime/device_kernels.hpp"
#include "suites/blas/routine.hpp"
#include "support/posing.hpp"

namespace clvet::testing {
namespace {

using namespace blas;  // NOLINT(google-build-using-namespace): the whole of it is under test
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Complex = std::complex<float>;

class BlasApi : public ::testing::Test {
 protected:
  ~BlasApi() override { release_kernels(device.context()); }

  template <class T>
  cl_mem upload(const std::vector<T>& values) {
    cl_mem buffer = buffers.emplace_back(device.allocate(values.size() * sizeof(T))).get();
    device.write(buffer, 0, std::as_bytes(std::span(values)));
    return buffer;
  }

  cl_mem floats(const std::vector<float>& values) { return upload(values); }

  cl_mem random_floats(std::size_t count) {
    std::vector<float> values(count);
    for (float& value : values) {
      value = static_cast<float>(random.between(-1'000'000, 1'000'000)) / 1e6F;
    }
    return upload(values);
  }

  template <class T = float>
  std::vector<T> contents(cl_mem buffer, std::size_t count, std::size_t offset = 0) const {
    std::vector<T> values(count);
    device.read(buffer, offset * sizeof(T), std::as_writable_bytes(std::span(values)));
    return values;
  }

  cl::Queue out_of_order_queue() const {
    return cl::create<cl::Queue>(
        "clCreateCommandQueue", clCreateCommandQueue, device.context(), device.id(),
        cl_command_queue_properties{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE});
  }

  // Every buffer, program and queue holds a reference to its context.
  cl_uint context_references() const {
    return cl::query<cl_uint>(clGetContextInfo, device.context(), CL_CONTEXT_REFERENCE_COUNT);
  }

  Device device = open_device();
  cl_command_queue queue = device.queue();
  std::vector<cl::Memory> buffers;
  Random random = Random(1);
};

std::string refused(const std::function<void()>& call) {
  try {
    call();
    return "";
  } catch (const ArgumentError& error) {
    return error.argument();
  }
}

TEST_F(BlasApi, NamesTheArgumentThatItRefuses) {
  const Matrix<float> a = {floats({1, 2, 3, 4}), 2, 2};
  const Vector<float> x = {floats({1, 2}), 2};
  const Vector<float> y = {floats({7, 8}), 2};
  const auto with = [](auto view, auto field, auto value) {
    view.*field = value;
    return view;
  };
  const auto product = [&](const Matrix<float>& m, const Vector<float>& from,
                           const Vector<float>& to) {
    return refused([&] { gemv(queue, 1, m, from, 0, to); });
  };
  using M = Matrix<float>;
  using V = Vector<float>;
  EXPECT_EQ(product(with(a, &M::buffer, nullptr), x, y), "a.buffer");
  EXPECT_EQ(product(with(a, &M::leading, 1U), x, y), "a.leading");
  EXPECT_EQ(product(with(a, &M::leading, SIZE_MAX), x, y), "a");
  EXPECT_EQ(product(with(a, &M::offset, SIZE_MAX), x, y), "a");
  EXPECT_EQ(product(packed(a), x, y), "a.structure");
  EXPECT_EQ(product(banded(a, SIZE_MAX, SIZE_MAX), x, y), "a");
  EXPECT_EQ(product(a, with(x, &V::size, 1U), y), "x.size");
  EXPECT_EQ(product(a, with(x, &V::increment, 0), y), "x.increment");
  EXPECT_EQ(product(a, with(x, &V::increment, PTRDIFF_MIN), y), "x");
  EXPECT_EQ(product(a, x, with(y, &V::offset, 1U)), "y");
  EXPECT_EQ(product(a, x, conjugated(y)), "y.conjugate");
  const Device other = open_device();
  const cl::Memory foreign = other.allocate(8);
  EXPECT_EQ(product(a, with(x, &V::buffer, foreign.get()), y), "x.buffer");
  EXPECT_EQ(refused([&] { gemv(nullptr, 1, a, x, 0, y); }), "queue");
  EXPECT_EQ(refused([&] { trsv(queue, a, y); }), "a.structure");
  EXPECT_EQ(refused([&] { gemm(queue, 1, banded(a, 0, 0), a, 0, a); }), "a.storage");
  EXPECT_EQ(refused([&] {
              gemm_strided_batched(queue, 1, a, a, 0, a, {2, 0, 0, 0});
            }),
            "batches.stride_c");
  EXPECT_EQ(refused([&] { im2col<float>(queue, {.down = {.stride = 0}}, {a.buffer}, {y.buffer}); }),
            "window.down.stride");
  EXPECT_THAT(contents(y.buffer, 2), ElementsAre(7, 8));
}

TEST_F(BlasApi, EachMatrixHasItsOwnLayout) {
  const Matrix<float> a = {floats({1, 2, 3, 4}), 2, 2, Layout::row_major};
  const Matrix<float> b = {floats({5, 7, 6, 8}), 2, 2};
  const Matrix<float> c = {floats({0, 0, 0, 0}), 2, 2, Layout::row_major};
  gemm(queue, 1, a, b, 0, c);
  EXPECT_THAT(contents(c.buffer, 4), ElementsAre(19, 22, 43, 50));
}

TEST_F(BlasApi, ViewsGoBeyondWhatBlasHasNamesFor) {
  const Complex i = {0, 1};
  const Matrix<Complex> a = {upload<Complex>({i, NAN, 2.F * i, 3}), 2, 2};
  const Vector<Complex> x = {upload<Complex>({1, i}), 2};
  const Vector<Complex> y = {upload<Complex>({0, 0}), 2};
  gemv(queue, 1, symmetric(a, Triangle::upper), x, 0, y);
  EXPECT_THAT(contents<Complex>(y.buffer, 2), ElementsAre(i - 2.F, 5.F * i));
  gemv(queue, 1, conjugated(triangular(a, Triangle::upper, Diagonal::unit)), conjugated(x), 0, y);
  EXPECT_THAT(contents<Complex>(y.buffer, 2), ElementsAre(-1, -i));
}

// The triangle is all ones, so that the solve takes differences and the product undoes it.
constexpr Half half_one = {0x3c00};
constexpr Half half_ten = {0x4900};

TEST_F(BlasApi, MixedProductsKeepTheRangeAndPrecisionOfFloats) {
  constexpr std::size_t k = 768;
  constexpr float finer = 1 + 0x1p-12F;
  cl_mem tens = upload(std::vector(2 * k, half_ten));
  const Matrix<Half> a = {tens, 2, k};
  const Matrix<float> c = {floats({0, 0, 0, 0}), 2, 2, Layout::row_major};
  gemm(queue, 1, a, transposed(a), 0, c);
  EXPECT_THAT(contents(c.buffer, 4), ::testing::Each(76800));
  gemm(queue, 1, a, Matrix<float>{floats(std::vector(2 * k, finer)), k, 2}, 0, c);
  EXPECT_THAT(contents(c.buffer, 4), ::testing::Each(7680 * finer));
  const Vector<float> y = {c.buffer, 2};
  gemv(queue, 1, symmetric(Matrix<Half>{tens, 2, 2}, Triangle::lower),
       Vector<float>{floats({finer, 1}), 2}, 0, y);
  EXPECT_THAT(contents(c.buffer, 2), ::testing::Each(10 * finer + 10));
  EXPECT_EQ(refused([&] { untyped::scal({queue, Type::f16_f32_f32}, 2, y); }), "type");
}

TEST_F(BlasApi, ACopyConvertsBetweenHalvesAndFloats) {
  const Vector<Half> halves = {upload(std::vector(2, half_one)), 2};
  const Vector<float> x = {floats({10 + 0x1p-10F, 1e6F}), 2};
  copy(queue, x, halves);
  copy(queue, halves, x);
  EXPECT_THAT(contents(x.buffer, 2), ElementsAre(10, INFINITY));
  EXPECT_EQ(refused([&] { untyped::convert({queue, Type::f32}, x, x, Type::f64); }), "type");
}

TEST_F(BlasApi, WaitsForEventsWithoutBlockingOnAQueueThatIsOutOfOrder) {
  constexpr std::size_t n = 300;
  const cl::Queue unordered = out_of_order_queue();
  const auto a =
      triangular(Matrix<float>{floats(std::vector<float>(n * n, 1)), n, n}, Triangle::lower);
  const Matrix<float> b = {floats(std::vector<float>(n * n, 3)), n, n};
  const auto gate = cl::create<cl::Event>("clCreateUserEvent", clCreateUserEvent, device.context());
  std::array<cl_event, 5> events = {gate.get()};
  const auto after = [&](std::size_t i) { return Events{{&events.at(i), 1}, &events.at(i + 1)}; };
  trsm(unordered.get(), Side::left, 2, a, b, after(0));
  scal(unordered.get(), 0, Vector<float>(), after(1));
  trmm(unordered.get(), Side::left, 1, a, b, after(2));
  const std::array<AxpyMember<float>, 1> members = {{{1, n, 0}}};
  axpy_batched<float>(unordered.get(), {b.buffer, 1}, {b.buffer, 1}, members, after(3));
  clFlush(unordered.get());
  for (cl_event event : events) {
    EXPECT_GT(cl::query<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS),
              CL_RUNNING);
  }
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  clWaitForEvents(1, &events.back());
  std::vector<float> expected(n * n, 6);
  expected[0] = 12;
  EXPECT_EQ(contents(b.buffer, n * n), expected);
  std::for_each(events.begin() + 1, events.end(), clReleaseEvent);
}

// Each call goes through scratch memory, which the threads must not share.
TEST_F(BlasApi, GivesTheSameBitsFromSeveralThreadsQueuesAndContexts) {
  constexpr std::size_t n = 700;
  constexpr std::size_t threads = 4;
  constexpr std::size_t calls = 20;
  const auto a = symmetric(Matrix<float>{random_floats(n * n), n, n}, Triangle::lower);
  cl_mem xs = random_floats(threads * n);
  cl_mem ys = floats(std::vector<float>(threads * (calls + 1) * n));
  const auto multiply = [&](cl_command_queue on, std::size_t thread, std::size_t call) {
    gemv<float>(on, 1, a, {xs, n, thread * n}, 0, {ys, n, (call * threads + thread) * n});
  };
  for (std::size_t thread = 0; thread < threads; ++thread) {
    multiply(queue, thread, calls);
  }
  const std::vector<float> alone = contents(ys, threads * n, calls * threads * n);
  const cl::Queue unordered = out_of_order_queue();
  {
    std::vector<std::jthread> running;
    for (std::size_t thread = 0; thread < threads; ++thread) {
      running.emplace_back([&, thread] {
        for (std::size_t call = 0; call < calls; ++call) {
          multiply(thread % 2 == 0 ? queue : unordered.get(), thread, call);
        }
      });
    }
    const Device other(DeviceInfo{});
    const cl::Memory memory = other.allocate(sizeof(float));
    other.write(memory.get(), 0, bytes_of(3.F));
    scal<float>(other.queue(), 2, {memory.get(), 1});
    Bytes doubled(sizeof(float));
    other.read(memory.get(), 0, doubled);
    EXPECT_EQ(doubled, bytes_of(6.F));
    release_kernels(other.context());
  }
  clFinish(unordered.get());
  for (std::size_t call = 0; call < calls; ++call) {
    EXPECT_EQ(contents(ys, threads * n, call * threads * n), alone) << call;
  }
}

TEST_F(BlasApi, ReusesScratchMemoryAndLetsGoOfAllAfterAFailedAllocation) {
  on_posed_device(plant("no_memory_beyond_64_mib"), [&](Device& /*other*/) {
    constexpr std::size_t side = 4096;
    const Vector<float> x = {floats(std::vector<float>(side * side, 1)), side * side};
    const Element<float> result = {floats(std::vector<float>(side * side))};
    const cl_uint at_first = context_references();
    asum(queue, x, result);
    EXPECT_THAT(contents(result.buffer, 1), ElementsAre(side * side));
    const cl_uint after_one = context_references();
    for (int i = 0; i < 20; ++i) {
      asum(queue, x, result);
    }
    // Even a piece of its patches takes more than the device will give.
    const Slide slide = {side, 1023, 511};
    EXPECT_THROW(
        convgemm(queue, {1, slide, slide}, 1, 1, Element<float>{x.buffer}, {x.buffer}, result),
        OpenclError);
    // A driver may let go of a finished command a little later.
    const auto settled_references = [&](cl_uint most) {
      device.finish();
      for (int i = 0; i < 500 && context_references() > most; ++i) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
      return context_references();
    };
    EXPECT_LE(settled_references(after_one), after_one);
    release_kernels(device.context());
    EXPECT_LE(settled_references(at_first), at_first);
  });
}

TEST_F(BlasApi, APathThatDoesNotBuildGivesWayToThePortableOne) {
  const Path usual = current_path(queue);
  const Matrix<float> a = {floats({1, 3, 2, 4}), 2, 2};
  const Matrix<float> c = {floats({0, 0, 0, 0}), 2, 2};
  set_path(queue, Path::hopper);
  ::testing::internal::CaptureStderr();
  gemm(queue, 1, a, a, 0, c);
  const std::string said = ::testing::internal::GetCapturedStderr();
  EXPECT_THAT(contents(c.buffer, 4), ElementsAre(7, 15, 10, 22));
  ASSERT_EQ(usual, Path::cpu);
  EXPECT_EQ(current_path(queue), Path::gpu);
  EXPECT_THAT(said, HasSubstr("the ampere path did not build, so the gpu path runs"));
}

TEST_F(BlasApi, TakesHostMemoryThatIsAlignedOnlyForItsReals) {
  set_path(queue, Path::gpu);
  alignas(64) std::array<float, 17> memory = {};
  memory.fill(1);
  const auto buffer = cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, device.context(),
                                             CL_MEM_USE_HOST_PTR, 16 * sizeof(float), &memory[1]);
  scal<Complex>(queue, {0, 1}, {buffer.get(), 8});
  EXPECT_EQ(contents<Complex>(buffer.get(), 8), std::vector<Complex>(8, {-1, 1}));
}

// The tuner vets a kernel on the routines that it names.
TEST_F(BlasApi, EveryKernelNamesTheRoutinesThatLaunchIt) {
  constexpr std::size_t n = 200;
  classic::Call call = {.m = n, .n = n, .k = 100, .filters = 1, .alphas = {1}, .betas = {0}};
  const std::array<std::size_t, 1> offsets = {0};
  for (classic::Operand& operand : call.operands) {
    operand = {.buffer = random_floats(n * n), .stride = n, .offsets = offsets};
  }
  std::size_t uses = 0;
  for (const blas_suite::Routine& routine : blas_suite::routines()) {
    for (const double alpha : {0.0, 1.0}) {
      call.alpha = alpha;
      classic::find_routine(routine.name)({queue, Type::f32}, call);
    }
    for (const auto& use : kernels_for(queue)->tuning.take_used()) {
      EXPECT_THAT(split(use.space->users, ','), ::testing::Contains(routine.name)) << use.name;
      ++uses;
    }
  }
  device.finish();
  EXPECT_GT(uses, 60);
}

TEST_F(BlasApi, EveryKernelReadsItsKnobsUnderTheirFormerNames) {
  const std::map<std::string, std::string> former_names = {
      {"VECS", "RUNS"}, {"ITEM_VECS", "ITEM_RUNS"}, {"TILE_K", "DEPTH"}, {"LOAD_MODE", "FEED"}};
  constexpr std::size_t n = 8;
  classic::Call call = {.m = n, .n = n, .k = n, .alpha = 1};
  for (classic::Operand& operand : call.operands) {
    operand = {.buffer = random_floats(n * n), .stride = n};
  }
  for (const char* routine : {"axpy", "dot", "symv", "gemm"}) {
    classic::find_routine(routine)({queue, Type::f32}, call);
  }
  device.finish();
  const auto uses = kernels_for(queue)->tuning.take_used();
  EXPECT_GE(uses.size(), 5);
  for (const auto& use : uses) {
    tuning::Choice old;
    for (const auto& [knob, value] : use.choice) {
      old[former_names.contains(knob) ? former_names.at(knob) : knob] = value;
    }
    EXPECT_EQ(use.space->completed(old), use.choice) << use.name;
  }
}

class ReleaseBlasApi : public BlasApi, public ::testing::WithParamInterface<Path> {};

// Only the pages that are touched take memory.
TEST_P(ReleaseBlasApi, IndicesHoldPastTwoToThe31) {
  constexpr std::size_t far = (std::size_t{1} << 31) + 8;
  if (device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) < 2 * (far + 8)) {
    GTEST_SKIP() << "the device has no buffer of 4 GiB";
  }
  set_path(queue, GetParam());
  const cl::Memory huge = device.allocate(2 * (far + 8));
  const auto put = [&](std::size_t at, std::array<cl_half, 2> halves) {
    device.write(huge.get(), 2 * at, std::as_bytes(std::span(halves)));
  };
  put(0, {0x3c00, 0x4200});    // 1 3
  put(far, {0x4000, 0x4400});  // 2 4
  const Matrix<Half> a = {huge.get(), 2, 2, Layout::column_major, 0, far};
  const Matrix<Half> c = {huge.get(), 2, 2, Layout::column_major, 4, far};
  const Vector<Half> row = {huge.get(), 2, 0, far};
  const Vector<Half> y = {huge.get(), 2, far + 2};
  gemm(queue, 1, a, a, 0, c);
  EXPECT_THAT(contents<cl_half>(huge.get(), 2, far + 4), ElementsAre(0x4900, 0x4d80));  // 10 22
  gemv(queue, 1, a, row, 0, y);
  axpy(queue, 1, row, y);
  EXPECT_THAT(contents<cl_half>(huge.get(), 2, far + 2), ElementsAre(0x4600, 0x4a80));  // 6 13

  // And a vector of that many elements.
  const cl_half zero = 0;
  clEnqueueFillBuffer(queue, huge.get(), &zero, 2, 0, 2 * (far + 8), 0, nullptr, nullptr);
  put(far, {0x3c00, 0xc000});
  const Element<cl_ulong> index = {upload<cl_ulong>({0})};
  amax(queue, Vector<Half>{huge.get(), far + 8}, index);
  EXPECT_THAT(contents<cl_ulong>(index.buffer, 1), ElementsAre(far + 1));
}

INSTANTIATE_TEST_SUITE_P(, ReleaseBlasApi, ::testing::Values(Path::cpu, Path::gpu),
                         [](const auto& test) { return test.index == 0 ? "cpu" : "gpu"; });

TEST(BlasExample, FitsALine) {
  EXPECT_EQ(shell(built("blas_example")).out,
            "y = 3 + 2 x\nrefused: x.size: it is 4, but a.columns is 2\n");
}

}  // namespace
}  // namespace clvet::testing
