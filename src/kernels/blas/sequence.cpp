#include "kernels/blas/sequence.hpp"

#include <algorithm>
#include <bit>

#include "cl/query.hpp"
#include "kernels/blas/paths.hpp"

namespace clvet::blas {
namespace {

template <class Real>
cl::Memory upload_as(cl_context context, std::span<const Member> members) {
  struct OnDevice {
    std::array<cl_long, 4> offsets;
    std::complex<Real> alpha;
    std::complex<Real> beta;
  };
  std::vector<OnDevice> stored;
  stored.reserve(members.size());
  for (const Member& member : members) {
    stored.push_back(
        {member.offsets, std::complex<Real>(member.alpha), std::complex<Real>(member.beta)});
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
      lock_(device_->mutex),
      is_in_order_((cl::query<cl_command_queue_properties>(clGetCommandQueueInfo, queue_,
                                                           CL_QUEUE_PROPERTIES) &
                    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0),
      checker_(device_->context, type_) {
  if (type_.part_bytes == 8 && !device_->has_doubles) {
    throw UnsupportedType("the device has no double precision");
  }
  settle_path(*device_);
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
  return static_cast<int>(std::min(wanted, std::bit_floor(device_->largest_group)));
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
  return {build_kernel(*device_, program, name, std::move(options)), group};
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

cl_mem Sequence::upload(std::span<const Member> members) {
  return uploads_
      .emplace_back(type_.part_bytes == 8 ? upload_as<double>(device_->context, members)
                                          : upload_as<float>(device_->context, members))
      .get();
}

void Sequence::begin_launch(Kernel kernel, std::size_t items) {
  if (pending_) {
    cl_event done = nullptr;
    enqueue_pending(is_in_order_ ? nullptr : &done);
    previous_.reset(done);
    previous_handle_ = done;
    events_.wait_for = {&previous_handle_, is_in_order_ ? 0U : 1U};
  }
  pending_ = {kernel, items};
  arguments_ = 0;
}

void Sequence::enqueue_pending(cl_event* done) {
  const auto& [kernel, items] = *pending_;
  cl::enqueue(queue_, kernel.handle, {{items, 1}, {kernel.group, 1}}, {events_.wait_for, done});
}

void Sequence::add_bytes(const void* value, std::size_t size) {
  cl::check(clSetKernelArg(pending_->first.handle, arguments_++, size, value), "clSetKernelArg");
}

void Sequence::add_argument(const Coefficient& value) {
  const std::complex<float> narrow(value);
  type_.part_bytes == 8 ? add_bytes(&value, sizeof value) : add_bytes(&narrow, sizeof narrow);
}

void Sequence::finish() {
  cl_event done = nullptr;
  if (pending_) {
    enqueue_pending(events_.done != nullptr || !scratch_.empty() ? &done : nullptr);
  } else if (events_.done != nullptr || !events_.wait_for.empty()) {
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

std::size_t team_for_slices(Kernel finish, std::size_t slices, std::size_t outputs) {
  // Eight neighbours fill a memory transaction, and this many work-items fill any device.
  constexpr std::size_t neighbours = 8;
  constexpr std::size_t enough_items = 1 << 17;
  return std::bit_floor(std::max<std::size_t>(
      std::min({slices / 4, finish.group / neighbours, enough_items / outputs}), 1));
}

}  // namespace clvet::blas
