#include "blas/operands.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "cl/query.hpp"

namespace clvet::blas {
namespace {

using std::to_string;

// In the order of Type.
constexpr std::array<TypeInfo, 7> types = {{
    {.name = "f16", .parts = 1, .factor_bytes = {2, 2}, .real_bytes = 4, .part_bytes = 2},
    {.name = "f32", .parts = 1, .factor_bytes = {4, 4}, .real_bytes = 4, .part_bytes = 4},
    {.name = "f64", .parts = 1, .factor_bytes = {8, 8}, .real_bytes = 8, .part_bytes = 8},
    {.name = "c32", .parts = 2, .factor_bytes = {4, 4}, .real_bytes = 4, .part_bytes = 4},
    {.name = "c64", .parts = 2, .factor_bytes = {8, 8}, .real_bytes = 8, .part_bytes = 8},
    {.name = "f16_f16_f32", .parts = 1, .factor_bytes = {2, 2}, .real_bytes = 4, .part_bytes = 4},
    {.name = "f16_f32_f32", .parts = 1, .factor_bytes = {2, 4}, .real_bytes = 4, .part_bytes = 4},
}};

constexpr std::array<const char*, 4> structure_names = {"general", "symmetric", "Hermitian",
                                                        "triangular"};

std::string member(const char* name, const char* field) {
  return std::string(name) + "." + field;
}

// The elements from the start of the first of `lines` lines to the end of the last.
std::size_t extent(std::size_t lines, std::size_t step, std::size_t length) {
  return lines == 0 || length == 0 ? 0 : saturating_add(saturating_mul(lines - 1, step), length);
}

// Describes the same storage as column-major, with `below` and `above` set to its stored diagonals.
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
          {desc.first + static_cast<cl_long>(first) * desc.step, desc.step, desc.conjugate}};
}

CheckedVector CheckedVector::reversed() const {
  CheckedVector x = part(size - 1, size);
  x.desc.step = -desc.step;
  return x;
}

CheckedVector CheckedVector::conjugated_if(bool wanted) const {
  CheckedVector x = *this;
  x.desc.conjugate ^= wanted ? 1 : 0;
  return x;
}

Columns Columns::block(std::size_t top, std::size_t rows, std::size_t left,
                       std::size_t columns) const {
  const auto i = static_cast<cl_long>(transposed ? left : top);
  const auto j = static_cast<cl_long>(transposed ? top : left);
  Columns a = *this;
  a.desc = {desc.first + j * desc.step + desc.growth * (j * (j - 1) / 2) + i,
            desc.step + desc.growth * j,
            desc.growth,
            static_cast<cl_long>(transposed ? columns : rows),
            static_cast<cl_long>(transposed ? rows : columns),
            desc.below + j - i,
            desc.above + i - j};
  a.structure = Structure::general;
  a.unit = false;
  return a;
}

Columns Columns::without_diagonal() const {
  Columns a = *this;
  (lower ? a.desc.above : a.desc.below) = -1;
  return a;
}

std::size_t Columns::stored_length(cl_long length) const {
  return std::clamp<cl_long>(desc.below + desc.above + 1, 1, length);
}

Dense Dense::by_columns(cl_mem buffer, std::size_t rows, std::size_t columns) {
  return {{buffer}, rows, columns, {.column_step = static_cast<cl_long>(rows)}};
}

Dense Dense::transposed() const {
  Dense a = *this;
  std::swap(a.rows, a.columns);
  std::swap(a.desc.row_step, a.desc.column_step);
  a.lower = !lower;
  return a;
}

Dense Dense::conjugated_if(bool wanted) const {
  Dense a = *this;
  a.desc.conjugate ^= wanted ? 1 : 0;
  return a;
}

Dense Dense::block(std::size_t top, std::size_t height, std::size_t left, std::size_t width) const {
  Dense a = {buffer, height, width, desc};
  a.desc.first +=
      static_cast<cl_long>(top) * desc.row_step + static_cast<cl_long>(left) * desc.column_step;
  return a;
}

