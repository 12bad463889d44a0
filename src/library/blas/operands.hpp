// A caller's views, checked against their buffers and put in the terms of prelude.cl.
#pragma once

#include "clvet/blas_untyped.hpp"

namespace clvet::blas {

struct TypeInfo {
  const char* name;
  std::size_t part_bytes;  // of a stored real
  std::size_t parts;

  std::size_t bytes() const { return part_bytes * parts; }
  // Of a real in a register, where a half is a float.
  std::size_t real_bytes() const { return part_bytes == 8 ? 8 : 4; }
  std::size_t number_bytes() const { return real_bytes() * parts; }
};

const TypeInfo& info_of(Type type);

// More diagonals than any matrix has, and far from overflowing.
constexpr cl_long every_diagonal = cl_long{1} << 60;

// How far an operand may reach on a device with no 64-bit integers. Adding 2^30 diagonals to any of
// its indices must leave that within an int.
constexpr std::size_t most_32_bit_reals = 1'000'000'000;

struct Buffer {
  cl_mem handle = nullptr;
  std::size_t address = 0;  // where the caller's memory backs it; else 0, for aligned in every way
};

struct CheckedVector {
  struct Form {
    cl_long first = 0;
    cl_long step = 1;
    cl_long conjugate = 0;
  };

  Buffer buffer;
  std::size_t size = 0;
  Form form;

  CheckedVector part(std::size_t first, std::size_t count) const;
  CheckedVector reversed() const;
  CheckedVector conjugated_if(bool wanted) const;
};

// For level 2: any storage, by columns.
struct Columns {
  struct Form {
    cl_long first;
    cl_long step;
    cl_long growth;
    cl_long rows;
    cl_long columns;
    cl_long below;
    cl_long above;
  };

  Buffer buffer;
  Form form;
  bool transposed;  // the caller's matrix is the transpose of this one
  bool conjugate;
  Structure structure;
  bool lower;  // the triangle that is stored
  bool unit;

  // A general block of the caller's matrix.
  Columns block(std::size_t top, std::size_t rows, std::size_t left, std::size_t columns) const;
  Columns without_diagonal() const;
  // How many of a stored row's or column's `length` elements the band can hold.
  std::size_t held_of(cl_long length) const;
};

// For level 3.
struct Dense {
  struct Form {
    cl_long first = 0;
    cl_long row_step = 1;
    cl_long column_step = 1;
    cl_long conjugate = 0;
  };

  Buffer buffer;
  std::size_t rows = 0;
  std::size_t columns = 0;
  Form form;
  Structure structure = Structure::general;
  bool lower = false;
  bool unit = false;

  static Dense by_columns(cl_mem buffer, std::size_t rows, std::size_t columns);
  bool is_empty() const { return rows == 0 || columns == 0; }
  Dense transposed() const;
  Dense conjugated_if(bool wanted) const;
  Dense block(std::size_t top, std::size_t height, std::size_t left, std::size_t width) const;
};

// Sums and products of a caller's numbers stop at the largest size, which no buffer has.
std::size_t plus(std::size_t a, std::size_t b);
std::size_t times(std::size_t a, std::size_t b);

// The rest throws ArgumentError. An operand with no elements needs no buffer.

void require_equal(std::size_t value, std::size_t wanted, const char* argument, const char* source);
void require_structure(const untyped::Matrix& a, const char* name,
                       std::initializer_list<Structure> permitted);
void require_output(bool conjugate, const char* name);

class Checker {
 public:
  Checker(cl_context context, const TypeInfo& type, bool has_64_bit_integers)
      : context_(context), type_(type), has_64_bit_integers_(has_64_bit_integers) {}

  // In a batch, the last problem lies `beyond` elements after the view.
  CheckedVector vector(const untyped::Vector& x, const char* name, std::size_t beyond = 0);
  Columns columns(const untyped::Matrix& given, const char* name);
  Dense dense(const untyped::Matrix& given, const char* name, std::size_t beyond = 0);
  // `count` elements, of the call's type unless `bytes` gives their size.
  Buffer elements(untyped::Element e, const char* name, std::size_t count, std::size_t bytes = 0);

  // For a number that a kernel will use as an index.
  void require_index(std::size_t index, const std::string& name) const;

  // Whether every element of every operand so far lies at a multiple of its size.
  bool has_whole_numbers() const { return has_whole_numbers_; }

 private:
  Buffer matrix(const untyped::Matrix& a, const char* name, std::size_t beyond, cl_long& leading);

  cl_context context_;
  const TypeInfo& type_;
  bool has_64_bit_integers_;
  bool has_whole_numbers_ = true;
};

}  // namespace clvet::blas
