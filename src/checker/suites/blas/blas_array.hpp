#pragma once

#include "suites/blas/library.hpp"
#include "suites/blas/problems.hpp"

namespace clvet::blas_suite {

// One operand of a problem, laid out for one library.
struct BlasArray {
  BlasArray(const BlasProblem& problem, std::size_t index, const Conventions& conventions);

  const OperandSpec* spec;
  const Type* type;
  blas_oracle::Storage storage;
  bool unit_diagonal;
  std::size_t batch_stride;
  std::vector<std::size_t> starts;  // of each batch, from the offset
  // It runs unbroken from the offset to the last batch's end; `find_stray_write` checks the gaps.
  BufferLayout shape;
  Operand* operand = nullptr;

  // Calls visit(batch, i, j, byte) for each element that a call may read or write. Bytes count from
  // the offset, as do the addresses below.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t batch = 0; batch < starts.size(); ++batch) {
      storage.for_each([&](std::size_t i, std::size_t j, std::size_t index) {
        if (!unit_diagonal || i != j) {
          visit(batch, i, j, (starts[batch] + index) * shape.element_size);
        }
      });
    }
  }

  // The matrix as BLAS reads it, with a unit or a real diagonal where that is implied.
  Matrix read(const std::byte* address, std::size_t batch) const;
  // The matrix as it is stored, so with the imaginary parts of a Hermitian diagonal.
  Matrix inspect(const std::byte* address, std::size_t batch) const;

  // The first changed byte of the buffer. With `outputs_may_change`, an output's elements are free.
  std::optional<std::size_t> first_change(bool outputs_may_change) const;
  // A change to an output's other triangle, its padding or the gaps between its elements.
  Verdict find_stray_write() const;

  const std::byte* initial_buffer() const { return operand->initial_bytes().data(); }
  std::size_t buffer_size() const { return operand->initial_bytes().size(); }
  std::ptrdiff_t stride() const;
  // "offa=3 lda=9"
  std::string describe() const;
};

}  // namespace clvet::blas_suite
