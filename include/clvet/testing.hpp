// clvet's guarded buffers, comparisons and timing, for your own tests. It needs no particular
// framework, and links as clvet::testing.
#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "clvet/opencl.hpp"
#include "clvet/version.h"

namespace clvet::testing {

// A result is right if it is within any one of these of the expected value, or is that value
// correctly rounded. An integer's ulp is 1.
struct Tolerance {
  double ulps = 0;
  double absolute = 0;
  double relative = 0;
};

// True if all is well: `EXPECT_EQ(result, passed)` and `CHECK(result == passed)` print it if not.
struct Result {
  std::string message;  // as `clvet check` words it; empty if all is well

  explicit operator bool() const { return message.empty(); }
  bool operator==(const Result&) const = default;
};

inline const Result passed;

std::ostream& operator<<(std::ostream& out, const Result& result);

// The bits of an OpenCL `half`. cl_half will not do, since it is the same type as cl_ushort.
enum class Half : cl_half {};

// A scalar type as NumPy names it: 'i', 'u' or 'f', and a size in bytes.
struct Scalar {
  char kind;
  std::size_t size;

  template <class Value>
  static constexpr Scalar of() {
    constexpr bool is_real = std::is_floating_point_v<Value> || std::is_same_v<Value, Half>;
    static_assert((is_real || std::is_integral_v<Value>)&&sizeof(Value) <= 8);
    return {is_real ? 'f' : (std::is_signed_v<Value> ? 'i' : 'u'), sizeof(Value)};
  }
};

// Any contiguous range of scalars.
struct Numbers {
  template <class Range>
  Numbers(const Range& range)
      : type(Scalar::of<std::remove_cvref_t<decltype(*std::data(range))>>()),
        bytes(std::as_bytes(std::span(range))) {}

  Scalar type;
  std::span<const std::byte> bytes;
};

// A buffer with a guard zone on either side. All of these block, and throw ArgumentError or
// OpenclError. `name` is for the messages.
class Buffer {
 public:
  // The kernel must leave an `input` as it is, and may change an `in_out`.
  static Buffer input(cl_command_queue queue, const std::string& name, Numbers values);
  static Buffer in_out(cl_command_queue queue, const std::string& name, Numbers values);
  // An `output` holds wrong values at first, so that an element which is not written fails.
  template <class Value>
  static Buffer output(cl_command_queue queue, const std::string& name, std::size_t count) {
    return {queue, name, Scalar::of<Value>(), count, nullptr, false};
  }

  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  // For clSetKernelArg.
  const cl_mem& memory() const;
  // Restores the initial contents.
  void reset();

  // Checks that nothing was written outside the buffer, and that an input is unchanged.
  Result intact() const;
  // As `intact`, and also checks that each element is within the tolerance of `expected`, which may
  // be of a wider type.
  Result matches(Numbers expected, const Tolerance& tolerance = {}) const;

  template <class Value>
  std::vector<Value> read() const {
    std::vector<Value> values(size());
    read_into(Scalar::of<Value>(), values.data());
    return values;
  }
  std::size_t size() const;

 private:
  Buffer(cl_command_queue queue, const std::string& name, Scalar type, std::size_t count,
         const std::byte* values, bool is_input);
  void read_into(Scalar type, void* values) const;

  struct State;
  std::unique_ptr<State> state_;
};

// The comparison of `Buffer::matches`, for results that are already on the host.
Result compare(const std::string& name, Numbers got, Numbers expected,
               const Tolerance& tolerance = {});

// Wall-clock seconds to completion, sampled as `clvet bench` does.
struct Measurement {
  double median;
  double spread;  // half the interquartile range, as a share of the median
  bool steady;    // the median settled within 2 %
  std::vector<double> samples;
};

std::ostream& operator<<(std::ostream& out, const Measurement& measurement);

// Times `enqueue` followed by clFinish.
Measurement measure(cl_command_queue queue, const std::function<void()>& enqueue);

}  // namespace clvet::testing
