#pragma once

#include <bit>

#include "blas/programs.hpp"
#include "runtime/fitting.hpp"

namespace clvet::blas {

using tuning::Choice;
using Coefficient = untyped::Scalar;

struct Kernel {
  BuiltKernel* built;
  std::size_t group;
};

// How a program is built: see prelude.cl. A group or width of 0 stands for the usual one.
struct Variant {
  std::string options = {};
  int group = 0;
  int width = 0;
  bool is_aligned = false;
};

// One problem of a batch.
struct Member {
  std::array<cl_long, 4> offsets;
  Coefficient alpha;
  Coefficient beta;
};

// The launches of one call. They run one after the other, behind the caller's events, on any kind
// of queue. Those of another thread's call may come between them.
class Sequence {
 public:
  // A part of a call, whose scratch memory the later parts may use again.
  class Step {
   public:
    explicit Step(Sequence& sequence) : sequence_(sequence), before_(sequence.scratch_in_use_) {}
    ~Step() { sequence_.scratch_in_use_ = before_; }

   private:
    Sequence& sequence_;
    std::size_t before_;
  };

  explicit Sequence(const untyped::Request& request);

  const TypeInfo& type() const { return type_; }
  DeviceKernels& device() const { return *device_; }
  Checker& check() { return checker_; }
  Path path() const { return path_; }
  bool has_cpu_shape() const { return path_ == Path::cpu; }
  void fall_back(const OpenclError& error);

  // Every kernel is got and launched within a `step`, which plans for `limits` and may be run again
  // with lower ones: see fitting.hpp. It should get all its kernels before it launches any.
  template <class Function>
  void fit(const Function& step) {
    const auto attempt = [&](const GroupLimits& limits) {
      const Step scope(*this);
      limits_ = limits;
      step();
    };
    clvet::fit(*device_, std::cref(attempt));
  }
  const GroupLimits& limits() const { return limits_; }
  // The largest of `wanted`, `wanted` / 2, ... for which `local_bytes` of it fit the limits.
  template <class Bytes>
  std::size_t largest_side(std::size_t wanted, const Bytes& local_bytes) const {
    while (wanted > 1 && local_bytes(wanted) >= limits_.local_bytes) {
      wanted /= 2;
    }
    return wanted;
  }
  // The most bytes that one buffer of scratch memory may have.
  std::size_t most_scratch() const;
  // A batch, cut into parts that one `upload` each can take.
  std::vector<std::span<const Member>> in_uploads(std::span<const Member> members) const;

  // A caller's scalar, as the kernels will see it.
  Coefficient rounded(Coefficient value) const;

  // The reals in a run, and the numbers, for all kernels but a GPU's GEMM.
  int width() const;
  std::size_t lanes() const { return width() / type_.parts; }
  // The work-items in a group, for a kernel that has no knob for it.
  int usual_group() const;
  // Whether a run of `lanes` numbers lies at a multiple of its size if it begins at any sum of
  // these distances. Never for the CPU shape, where it would cost a program and gain nothing.
  bool is_aligned(Buffer buffer, std::size_t lanes, std::initializer_list<cl_long> distances) const;
  bool is_aligned(const CheckedVector& x) const;

  Kernel kernel(Program program, const char* name, const Variant& variant = {});
  // These last until the call's work is done, or scratch memory until the end of its Step.
  cl_mem scratch(std::size_t bytes);
  cl_mem upload(std::span<const Member> members);

  // On at least `items` work-items.
  template <class... Arguments>
  void launch(Kernel kernel, std::size_t items, const Arguments&... arguments) {
    begin_launch(kernel, items);
    (add_argument(arguments), ...);
    // A refusal must come while the step can still be run again.
    if (!kernel.built->has_run) {
      enqueue_pending(true);
    }
  }

  // A whole step, for a kernel whose work does not depend on the size of its groups.
  template <class... Arguments>
  void launch_fitted(Program program, const char* name, const Variant& variant, std::size_t items,
                     const Arguments&... arguments) {
    fit([&] { launch(kernel(program, name, variant), items, arguments...); });
  }

  // Gives the caller the event. Without it, the last launch is dropped.
  void finish();

 private:
  void begin_launch(Kernel kernel, std::size_t items);
  void enqueue_pending(bool with_event);

  void add_indices(std::span<const cl_long> indices);
  void add_argument(const Coefficient& value);
  void add_argument(const Buffer& buffer) { add_argument(buffer.handle); }
  void add_argument(bool value) { add_argument(cl_int{value ? 1 : 0}); }

  template <class Value>
  void add_argument(const Value& value) {
    if constexpr (requires { value.form; }) {
      add_argument(value.buffer);
      add_argument(value.form);
    } else if constexpr (std::is_pointer_v<Value> || alignof(Value) < alignof(cl_long)) {
      call_.add(value);
    } else {
      // A number or a structure that is Index all through.
      add_indices(std::bit_cast<std::array<cl_long, sizeof(Value) / sizeof(cl_long)>>(value));
    }
  }

  cl_command_queue queue_;
  Events events_;
  const TypeInfo& type_;
  std::shared_ptr<DeviceKernels> device_;
  Path path_ = Path::gpu;
  GroupLimits limits_;
  bool is_in_order_;
  Checker checker_;
  // A launch waits here until we know whether it is the last, since events cost time.
  KernelCall call_;
  bool is_pending_ = false;
  cl::Event previous_;  // of the latest launch, if it was asked for
  cl_event previous_handle_ = nullptr;
  std::vector<Scratch> scratch_;
  std::size_t scratch_in_use_ = 0;  // the first so many
  std::vector<cl::Memory> uploads_;
};

// How many work-items of `finish` add up the slices of one output: see sum_of_splits in prelude.cl.
std::size_t team_for_splits(Kernel finish, std::size_t splits, std::size_t outputs);

}  // namespace clvet::blas
