// Turns the arguments of a BLAS routine into libclvet's views.
#pragma once

#include "call.hpp"
#include "clvet/blas_untyped.hpp"

namespace clvet::python {

// The type of an operand's elements, given the routine's type.
enum class Holds { number, magnitude, index };

class BlasCall {
 public:
  // The first operand decides the routine's type. An operand is an array or a clvet.blas.View.
  BlasCall(nb::handle queue, nb::handle first, const char* first_name);

  // Lets a product of halves take floats as its second factor and its output, or as its output
  // alone, if that is what these are. Call it before reading any operand.
  void allow_mixed_product(nb::handle second, nb::handle output);
  // The same for a copy between halves and floats. Returns the output's type.
  blas::Type allow_conversion(nb::handle output);

  blas::untyped::Scalar scalar(nb::handle value, const char* name) const;
  blas::untyped::Scalar beta(nb::handle value);
  static double real(nb::handle value, const char* name);
  blas::untyped::Element elements(nb::handle array, const char* name, Access access, Holds holds,
                                  std::size_t count);
  blas::untyped::Vector vector(nb::handle operand, const char* name, Access access);

  // The first axis of a three-dimensional array.
  struct Batch {
    std::optional<std::size_t> count;
    std::size_t stride = 0;
  };
  // Three dimensions are permitted if `batch` is not null.
  blas::untyped::Matrix matrix(nb::handle operand, const char* name, Access access,
                               Batch* batch = nullptr);

  // The rows and columns of the nth vector or matrix that has been read. A vector is one column.
  std::array<std::size_t, 2> sizes_of(std::size_t n) const { return sizes_.at(n); }
  // An array for an output that the caller left out. It is zeroed if the routine may leave a part.
  nb::object new_output(std::span<const std::size_t> sizes, Holds holds, bool zeroed) const;

  // Returns the array that the routine writes, or a tuple if there are several.
  nb::object run(const std::function<void(const blas::untyped::Request&)>& routine);

 private:
  // Offsets and strides count elements.
  struct Operand {
    cl_mem buffer;
    std::ptrdiff_t offset;
    Shape shape;
  };

  // The bytes from an operand's first element on that are known to be its own.
  struct Extent {
    Place place;
    std::ptrdiff_t bytes;
    const char* name;
    Access access;
  };

  // `order` is the layout in which a numpy array is uploaded: "C", "F", or "A" for the nearer.
  Operand read(nb::handle array, const char* name, Access access, const Dtype& dtype,
               std::array<std::size_t, 2> ranks, const char* order);
  // The type of the vector or matrix that is read next.
  const Dtype& next_dtype() const;
  const Dtype& dtype_for(Holds holds) const;
  void require_apart(const Extent& extent);
  blas::untyped::Matrix viewed(nb::handle view, const char* name, Access access, Batch* batch);
  blas::untyped::Matrix dense(nb::handle array, const char* name, Access access, Batch* batch);
  blas::untyped::Matrix banded(nb::handle view, const char* name, Access access);
  blas::untyped::Matrix packed(nb::handle array, const char* name, Access access);

  Call call_;
  const Dtype& dtype_;
  blas::Type type_;
  std::vector<blas::Type> mixed_;  // the type of each operand, if they differ
  bool has_beta_ = false;          // whether an output's old values are used
  std::vector<Extent> extents_;
  std::vector<std::array<std::size_t, 2>> sizes_;
  nb::list outputs_;
};

// Creates the numpy types that the routines accept. Call it once, when the module is imported.
void load_blas_types(nb::handle view_class);

}  // namespace clvet::python
