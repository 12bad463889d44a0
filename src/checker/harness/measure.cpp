#include "harness/measure.hpp"

#include <chrono>
#include <cmath>

#include "numeric/random.hpp"
#include "numeric/statistics.hpp"

namespace clvet {
namespace {

constexpr double steady_within = 0.02;
constexpr std::size_t fewest_rounds = 5;
constexpr std::size_t fewest_steady_rounds = 9;
constexpr std::size_t most_rounds = 101;

constexpr std::string_view copy_source =
#include "copy.cl.inc"
    ;

class CopyTrial : public OperandTrial {
 public:
  CopyTrial(Device& device, std::size_t size)
      : device_(device),
        size_(size),
        source_(add({"source", Role::input, {.extents = {size, 1, 1}}, &device})),
        target_(add({"target", Role::output, {.extents = {size, 1, 1}}, &device})),
        on_cpu_(cl::is_cpu(device.id())),
        kernel_(device.kernels().kernel(copy_source, "", on_cpu_ ? "copy_cpu" : "copy_gpu")),
        group_(on_cpu_ ? 1 : cl::fit_group(kernel_, device.id(), 256)) {
    Random(size).fill({source_.initial(0), size});
  }

  std::string describe() const override { return "the copy kernel that is timed beside it"; }

  void launch() override {
    constexpr std::size_t cpu_item_bytes = 1 << 18;
    const std::size_t count = size_ / (on_cpu_ ? sizeof(cl_uint16) : sizeof(cl_uint4));
    const std::size_t items = on_cpu_ ? cl::divide_up(size_, cpu_item_bytes) : count;
    cl::set_arguments(kernel_, source_.buffer(), target_.buffer(), static_cast<cl_uint>(count));
    cl::enqueue(device_.queue(), kernel_, {{items, 1}, {group_, 1}});
    device_.finish();
  }

 private:
  Verdict judge_values(const Bytes* /*reference*/) const override {
    if (std::memcmp(source_.initial(0), target_.result(0), size_) == 0) {
      return std::nullopt;
    }
    return Failure({Basis::spec, "OpenCL C, \"Assignment Operator\""}, "a plain copy is wrong",
                   counted(size_, "byte"), "other bytes", "the source's bytes");
  }

  Device& device_;
  std::size_t size_;
  Operand& source_;
  Operand& target_;
  bool on_cpu_;
  cl_kernel kernel_;
  std::size_t group_;
};

}  // namespace

double time_once(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double take_sample(const std::function<void()>& action) {
  constexpr double series_seconds = 0.003;
  constexpr std::size_t most_calls = 25;
  // Beside a call this long, cold caches are lost in the noise.
  constexpr double needs_no_warm_up = 0.25;

  const double warm_up = time_once(action);
  if (warm_up > needs_no_warm_up) {
    return warm_up;
  }
  std::vector<double> calls;
  for (double total = 0; total < series_seconds && calls.size() < most_calls;) {
    total += calls.emplace_back(time_once(action));
  }
  return median(calls);
}

double take_burst_sample(const std::function<void(std::size_t)>& burst, double alone) {
  constexpr double burst_seconds = 0.004;
  constexpr double most_calls = 200;
  // A call this long hides its launch and its wait.
  if (alone > burst_seconds) {
    return alone;
  }
  const double calls = std::min(std::floor(burst_seconds / alone) + 2, most_calls);
  return time_once([&] { burst(static_cast<std::size_t>(calls)); }) / calls;
}

bool is_steady(const std::vector<double>& samples) {
  return median_uncertainty(samples) <= steady_within;
}

bool enough_rounds(std::size_t rounds, double seconds, bool all_steady, double most_seconds) {
  return (all_steady && rounds >= fewest_steady_rounds) || rounds >= most_rounds ||
         (rounds >= fewest_rounds && seconds >= most_seconds);
}

std::unique_ptr<Trial> copy_trial(Device& device, double bytes) {
  const std::size_t vectors = cl::divide_up(static_cast<std::size_t>(bytes), 2 * sizeof(cl_uint16));
  return std::make_unique<CopyTrial>(device, vectors * sizeof(cl_uint16));
}

}  // namespace clvet
