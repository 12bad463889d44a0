#include "blas/launch_sequence.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "blas/paths.hpp"
#include "cl/query.hpp"

namespace clvet::blas {
namespace {

// Operands were checked to be smaller than 2^30, so the clamp affects only `every_diagonal`.
cl_int narrowed(cl_long index) {
  constexpr cl_long largest = cl_long{1} << 30;
  return static_cast<cl_int>(std::clamp(index, -largest, largest));
}

template <class Real, class Index>
cl::Memory upload_as(cl_context context, std::span<const BatchEntry> entries) {
  struct OnDevice {
    std::array<Index, 4> offsets;
    std::complex<Real> alpha;
    std::complex<Real> beta;
  };
  // BatchEntry in prelude.cl asserts the same size.
  static_assert(sizeof(OnDevice) == 4 * sizeof(Index) + 4 * sizeof(Real));
  std::vector<OnDevice> stored;
  stored.reserve(entries.size());
  for (const BatchEntry& entry : entries) {
    stored.push_back({{}, std::complex<Real>(entry.alpha), std::complex<Real>(entry.beta)});
    std::ranges::transform(entry.offsets, stored.back().offsets.begin(),
                           [](cl_long offset) { return static_cast<Index>(offset); });
  }
  return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context,
                                CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                stored.size() * sizeof(OnDevice), stored.data());
}

}  // namespace

std::string macros_of(std::initializer_list<std::pair<const char*, std::size_t>> macros) {
  std::string options;
  for (const auto& [name, value] : macros) {
    options.append(" -D").append(name).append("=").append(std::to_string(value));
  }
  return options;
}

