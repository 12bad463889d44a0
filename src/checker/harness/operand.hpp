#pragma once

#include <array>
#include <optional>
#include <string>

#include "harness/device.hpp"
#include "harness/guards.hpp"
#include "numeric/scalar.hpp"
#include "record/record.hpp"

namespace clvet {

// Where an operand's elements lie in its buffer. All else in the buffer is guard zone: the offset,
// the gaps between elements and rows, and the tail. Every number but the first counts elements.
struct BufferLayout {
  std::size_t element_size = 1;
  std::size_t offset = 0;
  std::array<std::size_t, 3> extents = {1, 1, 1};
  std::array<std::size_t, 3> strides = {1, 0, 0};
  std::size_t tail = 0;

  std::size_t count() const { return extents[0] * extents[1] * extents[2]; }
  std::size_t index(std::size_t i, std::size_t j = 0, std::size_t k = 0) const {
    return offset + i * strides[0] + j * strides[1] + k * strides[2];
  }
  // One past the last element.
  std::size_t end() const {
    return count() == 0 ? offset : index(extents[0] - 1, extents[1] - 1, extents[2] - 1) + 1;
  }
};

enum class Role { input, output, in_out };

// One buffer argument, with guard zones and a poisoned prefill. It keeps what the buffer held at
// first beside what it holds after a launch, and so finds overruns and changed inputs.
class Operand {
 public:
  // `device` is null for an implementation that works on host memory. `poison` is the bytes of one
  // element; without it the prefill is noise. Throws Skip if the buffer would not fit.
  Operand(std::string name, Role role, const BufferLayout& shape, const Device* device,
          std::span<const std::byte> poison = {});

  const std::string& name() const { return name_; }
  Role role() const { return role_; }
  const BufferLayout& shape() const { return shape_; }

  // An element before the launch, and after it.
  std::byte* initial(std::size_t i, std::size_t j = 0, std::size_t k = 0) {
    return initial_.data() + shape_.index(i, j, k) * shape_.element_size;
  }
  const std::byte* initial(std::size_t i, std::size_t j = 0, std::size_t k = 0) const {
    return initial_.data() + shape_.index(i, j, k) * shape_.element_size;
  }
  const std::byte* result(std::size_t i, std::size_t j = 0, std::size_t k = 0) const {
    return result_.data() + shape_.index(i, j, k) * shape_.element_size;
  }

  // The whole buffer, as an implementation takes it.
  cl_mem buffer() const { return buffer_.get(); }
  std::byte* host() { return result_.data(); }
  const Bytes& initial_bytes() const { return initial_; }

  // These move the whole buffer, guard zones included. `upload` undoes any launch.
  void upload();
  void download();
  // These move only what a user would: inputs up, outputs down.
  void send();
  void receive();

  // Bytes count from the start of the buffer.
  std::optional<std::size_t> first_change(const Writable& writable = {}) const {
    return first_changed_byte(initial_, result_.data(), writable);
  }
  // A changed guard zone, or a changed input: its first byte, and its evidence.
  std::optional<std::size_t> first_damage() const;
  std::optional<Failure> find_damage() const;
  // The result's elements with no gaps, the first index varying fastest.
  Bytes packed_result() const;

  // For a reproducer, in which the operand is an array with its name and, on a device, a cl_mem
  // with "_buffer" after that.
  std::string c_definition(const ScalarType& type) const;
  std::string c_download() const;
  // A verdict on one byte of the array.
  std::string c_unchanged(std::size_t byte) const;

 private:
  // Calls visit(first byte, size) for each unbroken run of elements.
  template <class Visit>
  void for_each_run(Visit visit) const;
  std::span<std::byte> used_part(Bytes& bytes) const;

  std::string name_;
  Role role_;
  BufferLayout shape_;
  const Device* device_;
  cl::Memory buffer_;
  Bytes initial_;
  Bytes result_;
};

}  // namespace clvet
