#include "blas/operands.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "cl/query.hpp"

namespace clvet::blas {
namespace {

using std::to_string;

constexpr std::array<TypeInfo, 5> types = {
    {{"f16", 2, 1}, {"f32", 4, 1}, {"f64", 8, 1}, {"c32", 4, 2}, {"c64", 8, 2}}};

constexpr std::array<const char*, 4> structure_names = {"general", "symmetric", "Hermitian",
                                                        "triangular"};

std::string member(const char* name, const char* field) {
  return std::string(name) + "." + field;
}

// From the first of `lines` lines to the end of the last.
std::size_t extent(std::size_t lines, std::size_t step, std::size_t length) {
  return lines == 0 || length == 0 ? 0 : plus(times(lines - 1, step), length);
}

// The same storage, seen by columns and with only the diagonals that it holds.
untyped::Matrix stored_by_columns(const untyped::Matrix& given) {
  untyped::Matrix a = given.layout == Layout::row_major ? transposed(given) : given;
  if (a.storage != Storage::band) {
    a.below = a.above = SIZE_MAX;
  }
  if (a.structure != Structure::general) {
    (a.triangle == Triangle::lower ? a.above : a.below) = 0;
  }
  return a;
}

cl_long diagonals(std::size_t count) {
  return static_cast<cl_long>(std::min<cl_ulong>(count, every_diagonal));
}

}  // namespace

const TypeInfo& info_of(Type type) {
  if (static_cast<std::size_t>(type) >= types.size()) {
    throw ArgumentError("type", "it is none of the enumerators");
  }
  return types[static_cast<std::size_t>(type)];
}

CheckedVector CheckedVector::part(std::size_t first, std::size_t count) const {
  return {buffer,
          count,
          {form.first + static_cast<cl_long>(first) * form.step, form.step, form.conjugate}};
}

CheckedVector CheckedVector::reversed() const {
  CheckedVector x = part(size - 1, size);
  x.form.step = -form.step;
  return x;
}

CheckedVector CheckedVector::conjugated_if(bool wanted) const {
  CheckedVector x = *this;
  x.form.conjugate ^= wanted ? 1 : 0;
  return x;
}

Columns Columns::block(std::size_t top, std::size_t rows, std::size_t left,
                       std::size_t columns) const {
  const auto i = static_cast<cl_long>(transposed ? left : top);
  const auto j = static_cast<cl_long>(transposed ? top : left);
  Columns a = *this;
  a.form = {form.first + j * form.step + form.growth * (j * (j - 1) / 2) + i,
            form.step + form.growth * j,
            form.growth,
            static_cast<cl_long>(transposed ? columns : rows),
            static_cast<cl_long>(transposed ? rows : columns),
            form.below + j - i,
            form.above + i - j};
  a.structure = Structure::general;
  a.unit = false;
  return a;
}

Columns Columns::without_diagonal() const {
  Columns a = *this;
  (lower ? a.form.above : a.form.below) = -1;
  return a;
}

std::size_t Columns::held_of(cl_long length) const {
  return std::clamp<cl_long>(form.below + form.above + 1, 1, length);
}

Dense Dense::by_columns(cl_mem buffer, std::size_t rows, std::size_t columns) {
  return {{buffer}, rows, columns, {.column_step = static_cast<cl_long>(rows)}};
}

Dense Dense::transposed() const {
  Dense a = *this;
  std::swap(a.rows, a.columns);
  std::swap(a.form.row_step, a.form.column_step);
  a.lower = !lower;
  return a;
}

Dense Dense::conjugated_if(bool wanted) const {
  Dense a = *this;
  a.form.conjugate ^= wanted ? 1 : 0;
  return a;
}

Dense Dense::block(std::size_t top, std::size_t height, std::size_t left, std::size_t width) const {
  Dense a = {buffer, height, width, form};
  a.form.first +=
      static_cast<cl_long>(top) * form.row_step + static_cast<cl_long>(left) * form.column_step;
  return a;
}

std::size_t plus(std::size_t a, std::size_t b) {
  return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

std::size_t times(std::size_t a, std::size_t b) {
  return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

void require_equal(std::size_t value, std::size_t wanted, const char* argument,
                   const char* source) {
  if (value != wanted) {
    throw ArgumentError(
        argument, "it is " + to_string(value) + ", but " + source + " is " + to_string(wanted));
  }
}

void require_structure(const untyped::Matrix& a, const char* name,
                       std::initializer_list<Structure> permitted) {
  if (std::ranges::count(permitted, a.structure) == 0) {
    std::string choices;
    for (const Structure structure : permitted) {
      choices += choices.empty() ? "" : " or ";
      choices += structure_names.at(static_cast<std::size_t>(structure));
    }
    throw ArgumentError(member(name, "structure"), "it must be " + choices);
  }
}

void require_output(bool conjugate, const char* name) {
  if (conjugate) {
    throw ArgumentError(member(name, "conjugate"), "an output cannot be conjugated");
  }
}

void Checker::require_index(std::size_t index, const std::string& name) const {
  if (!has_64_bit_integers_ && index > most_32_bit_reals) {
    throw ArgumentError(name, "it reaches " + to_string(index) +
                                  ", but the device has no 64-bit integers, and so a limit of " +
                                  to_string(most_32_bit_reals));
  }
}

Buffer Checker::elements(untyped::Element e, const char* name, std::size_t count,
                         std::size_t bytes) {
  if (count == 0) {
    return {};
  }
  if (e.buffer == nullptr) {
    throw ArgumentError(member(name, "buffer"), "it is null");
  }
  cl_mem_object_type kind = 0;
  clGetMemObjectInfo(e.buffer, CL_MEM_TYPE, sizeof kind, &kind, nullptr);
  if (kind != CL_MEM_OBJECT_BUFFER ||
      cl::query<cl_context>(clGetMemObjectInfo, e.buffer, CL_MEM_CONTEXT) != context_) {
    throw ArgumentError(member(name, "buffer"), "it is not a buffer of the queue's context");
  }
  bytes = bytes != 0 ? bytes : type_.bytes();
  const std::size_t end = times(plus(e.offset, count), bytes);
  const auto size = cl::query<std::size_t>(clGetMemObjectInfo, e.buffer, CL_MEM_SIZE);
  if (end > size) {
    throw ArgumentError(name, "it ends " +
                                  (end < SIZE_MAX ? "at byte " + to_string(end) : "out of range") +
                                  ", but its buffer has " + to_string(size) + " bytes");
  }
  if (!has_64_bit_integers_) {
    require_index(end / type_.part_bytes, name);
  }
  const auto address = reinterpret_cast<std::uintptr_t>(
      cl::query<void*>(clGetMemObjectInfo, e.buffer, CL_MEM_HOST_PTR));
  has_whole_numbers_ = has_whole_numbers_ && address % bytes == 0;
  return {e.buffer, address};
}

CheckedVector Checker::vector(const untyped::Vector& x, const char* name, std::size_t beyond) {
  if (x.increment == 0) {
    throw ArgumentError(member(name, "increment"), "it is 0");
  }
  const auto step = static_cast<std::size_t>(x.increment);
  const std::size_t count = extent(x.size, x.increment > 0 ? step : 0 - step, 1);
  const Buffer buffer = elements({x.buffer, plus(x.offset, beyond)}, name, count);
  if (count == 0) {
    return {};
  }
  return {buffer,
          x.size,
          {static_cast<cl_long>(x.offset + (x.increment > 0 ? 0 : count - 1)),
           x.size > 1 ? x.increment : 1, x.conjugate ? 1 : 0}};
}

// `a` is stored by columns.
Buffer Checker::matrix(const untyped::Matrix& a, const char* name, std::size_t beyond,
                       cl_long& leading) {
  if (a.structure != Structure::general && a.rows != a.columns) {
    throw ArgumentError(member(name, "columns"), "a matrix that stores a triangle must be square");
  }
  std::size_t count = times(a.rows, plus(a.rows, 1));
  if (a.storage == Storage::packed) {
    require_structure(a, name, {Structure::symmetric, Structure::hermitian, Structure::triangular});
    count = count < SIZE_MAX ? count / 2 : count;
    leading = 0;
  } else {
    const std::size_t length =
        a.storage == Storage::band ? plus(plus(a.below, a.above), 1) : a.rows;
    const std::size_t step = a.leading.value_or(length);
    if (step < length) {
      throw ArgumentError(member(name, "leading"), "it is " + to_string(step) +
                                                       ", but a stored row or column has " +
                                                       to_string(length) + " elements");
    }
    count = a.rows == 0 ? 0 : extent(a.columns, step, length);
    // One that is never stepped over may be anything.
    leading = static_cast<cl_long>(a.columns > 1 && count > 0 ? step : length);
  }
  return elements({a.buffer, plus(a.offset, beyond)}, name, count);
}

Columns Checker::columns(const untyped::Matrix& given, const char* name) {
  const untyped::Matrix a = stored_by_columns(given);
  const bool lower = a.triangle == Triangle::lower;
  Columns::Form form = {.first = static_cast<cl_long>(a.offset),
                        .rows = static_cast<cl_long>(a.rows),
                        .columns = static_cast<cl_long>(a.columns),
                        .below = diagonals(a.below),
                        .above = diagonals(a.above)};
  const Buffer buffer = matrix(a, name, 0, form.step);
  if (a.storage == Storage::band && buffer.handle != nullptr) {
    form.first += form.above;
    form.step -= 1;
  } else if (a.storage == Storage::packed && buffer.handle != nullptr) {
    form.step = lower ? form.rows - 1 : 1;
    form.growth = lower ? -1 : 1;
  }
  return {buffer,
          form,
          given.layout == Layout::row_major,
          a.conjugate,
          a.structure,
          lower,
          a.structure == Structure::triangular && a.diagonal == Diagonal::unit};
}

Dense Checker::dense(const untyped::Matrix& given, const char* name, std::size_t beyond) {
  if (given.storage != Storage::dense) {
    throw ArgumentError(member(name, "storage"), "it must be dense");
  }
  const untyped::Matrix a = stored_by_columns(given);
  Dense::Form form = {.first = static_cast<cl_long>(a.offset), .conjugate = a.conjugate ? 1 : 0};
  const Buffer buffer = matrix(a, name, beyond, form.column_step);
  const Dense checked = {buffer,
                         a.rows,
                         a.columns,
                         form,
                         a.structure,
                         a.triangle == Triangle::lower,
                         a.structure == Structure::triangular && a.diagonal == Diagonal::unit};
  return given.layout == Layout::row_major ? checked.transposed() : checked;
}

}  // namespace clvet::blas
