#pragma once

#include "kernels/blas/programs.hpp"

namespace clvet::blas {

using tuning::Choice;
using Coefficient = untyped::Scalar;

struct Kernel {
  cl_kernel handle;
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
// of queue. The device's mutex is held throughout, so calls never interleave on a queue.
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
  bool has_cpu_shape() const { return device_->blas_path == Path::cpu; }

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
  }

  // Gives the caller the event. Without it, the last launch is dropped.
  void finish();

 private:
  void begin_launch(Kernel kernel, std::size_t items);
  void enqueue_pending(cl_event* done);

  void add_bytes(const void* value, std::size_t size);
  void add_argument(const Coefficient& value);
  void add_argument(const Buffer& buffer) { add_argument(buffer.handle); }
  void add_argument(bool value) { add_argument(cl_int{value ? 1 : 0}); }

  template <class Value>
  void add_argument(const Value& value) {
    if constexpr (requires { value.form; }) {
      add_argument(value.buffer);
      add_argument(value.form);
    } else {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle's own size is meant
      add_bytes(&value, sizeof(Value));
    }
  }

  cl_command_queue queue_;
  Events events_;
  const TypeInfo& type_;
  std::shared_ptr<DeviceKernels> device_;
  std::scoped_lock<std::mutex> lock_;
  bool is_in_order_;
  Checker checker_;
  // A launch waits here until we know whether it is the last, since events cost time.
  std::optional<std::pair<Kernel, std::size_t>> pending_;
  cl_uint arguments_ = 0;
  cl::Event previous_;
  cl_event previous_handle_ = nullptr;
  std::vector<Scratch> scratch_;
  std::size_t scratch_in_use_ = 0;  // the first so many
  std::vector<cl::Memory> uploads_;
};

// How many work-items of `finish` add up the slices of one output: see sum_of_slices in prelude.cl.
std::size_t team_for_slices(Kernel finish, std::size_t slices, std::size_t outputs);

}  // namespace clvet::blas
