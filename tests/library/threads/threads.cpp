// libclvet under several threads. threads_test.cpp runs this program with the posing layer loaded.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <condition_variable>
#include <functional>
#include <latch>
#include <mutex>
#include <thread>

#include "cl/handle.hpp"
#include "clvet/blas.hpp"
#include "clvet/color.hpp"

namespace clvet {
namespace {

using namespace std::chrono_literals;

// Counts the builds that start while it lives, and holds up the first.
class BuildGate {
 public:
  BuildGate() {
    current = this;
    observe([] { current->on_build(); });
  }
  ~BuildGate() { observe(nullptr); }

  // Whether `count` builds have started, now or within `patience`.
  bool sees_builds(std::size_t count, std::chrono::milliseconds patience = 60s) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [&] { return builds_ >= count; });
  }

  // Returns false if the first build had given up waiting.
  bool open() {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
    return !std::exchange(is_open_, true);
  }

  std::size_t builds() {
    const std::scoped_lock lock(mutex_);
    return builds_;
  }

 private:
  static void observe(void (*observer)()) {
    const char* path = std::getenv("OPENCL_LAYERS");
    void* layer = path != nullptr ? dlopen(path, RTLD_NOW | RTLD_NOLOAD) : nullptr;
    if (layer == nullptr) {
      throw std::runtime_error("OPENCL_LAYERS must name the posing layer");
    }
    reinterpret_cast<void (*)(void (*)())>(dlsym(layer, "clvet_pose_observe_builds"))(observer);
  }

  void on_build() {
    std::unique_lock lock(mutex_);
    changed_.notify_all();
    if (++builds_ == 1) {
      // The time runs out only in a deadlock, which it turns into a failure.
      changed_.wait_for(lock, 60s, [&] { return is_open_; });
      is_open_ = true;
    }
  }

  static inline BuildGate* current = nullptr;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t builds_ = 0;
  bool is_open_ = false;
};

// A new context, in which nothing is built yet.
struct Client {
  Client() {
    cl_platform_id platform = nullptr;
    cl::check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    cl::check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
    context = cl::create<cl::Context>("clCreateContext", clCreateContext, nullptr, 1U, &device,
                                      nullptr, nullptr);
    queue = new_queue();
  }

  cl::Queue new_queue() const {
    return cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, context.get(),
                                 device, cl_command_queue_properties{0});
  }

  template <class T>
  cl::Memory upload(std::vector<T> values) const {
    return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context.get(),
                                  cl_mem_flags{CL_MEM_COPY_HOST_PTR}, values.size() * sizeof(T),
                                  values.data());
  }

  cl_device_id device = nullptr;
  cl::Context context;
  cl::Queue queue;
};

template <class T>
void expect_contents(cl_command_queue queue, const cl::Memory& buffer,
                     const std::vector<T>& expected) {
  std::vector<T> found(expected.size());
  cl::check(clEnqueueReadBuffer(queue, buffer.get(), CL_TRUE, 0, found.size() * sizeof(T),
                                found.data(), 0, nullptr, nullptr),
            "clEnqueueReadBuffer");
  EXPECT_EQ(found, expected);
}

// Each of these makes one call, waits for it and checks it. `seed` makes a thread's data its own.
using Call = void (*)(const Client& client, cl_command_queue queue, std::uint8_t seed);

void call_axpy(const Client& client, cl_command_queue queue, std::uint8_t seed) {
  const cl::Memory x = client.upload<float>({1, 2});
  const cl::Memory y = client.upload<float>({3, 4});
  const float alpha = seed;
  blas::axpy<float>(queue, alpha, {x.get(), 2}, {y.get(), 2});
  expect_contents<float>(queue, y, {alpha + 3, 2 * alpha + 4});
}

// It is long enough to go through scratch memory.
void call_dot(const Client& client, cl_command_queue queue, std::uint8_t seed) {
  constexpr std::size_t n = 1 << 18;
  const cl::Memory x = client.upload(std::vector<float>(n, seed));
  const cl::Memory result = client.upload<float>({0});
  blas::dot<float>(queue, {x.get(), n}, {x.get(), n}, {result.get()});
  expect_contents<float>(queue, result, {static_cast<float>(n * seed * seed)});
}

void call_gemm(const Client& client, cl_command_queue queue, std::uint8_t seed) {
  const cl::Memory a = client.upload<float>({1, 3, 2, 4});
  const cl::Memory c = client.upload<float>({0, 0, 0, 0});
  const float alpha = seed;
  blas::gemm<float>(queue, alpha, {a.get(), 2, 2}, {a.get(), 2, 2}, 0, {c.get(), 2, 2});
  expect_contents<float>(queue, c, {7 * alpha, 15 * alpha, 10 * alpha, 22 * alpha});
}

