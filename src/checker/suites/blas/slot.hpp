#pragma once

#include "suites/blas/library.hpp"
#include "suites/blas/problems.hpp"

namespace clvet::blas_suite {

// One operand of a problem, laid out for one library.
struct Slot {
  Slot(const BlasProblem& problem, std::size_t index, const Conventions& conventions);

  const OperandSpec* spec;
  const Type* type;
  blas_oracle::Storage storage;
  bool unit_diagonal;
  std::size_t batch_stride;
  std::vector<std::size_t> starts;  // of each batch, from the offset
  // One run from the offset to the end of the last batch; `find_stray_write` sees to its gaps.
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

  // As BLAS reads it.
  Matrix read(const std::byte* address, std::size_t batch) const;
  // As it stands, so with the imaginary parts of a Hermitian diagonal.
  Matrix inspect(const std::byte* address, std::size_t batch) const;

  // The first byte of the buffer that has changed, leaving out an output's elements if those may.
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