std::size_t saturating_add(std::size_t a, std::size_t b) {
  return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

std::size_t saturating_mul(std::size_t a, std::size_t b) {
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

void OperandChecker::require_index(std::size_t index, const std::string& name) const {
  if (!has_64_bit_integers_ && index > max_32_bit_index) {
    throw ArgumentError(name, "it reaches " + to_string(index) +
                                  ", but the device has no 64-bit integers, and so a limit of " +
                                  to_string(max_32_bit_index));
  }
}

Buffer OperandChecker::elements(untyped::Element e, const char* name, std::size_t count,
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
  const std::size_t end = saturating_mul(saturating_add(e.offset, count), bytes);
  const auto size = cl::query<std::size_t>(clGetMemObjectInfo, e.buffer, CL_MEM_SIZE);
  if (end > size) {
    throw ArgumentError(name, "it ends " +
                                  (end < SIZE_MAX ? "at byte " + to_string(end) : "out of range") +
                                  ", but its buffer has " + to_string(size) + " bytes");
  }
  if (!has_64_bit_integers_) {
    require_index(end / std::min(bytes, type_.part_bytes), name);
  }
  const auto address = reinterpret_cast<std::uintptr_t>(
      cl::query<void*>(clGetMemObjectInfo, e.buffer, CL_MEM_HOST_PTR));
  has_aligned_elements_ = has_aligned_elements_ && address % bytes == 0;
  return {e.buffer, address};
}

Buffer OperandChecker::numbers(untyped::Element e, const char* name, std::size_t count,
                               bool is_narrow) {
  Buffer buffer = elements(e, name, count, is_narrow ? sizeof(Half) : 0);
  buffer.is_narrow = is_narrow;
  return buffer;
}

CheckedVector OperandChecker::vector(const untyped::Vector& x, const char* name, std::size_t beyond,
                                     bool is_narrow) {
  if (x.increment == 0) {
    throw ArgumentError(member(name, "increment"), "it is 0");
  }
  const auto step = static_cast<std::size_t>(x.increment);
  const std::size_t count = extent(x.size, x.increment > 0 ? step : 0 - step, 1);
  const Buffer buffer =
      numbers({x.buffer, saturating_add(x.offset, beyond)}, name, count, is_narrow);
  if (count == 0) {
    return {};
  }
  return {buffer,
          x.size,
          {static_cast<cl_long>(x.offset + (x.increment > 0 ? 0 : count - 1)),
           x.size > 1 ? x.increment : 1, x.conjugate ? 1 : 0}};
}

// `a` is stored by columns.
Buffer OperandChecker::matrix(const untyped::Matrix& a, const char* name, std::size_t beyond,
                              bool is_narrow, cl_long& leading) {
  if (a.structure != Structure::general && a.rows != a.columns) {
    throw ArgumentError(member(name, "columns"), "a matrix that stores a triangle must be square");
  }
  std::size_t count = saturating_mul(a.rows, saturating_add(a.rows, 1));
  if (a.storage == Storage::packed) {
    require_structure(a, name, {Structure::symmetric, Structure::hermitian, Structure::triangular});
    count = count < SIZE_MAX ? count / 2 : count;
    leading = 0;
  } else {
    const std::size_t length =
        a.storage == Storage::band ? saturating_add(saturating_add(a.below, a.above), 1) : a.rows;
    const std::size_t step = a.leading.value_or(length);
    if (step < length) {
      throw ArgumentError(member(name, "leading"), "it is " + to_string(step) +
                                                       ", but a stored row or column has " +
                                                       to_string(length) + " elements");
    }
    count = a.rows == 0 ? 0 : extent(a.columns, step, length);
    // With a single column the leading dimension is unused, and the caller's may be any number.
    leading = static_cast<cl_long>(a.columns > 1 && count > 0 ? step : length);
  }
  return numbers({a.buffer, saturating_add(a.offset, beyond)}, name, count, is_narrow);
}

Columns OperandChecker::columns(const untyped::Matrix& given, const char* name, bool is_narrow) {
  const untyped::Matrix a = stored_by_columns(given);
  const bool lower = a.triangle == Triangle::lower;
  Columns::Descriptor desc = {.first = static_cast<cl_long>(a.offset),
                              .rows = static_cast<cl_long>(a.rows),
                              .columns = static_cast<cl_long>(a.columns),
                              .below = diagonals(a.below),
                              .above = diagonals(a.above)};
  const Buffer buffer = matrix(a, name, 0, is_narrow, desc.step);
  if (a.storage == Storage::band && buffer.handle != nullptr) {
    desc.first += desc.above;
    desc.step -= 1;
  } else if (a.storage == Storage::packed && buffer.handle != nullptr) {
    desc.step = lower ? desc.rows - 1 : 1;
    desc.growth = lower ? -1 : 1;
  }
  return {buffer,
          desc,
          given.layout == Layout::row_major,
          a.conjugate,
          a.structure,
          lower,
          a.structure == Structure::triangular && a.diagonal == Diagonal::unit};
}

Dense OperandChecker::dense(const untyped::Matrix& given, const char* name, std::size_t beyond,
                            bool is_narrow) {
  if (given.storage != Storage::dense) {
    throw ArgumentError(member(name, "storage"), "it must be dense");
  }
  const untyped::Matrix a = stored_by_columns(given);
  Dense::Descriptor desc = {.first = static_cast<cl_long>(a.offset),
                            .conjugate = a.conjugate ? 1 : 0};
  const Buffer buffer = matrix(a, name, beyond, is_narrow, desc.column_step);
  const Dense checked = {buffer,
                         a.rows,
                         a.columns,
                         desc,
                         a.structure,
                         a.triangle == Triangle::lower,
                         a.structure == Structure::triangular && a.diagonal == Diagonal::unit};
  return given.layout == Layout::row_major ? checked.transposed() : checked;
}

}  // namespace clvet::blas
