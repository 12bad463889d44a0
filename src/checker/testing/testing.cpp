#include "clvet/testing.hpp"

#include <ostream>

#include "harness/measure.hpp"
#include "numeric/statistics.hpp"
#include "record/evidence.hpp"
#include "testing/guarded_array.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

Result result_of(const std::optional<Failure>& failure) {
  return failure
             ? Result{describe_fields(evidence_of({.reason = failure->what, .failure = failure}))}
             : passed;
}

Array array_of(const std::string& argument, Scalar scalar, std::span<const std::byte> bytes) {
  if (bytes.empty()) {
    throw ArgumentError(argument, "it is empty");
  }
  Array array(ElementType::of(scalar).value(), {bytes.size() / scalar.size});
  std::copy(bytes.begin(), bytes.end(), array.bytes.begin());
  return array;
}

Result judge(const std::string& name, const Array& got, const std::vector<bool>& untouched,
             Numbers numbers, const Tolerance& tolerance) {
  const Array expected = array_of("expected", numbers.type, numbers.bytes);
  if (expected.count() != got.count()) {
    throw ArgumentError("expected",
                        fmt::format("it has {}, and {} has {}", counted(expected.count(), "value"),
                                    name, got.count()));
  }
  for (const double amount : {tolerance.ulps, tolerance.absolute, tolerance.relative}) {
    if (!std::isfinite(amount) || amount < 0) {
      throw ArgumentError("tolerance", "it must be finite and not negative");
    }
  }
  const Bound bound = {Basis::spec, "the test's tolerance"};
  const auto mismatch = Comparison{name, got, expected, tolerance, bound, untouched}.run();
  return mismatch ? result_of(mismatch->failure) : passed;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Result& result) {
  return out << (result ? "passed" : "\n" + result.message);
}

struct Buffer::State {
  cl::Queue queue;
  std::string name;
  Scalar type;
  std::size_t count;
  bool is_input;
  bool is_output;
  GuardedArray array;

  void download() {
    // An out-of-order queue would let the read overtake the kernel.
    cl::check(clFinish(queue.get()), "clFinish");
    array.download();
  }
};

Buffer::Buffer(cl_command_queue queue, const std::string& name, Scalar type, std::size_t count,
               const std::byte* values, bool is_input) {
  if (count == 0 || count > (std::size_t{1} << 31) / type.size) {
    throw ArgumentError(name, "a buffer holds from one element to 2 GiB");
  }
  std::optional<Array> contents;
  if (values != nullptr) {
    contents = array_of(name, type, {values, count * type.size});
  }
  cl::check(clRetainCommandQueue(queue), "clRetainCommandQueue");
  cl::Queue owned(queue);
  // There is one launch to go by. NaN around what is read spoils any result that uses it, and
  // numbers around what is written show a stray NaN too.
  const ElementType element = ElementType::of(type).value();
  GuardedArray array(queue, name, element, {count}, contents ? &*contents : nullptr,
                     is_input ? Prefill::not_a_number : Prefill::negative,
                     guard_size(count * element.stored_size()));
  state_ = std::make_unique<State>(
      State{std::move(owned), name, type, count, is_input, !contents, std::move(array)});
  reset();
}

Buffer Buffer::input(cl_command_queue queue, const std::string& name, Numbers values) {
  const std::size_t count = values.bytes.size() / values.type.size;
  return {queue, name, values.type, count, values.bytes.data(), true};
}

Buffer Buffer::in_out(cl_command_queue queue, const std::string& name, Numbers values) {
  const std::size_t count = values.bytes.size() / values.type.size;
  return {queue, name, values.type, count, values.bytes.data(), false};
}

Buffer::Buffer(Buffer&&) noexcept = default;
Buffer& Buffer::operator=(Buffer&&) noexcept = default;
Buffer::~Buffer() = default;

const cl_mem& Buffer::memory() const {
  return state_->array.memory();
}

std::size_t Buffer::size() const {
  return state_->count;
}

void Buffer::reset() {
  cl::check(clFinish(state_->queue.get()), "clFinish");
  state_->array.upload();
}

Result Buffer::intact() const {
  state_->download();
  const std::optional<Failure> overrun = state_->array.find_overrun();
  return result_of(overrun || !state_->is_input ? overrun : state_->array.find_change());
}

Result Buffer::matches(Numbers expected, const Tolerance& tolerance) const {
  if (Result damage = intact(); !damage) {
    return damage;
  }
  const GuardedArray& array = state_->array;
  return judge(state_->name, array.result(),
               state_->is_output ? array.untouched() : std::vector<bool>(), expected, tolerance);
}

void Buffer::read_into(Scalar type, void* values) const {
  if (type.kind != state_->type.kind || type.size != state_->type.size) {
    throw ArgumentError(state_->name, "it holds values of another type");
  }
  state_->download();
  const Bytes bytes = state_->array.result().bytes;
  std::memcpy(values, bytes.data(), bytes.size());
}

Result compare(const std::string& name, Numbers got, Numbers expected, const Tolerance& tolerance) {
  return judge(name, array_of("got", got.type, got.bytes), {}, expected, tolerance);
}

std::ostream& operator<<(std::ostream& out, const Measurement& measurement) {
  return out << fmt::format("{:.3g} ms +- {:.0f}%{}", 1e3 * measurement.median,
                            100 * measurement.spread, measurement.steady ? "" : " ~");
}

Measurement measure(cl_command_queue queue, const std::function<void()>& enqueue) {
  const auto to_completion = [&] {
    enqueue();
    cl::check(clFinish(queue), "clFinish");
  };
  // The first call may compile.
  to_completion();
  std::vector<double> samples;
  bool steady = false;
  for (double seconds = 0; !enough_rounds(samples.size(), seconds, steady);) {
    seconds += time_once([&] { samples.push_back(take_sample(to_completion)); });
    steady = is_steady(samples);
  }
  return {median(samples), spread(samples), steady, samples};
}

}  // namespace clvet::testing
