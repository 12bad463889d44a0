#include <algorithm>

#include "clvet/blas_classic.hpp"

namespace clvet::blas::classic {
namespace {

namespace u = untyped;

constexpr Storage dense = Storage::dense;
constexpr Storage band = Storage::band;

// Makes views of a call's operands, which it takes by their positions.
struct Views {
  const Call& call;

  u::Element element(std::size_t i) const {
    return {call.operands.at(i).buffer, call.operands.at(i).offset};
  }

  u::Vector vector(std::size_t i, std::size_t size) const {
    return {element(i).buffer, size, element(i).offset, call.operands.at(i).stride};
  }

  u::Vector vector(std::size_t i) const { return vector(i, call.n); }

  u::Matrix matrix(std::size_t i, std::size_t rows, std::size_t columns) const {
    // A negative leading dimension is too small, like 0.
    const auto leading =
        static_cast<std::size_t>(std::max<std::ptrdiff_t>(call.operands.at(i).stride, 0));
    return {element(i).buffer, rows, columns, call.layout, element(i).offset, leading};
  }

  u::Matrix under_transpose(const u::Matrix& a, std::size_t which = 0) const {
    const Transpose transpose = call.transposes.at(which);
    return transpose == Transpose::none
               ? a
               : (transpose == Transpose::plain ? transposed(a) : adjoint(a));
  }

  // A matrix that has these rows and columns after the call's transposition number `which`.
  u::Matrix factor(std::size_t i, std::size_t rows, std::size_t columns, std::size_t which) const {
    const bool is_plain = call.transposes.at(which) == Transpose::none;
    return under_transpose(matrix(i, is_plain ? rows : columns, is_plain ? columns : rows), which);
  }

  u::Matrix square(std::size_t i, std::size_t size, Structure structure,
                   Storage storage = dense) const {
    u::Matrix a = banded(blas::triangular(matrix(i, size, size), call.triangle, call.diagonal),
                         call.k, call.k);
    a.structure = structure;
    a.storage = storage;
    return a;
  }

