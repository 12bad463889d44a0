// The table of BLAS routines. Each takes a queue or None, and then the arguments of libclvet's.
#include <algorithm>
#include <tuple>

#include "bindings.hpp"
#include "blas_call.hpp"

namespace clvet::python {
namespace {

namespace untyped = blas::untyped;

constexpr Access written = Access::write;
constexpr Access updated = Access::update;

struct ScalarParameter {
  const char* name;
  auto read(BlasCall& call, nb::handle value) const { return call.scalar(value, name); }
};

struct BetaParameter {
  const char* name = "beta";
  static auto read(BlasCall& call, nb::handle value) { return call.beta(value); }
};

struct RealParameter {
  const char* name;
  auto read(BlasCall& /*call*/, nb::handle value) const { return BlasCall::real(value, name); }
};

struct SideParameter {
  const char* name = "side";
  auto read(BlasCall& /*call*/, nb::handle value) const {
    const std::string side = nb::str(value).c_str();
    if (side != "left" && side != "right") {
      throw ArgumentError(name, "it must be 'left' or 'right', not '" + side + "'");
    }
    return side == "left" ? blas::Side::left : blas::Side::right;
  }
};

// An output that is None is made anew: these always, and vectors and matrices if they have `like`.
struct ElementParameter {
  const char* name;
  Access access = Access::read;
  Holds holds = Holds::number;
  std::size_t count = 1;
  auto read(BlasCall& call, nb::handle value) const {
    const bool is_array = count > 1;
    const nb::object array = value.is_none() && access == written
                                 ? call.new_output({&count, is_array ? 1U : 0U}, holds, is_array)
                                 : nb::borrow(value);
    // rotmg leaves those of its five numbers that the flag implies.
    return call.elements(array, name, is_array && access == written ? updated : access, holds,
                         count);
  }
};

struct VectorParameter {
  const char* name;
  Access access = Access::read;
  std::optional<std::size_t> like = {};  // a new one has the rows of this earlier operand
  auto read(BlasCall& call, nb::handle value) const {
    if (!value.is_none() || !like) {
      return call.vector(value, name, access);
    }
    const auto [rows, columns] = call.sizes_of(*like);
    // As in BLAS, a matrix with no columns leaves y as it is.
    return call.vector(call.new_output({&rows, 1}, Holds::number, columns == 0), name, access);
  }
};

struct MatrixParameter {
  const char* name;
  Access access = Access::read;
  std::optional<std::size_t> like = {};  // a new one has the shape of this earlier operand
  auto read(BlasCall& call, nb::handle value) const {
    return value.is_none() && like
               ? call.matrix(call.new_output(call.sizes_of(*like), Holds::number, false), name,
                             written)
               : call.matrix(value, name, access);
  }
};

// The c of a rank update. A new one is symmetric, with zeros below its upper triangle.
struct TriangleParameter {
  const char* name = "c";
  auto read(BlasCall& call, nb::handle value) const {
    if (!value.is_none()) {
      return call.matrix(value, name, updated);
    }
    const std::size_t rows = call.sizes_of(0)[0];
    const nb::object c = call.new_output(std::array{rows, rows}, Holds::number, true);
    return blas::symmetric(call.matrix(c, name, updated), blas::Triangle::upper);
  }
};

template <class Parameter>
constexpr bool is_operand = requires(Parameter parameter) {
  parameter.access;
};

template <std::size_t... place, class... Parameters>
auto read_all(BlasCall& call, const nb::args& values, std::index_sequence<place...> /*places*/,
              const Parameters&... parameters) {
  // Braces evaluate from left to right, so the first mistake is the one that is reported.
  return std::tuple{parameters.read(call, values[place + 1])...};
}

template <class Routine, class... Parameters>
void define(nb::module_& module, const char* name, Routine routine, Parameters... parameters) {
  const std::array operands = {is_operand<Parameters>...};
  const auto first = static_cast<std::size_t>(std::ranges::find(operands, true) - operands.begin());
  const char* first_name = std::array{parameters.name...}[first];
  module.def(name, [=](const nb::args& values) {
    BlasCall call(values[0], values[first + 1], first_name);
    const auto arguments =
        read_all(call, values, std::index_sequence_for<Parameters...>(), parameters...);
    return call.run([&](const untyped::Request& request) {
      std::apply([&](const auto&... each) { routine(request, each...); }, arguments);
    });
  });
}

nb::object copy(const nb::args& values) {
  BlasCall call(values[0], values[1], "x");
  const blas::Type target = call.allow_conversion(values[2]);
  const auto x = call.vector(values[1], "x", Access::read);
  const auto y = VectorParameter{"y", written, 0}.read(call, values[2]);
  return call.run([&](const untyped::Request& request) {
    request.type == target ? untyped::copy(request, x, y) : untyped::convert(request, x, y, target);
  });
}

nb::object gemv(const nb::args& values) {
  BlasCall call(values[0], values[2], "a");
  call.allow_mixed_product(values[3], values[5]);
  const auto alpha = call.scalar(values[1], "alpha");
  const auto a = call.matrix(values[2], "a", Access::read);
  const auto x = call.vector(values[3], "x", Access::read);
  const auto beta = call.beta(values[4]);
  const auto y = VectorParameter{"y", updated, 0}.read(call, values[5]);
  return call.run(
      [&](const untyped::Request& request) { untyped::gemv(request, alpha, a, x, beta, y); });
}

// An operand of two dimensions is used by every product of the batch.
nb::object gemm(const nb::args& values) {
  BlasCall call(values[0], values[2], "a");
  call.allow_mixed_product(values[3], values[5]);
  std::array<BlasCall::Batch, 3> batch;
  const auto alpha = call.scalar(values[1], "alpha");
  const auto a = call.matrix(values[2], "a", Access::read, &batch.at(0));
  const auto b = call.matrix(values[3], "b", Access::read, &batch.at(1));
  const auto beta = call.beta(values[4]);
  nb::object result = values[5];
  if (result.is_none()) {
    const auto count = batch[0].count ? batch[0].count : batch[1].count;
    const std::array sizes = {count.value_or(1), a.rows, b.columns};
    result = call.new_output(std::span(sizes).last(count ? 3 : 2), Holds::number, false);
  }
  const auto c = call.matrix(result, "c", beta == 0.0 ? written : updated, &batch.at(2));
  for (const std::size_t i : {0, 1}) {
    if (batch[i].count && batch[i].count != batch[2].count) {
      throw ArgumentError(
          i == 0 ? "a" : "b",
          "it is a batch of " + std::to_string(*batch[i].count) + " matrices, but c is not");
    }
  }
  return call.run([&](const untyped::Request& request) {
    untyped::gemm(request, alpha, a, b, beta, c,
                  {batch[2].count.value_or(1), batch[0].stride, batch[1].stride, batch[2].stride});
  });
}

auto search(untyped::Search kind) {
  return [kind](const untyped::Request& request, const untyped::Vector& x, untyped::Element index) {
    untyped::search(request, kind, x, index, sizeof(cl_ulong));
  };
}

}  // namespace

void bind_blas(nb::module_& module) {
  using Element = ElementParameter;
  using Matrix = MatrixParameter;
  using Vector = VectorParameter;
  const ScalarParameter alpha = {"alpha"};
  const BetaParameter beta;
  const SideParameter side;
  const Vector x = {"x"};
  const Vector y = {"y"};
  const Vector new_x = {"x", updated};
  const Vector new_y = {"y", updated};
  const Matrix a = {"a"};
  const Matrix b = {"b"};
  const Matrix new_a = {"a", updated};
  const Matrix new_b = {"b", updated};
  const TriangleParameter new_c;
  const Element number = {"out", written};
  const Element magnitude = {"out", written, Holds::magnitude};
  const Element index = {"out", written, Holds::index};

  module.def("load_blas_types", load_blas_types);

  define(module, "rotg", untyped::rotg, Element{"a", updated}, Element{"b", updated},
         Element{"c", written}, Element{"s", written});
  define(module, "rotmg", untyped::rotmg, Element{"d1", updated}, Element{"d2", updated},
         Element{"x1", updated}, Element{"y1"}, Element{"param", written, Holds::number, 5});
  define(module, "rot", untyped::rot, new_x, new_y, RealParameter{"c"}, RealParameter{"s"});
  define(module, "rotm", untyped::rotm, new_x, new_y,
         Element{"param", Access::read, Holds::number, 5});
  define(module, "swap", untyped::swap, new_x, new_y);
  define(module, "scal", untyped::scal, alpha, new_x);
  module.def("copy", copy);
  define(module, "axpy", untyped::axpy, alpha, x, new_y);
  define(module, "had", untyped::had, alpha, x, y, beta, Vector{"z", updated, 0});
  define(module, "dot", untyped::dot, x, y, number);
  define(module, "sum", untyped::sum, x, number);
  define(module, "asum", untyped::asum, x, magnitude);
  define(module, "nrm2", untyped::nrm2, x, magnitude);
  define(module, "amax", search(untyped::Search::amax), x, index);
  define(module, "amin", search(untyped::Search::amin), x, index);
  define(module, "max", search(untyped::Search::max), x, index);
  define(module, "min", search(untyped::Search::min), x, index);

  module.def("gemv", gemv);
  define(module, "trmv", untyped::trmv, a, new_x);
  define(module, "trsv", untyped::trsv, a, new_x);
  define(module, "ger", untyped::ger, alpha, x, y, new_a);
  define(module, "syr", untyped::syr, alpha, x, new_a);
  define(module, "syr2", untyped::syr2, alpha, x, y, new_a);

  module.def("gemm", gemm);
  define(module, "symm", untyped::symm, side, alpha, a, b, beta, Matrix{"c", updated, 1});
  define(module, "syrk", untyped::syrk, alpha, a, beta, new_c);
  define(module, "syr2k", untyped::syr2k, alpha, a, b, beta, new_c);
  define(module, "trmm", untyped::trmm, side, alpha, a, new_b);
  define(module, "trsm", untyped::trsm, side, alpha, a, new_b);
  define(module, "omatcopy", untyped::omatcopy, alpha, a, Matrix{"b", written, 0});
}

}  // namespace clvet::python
