#include "blas_call.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clvet::python {
namespace {

using blas::untyped::Matrix;

struct BlasTypes {
  nb::handle view_class;
  // In the order of blas::Type.
  std::array<Dtype, 5> numbers = {Dtype("float16"), Dtype("float32"), Dtype("float64"),
                                  Dtype("complex64"), Dtype("complex128")};
  Dtype index = Dtype("int64");
};

// The fields of clvet.blas.View, which is a named tuple.
enum class Field {
  array,
  conjugate,
  transpose,
  structure,
  lower,
  unit,
  storage,
  rows,
  below,
  above
};

std::optional<BlasTypes> blas_types;

bool is_view(nb::handle operand) {
  return operand.type().is(blas_types->view_class);
}

nb::handle field_of(nb::handle view, Field field) {
  return PyTuple_GetItem(view.ptr(), static_cast<Py_ssize_t>(field));
}

template <class Value>
Value value_of(nb::handle view, Field field) {
  return static_cast<Value>(nb::cast<std::size_t>(nb::int_(field_of(view, field))));
}

nb::handle array_of(nb::handle operand) {
  return is_view(operand) ? field_of(operand, Field::array) : operand;
}

const Dtype& dtype_named(blas::Type type) {
  return blas_types->numbers.at(static_cast<std::size_t>(type));
}

// False for anything that is not an array, which is refused when it is read.
bool has_type(nb::handle operand, blas::Type type) {
  return nb::getattr(array_of(operand), "dtype", nb::bool_(false)).equal(dtype_named(type).object);
}

bool is_complex(blas::Type type) {
  return type == blas::Type::c32 || type == blas::Type::c64;
}

blas::untyped::Scalar to_number(nb::handle value, const char* name, bool may_be_complex) {
  const Py_complex number = PyComplex_AsCComplex(value.ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    throw ArgumentTypeError(name, "it must be a number, not " + describe(value.type(), "__name__"));
  }
  if (number.imag != 0 && !may_be_complex) {
    throw ArgumentTypeError(name, "it must be real");
  }
  return {number.real, number.imag};
}

// The leading dimension, if the lines along axis `along` have no gaps and follow one another.
std::optional<std::size_t> leading_of(const Shape& shape, std::size_t along, std::size_t across) {
  const std::size_t length = shape.sizes[along];
  if (!shape.steps_by(along, 1)) {
    return std::nullopt;
  }
  if (shape.sizes[across] <= 1 || shape.is_empty()) {
    return length;
  }
  const std::ptrdiff_t stride = shape.strides[across];
  return std::cmp_less(stride, length) ? std::nullopt : std::optional<std::size_t>(stride);
}

// The bytes that an array fills without a gap, from its first element on.
std::ptrdiff_t unbroken_bytes(const Shape& shape, std::ptrdiff_t element_bytes) {
  std::ptrdiff_t bytes = element_bytes;
  for (std::size_t pass = 0; pass < shape.rank; ++pass) {
    for (std::size_t axis = 0; axis < shape.rank; ++axis) {
      if (shape.strides[axis] == bytes) {
        bytes *= static_cast<std::ptrdiff_t>(shape.sizes[axis]);
      }
    }
  }
  return bytes;
}

}  // namespace

void load_blas_types(nb::handle view_class) {
  blas_types = BlasTypes{view_class.inc_ref()};
}

BlasCall::BlasCall(nb::handle queue, nb::handle first, const char* first_name)
    : call_(queue, array_of(first), first_name),
      dtype_(dtype_of(array_of(first), first_name, blas_types->numbers)),
      type_(static_cast<blas::Type>(&dtype_ - blas_types->numbers.data())) {}

void BlasCall::allow_mixed_product(nb::handle second, nb::handle output) {
  using enum blas::Type;
  if (type_ == f16 && has_type(second, f32)) {
    type_ = f16_f32_f32;
    mixed_ = {f16, f32, f32};
  } else if (type_ == f16 && has_type(output, f32)) {
    type_ = f16_f16_f32;
    mixed_ = {f16, f16, f32};
  }
}

blas::Type BlasCall::allow_conversion(nb::handle output) {
  using enum blas::Type;
  const blas::Type other = type_ == f16 ? f32 : f16;
  if ((type_ != f16 && type_ != f32) || !has_type(output, other)) {
    return type_;
  }
  mixed_ = {type_, other};
  return other;
}

const Dtype& BlasCall::next_dtype() const {
  return mixed_.empty() ? dtype_ : dtype_named(mixed_.at(sizes_.size()));
}

