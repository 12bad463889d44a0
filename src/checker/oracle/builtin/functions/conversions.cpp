// OpenCL C, "Conversions and Type Casting".
#include "oracle/builtin/functions/conversions.hpp"

#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

constexpr Bound conversion_bound = {Basis::spec, "OpenCL C, \"Explicit Conversions\""};

Reference to_integer(const Arguments& a, bool saturates) {
  static constexpr Bound narrowing_bound = {Basis::policy,
                                            "docs/builtin-bounds.md, \"Conversions\""};
  const ScalarType& to = a.overload.result();
  const Rounding rounding = a.overload.function->rounding.value_or(Rounding::toward_zero);
  const Exact nearest = to.round(a.x(), rounding);
  if (saturates || nearest == round_to_integer(a.x(), rounding)) {
    Reference reference = nearest;
    // Saturation is a promise apart from rounding.
    reference.is_special = nearest != round_to_integer(a.x(), rounding);
    return reference;
  }
  if (a.overload.type.is_real()) {
    return undefined();
  }
  // C99, 6.3.1.3, defines this for an unsigned type alone.
  Reference reference = wrapped(to, integer(a, 0));
  reference.bound = to.kind == 'i' ? &narrowing_bound : nullptr;
  return reference;
}

Function conversion(const ScalarType& to, const RoundingMode& mode, bool saturates) {
  const std::string name(to.name);
  Function function = {
      .name = "convert",
      .signature = name + "(T)",
      .reference =
          [=](const Arguments& a) { return to.is_real() ? a.x() : to_integer(a, saturates); },
      .expression = "convert_" + name + "$" + (saturates ? "_sat" : "") + mode.suffix() + "(x)",
      .type_key = "from",
      .keys =
          "/to=" + name + "/round=" + std::string(mode.name) + (saturates ? "/sat=yes" : "/sat=no"),
      .rounding = mode.rounding};
  if (!to.is_real()) {
    function.screen = mode.screen;
  } else if (to == scalar::f16) {
    function.screen = std::string(mode.rounding ? mode.screen : "rint") + "_to_half";
  } else {
    function.screen = "identity";
  }
  return function;
}

// A cast converts a scalar as convert_ does by default.
Function cast(const ScalarType& to) {
  Function function = conversion(to, rounding_modes.front(), false);
  function.name = "cast";
  function.expression = "(" + std::string(to.name) + ")x";
  function.keys = "/to=" + std::string(to.name);
  function.widths = {1};
  function.bound = {Basis::spec, "OpenCL C, \"Explicit Casts\""};
  function.screen = "";
  return function;
}

Reference reinterpreted(const Arguments& a) {
  const ScalarType& to = a.overload.result();
  return to.is_real() ? number_of(to, a.values[0]) : wrapped(to, a.values[0]);
}

Function reinterpretation(const ScalarType& to) {
  const std::string name(to.name);
  Types of_its_size = all_types();
  std::erase_if(of_its_size, [&](const ScalarType& from) { return from.size != to.size; });
  return {.name = "as_type",
          .signature = name + "(T)",
          .reference = reinterpreted,
          .expression = "as_" + name + "$(x)",
          .types = of_its_size,
          .bound = {Basis::spec, "OpenCL C, \"Reinterpreting Data as Another Type\""},
          .type_key = "from",
          .keys = "/to=" + name,
          .only_moves_bits = true};
}

}  // namespace

void add_conversions(Table& table) {
  Table rows;
  for (const ScalarType& to : scalar::all) {
    for (const RoundingMode& mode : rounding_modes) {
      rows.push_back(conversion(to, mode, false));
      if (!to.is_real()) {
        rows.push_back(conversion(to, mode, true));
      }
    }
    rows.push_back(cast(to));
    rows.push_back(reinterpretation(to));
  }
  add_rows(table, all_types(), conversion_bound, rows);
}

}  // namespace clvet::builtin
