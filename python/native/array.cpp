#include "array.hpp"

namespace clvet::python {
namespace {

// The module's static objects are never released, since static destructors run after Python ends.
nb::handle imported(const char* module, const char* name) {
  return nb::getattr(nb::module_::import_(module), name).release();
}

nb::handle intern(const char* text) {
  return PyUnicode_InternFromString(text);
}

}  // namespace

const Names& names() {
  static const Names all = {intern("allocator"), intern("base_data"), intern("context"),
                            intern("dtype"),     intern("events"),    intern("int_ptr"),
                            intern("offset"),    intern("queue"),     intern("shape"),
                            intern("strides")};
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

nb::object new_array(std::span<const std::size_t> sizes, const Dtype& dtype, nb::handle like,
                     nb::handle queue) {
  const auto rank = static_cast<Py_ssize_t>(sizes.size());
  const nb::object shape = nb::steal(PyTuple_New(rank));
  const nb::object strides = nb::steal(PyTuple_New(rank));
  std::size_t count = 1;
  for (Py_ssize_t axis = rank - 1; axis >= 0; --axis) {
    PyTuple_SetItem(shape.ptr(), axis, PyLong_FromSize_t(sizes[axis]));
    PyTuple_SetItem(strides.ptr(), axis, PyLong_FromSize_t(count * dtype.bytes));
    count *= sizes[axis];
  }
  if (!queue.is_valid()) {
    return nb::module_::import_("numpy").attr("empty")(shape, dtype.object);
  }
  // `_fast` spares the constructor's checks of a shape, which take longer than the rest of a call.
  static const nb::handle keywords =
      nb::make_tuple(names().allocator, names().strides, intern("_fast"), intern("_size"),
                     intern("_context"), intern("_queue"))
          .release();
  const nb::object allocator = like.attr(names().allocator);
  const nb::object context = like.attr(names().context);
  const nb::int_ size(count);
  const std::array values = {Py_None,         shape.ptr(),   dtype.object.ptr(),
                             allocator.ptr(), strides.ptr(), Py_True,
                             size.ptr(),      context.ptr(), queue.ptr()};
  PyObject* array = PyObject_Vectorcall(pyopencl().array.ptr(), values.data(), 3, keywords.ptr());
  if (array == nullptr) {
    throw nb::python_error();
  }
  return nb::steal(array);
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
