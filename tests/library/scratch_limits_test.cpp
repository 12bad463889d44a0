// Calls whose operands fit the device's largest buffer, but whose scratch memory would not; and
// operands beyond the reach of 32-bit indices. The inputs are small integers, so sums are exact.
#include <CL/cl_half.h>
#include <gmock/gmock.h>

#include "clvet/blas.hpp"
#include "numeric/random.hpp"
#include "support/posing.hpp"

namespace clvet::testing {
namespace {

// Puts floats on a device, as floats or as halves, and compares results with them.
template <class T>
class Integers {
 public:
  explicit Integers(const Device& device) : device_(device) {}

  std::vector<float> draw(std::size_t count, int largest) {
    std::vector<float> values(count);
    for (float& value : values) {
      value = static_cast<float>(random_.between(-largest, largest));
    }
    return values;
  }

  cl_mem upload(const std::vector<float>& values) {
    const std::vector<Stored> stored = rounded(values);
    cl_mem buffer = buffers_.emplace_back(device_.allocate(values.size() * sizeof(T))).get();
    device_.write(buffer, 0, std::as_bytes(std::span(stored)));
    return buffer;
  }

  void expect(cl_mem buffer, const std::vector<float>& exact) const {
    const std::vector<Stored> expected = rounded(exact);
    std::vector<Stored> found(exact.size());
    device_.read(buffer, 0, std::as_writable_bytes(std::span(found)));
    for (std::size_t i = 0; i < exact.size(); ++i) {
      ASSERT_EQ(widened(found[i]), widened(expected[i])) << "at " << i << " of " << exact.size();
    }
  }

 private:
  using Stored = std::conditional_t<std::is_same_v<T, float>, float, cl_half>;

  static float widened(float value) { return value; }
  static float widened(cl_half value) { return cl_half_to_float(value); }

  static std::vector<Stored> rounded(const std::vector<float>& values) {
    if constexpr (std::is_same_v<T, float>) {
      return values;
    } else {
      std::vector<cl_half> halves(values.size());
      std::ranges::transform(values, halves.begin(),
                             [](float value) { return cl_half_from_float(value, CL_HALF_RTE); });
      return halves;
    }
  }

  const Device& device_;
  std::vector<cl::Memory> buffers_;
  Random random_ = Random(1);
};

struct BufferLimit {
  const char* name;
  const char* profile;
  std::size_t bytes;
};

class SmallBuffers : public ::testing::TestWithParam<BufferLimit> {
 protected:
  static std::size_t limit() { return GetParam().bytes; }

  static void run(const std::function<void(Device&)>& body) {
    on_posed_device(pose(GetParam().profile, "buffer=" + std::to_string(limit())), body);
  }
};

// With 256 MiB, the image is 384x384.
TEST_P(SmallBuffers, ConvgemmOfAnImageWhosePatchesDoNotFit) {
  run([](Device& device) {
    constexpr std::size_t channels = 64;
    const std::size_t side = limit() > (1 << 20) ? 384 : 48;
    const std::size_t places = side - 2;
    Integers<float> data(device);
    const auto image = data.draw(channels * side * side, 3);
    const auto filter = data.draw(channels * 9, 3);
    std::vector<float> expected(places * places);
    cl_mem result = data.upload(expected);
    blas::convgemm<float>(device.queue(), {channels, {side, 3}, {side, 3}}, 1, 1,
                          {data.upload(image)}, {data.upload(filter)}, {result});
    for (std::size_t tap = 0; tap < filter.size(); ++tap) {
      const float* corner = &image[(tap / 9 * side + tap / 3 % 3) * side + tap % 3];
      for (std::size_t i = 0; i < expected.size(); ++i) {
        expected[i] += filter[tap] * corner[i / places * side + i % places];
      }
    }
    data.expect(result, expected);
  });
}

// The sums pass 2048, so a piece that was rounded to a half would show. With 256 MiB and n = 8, k
// is 6 Mi.
void expect_long_syr2k(const Device& device, std::size_t n, std::size_t k) {
  constexpr float alpha = 0.0625;
  Integers<blas::Half> data(device);
  const auto a = data.draw(n * k, 7);
  const auto b = data.draw(n * k, 3);
  auto c = data.draw(n * n, 7);
  cl_mem result = data.upload(c);
  using Halves = blas::Matrix<blas::Half>;
  blas::syr2k(device.queue(), alpha, Halves{data.upload(a), n, k}, Halves{data.upload(b), n, k}, 2,
              symmetric(Halves{result, n, n}, blas::Triangle::lower));
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = j; i < n; ++i) {
      float sum = 0;
      for (const float *x = a.data(), *y = b.data(); x != a.data() + n * k; x += n, y += n) {
        sum += x[i] * y[j] + y[i] * x[j];
      }
      c[j * n + i] = alpha * sum + 2 * c[j * n + i];
    }
  }
  data.expect(result, c);
}

TEST_P(SmallBuffers, Syr2kOfHalvesWithLongSums) {
  run([](Device& device) {
    const bool is_at_full_size = limit() > (1 << 20);
    for (const std::size_t n : is_at_full_size ? std::vector{8} : std::vector{1, 3, 8}) {
      SCOPED_TRACE(n);
      expect_long_syr2k(device, n, 3 * limit() / 16 / n);
    }
  });
}