blas::untyped::Scalar BlasCall::scalar(nb::handle value, const char* name) const {
  return to_number(value, name, is_complex(type_));
}

blas::untyped::Scalar BlasCall::beta(nb::handle value) {
  const blas::untyped::Scalar number = scalar(value, "beta");
  has_beta_ = number != 0.0;
  return number;
}

double BlasCall::real(nb::handle value, const char* name) {
  return to_number(value, name, false).real();
}

BlasCall::Operand BlasCall::read(nb::handle array, const char* name, Access access,
                                 const Dtype& dtype, std::array<std::size_t, 2> ranks,
                                 const char* order) {
  call_.require_kind(array, name);
  dtype_of(array, name, {&dtype, 1});
  Shape shape(array, name, ranks[0], ranks[1]);
  if (access != Access::read) {
    outputs_.append(array);
  }
  Place place;
  if (call_.on_device()) {
    place = call_.locate(array, name, access);
    if (!shape.is_empty()) {
      require_apart({place, unbroken_bytes(shape, dtype.bytes), name, access});
    }
  } else {
    const bool by_columns =
        *order == 'F' || (*order == 'A' && shape.rank == 2 && shape.strides[0] == dtype.bytes);
    const nb::object packed_array =
        nb::module_::import_("numpy").attr("asarray")(array, nb::none(), by_columns ? "F" : "C");
    shape = Shape(packed_array, name, ranks[0], ranks[1]);
    place = call_.upload(array, packed_array, name, access);
  }
  bool is_aligned = place.offset % dtype.bytes == 0;
  for (std::size_t axis = 0; axis < shape.rank; ++axis) {
    is_aligned = is_aligned && (shape.sizes[axis] <= 1 || shape.strides[axis] % dtype.bytes == 0);
    shape.strides[axis] /= dtype.bytes;
  }
  if (!is_aligned) {
    throw ArgumentError(name, "its offset and strides must be whole elements");
  }
  return {place.buffer, place.offset / dtype.bytes, shape};
}

// libclvet does not look for overlap. This finds all of it between arrays that have no gaps, and
// never refuses arrays that are only interleaved.
void BlasCall::require_apart(const Extent& extent) {
  for (const Extent& other : extents_) {
    if (other.place.buffer == extent.place.buffer &&
        other.place.offset < extent.place.offset + extent.bytes &&
        extent.place.offset < other.place.offset + other.bytes &&
        (other.access != Access::read || extent.access != Access::read)) {
      throw ArgumentError(extent.name, std::string("it overlaps ") + other.name +
                                           ", and an output must not overlap another operand");
    }
  }
  extents_.push_back(extent);
}

const Dtype& BlasCall::dtype_for(Holds holds) const {
  if (holds == Holds::magnitude && is_complex(type_)) {
    return blas_types->numbers[type_ == blas::Type::c32 ? 1 : 2];
  }
  return holds == Holds::index ? blas_types->index : next_dtype();
}

nb::object BlasCall::new_output(std::span<const std::size_t> sizes, Holds holds,
                                bool zeroed) const {
  if (has_beta_) {
    throw ArgumentError("beta", "it must be 0 unless the array that it multiplies is given");
  }
  nb::object array = call_.new_array(sizes, dtype_for(holds));
  if (zeroed && std::ranges::count(sizes, 0) == 0) {
    array.attr("fill")(0);
  }
  return array;
}

blas::untyped::Element BlasCall::elements(nb::handle array, const char* name, Access access,
                                          Holds holds, std::size_t count) {
  const Operand x = read(array, name, access, dtype_for(holds), {0, 1}, "C");
  if (x.shape.sizes[0] != count || !x.shape.steps_by(0, 1)) {
    throw ArgumentError(name, "its size must be " + std::to_string(count) + ", with no gaps");
  }
  return {x.buffer, static_cast<std::size_t>(x.offset)};
}

blas::untyped::Vector BlasCall::vector(nb::handle operand, const char* name, Access access) {
  const Operand x = read(array_of(operand), name, access, next_dtype(), {1, 1}, "C");
  const std::size_t size = x.shape.sizes[0];
  sizes_.push_back({size, 1});
  const std::ptrdiff_t step = size > 1 ? x.shape.strides[0] : 1;
  // A view's offset is that of the lowest address, and an array's is that of its first element.
  const std::ptrdiff_t lowest =
      x.offset + (step < 0 ? static_cast<std::ptrdiff_t>(size - 1) * step : 0);
  return {x.buffer, size, static_cast<std::size_t>(lowest), step,
          is_view(operand) && value_of<bool>(operand, Field::conjugate)};
}

