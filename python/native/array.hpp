// Reads what the module needs to know of a numpy or pyopencl array.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include "clvet/opencl.hpp"

namespace clvet::python {

namespace nb = nanobind;

// Raised in Python as a TypeError. Any other ArgumentError is a ValueError.
class ArgumentTypeError : public ArgumentError {
 public:
  using ArgumentError::ArgumentError;
};

// Attributes' names are interned once, since a look-up by a C string costs several times as much.
struct Names {
  nb::handle allocator, base_data, context, dtype, events, int_ptr, offset, queue, shape, strides;
};
const Names& names();

// The OpenCL handle inside one of pyopencl's objects.
template <class Handle>
Handle handle_of(nb::handle object) {
  return reinterpret_cast<Handle>(nb::cast<std::intptr_t>(object.attr(names().int_ptr)));
}

// The classes of pyopencl, which is optional. They are null until the program has imported it.
struct Pyopencl {
  nb::handle array, memory, queue, event_from_int_ptr;
};
const Pyopencl& pyopencl();

// A numpy type that an argument may have.
struct Dtype {
  explicit Dtype(const char* numpy_name);

  const char* name;
  nb::handle object;
  std::ptrdiff_t bytes;
};

// Whether this is a pyopencl array, as against numpy's. Throws if it is neither.
bool is_on_device(nb::handle array, const char* name);

// The array's type among `permitted`. Throws if it is none of them.
const Dtype& dtype_of(nb::handle array, const char* name, std::span<const Dtype> permitted);

struct Shape {
  // Throws unless the array has from `least` to `most` dimensions. `most` is at most 3.
  Shape(nb::handle array, const char* name, std::size_t least, std::size_t most);

  bool is_empty() const { return sizes[0] == 0 || sizes[1] == 0 || sizes[2] == 0; }
  // Whether a step along this axis is `bytes` long, or is never taken.
  bool steps_by(std::size_t axis, std::ptrdiff_t bytes) const {
    return sizes[axis] <= 1 || strides[axis] == bytes || is_empty();
  }

  std::size_t rank = 0;
  std::array<std::size_t, 3> sizes = {1, 1, 1};
  std::array<std::ptrdiff_t, 3> strides = {};  // bytes
};

// A new array that is stored by rows. It is numpy's if `queue` is null. Otherwise it is pyopencl's,
// with the context and the allocator of `like`.
nb::object new_array(std::span<const std::size_t> sizes, const Dtype& dtype, nb::handle like,
                     nb::handle queue);

// The address of a numpy array's first element. Throws if it is to be written and is read-only.
void* host_address(nb::handle array, const char* name, bool is_written);

// The text of an object's attribute, for a message.
std::string describe(nb::handle object, const char* attribute);

}  // namespace clvet::python
