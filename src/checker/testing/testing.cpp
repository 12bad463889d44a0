#include "clvet/testing.hpp"

#include <ostream>

#include "harness/guarded_array.hpp"
#include "harness/measure.hpp"
#include "numeric/statistics.hpp"
#include "record/evidence.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

Result result_of(const std::optional<Failure>& failure) {
  return failure
             ? Result{describe_fields(evidence_of({.reason = failure->what, .failure = failure}))}
             : passed;
}

Array array_of(const std::string& argument, Scalar type, std::span<const std::byte> bytes) {
  if (bytes.empty()) {
    throw ArgumentError(argument, "it is empty");
  }
  Array array(*scalar::find(type.kind, type.size), {bytes.size() / type.size});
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
  cl::Memory whole = {};
  cl::Memory part = {};
  cl_mem memory = nullptr;

  void download() {
    // An out-of-order queue would let the read overtake the kernel.
    cl::check(clFinish(queue.get()), "clFinish");
    cl::check(clEnqueueReadBuffer(queue.get(), whole.get(), CL_TRUE, 0, array.before().size(),
                                  array.after(), 0, nullptr, nullptr),
              "clEnqueueReadBuffer");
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
  const ElementType element = *scalar::find(type.kind, type.size);
  GuardedArray array(name, element, {count}, contents ? &*contents : nullptr,
                     is_input ? Prefill::not_a_number : Prefill::negative,
                     guard_size(count * element.stored_size()));
  auto* context = cl::query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  const cl_mem_flags flags = CL_MEM_READ_WRITE;
  const cl_buffer_region region = {array.guard, array.size};
  auto whole = cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context, flags,
                                      array.before().size(), nullptr);
  auto part = cl::create<cl::Memory>("clCreateSubBuffer", clCreateSubBuffer, whole.get(), flags,
                                     cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
  state_ = std::make_unique<State>(State{std::move(owned), name, type, count, is_input, !contents,
                                         std::move(array), std::move(whole), std::move(part)});
  state_->memory = state_->part.get();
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
  return state_->memory;
}

std::size_t Buffer::size() const {
  return state_->count;
}

void Buffer::reset() {
  cl::check(clFinish(state_->queue.get()), "clFinish");
  const Bytes& bytes = state_->array.before();
  cl::check(clEnqueueWriteBuffer(state_->queue.get(), state_->whole.get(), CL_TRUE, 0, bytes.size(),
                                 bytes.data(), 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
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
