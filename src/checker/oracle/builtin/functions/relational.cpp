// OpenCL C, "Relational Functions" and "Miscellaneous Vector Functions".
#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

constexpr Bound relational_bound = {Basis::spec, "OpenCL C, \"Relational Functions\""};
constexpr Bound vector_bound = {Basis::spec, "OpenCL C, \"Miscellaneous Vector Functions\""};

Function relation(const char* name, bool (*holds)(Exact x, Exact y)) {
  return {name, "bool(T, T)", [=](const Arguments& a) { return truth(a, holds(a.x(), a.y())); }};
}

Function property(const char* name, bool (*holds)(const Arguments& a)) {
  return {name, "bool(T)", [=](const Arguments& a) { return truth(a, holds(a)); }};
}

bool has_top_bit(const ScalarType& type, Bits bits) {
  return (bits >> (bit_count(type) - 1) & 1) != 0;
}

Table real_relations() {
  using A = const Arguments&;
  return {
      relation("isequal", [](Exact x, Exact y) { return x == y; }),
      relation("isnotequal", [](Exact x, Exact y) { return x != y; }),
      relation("isgreater", [](Exact x, Exact y) { return x > y; }),
      relation("isgreaterequal", [](Exact x, Exact y) { return x >= y; }),
      relation("isless", [](Exact x, Exact y) { return x < y; }),
      relation("islessequal", [](Exact x, Exact y) { return x <= y; }),
      relation("islessgreater", [](Exact x, Exact y) { return std::islessgreater(x, y); }),
      relation("isordered", [](Exact x, Exact y) { return !std::isunordered(x, y); }),
      relation("isunordered", [](Exact x, Exact y) { return std::isunordered(x, y); }),
      property("isfinite", [](A a) { return std::isfinite(a.x()); }),
      property("isinf", [](A a) { return std::isinf(a.x()); }),
      property("isnan", [](A a) { return std::isnan(a.x()); }),
      property("isnormal",
               [](A a) {
                 return std::isfinite(a.x()) &&
                        std::abs(a.x()) >= a.overload.type.format().min_normal();
               }),
      property("signbit", [](A a) { return has_top_bit(a.overload.type, a.values[0]); }),
  };
}

// `any` and `all`.
Function of_top_bits(const char* name, bool needs_all) {
  return {.name = name,
          .signature = "int:1(T)",
          .reference =
              [=](const Arguments& a) {
                const auto is_set = [&](Bits bits) { return has_top_bit(a.overload.type, bits); };
                const bool holds = needs_all ? std::ranges::all_of(a.vectors, is_set)
                                             : std::ranges::any_of(a.vectors, is_set);
                return holds ? 1 : 0;
              },
          .types = {scalar::i8, scalar::i16, scalar::i32, scalar::i64},
          .kind = Kind::whole_vectors};
}

Reference selected_bits(const Arguments& a) {
  const auto [x, y, mask, unused] = a.values;
  return number_of(a.overload.type, (x & ~mask) | (y & mask));
}

Reference selected(const Arguments& a) {
  const bool takes_second =
      a.overload.width == 1 ? a.values[2] != 0 : has_top_bit(a.overload.type, a.values[2]);
  return takes_second ? a.y() : a.x();
}

Table selections() {
  return {
      {"bitselect", "T(T, T, T)", selected_bits},
      {.name = "select",
       .signature = "T(T, T, signed)",
       .reference = selected,
       .keys = "/mask=signed"},
      {.name = "select",
       .signature = "T(T, T, unsigned)",
       .reference = selected,
       .keys = "/mask=unsigned"},
      {.name = "conditional",
       .signature = "T(T, T, signed)",
       .reference = selected,
       .expression = "z ? y : x",
       .bound = {Basis::spec, "OpenCL C, \"Ternary Selection Operator\""}},
  };
}

// The sources come first among the operands, so the mask picks from their lanes laid end to end.
Reference shuffled(const Arguments& a) {
  const Parameter& mask = a.overload.operands.back();
  return number_of(a.overload.type,
                   a.vectors[a.vectors[mask.first_lane + a.lane] % mask.first_lane]);
}

Table shuffles() {
  Table rows;
  for (const std::string name : {"shuffle", "shuffle2"}) {
    for (const std::string lanes : {"2", "4", "8", "16"}) {
      const std::string source = "T:" + lanes + ", ";
      rows.push_back({.name = name,
                      .signature = "T(" + source + (name == "shuffle" ? "" : source) + "unsigned)",
                      .reference = shuffled,
                      .widths = {2, 4, 8, 16},
                      .bound = vector_bound,
                      .kind = Kind::whole_vectors,
                      .keys = "/from_width=" + lanes});
    }
  }
  return rows;
}

Reference vector_step(const Arguments& a) {
  return static_cast<Exact>(a.overload.operands.front().stored_lanes());
}

}  // namespace

void add_relational_functions(Table& table) {
  add_rows(table, real_types(), relational_bound, real_relations());
  const Table others = {of_top_bits("any", false),
                        of_top_bits("all", true),
                        {.name = "vec_step",
                         .signature = "int:1(T)",
                         .reference = vector_step,
                         .bound = vector_bound,
                         .kind = Kind::whole_vectors}};
  for (Table rows : {selections(), shuffles(), others}) {
    for (Function& row : rows) {
      row.only_moves_bits = true;
    }
    add_rows(table, all_types(), relational_bound, rows);
  }
}

}  // namespace clvet::builtin
