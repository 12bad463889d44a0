// What a BLAS routine is to the suite: a row that describes its operands, and a short oracle.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "harness/operand.hpp"
#include "oracle/blas/convolution.hpp"
#include "oracle/blas/scalar_checks.hpp"
#include "oracle/blas/solves.hpp"

namespace clvet::blas_suite {

using blas_oracle::Arithmetic;
using blas_oracle::Formula;
using blas_oracle::Matrix;
using blas_oracle::Number;
using blas_oracle::Outline;
using blas_oracle::ScalarChecks;
using blas_oracle::Structure;
using blas_oracle::System;
using blas_oracle::Type;

enum class Transpose { n, t, c };

// A call's arguments other than its operands.
struct Scalars {
  bool row_major = false;
  bool on_right = false;
  bool lower = false;
  bool unit_diagonal = false;
  std::array<Transpose, 2> transposes = {};
  std::size_t m = 1;
  std::size_t n = 1;
  std::size_t k = 1;
  std::size_t kl = 0;
  std::size_t ku = 0;
  std::size_t batches = 1;
  blas_oracle::Window window;
  std::size_t filters = 1;
  // One for each batch. A rotation's cosine and sine are kept here too.
  std::vector<Number> alphas;
  std::vector<Number> betas;
};

// The libraries agree on the order of a routine's parameters, and differ in how each is passed.
// Each `transpose` or `operand` in a list stands for the next of its transposes or operands.
enum class Parameter {
  layout,
  side,
  triangle,
  transpose,
  diagonal,
  m,
  n,
  k,
  bandwidth,  // the k of a symmetric or triangular band
  kl,
  ku,
  window,  // the mode and the eleven sizes of a convolution
  filters,
  batches,
  alpha,
  real_alpha,
  alphas,  // an array, and the operands' offsets are arrays too
  factor,  // an alpha whose operand is read even if it is zero
  cosine,
  beta,
  real_beta,
  betas,
  sine,
  operand,
  result,  // the last operand: one number
};

// A parameter that passes a field of Scalars: a size, or else alphas or betas.
struct NumberParameter {
  Parameter parameter;
  const char* name;
  std::size_t Scalars::*size;
  std::vector<Number> Scalars::*values = nullptr;

  bool is_array() const { return parameter == Parameter::alphas || parameter == Parameter::betas; }
};

// Null for a parameter of any other kind.
const NumberParameter* find_number(Parameter parameter);

enum class Form {
  vector,
  dense,
  band,
  packed,
  tensor,       // contiguous by rows, so it has an offset and no stride
  real_result,  // real even where the routine is complex
  index_result,
};

// Whether a call passes an increment or a leading dimension with the operand.
inline bool has_stride(Form form) {
  return form == Form::vector || form == Form::dense || form == Form::band;
}

// What an operand must hold for the routine to be well posed, or to show a defect.
enum class Content {
  plain,
  coefficients,  // of a triangular system
  ranked,        // searched by magnitude
  ordered,       // searched by value
  often_zero,
  weight,    // positive
  rotation,  // the five parameters of rotm
  filters,   // plain, and shared by all batches
};

struct OperandSpec {
  std::string name;
  Role role;
  Form form;
  Outline (*extents)(const Scalars&);  // as stored, so before any transposition
  Structure structure = Structure::general;
  Content content = Content::plain;
};

// What an oracle sees: one batch of a call.
struct View {
  const Scalars& scalars;
  Number alpha;
  Number beta;
  std::vector<Matrix> before;
  std::vector<Matrix> after;
  Arithmetic arithmetic;
  bool any_tie;

  const Matrix& operator[](std::size_t operand) const { return before[operand]; }
  // An operand under one of the call's transposes.
  Matrix op(std::size_t operand, std::size_t transpose = 0) const;
};

// A formula for each operand that is not an input, in their order.
using Formulas = std::vector<Formula>;
// A System's unknown is the last operand, or with `on_right` its transpose.
using Oracle =
    std::variant<Formulas (*)(const View&), System (*)(const View&), ScalarChecks (*)(const View&)>;

// How the result grows with the first two operands, for scaling them to the ends of the range.
enum class Degree { linear, square, bilinear, quotient, weights };

// Which sizes a routine is tried at.
enum class Level { scalars, vectors, matrix_vector, matrices, images };

struct Routine {
  std::string name;
  std::string_view letters;  // of its types
  Level level;
  Degree degree;
  std::vector<Parameter> parameters;
  std::vector<OperandSpec> operands;
  Oracle oracle;
  std::string_view complex_transposes = "ntc";
  bool in_reference_blas = true;

  std::size_t count(Parameter parameter) const { return std::ranges::count(parameters, parameter); }
  bool has(Parameter parameter) const { return count(parameter) > 0; }
  bool has_any(std::initializer_list<Parameter> some) const {
    return std::ranges::find_first_of(parameters, some) != parameters.end();
  }
  bool is_solve() const { return degree == Degree::quotient; }
  // Whether an output is a sum whose length grows with the sizes.
  bool sums() const;
  // Those of m, n and k that it has. An image's height and width are m and n.
  std::vector<std::size_t Scalars::*> dimensions() const;
};

const std::vector<Routine>& routines();

}  // namespace clvet::blas_suite
