#include "blas/sequence.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "blas/paths.hpp"
#include "cl/query.hpp"

namespace clvet::blas {
namespace {

// Operands were checked to be smaller than this, so it only cuts `every_diagonal` down.
cl_int narrowed(cl_long index) {
  constexpr cl_long largest = cl_long{1} << 30;
  return static_cast<cl_int>(std::clamp(index, -largest, largest));
}

template <class Real, class Index>
cl::Memory upload_as(cl_context context, std::span<const Member> members) {
  struct OnDevice {
    std::array<Index, 4> offsets;
    std::complex<Real> alpha;
    std::complex<Real> beta;
  };
  std::vector<OnDevice> stored;
  stored.reserve(members.size());
  for (const Member& member : members) {
    stored.push_back({{}, std::complex<Real>(member.alpha), std::complex<Real>(member.beta)});
    std::ranges::transform(member.offsets, stored.back().offsets.begin(),
                           [](cl_long offset) { return static_cast<Index>(offset); });
  }
  return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context,
                                CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                stored.size() * sizeof(OnDevice), stored.data());
}

}  // namespace

Sequence::Sequence(const untyped::Request& request)
    : queue_(request.queue),
      events_(request.events),
      type_(info_of(request.type)),
      device_(kernels_for(queue_)),
      limits_(device_->limits),
      is_in_order_((cl::query<cl_command_queue_properties>(clGetCommandQueueInfo, queue_,
                                                           CL_QUEUE_PROPERTIES) &
                    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0),
      checker_(device_->context, type_, device_->has_64_bit_integers) {
  if (type_.part_bytes == 8 && !device_->has_doubles) {
    throw UnsupportedType("the device has no double precision");
  }
  path_ = settle_path(*device_);
}

void Sequence::fall_back(const OpenclError& error) {
  path_ = blas::fall_back(*device_, path_, error);
}

std::size_t Sequence::most_scratch() const {
  return std::min<cl_ulong>(device_->largest_buffer, device_->has_64_bit_integers
                                                         ? SIZE_MAX
                                                         : most_32_bit_reals * sizeof(Half));
}

Coefficient Sequence::rounded(Coefficient value) const {
  value = {value.real(), type_.parts == 2 ? value.imag() : 0};
  return type_.part_bytes == 8 ? value : Coefficient(std::complex<float>(value));
}

int Sequence::width() const {
  constexpr std::size_t gpu_load_bytes = 16;
  return static_cast<int>(has_cpu_shape() ? device_->vector_bytes / type_.real_bytes()
                                          : gpu_load_bytes / type_.part_bytes);
}

int Sequence::usual_group() const {
  // A CPU that plays a GPU pays for every idle work-item.
  const std::size_t wanted = has_cpu_shape() ? 1 : (device_->runs_on_cpu ? 32 : 256);
  return static_cast<int>(std::min(wanted, std::bit_floor(limits_.items)));
}

bool Sequence::is_aligned(Buffer buffer, std::size_t lanes,
                          std::initializer_list<cl_long> distances) const {
  return !has_cpu_shape() && buffer.address % (lanes * type_.bytes()) == 0 &&
         std::ranges::all_of(distances, [&](cl_long distance) { return distance % lanes == 0; });
}

bool Sequence::is_aligned(const CheckedVector& x) const {
  return x.form.step == 1 && is_aligned(x.buffer, lanes(), {x.form.first});
}

Kernel Sequence::kernel(Program program, const char* name, const Variant& variant) {
  const std::size_t group = variant.group != 0 ? variant.group : usual_group();
  std::string options;
  options.reserve(400);
  options += variant.options;
  const auto define = [&](std::string_view option, std::size_t value) {
    options.append(option).append(std::to_string(value));
  };
  define(" -DPART_BYTES=", type_.part_bytes);
  define(" -DPARTS=", type_.parts);
  define(" -DWIDTH=", variant.width != 0 ? variant.width : width());
  define(" -DGROUP=", group);
  define(" -DALIGNED=", variant.is_aligned ? 1 : 0);
  define(" -DWHOLE_NUMBERS=", checker_.has_whole_numbers() ? 1 : 0);
  BuiltKernel& built = build_kernel(*device_, path_, program, name, std::move(options));
  require_fit(*device_, built, group, limits_);
  return {&built, group};
}

cl_mem Sequence::scratch(std::size_t bytes) {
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

std::vector<std::span<const Member>> Sequence::in_uploads(std::span<const Member> members) const {
  const std::size_t most = most_scratch() / sizeof(Member);
  std::vector<std::span<const Member>> parts;
  for (std::size_t first = 0; first < members.size(); first += most) {
    parts.push_back(members.subspan(first, std::min(most, members.size() - first)));
  }
  return parts;
}

cl_mem Sequence::upload(std::span<const Member> members) {
  // A device that has doubles has 64-bit integers.
  const auto upload = type_.part_bytes == 8          ? upload_as<double, cl_long>
                      : device_->has_64_bit_integers ? upload_as<float, cl_long>
                                                     : upload_as<float, cl_int>;
  return uploads_.emplace_back(upload(device_->context, members)).get();
}

void Sequence::begin_launch(Kernel kernel, std::size_t items) {
  if (!device_->has_64_bit_integers && items > INT32_MAX - kernel.group) {
    throw OpenclError(CL_INVALID_GLOBAL_WORK_SIZE, "clEnqueueNDRangeKernel",
                      "the device has no 64-bit integers, and the launch has too many work-items");
  }
  enqueue_pending(!is_in_order_);
  call_.begin(*kernel.built, {{items, 1}, {kernel.group, 1}});
  is_pending_ = true;
}

void Sequence::enqueue_pending(bool with_event) {
  if (!std::exchange(is_pending_, false)) {
    return;
  }
  cl_event done = nullptr;
  call_.enqueue(queue_, {events_.wait_for, with_event ? &done : nullptr});
  previous_.reset(done);
  previous_handle_ = done;
  events_.wait_for = {&previous_handle_, is_in_order_ || done == nullptr ? 0U : 1U};
}

void Sequence::add_indices(std::span<const cl_long> indices) {
  if (device_->has_64_bit_integers) {
    return call_.add(indices.data(), indices.size_bytes());
  }
  std::vector<cl_int> narrow(indices.size());
  std::ranges::transform(indices, narrow.begin(), narrowed);
  call_.add(narrow.data(), narrow.size() * sizeof(cl_int));
}

void Sequence::add_argument(const Coefficient& value) {
  type_.part_bytes == 8 ? call_.add(value) : call_.add(std::complex<float>(value));
}

void Sequence::finish() {
  enqueue_pending(events_.done != nullptr || !scratch_.empty());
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

std::size_t team_for_splits(Kernel finish, std::size_t splits, std::size_t outputs) {
  // Eight neighbours fill a memory transaction, and this many work-items fill any device.
  constexpr std::size_t neighbours = 8;
  constexpr std::size_t enough_items = 1 << 17;
  return std::bit_floor(std::max<std::size_t>(
      std::min({splits / 4, finish.group / neighbours, enough_items / outputs}), 1));
}

}  // namespace clvet::blas