void call_convert(const Client& client, cl_command_queue queue, std::uint8_t seed) {
  const cl::Memory bgr = client.upload<std::uint8_t>({seed, 20, 30});
  const cl::Memory rgb = client.upload<std::uint8_t>({0, 0, 0});
  color::convert(queue, color::Code::bgr2rgb, {bgr.get(), 1, 1, 3}, {rgb.get(), 1, 1, 3});
  expect_contents<std::uint8_t>(queue, rgb, {30, 20, seed});
}

// The image is large enough for the library to use a helper thread.
void call_convert_host(const Client& /*client*/, cl_command_queue queue, std::uint8_t seed) {
  constexpr std::size_t side = 300;
  const std::vector<std::uint8_t> gray(side * side, seed);
  std::vector<std::uint8_t> bgr(3 * side * side);
  color::convert_host(queue, color::Code::gray2bgr, {gray.data(), side, side, 1},
                      {bgr.data(), side, side, 3},
                      {.threads = 2, .tile_bytes = 24000, .always_copy = true});
  EXPECT_EQ(bgr, std::vector<std::uint8_t>(bgr.size(), seed));
}

class Threads : public ::testing::Test {
 protected:
  ~Threads() override { release_kernels(); }

  void expect_no_wait_for_a_build(Call cold) {
    const cl::Queue other = client.new_queue();
    const auto call_what_is_built = [&] {
      for (cl_command_queue on : {queue, other.get()}) {
        call_axpy(client, on, 2);
        call_convert(client, on, 2);
      }
    };
    call_what_is_built();
    BuildGate gate;
    const std::jthread builder([&] { cold(client, queue, 3); });
    ASSERT_TRUE(gate.sees_builds(1));
    call_what_is_built();
    EXPECT_TRUE(gate.open()) << "calls whose kernels were built waited for another's build";
  }

  void expect_one_build_for_all(Call call) {
    const std::size_t alone = [&] {
      const Client lone;
      BuildGate gate;
      gate.open();
      call(lone, lone.queue.get(), 1);
      return gate.builds();
    }();
    BuildGate gate;
    {
      std::vector<std::jthread> threads;
      for (std::uint8_t seed = 1; seed <= 3; ++seed) {
        threads.emplace_back([&, seed] { call(client, queue, seed); });
      }
      EXPECT_TRUE(gate.sees_builds(1));
      // This only gives a second build the chance to start. The count holds however long it is.
      gate.sees_builds(2, 200ms);
      gate.open();
    }
    EXPECT_EQ(gate.builds(), alone);
  }

  Client client;
  cl_command_queue queue = client.queue.get();
};

TEST_F(Threads, NoBuiltCallWaitsForABlasBuild) {
  expect_no_wait_for_a_build(call_dot);
}

TEST_F(Threads, NoBuiltCallWaitsForAColorBuild) {
  expect_no_wait_for_a_build(call_convert_host);
}

TEST_F(Threads, ThoseThatNeedOneKernelBuildItOnce) {
  expect_one_build_for_all(call_axpy);
  expect_one_build_for_all(call_convert);
}

// A driver soon gives a new context the address of one that is gone.
TEST_F(Threads, ANewContextDoesNotInheritAForcedPath) {
  const blas::Path usual = blas::current_path(queue);
  for (int round = 0; round < 20; ++round) {
    const Client next;
    ASSERT_EQ(blas::current_path(next.queue.get()), usual) << "in round " << round;
    blas::set_path(next.queue.get(), usual == blas::Path::cpu ? blas::Path::gpu : blas::Path::cpu);
  }
}

using ReleaseThreads = Threads;

TEST_F(ReleaseThreads, ColdCallsOfEveryKindAreRightWhileKernelsAreReleased) {
  const std::array<Call, 5> calls = {call_axpy, call_dot, call_gemm, call_convert,
                                     call_convert_host};
  constexpr std::array<std::uint8_t, 4> seeds = {1, 2, 3, 4};
  std::latch start(seeds.size());
  std::vector<std::jthread> threads;
  threads.reserve(seeds.size());
  for (const std::uint8_t seed : seeds) {
    threads.emplace_back([&, seed] {
      const cl::Queue own = client.new_queue();
      start.arrive_and_wait();
      for (std::size_t i = 0; i < 6 * calls.size(); ++i) {
        calls.at((i + seed / 2) % calls.size())(client, seed % 2 == 0 ? queue : own.get(), seed);
        blas::set_path(queue, blas::current_path(queue));
        if (seed == 1 && i == 2 * calls.size()) {
          release_kernels(client.context.get());
        }
      }
    });
  }
}

}  // namespace
}  // namespace clvet
