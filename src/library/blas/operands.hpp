// Checks a caller's views against their buffers, and turns them into the kernels' descriptors.
#pragma once

#include <array>

#include "clvet/blas_untyped.hpp"

namespace clvet::blas {

// How a call stores its operands, and computes with them. The sizes are those of one real.
struct TypeInfo {
  const char* name;
  std::size_t parts;                        // 2 for a complex type
  std::array<std::size_t, 2> factor_bytes;  // of a product's first and second factor
  std::size_t real_bytes;                   // in a register
  std::size_t part_bytes;                   // of an output, and of any other operand

  std::size_t bytes() const { return part_bytes * parts; }
  std::size_t number_bytes() const { return real_bytes * parts; }
  bool is_narrow(std::size_t factor) const { return factor_bytes.at(factor) != part_bytes; }
};

const TypeInfo& info_of(Type type);

// The bandwidth of a full matrix: larger than any real one, but safe to add to an index.
constexpr cl_long every_diagonal = cl_long{1} << 60;

// The largest index of a real on a device with no 64-bit integers. There `every_diagonal` becomes
// 2^30, and the sum of the two must fit an int.
constexpr std::size_t max_32_bit_index = 1'000'000'000;

// Whether a struct that mirrors a kernel's has the size of `count` indices. The kernel asserts the
// same count with ASSERT_INDEX_COUNT. The host's fields always have 64 bits, and a launch narrows
// each of them for a device whose indices have 32.
template <class Struct>
constexpr bool has_index_count(std::size_t count) {
  return sizeof(Struct) == count * sizeof(cl_long) && alignof(Struct) == alignof(cl_long);
}

struct Buffer {
  cl_mem handle = nullptr;
  std::size_t address = 0;  // of CL_MEM_USE_HOST_PTR memory; otherwise 0, which counts as aligned
  bool is_narrow = false;   // it holds halves, though the call's type stores floats
};

struct CheckedVector {
  struct Descriptor {
    cl_long first = 0;
    cl_long step = 1;
    cl_long conjugate = 0;
  };

  Buffer buffer;
  std::size_t size = 0;
  Descriptor desc;

  CheckedVector part(std::size_t first, std::size_t count) const;
  CheckedVector reversed() const;
  CheckedVector conjugated_if(bool wanted) const;
};
static_assert(has_index_count<CheckedVector::Descriptor>(3));  // Vector in prelude.cl

// A matrix for level 2: dense, band or packed, described as column-major.
struct Columns {
  struct Descriptor {
    cl_long first;
    cl_long step;
    cl_long growth;
    cl_long rows;
    cl_long columns;
    cl_long below;
    cl_long above;
  };

  Buffer buffer;
  Descriptor desc;
  bool transposed;  // the caller's matrix is the transpose of this one
  bool conjugate;
  Structure structure;
  bool lower;  // the triangle that is stored
  bool unit;

  // A general block of the caller's matrix.
  Columns block(std::size_t top, std::size_t rows, std::size_t left, std::size_t columns) const;
  Columns without_diagonal() const;
  // How many of the `length` elements of a row or column lie within the band, at most.
  std::size_t stored_length(cl_long length) const;
};
static_assert(has_index_count<Columns::Descriptor>(7));  // Matrix in prelude.cl

// A dense matrix for level 3, in either layout.
struct Dense {
  struct Descriptor {
    cl_long first = 0;
    cl_long row_step = 1;
    cl_long column_step = 1;
    cl_long conjugate = 0;
  };

  Buffer buffer;
  std::size_t rows = 0;
  std::size_t columns = 0;
  Descriptor desc;
  Structure structure = Structure::general;
  bool lower = false;
  bool unit = false;

  static Dense by_columns(cl_mem buffer, std::size_t rows, std::size_t columns);
  bool is_empty() const { return rows == 0 || columns == 0; }
  Dense transposed() const;
  Dense conjugated_if(bool wanted) const;
  Dense block(std::size_t top, std::size_t height, std::size_t left, std::size_t width) const;
};
static_assert(has_index_count<Dense::Descriptor>(4));  // Dense in prelude.cl

// Arithmetic on a caller's sizes saturates at SIZE_MAX, which then fails the check of the buffer.
std::size_t saturating_add(std::size_t a, std::size_t b);
std::size_t saturating_mul(std::size_t a, std::size_t b);

// Everything below throws ArgumentError. An operand with no elements needs no buffer.

void require_equal(std::size_t value, std::size_t wanted, const char* argument, const char* source);
void require_structure(const untyped::Matrix& a, const char* name,
                       std::initializer_list<Structure> permitted);
void require_output(bool conjugate, const char* name);

class OperandChecker {
 public:
  OperandChecker(cl_context context, const TypeInfo& type, bool has_64_bit_integers)
      : context_(context), type_(type), has_64_bit_integers_(has_64_bit_integers) {}

  // In a batch, the last problem lies `beyond` elements after the view.
  CheckedVector vector(const untyped::Vector& x, const char* name, std::size_t beyond = 0,
                       bool is_narrow = false);
  Columns columns(const untyped::Matrix& given, const char* name, bool is_narrow = false);
  Dense dense(const untyped::Matrix& given, const char* name, std::size_t beyond = 0,
              bool is_narrow = false);
  // `count` elements, of the call's type unless `bytes` gives their size.
  Buffer elements(untyped::Element e, const char* name, std::size_t count, std::size_t bytes = 0);

  // Throws if the device's indices are too narrow for `index`.
  void require_index(std::size_t index, const std::string& name) const;

  // Whether the elements of every operand so far are aligned to their size. Complex ones in the
  // caller's own memory may not be.
  bool has_aligned_elements() const { return has_aligned_elements_; }

 private:
  Buffer matrix(const untyped::Matrix& a, const char* name, std::size_t beyond, bool is_narrow,
                cl_long& leading);
  Buffer numbers(untyped::Element e, const char* name, std::size_t count, bool is_narrow);

  cl_context context_;
  const TypeInfo& type_;
  bool has_64_bit_integers_;
  bool has_aligned_elements_ = true;
};

}  // namespace clvet::blas
