// An operand in host memory, and its transfer to the device and back.
#pragma once

#include <cstddef>
#include <limits>

#include "cl/handle.hpp"

namespace clvet::compat {

// The elements that a routine refers to, as lines at equal distances: a matrix's columns or rows,
// or a vector's single elements.
struct Region {
  static constexpr std::size_t all = std::numeric_limits<int>::max();

  std::size_t lines = 1;
  std::size_t length = 1;
  // In line j, only elements j - before to j + after belong to the region.
  std::size_t before = all;
  std::size_t after = all;
  bool is_band = false;  // if so, line j is stored from its element j - before

  // The smallest legal distance between lines, in elements. The copy on the device has this one.
  std::size_t pitch() const;
};

enum class Role { read, updated, written, ignored };

// Only the region is read or written, since another thread may be using the elements in between.
struct HostOperand {
  std::byte* address = nullptr;  // the lowest, whatever the stride's sign
  std::size_t element_size = 0;
  Role role = Role::read;
  Region region = {};
  std::ptrdiff_t stride = 1;  // in elements

  // Line `index` alone.
  HostOperand line(std::size_t index) const;

  std::size_t device_bytes() const;
  cl::Memory upload(cl_context context) const;
  // Waits for the queue's work, if this is an output.
  void download(cl_command_queue queue, cl_mem buffer) const;
};

}  // namespace clvet::compat