LaunchSequence::LaunchSequence(const untyped::Request& request, MixedTypes mixed)
    : queue_(request.queue),
      events_(request.events),
      type_(info_of(request.type)),
      device_(kernels_for(queue_)),
      limits_(device_->limits),
      is_in_order_((cl::query<cl_command_queue_properties>(clGetCommandQueueInfo, queue_,
                                                           CL_QUEUE_PROPERTIES) &
                    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0),
      checker_(device_->context, type_, device_->has_64_bit_integers) {
  if (type_.is_narrow(0) && mixed == MixedTypes::refused) {
    throw ArgumentError("type", "only gemm, its batches and gemv take a mixed type");
  }
  if (type_.part_bytes == 8 && !device_->has_doubles) {
    throw UnsupportedType("the device has no double precision");
  }
  path_ = select_path(*device_);
}

void LaunchSequence::fit_on_any_path(const std::function<void()>& step) {
  for (;;) {
    try {
      return fit(step);
    } catch (const OpenclError& error) {
      if (path_ < Path::ampere ||
          (error.code() != CL_BUILD_PROGRAM_FAILURE && error.code() != CL_INVALID_BINARY)) {
        throw;
      }
      path_ = fall_back(*device_, path_, error);
    }
  }
}

std::size_t LaunchSequence::max_scratch_bytes() const {
  return std::min<cl_ulong>(device_->largest_buffer, device_->has_64_bit_integers
                                                         ? SIZE_MAX
                                                         : max_32_bit_index * sizeof(Half));
}

Coefficient LaunchSequence::rounded(Coefficient value) const {
  value = {value.real(), type_.parts == 2 ? value.imag() : 0};
  return type_.part_bytes == 8 ? value : Coefficient(std::complex<float>(value));
}

int LaunchSequence::width() const {
  return static_cast<int>(is_cpu_path() ? device_->vector_bytes / type_.real_bytes
                                        : gpu_load_bytes / type_.part_bytes);
}

int LaunchSequence::default_group() const {
  // A CPU that runs the GPU's kernels spends time on every idle work-item, so its groups are small.
  const std::size_t wanted = is_cpu_path() ? 1 : (device_->runs_on_cpu ? 32 : 256);
  return static_cast<int>(std::min(wanted, std::bit_floor(limits_.items)));
}

bool LaunchSequence::is_aligned(Buffer buffer, std::size_t lanes,
                                std::initializer_list<cl_long> distances) const {
  return !is_cpu_path() && buffer.address % (lanes * part_bytes(buffer) * type_.parts) == 0 &&
         std::ranges::all_of(distances, [&](cl_long distance) { return distance % lanes == 0; });
}

bool LaunchSequence::is_aligned(const CheckedVector& x) const {
  return x.desc.step == 1 && is_aligned(x.buffer, lanes(), {x.desc.first});
}

Kernel LaunchSequence::kernel(Program program, const char* name, const Variant& variant) {
  const std::size_t group = variant.group != 0 ? variant.group : default_group();
  std::string options;
  options.reserve(400);
  options += variant.options;
  const auto define = [&](std::string_view option, std::size_t value) {
    options.append(option).append(std::to_string(value));
  };
  constexpr std::array stored = {" -DA_BYTES=", " -DB_BYTES=", " -DPART_BYTES="};
  for (std::size_t i = 0; i < stored.size(); ++i) {
    define(stored.at(i), variant.storage.at(i) != 0 ? variant.storage.at(i) : type_.part_bytes);
  }
  define(" -DPARTS=", type_.parts);
  define(" -DWIDTH=", variant.width != 0 ? variant.width : width());
  define(" -DGROUP=", group);
  define(" -DALIGNED=", variant.is_aligned ? 1 : 0);
  define(" -DELEMENTS_ALIGNED=", checker_.has_aligned_elements() ? 1 : 0);
  BuiltKernel& built = build_kernel(*device_, program, name, std::move(options));
  require_fit(*device_, built, group, limits_);
  return {&built, group};
}

cl_mem LaunchSequence::scratch(std::size_t bytes) {
  std::size_t found = scratch_in_use_;
  while (found < scratch_.size() && scratch_[found].bytes < bytes) {
    ++found;
  }
  if (found == scratch_.size()) {
    scratch_.push_back(device_->scratch.take(bytes, queue_, is_in_order_));
  }
  std::swap(scratch_[found], scratch_[scratch_in_use_]);
  return scratch_[scratch_in_use_++].buffer.get();
}

std::vector<std::span<const BatchEntry>> LaunchSequence::split_for_upload(
    std::span<const BatchEntry> entries) const {
  const std::size_t most = max_scratch_bytes() / sizeof(BatchEntry);
  std::vector<std::span<const BatchEntry>> parts;
  for (std::size_t first = 0; first < entries.size(); first += most) {
    parts.push_back(entries.subspan(first, std::min(most, entries.size() - first)));
  }
  return parts;
}

cl_mem LaunchSequence::upload(std::span<const BatchEntry> entries) {
  // A device that has doubles has 64-bit integers.
  const auto upload = type_.part_bytes == 8          ? upload_as<double, cl_long>
                      : device_->has_64_bit_integers ? upload_as<float, cl_long>
                                                     : upload_as<float, cl_int>;
  return uploads_.emplace_back(upload(device_->context, entries)).get();
}

void LaunchSequence::begin_launch(Kernel kernel, std::size_t items) {
  if (!device_->has_64_bit_integers && items > INT32_MAX - kernel.group) {
    throw OpenclError(CL_INVALID_GLOBAL_WORK_SIZE, "clEnqueueNDRangeKernel",
                      "the device has no 64-bit integers, and the launch has too many work-items");
  }
  enqueue_pending(!is_in_order_);
  call_.begin(*kernel.built, {{items, 1}, {kernel.group, 1}});
  is_pending_ = true;
}

void LaunchSequence::enqueue_pending(bool with_event) {
  if (!std::exchange(is_pending_, false)) {
    return;
  }
  cl_event done = nullptr;
  call_.enqueue(queue_, {events_.wait_for, with_event ? &done : nullptr});
  previous_.reset(done);
  previous_handle_ = done;
  events_.wait_for = {&previous_handle_, is_in_order_ || done == nullptr ? 0U : 1U};
}

void LaunchSequence::add_indices(std::span<const cl_long> indices) {
  if (device_->has_64_bit_integers) {
    return call_.add(indices.data(), indices.size_bytes());
  }
  std::vector<cl_int> narrow(indices.size());
  std::ranges::transform(indices, narrow.begin(), narrowed);
  call_.add(narrow.data(), narrow.size() * sizeof(cl_int));
}

void LaunchSequence::add_argument(const Coefficient& value) {
  type_.part_bytes == 8 ? call_.add(value) : call_.add(std::complex<float>(value));
}

void LaunchSequence::finish() {
  // An event costs about as much as a small kernel. Without one, scratch memory can be reused only
  // on this queue, which is no great loss while it is small.
  constexpr std::size_t most_without_event = 16 << 20;
  const bool scratch_needs_event = std::ranges::any_of(scratch_, [&](const Scratch& used) {
    return !is_in_order_ || used.bytes > most_without_event;
  });
  enqueue_pending(events_.done != nullptr || scratch_needs_event);
  cl_event done = previous_.release();
  if (done == nullptr && (events_.done != nullptr || !events_.wait_for.empty())) {
    const auto count = static_cast<cl_uint>(events_.wait_for.size());
    cl::check(clEnqueueMarkerWithWaitList(queue_, count,
                                          count > 0 ? events_.wait_for.data() : nullptr, &done),
              "clEnqueueMarkerWithWaitList");
  }
  cl::Event owned(done);
  for (Scratch& used : scratch_) {
    device_->scratch.give_back(std::move(used), queue_, done);
  }
  if (events_.done != nullptr) {
    *events_.done = owned.release();
  }
}

std::size_t items_per_sum_for(Kernel finish, std::size_t splits, std::size_t outputs) {
  // Eight adjacent outputs fill a memory transaction, and `enough_items` occupy any device.
  constexpr std::size_t neighbours = 8;
  constexpr std::size_t enough_items = 1 << 17;
  return std::bit_floor(std::max<std::size_t>(
      std::min({splits / 4, finish.group / neighbours, enough_items / outputs}), 1));
}

}  // namespace clvet::blas
