#include "array.hpp"

namespace clvet::python {
namespace {

// The module's static objects are never released, since static destructors run after Python ends.
nb::handle imported(const char* module, const char* name) {
  return nb::getattr(nb::module_::import_(module), name).release();
}

}  // namespace

const Names& names() {
  const auto intern = PyUnicode_InternFromString;
  static const Names all = {intern("base_data"), intern("dtype"),  intern("events"),
                            intern("int_ptr"),   intern("offset"), intern("queue"),
                            intern("shape"),     intern("strides")};
  return all;
}

const Pyopencl& pyopencl() {
  static Pyopencl classes;
  if (!classes.array.is_valid() &&
      PyDict_GetItemString(PyImport_GetModuleDict(), "pyopencl.array") != nullptr) {
    classes = {imported("pyopencl.array", "Array"), imported("pyopencl", "MemoryObjectHolder"),
               imported("pyopencl", "CommandQueue"),
               nb::getattr(imported("pyopencl", "Event"), "from_int_ptr").release()};
  }
  return classes;
}

Dtype::Dtype(const char* numpy_name)
    : name(numpy_name),
      object(imported("numpy", "dtype")(numpy_name).release()),
      bytes(nb::cast<std::ptrdiff_t>(object.attr("itemsize"))) {}

bool is_on_device(nb::handle array, const char* name) {
  if (pyopencl().array.is_valid() && nb::isinstance(array, pyopencl().array)) {
    return true;
  }
  if (!nb::isinstance(array, nb::module_::import_("numpy").attr("ndarray"))) {
    throw ArgumentTypeError(
        name, "it must be a numpy or pyopencl array, not " + describe(array.type(), "__name__"));
  }
  return false;
}

const Dtype& dtype_of(nb::handle array, const char* name, std::span<const Dtype> permitted) {
  const nb::object dtype = array.attr(names().dtype);
  for (const Dtype& candidate : permitted) {
    if (dtype.is(candidate.object)) {
      return candidate;
    }
  }
  // A type that has been pickled is equal to numpy's own, but is another object.
  std::string choices;
  for (const Dtype& candidate : permitted) {
    if (dtype.equal(candidate.object)) {
      return candidate;
    }
    choices += choices.empty() ? "" : " or ";
    choices += candidate.name;
  }
  throw ArgumentTypeError(name,
                          "its dtype must be " + choices + ", not " + describe(array, "dtype"));
}

Shape::Shape(nb::handle array, const char* name, std::size_t least, std::size_t most) {
  const nb::tuple shape(nb::getattr(array, names().shape));
  const nb::tuple steps(nb::getattr(array, names().strides));
  rank = shape.size();
  if (rank < least || rank > most) {
    const std::string wanted = least == most ? "" : std::to_string(least) + " or ";
    throw ArgumentError(name, "it must be " + wanted + std::to_string(most) +
                                  "-dimensional, but its shape is " + describe(array, "shape"));
  }
  for (std::size_t axis = 0; axis < rank; ++axis) {
    sizes[axis] = nb::cast<std::size_t>(shape[axis]);
    strides[axis] = nb::cast<std::ptrdiff_t>(steps[axis]);
  }
}

void* host_address(nb::handle array, const char* name, bool is_written) {
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_STRIDES) != 0) {
    throw nb::python_error();
  }
  void* address = view.buf;
  const bool is_read_only = view.readonly != 0;
  PyBuffer_Release(&view);
  if (is_written && is_read_only) {
    throw ArgumentError(name, "it is read-only");
  }
  return address;
}

std::string describe(nb::handle object, const char* attribute) {
  return nb::str(nb::getattr(object, attribute)).c_str();
}

}  // namespace clvet::python