// The lower band fills a whole buffer.
void expect_band_products(const Device& device, std::size_t n, std::size_t below) {
  Integers<blas::Half> data(device);
  const auto a = data.draw(n * (below + 1), 7);
  const auto x = data.draw(n, 7);
  auto y = data.draw(n, 7);
  const auto band = banded(blas::Matrix<blas::Half>{data.upload(a), n, n}, below, below);
  const blas::Vector<blas::Half> on_x = {data.upload(x), n};
  const blas::Vector<blas::Half> on_y = {data.upload(y), n};
  blas::gemv(device.queue(), 1, symmetric(band, blas::Triangle::lower), on_x, 1, on_y);
  blas::trmv(device.queue(), triangular(band, blas::Triangle::lower), on_x);
  std::vector<float> product(n);
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = j; i < std::min(n, j + below + 1); ++i) {
      const float element = a[j * (below + 1) + i - j];
      product[i] += element * x[j];
      y[i] += element * x[j];
      y[j] += i != j ? element * x[i] : 0;
    }
  }
  data.expect(on_y.buffer, y);
  data.expect(on_x.buffer, product);
}

// For calls that would take too long against a limit of 256 MiB.
using SmallestBuffers = SmallBuffers;

TEST_P(SmallestBuffers, SbmvAndTbmvOfHalvesWhoseSumsDoNotFitAsFloats) {
  run([](Device& device) {
    for (const std::size_t below : {0, 1}) {
      SCOPED_TRACE(below);
      expect_band_products(device, limit() / sizeof(blas::Half) / (below + 1), below);
    }
  });
}

TEST_P(SmallestBuffers, BatchesWhoseListOfMembersDoesNotFit) {
  run([](Device& device) {
    const std::size_t count = limit() / 12;
    Integers<float> data(device);
    const auto x = data.draw(count, 7);
    const auto alphas = data.draw(count, 7);
    auto y = data.draw(count, 7);
    cl_mem on_x = data.upload(x);
    cl_mem on_y = data.upload(y);
    std::vector<blas::AxpyMember<float>> updates;
    std::vector<blas::GemmMember<float>> products;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t other = count - 1 - i;
      updates.push_back({alphas[i], other, i});
      products.push_back({alphas[other], 2, i, other, i});
      y[i] = alphas[other] * x[i] * x[other] + 2 * (y[i] + alphas[i] * x[other]);
    }
    blas::axpy_batched<float>(device.queue(), {on_x, 1}, {on_y, 1}, updates);
    blas::gemm_batched<float>(device.queue(), {on_x, 1, 1}, {on_x, 1, 1}, {on_y, 1, 1}, products);
    data.expect(on_y, y);
  });
}

// The kernels for CPUs compile quickest, and the device keeps them if it has no profile.
const BufferLimit on_cpu = {"cpu", "", 1 << 20};
const BufferLimit on_gpu = {"gpu", "amd", 1 << 20};
const BufferLimit on_embedded = {"embedded", "embedded-minimum", 1 << 20};
const BufferLimit at_full_size = {"intel", "intel", 256 << 20};

std::string name_of_limit(const ::testing::TestParamInfo<BufferLimit>& test) {
  return test.param.name;
}

INSTANTIATE_TEST_SUITE_P(, SmallBuffers, ::testing::Values(on_cpu), name_of_limit);
INSTANTIATE_TEST_SUITE_P(, SmallestBuffers, ::testing::Values(on_cpu), name_of_limit);
INSTANTIATE_TEST_SUITE_P(Release, SmallBuffers,
                         ::testing::Values(on_gpu, on_embedded, at_full_size), name_of_limit);
INSTANTIATE_TEST_SUITE_P(Release, SmallestBuffers, ::testing::Values(on_gpu, on_embedded),
                         name_of_limit);

// Only the pages that are touched take memory.
TEST(NoLongIntegers, AnOperandMayEndAtAThousandMillionRealsAndNoLater) {
  on_posed_device(pose("raspberry-pi", "buffer=2G global=8G"), [](Device& device) {
    constexpr std::size_t reach = 1'000'000'000;
    const std::size_t bytes = (reach + 1) * sizeof(blas::Half);
    if (device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) < bytes) {
      skip_test("the driver has no buffer of 2 GB");
    }
    const cl::Memory huge = device.allocate(bytes);
    const auto scale_with_last_at = [&](std::size_t last) {
      blas::scal<blas::Half>(device.queue(), 2, {huge.get(), 2, 0, std::ptrdiff_t(last)});
    };
    EXPECT_THAT([&] { scale_with_last_at(reach); },
                ::testing::ThrowsMessage<ArgumentError>(::testing::HasSubstr("64-bit integers")));

    cl_half value = cl_half_from_float(3, CL_HALF_RTE);
    const auto value_bytes = std::as_writable_bytes(std::span(&value, 1));
    device.write(huge.get(), (reach - 1) * sizeof value, value_bytes);
    scale_with_last_at(reach - 1);
    device.read(huge.get(), (reach - 1) * sizeof value, value_bytes);
    EXPECT_EQ(cl_half_to_float(value), 6);
  });
}

}  // namespace
}  // namespace clvet::testing