  u::Matrix side_matrix(Structure structure) const {
    return square(0, call.side == Side::left ? call.m : call.n, structure);
  }
};

template <bool conjugates>
void dot(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::dot(r, conjugates ? conjugated(v.vector(0)) : v.vector(0), v.vector(1), v.element(2));
}

template <auto routine>
void reduce(const u::Request& r, const Call& c) {
  routine(r, Views{c}.vector(0), Views{c}.element(1));
}

template <u::Search kind>
void search(const u::Request& r, const Call& c) {
  u::search(r, kind, Views{c}.vector(0), Views{c}.element(1), sizeof(cl_uint));
}

void convert(const u::Request& r, const u::Vector& x, const u::Vector& y) {
  u::convert(r, x, y, r.type == Type::f16 ? Type::f32 : Type::f16);
}

template <auto routine>
void on_pair(const u::Request& r, const Call& c) {
  routine(r, Views{c}.vector(0), Views{c}.vector(1));
}

template <Storage storage>
void general_product(const u::Request& r, const Call& c) {
  const Views v = {c};
  const u::Matrix stored = v.matrix(0, c.m, c.n);
  const u::Matrix a = v.under_transpose(storage == band ? banded(stored, c.kl, c.ku) : stored);
  u::gemv(r, c.alpha, a, v.vector(1, a.columns), c.beta, v.vector(2, a.rows));
}

template <Structure structure, Storage storage>
void symmetric_product(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::gemv(r, c.alpha, v.square(0, c.n, structure, storage), v.vector(1), c.beta, v.vector(2));
}

template <auto routine, Storage storage>
void in_place(const u::Request& r, const Call& c) {
  const Views v = {c};
  routine(r, v.under_transpose(v.square(0, c.n, Structure::triangular, storage)), v.vector(1));
}

template <bool conjugates>
void outer_product(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::ger(r, c.alpha, v.vector(0, c.m), conjugates ? conjugated(v.vector(1)) : v.vector(1),
         v.matrix(2, c.m, c.n));
}

template <Structure structure, Storage storage>
void rank_one(const u::Request& r, const Call& c) {
  u::syr(r, c.alpha, Views{c}.vector(0), Views{c}.square(1, c.n, structure, storage));
}

template <Structure structure, Storage storage>
void rank_two(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::syr2(r, c.alpha, v.vector(0), v.vector(1), v.square(2, c.n, structure, storage));
}

void gemm(const u::Request& r, const Call& c) {
  const Views v = {c};
  const auto& o = c.operands;
  u::gemm(r, c.alpha, v.factor(0, c.m, c.k, 0), v.factor(1, c.k, c.n, 1), c.beta,
          v.matrix(2, c.m, c.n),
          {c.batches, o[0].batch_stride, o[1].batch_stride, o[2].batch_stride});
}

void gemmtr(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::gemmtr(r, c.alpha, v.factor(0, c.n, c.k, 0), v.factor(1, c.k, c.n, 1), c.beta,
            triangular(v.matrix(2, c.n, c.n), c.triangle));
}

template <Structure structure>
void symm(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::symm(r, c.side, c.alpha, v.side_matrix(structure), v.matrix(1, c.m, c.n), c.beta,
          v.matrix(2, c.m, c.n));
}

template <Structure structure>
void rank_k(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::syrk(r, c.alpha, v.factor(0, c.n, c.k, 0), c.beta, v.square(1, c.n, structure));
}

template <Structure structure>
void rank_2k(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::syr2k(r, c.alpha, v.factor(0, c.n, c.k, 0), v.factor(1, c.n, c.k, 0), c.beta,
           v.square(2, c.n, structure));
}

template <auto routine>
void sided(const u::Request& r, const Call& c) {
  const Views v = {c};
  routine(r, c.side, c.alpha, v.under_transpose(v.side_matrix(Structure::triangular)),
          v.matrix(1, c.m, c.n));
}

template <auto routine>
void rearrange(const u::Request& r, const Call& c) {
  routine(r, c.window, Views{c}.element(0), Views{c}.element(1));
}

void rotg(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::rotg(r, v.element(0), v.element(1), v.element(2), v.element(3));
}

void rotmg(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::rotmg(r, v.element(0), v.element(1), v.element(2), v.element(3), v.element(4));
}

void rot(const u::Request& r, const Call& c) {
  u::rot(r, Views{c}.vector(0), Views{c}.vector(1), c.alpha.real(), c.beta.real());
}

void rotm(const u::Request& r, const Call& c) {
  u::rotm(r, Views{c}.vector(0), Views{c}.vector(1), Views{c}.element(2));
}

void scal(const u::Request& r, const Call& c) {
  u::scal(r, c.alpha, Views{c}.vector(0));
}

void axpy(const u::Request& r, const Call& c) {
  u::axpy(r, c.alpha, Views{c}.vector(0), Views{c}.vector(1));
}

void had(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::had(r, c.alpha, v.vector(0), v.vector(1), c.beta, v.vector(2));
}

void omatcopy(const u::Request& r, const Call& c) {
  const Views v = {c};
  const u::Matrix a = v.under_transpose(v.matrix(0, c.m, c.n));
  u::omatcopy(r, c.alpha, a, v.matrix(1, a.rows, a.columns));
}

void convgemm(const u::Request& r, const Call& c) {
  const Views v = {c};
  u::convgemm(r, c.window, c.filters, c.batches, v.element(0), v.element(1), v.element(2));
}

void axpy_batched(const u::Request& r, const Call& c) {
  std::vector<AxpyMember<u::Scalar>> members;
  members.reserve(c.batches);
  for (std::size_t i = 0; i < c.batches; ++i) {
    members.push_back({c.alphas.at(i), c.operands[0].offsets[i], c.operands[1].offsets[i]});
  }
  u::axpy_batched(r, Views{c}.vector(0), Views{c}.vector(1), members);
}

void gemm_batched(const u::Request& r, const Call& c) {
  const Views v = {c};
  const auto& o = c.operands;
  std::vector<GemmMember<u::Scalar>> members;
  members.reserve(c.batches);
  for (std::size_t i = 0; i < c.batches; ++i) {
    members.push_back(
        {c.alphas.at(i), c.betas.at(i), o[0].offsets[i], o[1].offsets[i], o[2].offsets[i]});
  }
  u::gemm_batched(r, v.factor(0, c.m, c.k, 0), v.factor(1, c.k, c.n, 1), v.matrix(2, c.m, c.n),
                  members);
}

struct Row {
  std::string_view name;
  Routine routine;
};

constexpr Structure sym = Structure::symmetric;
constexpr Structure her = Structure::hermitian;

constexpr std::array<Row, 62> rows = {{
    {"rotg", rotg},
    {"rotmg", rotmg},
    {"rot", rot},
    {"rotm", rotm},
    {"swap", on_pair<u::swap>},
    {"scal", scal},
    {"copy", on_pair<u::copy>},
    {"convert", on_pair<convert>},
    {"axpy", axpy},
    {"dot", dot<false>},
    {"dotu", dot<false>},
    {"dotc", dot<true>},
    {"nrm2", reduce<u::nrm2>},
    {"asum", reduce<u::asum>},
    {"sum", reduce<u::sum>},
    {"amax", search<u::Search::amax>},
    {"amin", search<u::Search::amin>},
    {"max", search<u::Search::max>},
    {"min", search<u::Search::min>},
    {"gemv", general_product<dense>},
    {"gbmv", general_product<band>},
    {"hemv", symmetric_product<her, dense>},
    {"hbmv", symmetric_product<her, band>},
    {"hpmv", symmetric_product<her, Storage::packed>},
    {"symv", symmetric_product<sym, dense>},
    {"sbmv", symmetric_product<sym, band>},
    {"spmv", symmetric_product<sym, Storage::packed>},
    {"trmv", in_place<u::trmv, dense>},
    {"tbmv", in_place<u::trmv, band>},
    {"tpmv", in_place<u::trmv, Storage::packed>},
    {"trsv", in_place<u::trsv, dense>},
    {"tbsv", in_place<u::trsv, band>},
    {"tpsv", in_place<u::trsv, Storage::packed>},
    {"ger", outer_product<false>},
    {"geru", outer_product<false>},
    {"gerc", outer_product<true>},
    {"her", rank_one<her, dense>},
    {"hpr", rank_one<her, Storage::packed>},
    {"her2", rank_two<her, dense>},
    {"hpr2", rank_two<her, Storage::packed>},
    {"syr", rank_one<sym, dense>},
    {"spr", rank_one<sym, Storage::packed>},
    {"syr2", rank_two<sym, dense>},
    {"spr2", rank_two<sym, Storage::packed>},
    {"gemm", gemm},
    {"gemmtr", gemmtr},
    {"symm", symm<sym>},
    {"hemm", symm<her>},
    {"syrk", rank_k<sym>},
    {"herk", rank_k<her>},
    {"syr2k", rank_2k<sym>},
    {"her2k", rank_2k<her>},
    {"trmm", sided<u::trmm>},
    {"trsm", sided<u::trsm>},
    {"had", had},
    {"omatcopy", omatcopy},
    {"im2col", rearrange<u::im2col>},
    {"col2im", rearrange<u::col2im>},
    {"convgemm", convgemm},
    {"axpy_batched", axpy_batched},
    {"gemm_batched", gemm_batched},
    {"gemm_strided_batched", gemm},
}};

struct Statuses {
  std::string_view operand;
  int bad_buffer;
  int bad_stride;
  int short_buffer;
};

// A convolution's operands have no statuses of their own, and borrow those of a and b.
constexpr std::array<Statuses, 10> statuses = {{
    {.operand = "a", .bad_buffer = -1022, .bad_stride = -1016, .short_buffer = -1011},
    {.operand = "b", .bad_buffer = -1021, .bad_stride = -1015, .short_buffer = -1010},
    {.operand = "c", .bad_buffer = -1020, .bad_stride = -1014, .short_buffer = -1009},
    {.operand = "x", .bad_buffer = -1019, .bad_stride = -1013, .short_buffer = -1008},
    {.operand = "y", .bad_buffer = -1018, .bad_stride = -1012, .short_buffer = -1007},
    {.operand = "z", .bad_buffer = -2038, .bad_stride = -2037, .short_buffer = -2036},
    {.operand = "result", .bad_buffer = -2043, .bad_stride = 0, .short_buffer = -2042},
    {.operand = "im", .bad_buffer = -1022, .bad_stride = 0, .short_buffer = -1011},
    {.operand = "col", .bad_buffer = -1021, .bad_stride = 0, .short_buffer = -1010},
    {.operand = "kernel", .bad_buffer = -1021, .bad_stride = 0, .short_buffer = -1010},
}};

}  // namespace

Routine find_routine(std::string_view name) {
  const auto* row = std::ranges::find(rows, name, &Row::name);
  return row != rows.end() ? row->routine : nullptr;
}

int status_of(const ArgumentError& error) {
  constexpr int invalid_dimension = -1017;
  const std::string_view argument = error.argument();
  const std::string_view operand = argument.substr(0, argument.find('.'));
  const std::string_view field = argument.substr(operand.size());
  if (const auto* row = std::ranges::find(statuses, operand, &Statuses::operand);
      row != statuses.end()) {
    return field.empty() ? row->short_buffer
                         : (field == ".buffer" ? row->bad_buffer : row->bad_stride);
  }
  if (operand == "queue") {
    return CL_INVALID_COMMAND_QUEUE;
  }
  return operand == "window" || operand == "batches" ? invalid_dimension : CL_INVALID_VALUE;
}

}  // namespace clvet::blas::classic
