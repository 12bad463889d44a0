#pragma once

#include <bit>

#include "blas/programs.hpp"
#include "runtime/fitting.hpp"

namespace clvet::blas {

using tuning::Choice;
using Coefficient = untyped::Scalar;

// The widest load of a GPU.
constexpr std::size_t gpu_load_bytes = 16;

struct Kernel {
  BuiltKernel* built;
  std::size_t group;
};

// The options of one build: see prelude.cl. A group or width of 0 selects the default.
struct Variant {
  std::string options = {};
  int group = 0;
  int width = 0;
  bool is_aligned = false;
  // The bytes of a stored real in the two inputs and the output, or 0 for the call's own.
  std::array<std::size_t, 3> storage = {};
};

// Build options that define these macros.
std::string macros_of(std::initializer_list<std::pair<const char*, std::size_t>> macros);

// Whether a routine takes the mixed types.
enum class MixedTypes { refused, taken };

// One problem of a batch. The offsets are those of a, b and c, or of x and y.
struct BatchEntry {
  std::array<cl_long, 4> offsets;
  Coefficient alpha;
  Coefficient beta;
};

// The launches of one BLAS call. They run in order, after the caller's events, even on an
// out-of-order queue. Another thread's launches may come between them.
class LaunchSequence {
 public:
  // Scratch memory that is taken while this lives becomes free for the call's later launches.
  class ScratchScope {
   public:
    explicit ScratchScope(LaunchSequence& sequence)
        : sequence_(sequence), before_(sequence.scratch_in_use_) {}
    ~ScratchScope() { sequence_.scratch_in_use_ = before_; }

   private:
    LaunchSequence& sequence_;
    std::size_t before_;
  };

  explicit LaunchSequence(const untyped::Request& request, MixedTypes mixed = MixedTypes::refused);

  const TypeInfo& type() const { return type_; }
  DeviceKernels& device() const { return *device_; }
  OperandChecker& check() { return checker_; }
  bool has_aligned_elements() const { return checker_.has_aligned_elements(); }
  Path path() const { return path_; }
  bool is_cpu_path() const { return path_ == Path::cpu; }

  // Runs `step`, which plans for `limits()`, and runs it again with lower limits if a kernel turns
  // out too large: see fitting.hpp. Every kernel must be fetched and launched within a step, and a
  // step should fetch all its kernels before it launches any.
  template <class Function>
  void fit(const Function& step) {
    const auto attempt = [&](const GroupLimits& limits) {
      const ScratchScope scope(*this);
      limits_ = limits;
      step();
    };
    // A step may itself call a routine that fits its own kernels.
    const GroupLimits outer = limits_;
    clvet::fit(*device_, std::cref(attempt));
    limits_ = outer;
  }
  // `fit`, for a step that may choose NVIDIA's kernels. If one does not build, the step is repeated
  // on the next simpler path.
  void fit_on_any_path(const std::function<void()>& step);
  const GroupLimits& limits() const { return limits_; }
  // The largest side among `wanted`, `wanted` / 2, ... whose `local_bytes(side)` fit the limits.
  template <class Bytes>
  std::size_t largest_side(std::size_t wanted, const Bytes& local_bytes) const {
    while (wanted > 1 && local_bytes(wanted) >= limits_.local_bytes) {
      wanted /= 2;
    }
    return wanted;
  }
  // The bytes of one of the buffer's reals.
  std::size_t part_bytes(Buffer buffer) const {
    return buffer.is_narrow ? sizeof(Half) : type_.part_bytes;
  }
  std::array<std::size_t, 3> storage_of(Buffer a, Buffer b, Buffer output) const {
    return {part_bytes(a), part_bytes(b), part_bytes(output)};
  }
  // The most bytes that one buffer of scratch memory may have.
  std::size_t max_scratch_bytes() const;
  // Cuts a batch into parts that each fit one buffer, for `upload`.
  std::vector<std::span<const BatchEntry>> split_for_upload(
      std::span<const BatchEntry> entries) const;

  // A caller's scalar, as the kernels will see it.
  Coefficient rounded(Coefficient value) const;

  // The reals in a Vec, and the elements, for every kernel except gemm_gpu.cl's.
  int width() const;
  std::size_t lanes() const { return width() / type_.parts; }
  // The work-items in a group, for a kernel that has no knob for it.
  int default_group() const;
  // Whether a vector of `lanes` elements is aligned to its size at every sum of multiples of these
  // distances. Always false on the CPU path, where an aligned build would gain nothing.
  bool is_aligned(Buffer buffer, std::size_t lanes, std::initializer_list<cl_long> distances) const;
  bool is_aligned(const CheckedVector& x) const;

  Kernel kernel(Program program, const char* name, const Variant& variant = {});
  // Both buffers stay valid until the call's work is done. Scratch memory may be reused once its
  // ScratchScope ends.
  cl_mem scratch(std::size_t bytes);
  cl_mem upload(std::span<const BatchEntry> entries);

  // Launches at least `items` work-items.
  template <class... Arguments>
  void launch(Kernel kernel, std::size_t items, const Arguments&... arguments) {
    begin_launch(kernel, items);
    (add_argument(arguments), ...);
    // Enqueue a kernel's first launch at once: if it is refused, `fit` must still be able to retry.
    if (!kernel.built->has_run) {
      enqueue_pending(true);
    }
  }

  // `fit` with one launch, for a kernel whose work does not depend on its group size.
  template <class... Arguments>
  void launch_fitted(Program program, const char* name, const Variant& variant, std::size_t items,
                     const Arguments&... arguments) {
    fit([&] { launch(kernel(program, name, variant), items, arguments...); });
  }

  // Enqueues the last launch, and gives the caller its event. Every routine must end with this.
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
    if constexpr (requires { value.desc; }) {
      add_argument(value.buffer);
      add_argument(value.desc);
    } else if constexpr (std::is_pointer_v<Value> || alignof(Value) < alignof(cl_long)) {
      call_.add(value);
    } else {
      // An Index, or a struct of nothing but Index fields. They are narrowed on a 32-bit device.
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the structure is a row of cl_long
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
  OperandChecker checker_;
  // A launch waits here until it is known whether it is the last. Events cost time, and on an
  // in-order queue only the last launch needs one.
  KernelCall call_;
  bool is_pending_ = false;
  cl::Event previous_;  // of the latest launch, if it was asked for
  cl_event previous_handle_ = nullptr;
  std::vector<Scratch> scratch_;
  std::size_t scratch_in_use_ = 0;  // counts from the front of scratch_
  std::vector<cl::Memory> uploads_;
};

// How many work-items of `finish` add up each output's partial sums: see sum_of_splits in
// prelude.cl.
std::size_t items_per_sum_for(Kernel finish, std::size_t splits, std::size_t outputs);

}  // namespace clvet::blas
