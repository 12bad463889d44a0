// The module clvet._native, and the Python exceptions that libclvet's become.
#include "bindings.hpp"
#include "clvet/blas_untyped.hpp"

namespace clvet::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const ArgumentTypeError& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (const blas::UnsupportedType& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (const OpenclError& error) {
    const nb::object type = nb::module_::import_("clvet").attr("OpenclError");
    PyErr_SetObject(type.ptr(), type(error.what(), error.code()).ptr());
  }
}

}  // namespace
}  // namespace clvet::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter
NB_MODULE(_native, module) {
  nanobind::register_exception_translator(clvet::python::translate);
  clvet::python::bind_blas(module);
  clvet::python::bind_color(module);
  clvet::python::bind_frames(module);
  clvet::python::bind_devices(module);
}
