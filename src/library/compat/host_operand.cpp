#include "compat/host_operand.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace clvet::compat {
namespace {

bool is_empty(const Region& region) {
  return region.lines == 0 || region.length == 0;
}

// Whether the operand has the same layout on the host as on the device, so that one copy moves it.
bool is_contiguous(const HostOperand& operand) {
  const Region& region = operand.region;
  return region.before == Region::all && region.after == Region::all &&
         (region.lines == 1 || operand.stride == static_cast<std::ptrdiff_t>(region.pitch()));
}

// Calls `copy(host address, offset on the device, bytes)` for each line, first to last.
template <class Copy>
void for_each_line(const HostOperand& operand, Copy copy) {
  const Region& region = operand.region;
  const std::size_t size = operand.element_size;
  for (std::size_t j = 0; j < region.lines; ++j) {
    const std::size_t first = j - std::min(j, region.before);
    const std::size_t end = std::min(region.length, j + region.after + 1);
    if (first < end) {
      const std::size_t place = region.is_band ? first + region.before - j : first;
      copy(operand.line(j).address + place * size, (j * region.pitch() + place) * size,
           (end - first) * size);
    }
  }
}

}  // namespace

std::size_t Region::pitch() const {
  return is_band ? before + after + 1 : std::max<std::size_t>(length, 1);
}

HostOperand HostOperand::line(std::size_t index) const {
  const std::size_t steps = stride < 0 ? region.lines - 1 - index : index;
  return {address + steps * std::abs(stride) * element_size, element_size, role,
          Region{1, region.length}};
}

std::size_t HostOperand::device_bytes() const {
  return std::max<std::size_t>(region.lines, 1) * region.pitch() * element_size;
}

cl::Memory HostOperand::upload(cl_context context) const {
  const auto create = [&](void* contents) {
    const cl_mem_flags flags = contents != nullptr ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    return cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context, flags, device_bytes(),
                                  contents);
  };
  if (role == Role::written || role == Role::ignored || is_empty(region)) {
    return create(nullptr);
  }
  if (is_contiguous(*this)) {
    return create(address);
  }
  std::vector<std::byte> gathered(device_bytes());
  for_each_line(*this, [&](const std::byte* host, std::size_t offset, std::size_t bytes) {
    std::memcpy(&gathered[offset], host, bytes);
  });
  return create(gathered.data());
}

void HostOperand::download(cl_command_queue queue, cl_mem buffer) const {
  if (role == Role::read || role == Role::ignored) {
    return;
  }
  const auto read_into = [&](void* target) {
    cl::check(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, device_bytes(), target, 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
  };
  if (is_contiguous(*this)) {
    return read_into(address);
  }
  std::vector<std::byte> gathered(device_bytes());
  read_into(gathered.data());
  for_each_line(*this, [&](std::byte* host, std::size_t offset, std::size_t bytes) {
    std::memcpy(host, &gathered[offset], bytes);
  });
}

}  // namespace clvet::compat
