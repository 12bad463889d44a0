#include "harness/operand.hpp"

#include <algorithm>

#include "harness/c_text.hpp"
#include "numeric/random.hpp"
#include "platform/system.hpp"
#include "record/patterns.hpp"
#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet {
namespace {

constexpr Bound operand_bound = {Basis::spec, "a call changes only its output's elements"};

// An operand has up to three copies in host memory, and a benchmark keeps those of several
// operands and implementations at once.
constexpr double share_of_host_memory = 1.0 / 16;

std::size_t checked_size(const BufferLayout& shape) {
  // In floating point, since a size that the user typed may overflow any integer.
  auto elements = static_cast<double>(shape.offset + shape.tail + 1);
  for (std::size_t axis = 0; axis < shape.extents.size(); ++axis) {
    elements += static_cast<double>(std::max<std::size_t>(shape.extents[axis], 1) - 1) *
                static_cast<double>(shape.strides[axis]);
  }
  const double most = host_memory_bytes() * share_of_host_memory;
  if (elements * static_cast<double>(shape.element_size) > most) {
    throw Skip(fmt::format("it needs a buffer beyond {:.0f} MiB, a 16th of the host's memory",
                           most / (1 << 20)));
  }
  // OpenCL has no empty buffers.
  return std::max<std::size_t>(shape.end() + shape.tail, 1) * shape.element_size;
}

void fill_with(Bytes& bytes, std::span<const std::byte> pattern) {
  std::size_t filled = std::min(pattern.size(), bytes.size());
  std::copy_n(pattern.begin(), filled, bytes.begin());
  for (; filled < bytes.size(); filled *= 2) {
    std::copy_n(bytes.data(), std::min(filled, bytes.size() - filled), bytes.data() + filled);
  }
}

}  // namespace

Operand::Operand(std::string name, Role role, const BufferLayout& shape, const Device* device,
                 std::span<const std::byte> poison)
    : name_(std::move(name)), role_(role), shape_(shape), device_(device) {
  const std::size_t size = checked_size(shape);
  if (device != nullptr) {
    buffer_ = device->allocate(size);
  }
  initial_.resize(size);
  // A prime length, so that the noise does not repeat from row to row.
  Bytes noise(std::min<std::size_t>(size, 4099));
  Random(derive_seed(size, name_)).fill(noise);
  fill_with(initial_, poison.empty() ? noise : poison);
}

template <class Visit>
void Operand::for_each_run(Visit visit) const {
  const std::size_t run = shape_.strides[0] == 1 ? shape_.extents[0] : 1;
  for (std::size_t k = 0; k < shape_.extents[2]; ++k) {
    for (std::size_t j = 0; j < shape_.extents[1]; ++j) {
      for (std::size_t i = 0; i < shape_.extents[0]; i += run) {
        visit(shape_.index(i, j, k) * shape_.element_size, run * shape_.element_size);
      }
    }
  }
}

std::span<std::byte> Operand::used_part(Bytes& bytes) const {
  return std::span(bytes).subspan(shape_.offset * shape_.element_size,
                                  (shape_.end() - shape_.offset) * shape_.element_size);
}

void Operand::upload() {
  result_ = initial_;
  if (device_ != nullptr) {
    device_->write(buffer(), 0, initial_);
  }
}

void Operand::download() {
  if (device_ != nullptr) {
    device_->read(buffer(), 0, result_);
  }
}

void Operand::send() {
  if (device_ != nullptr && role_ != Role::output) {
    device_->write(buffer(), shape_.offset * shape_.element_size, used_part(initial_));
  }
}

void Operand::receive() {
  if (device_ != nullptr && role_ != Role::input) {
    device_->read(buffer(), shape_.offset * shape_.element_size, used_part(result_));
  }
}

std::optional<std::size_t> Operand::first_damage() const {
  return first_change(role_ == Role::input ? Writable()
                                           : [this](const auto& visit) { for_each_run(visit); });
}

std::optional<Failure> Operand::find_damage() const {
  const std::optional<std::size_t> damage = first_damage();
  if (!damage) {
    return std::nullopt;
  }
  const std::size_t byte = *damage;
  const char* pattern = patterns::stray_write;
  const std::size_t element = byte / shape_.element_size;
  std::string what = fmt::format("a write between the elements of {}", name_);
  if (element < shape_.offset) {
    what = fmt::format("a write before the start of {}", name_);
  } else if (element >= shape_.end()) {
    what = fmt::format("a write past the end of {}", name_);
  } else if (role_ == Role::input) {
    what = fmt::format("the input {} was changed", name_);
    pattern = patterns::changed_input;
  }
  return Failure(operand_bound, what, fmt::format("byte {} of its buffer", byte),
                 fmt::format("{:#04x}", std::to_integer<int>(result_[byte])),
                 fmt::format("{:#04x}, unchanged", std::to_integer<int>(initial_[byte])), pattern);
}

Bytes Operand::packed_result() const {
  Bytes packed;
  packed.reserve(shape_.count() * shape_.element_size);
  for_each_run([&](std::size_t first, std::size_t size) {
    packed.insert(packed.end(), result_.data() + first, result_.data() + first + size);
  });
  return packed;
}

std::string Operand::c_definition(const ScalarType& type) const {
  const std::string upload = fmt::format(
      "cl_mem {0}_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof {0}, {0}, "
      "&status);\nCHECK(status);\n",
      name_);
  return c_array(type, name_, initial_) + (device_ != nullptr ? upload : "");
}

std::string Operand::c_download() const {
  const std::string text = fmt::format(
      "CHECK(clEnqueueReadBuffer(queue, {0}_buffer, CL_TRUE, 0, sizeof {0}, {0}, 0, NULL, "
      "NULL));\n",
      name_);
  return device_ != nullptr ? text : "";
}

std::string Operand::c_unchanged(std::size_t byte) const {
  return c_verdict({fmt::format("((const cl_uchar*){})[{}]", name_, byte)},
                   {{Allowed::exactly(std::to_integer<int>(initial_[byte]))}});
}

}  // namespace clvet
