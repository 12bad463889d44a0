#include "suites/blas/blas_array.hpp"

#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

using blas_oracle::Packing;
using blas_oracle::Storage;

constexpr Bound stray_bound = {Basis::spec, "a call changes only its output's elements"};

Outline outline_of(const OperandSpec& spec, const Scalars& scalars) {
  Outline outline = spec.extents(scalars);
  if (spec.structure != Structure::general) {
    const std::size_t width = spec.form == Form::band ? scalars.k : outline.rows;
    outline.below = scalars.lower ? width : 0;
    outline.above = scalars.lower ? 0 : width;
  } else if (spec.form == Form::band) {
    outline.below = scalars.kl;
    outline.above = scalars.ku;
  }
  return outline;
}

Storage storage_of(const OperandSpec& spec, const Scalars& scalars, const Placement& placement,
                   const Conventions& conventions) {
  Storage storage = {outline_of(spec, scalars)};
  storage.packing = spec.form == Form::band     ? Packing::band
                    : spec.form == Form::packed ? Packing::packed
                                                : Packing::dense;
  const bool has_leading = spec.form == Form::dense || spec.form == Form::band;
  const bool is_matrix = has_leading || spec.form == Form::packed;
  storage.by_rows =
      is_matrix ? scalars.row_major && conventions.row_major : spec.form == Form::tensor;
  storage.leading = storage.least_leading() + (has_leading ? placement.gap : 0);
  if (spec.form == Form::vector) {
    const auto step = static_cast<std::ptrdiff_t>(1 + placement.gap);
    storage.increment = placement.reversed && conventions.negative_increments ? -step : step;
  }
  return storage;
}

const Type& type_of(Form form, const Type& routine_type) {
  const Type& number = form == Form::real_result ? routine_type.real() : routine_type;
  return form == Form::index_result ? blas_oracle::index_type : number;
}

}  // namespace

BlasArray::BlasArray(const BlasProblem& problem, std::size_t index, const Conventions& conventions)
    : spec(&problem.routine->operands[index]),
      type(&type_of(spec->form, problem.type->of_operand(index))),
      storage(storage_of(*spec, problem.scalars, problem.placements[index], conventions)),
      unit_diagonal(spec->structure == Structure::triangular && problem.scalars.unit_diagonal) {
  const Placement& placement = problem.placements[index];
  const std::size_t batches = spec->content == Content::filters ? 1 : problem.scalars.batches;
  // A size that the user typed may overflow any integer.
  if (static_cast<double>(storage.by_rows ? storage.rows : storage.columns) *
          static_cast<double>(storage.leading) >
      0x1p40) {
    throw Skip("it needs a buffer beyond any host's memory");
  }
  batch_stride = storage.span() + (spec->form == Form::tensor ? 0 : placement.gap);
  for (std::size_t batch = 0; batch < batches; ++batch) {
    starts.push_back(batch * batch_stride);
  }
  const std::size_t span = batches == 0 ? 0 : starts.back() + storage.span();
  // A call that takes an array of offsets must accept them in any order.
  if (problem.routine->has(Parameter::alphas) && placement.reversed) {
    std::reverse(starts.begin(), starts.end());
  }
  const bool is_wide = spec->form == Form::real_result && conventions.pads_real_results;
  shape = {.element_size = is_wide ? problem.type->size() : type->size(),
           .offset = placement.offset,
           .extents = {span, 1, 1},
           .tail = placement.tail};
}

Matrix BlasArray::inspect(const std::byte* address, std::size_t batch) const {
  const std::byte* first = address + starts[batch % starts.size()] * shape.element_size;
  Matrix stored = {storage, [this, first](std::size_t i, std::size_t j) {
                     return type->load(first + storage.index(i, j) * shape.element_size);
                   }};
  const bool is_triangle =
      spec->structure == Structure::symmetric || spec->structure == Structure::hermitian;
  return is_triangle ? mirrored(stored, spec->structure) : stored;
}

Matrix BlasArray::read(const std::byte* address, std::size_t batch) const {
  const Matrix matrix = inspect(address, batch);
  const bool is_implied = unit_diagonal || spec->structure == Structure::hermitian;
  return is_implied ? with_implied_diagonal(matrix, unit_diagonal) : matrix;
}

std::optional<std::size_t> BlasArray::first_change(bool outputs_may_change) const {
  if (!outputs_may_change || spec->role == Role::input) {
    return operand->first_change();
  }
  return operand->first_change([&](const auto& visit) {
    for_each([&](std::size_t, std::size_t, std::size_t, std::size_t byte) {
      visit(shape.offset * shape.element_size + byte, shape.element_size);
    });
  });
}

Verdict BlasArray::find_stray_write() const {
  const bool has_gaps = storage.count() * starts.size() != shape.count();
  const auto byte = spec->role != Role::input && has_gaps ? first_change(true) : std::nullopt;
  if (!byte) {
    return std::nullopt;
  }
  const std::size_t element = *byte / shape.element_size;
  const auto value_in = [&](const std::byte* buffer) {
    return blas_oracle::describe(type->load(buffer + element * shape.element_size),
                                 type->is_complex);
  };
  return Failure(stray_bound, fmt::format("a write between the elements of {}", spec->name),
                 fmt::format("element {} of its buffer", element), value_in(operand->host()),
                 value_in(initial_buffer()) + ", unchanged", patterns::stray_write);
}

std::ptrdiff_t BlasArray::stride() const {
  return spec->form == Form::vector ? storage.increment
                                    : static_cast<std::ptrdiff_t>(storage.leading);
}

std::string BlasArray::describe() const {
  std::string text = fmt::format("off{}={}", spec->name, shape.offset);
  if (has_stride(spec->form)) {
    text +=
        fmt::format(" {}{}={}", spec->form == Form::vector ? "inc" : "ld", spec->name, stride());
  }
  if (starts.size() > 1 && spec->form != Form::tensor) {
    text += fmt::format(" stride{}={}{}", spec->name, starts.front() > 0 ? "-" : "", batch_stride);
  }
  return text;
}

}  // namespace clvet::blas_suite