Matrix BlasCall::dense(nb::handle array, const char* name, Access access, Batch* batch) {
  const Operand a = read(array, name, access, next_dtype(), {2, batch != nullptr ? 3U : 2U}, "A");
  const std::size_t down = a.shape.rank - 2;
  const std::size_t across = down + 1;
  if (batch != nullptr && a.shape.rank == 3) {
    if (a.shape.strides[0] < 0 && a.shape.sizes[0] > 1) {
      throw ArgumentError(name, "the stride between its matrices must not be negative");
    }
    *batch = {a.shape.sizes[0], static_cast<std::size_t>(a.shape.strides[0])};
  }
  const auto by_rows = leading_of(a.shape, across, down);
  const auto by_columns = leading_of(a.shape, down, across);
  if (!by_rows && !by_columns) {
    throw ArgumentError(name,
                        "a matrix on the device must have its rows or its columns in order and "
                        "with no gaps within them, but its strides are " +
                            describe(array, "strides"));
  }
  return {a.buffer,
          a.shape.sizes[down],
          a.shape.sizes[across],
          by_rows ? blas::Layout::row_major : blas::Layout::column_major,
          static_cast<std::size_t>(a.offset),
          by_rows ? by_rows : by_columns};
}

Matrix BlasCall::banded(nb::handle view, const char* name, Access access) {
  const Operand a = read(array_of(view), name, access, next_dtype(), {2, 2}, "F");
  const auto leading = leading_of(a.shape, 0, 1);
  if (!leading) {
    throw ArgumentError(name, "a band on the device must be stored by columns, with order='F'");
  }
  const auto below = value_of<std::size_t>(view, Field::below);
  const auto above = value_of<std::size_t>(view, Field::above);
  if (a.shape.sizes[0] != below + above + 1) {
    throw ArgumentError(name, "it must have a row for each of the band's " +
                                  std::to_string(below + above + 1) + " diagonals");
  }
  const bool is_square = field_of(view, Field::rows).is_none();
  return blas::banded(
      Matrix{a.buffer, is_square ? a.shape.sizes[1] : value_of<std::size_t>(view, Field::rows),
             a.shape.sizes[1], blas::Layout::column_major, static_cast<std::size_t>(a.offset),
             leading},
      below, above);
}

Matrix BlasCall::packed(nb::handle array, const char* name, Access access) {
  const Operand a = read(array, name, access, next_dtype(), {1, 1}, "C");
  const std::size_t size = a.shape.sizes[0];
  const auto order = static_cast<std::size_t>(std::sqrt(2 * static_cast<double>(size)));
  if (order * (order + 1) / 2 != size || !a.shape.steps_by(0, 1)) {
    throw ArgumentError(name, "a packed triangle must have n (n + 1) / 2 elements, with no gaps");
  }
  return blas::packed(Matrix{a.buffer, order, order, blas::Layout::column_major,
                             static_cast<std::size_t>(a.offset)});
}

Matrix BlasCall::viewed(nb::handle view, const char* name, Access access, Batch* batch) {
  const auto storage = value_of<blas::Storage>(view, Field::storage);
  Matrix a = storage == blas::Storage::band     ? banded(view, name, access)
             : storage == blas::Storage::packed ? packed(array_of(view), name, access)
                                                : dense(array_of(view), name, access, batch);
  a.conjugate = value_of<bool>(view, Field::conjugate);
  a.structure = value_of<blas::Structure>(view, Field::structure);
  a.triangle = value_of<blas::Triangle>(view, Field::lower);
  a.diagonal = value_of<blas::Diagonal>(view, Field::unit);
  const std::size_t unstored = a.triangle == blas::Triangle::lower ? a.above : a.below;
  if (a.structure != blas::Structure::general && unstored != 0) {
    throw ArgumentError(name, "its band has diagonals outside the triangle that it stores");
  }
  return value_of<bool>(view, Field::transpose) ? blas::transposed(a) : a;
}

Matrix BlasCall::matrix(nb::handle operand, const char* name, Access access, Batch* batch) {
  const Matrix a =
      is_view(operand) ? viewed(operand, name, access, batch) : dense(operand, name, access, batch);
  sizes_.push_back({a.rows, a.columns});
  return a;
}

nb::object BlasCall::run(const std::function<void(const blas::untyped::Request&)>& routine) {
  call_.run([&](const Events& events) { routine({call_.queue(), type_, events}); });
  return outputs_.size() == 1 ? nb::object(outputs_[0]) : nb::tuple(outputs_);
}

}  // namespace clvet::python
