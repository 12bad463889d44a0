// OpenCL C, "Vector Data Load and Store Functions". Each call has an array of its own, in which its
// index picks one of three offsets. Unless the function needs a vector's alignment, the pointer is
// one element into the array.
#include "oracle/builtin/functions/conversions.hpp"
#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

constexpr Bound memory_bound = {Basis::spec, "OpenCL C, \"Vector Data Load and Store Functions\""};

// Where in the array the vector begins. An aligned vector of three takes the room of four.
std::size_t first_element(const Arguments& a, Bits index, bool is_aligned) {
  const std::size_t width = a.overload.width;
  return is_aligned ? index % 3 * (width == 3 ? 4 : width) : 1 + index % 3 * width;
}

Reference loaded(const Arguments& a, bool is_aligned) {
  return a.number_at(1, first_element(a, a.bits_at(0, 0), is_aligned) + a.lane);
}

Reference stored_element(const Arguments& a, bool is_aligned) {
  const ScalarType& type = a.overload.type;
  const std::size_t lane = a.lane - first_element(a, a.bits_at(1, 0), is_aligned);
  if (lane >= a.overload.width) {
    // vstorea_half3 may write the padding.
    const bool is_padding = is_aligned && a.overload.width == 3 && lane == 3;
    return is_padding ? undefined() : a.overload.result().round(background, Rounding::toward_zero);
  }
  const Exact value = a.number_at(0, lane);
  // A subnormal half is never flushed, but the float that it comes from may be.
  const bool may_flush = !a.overload.function->only_moves_bits &&
                         !a.profile.of(type).has_subnormals &&
                         std::abs(value) < type.format().min_normal();
  return may_flush && value != 0 ? either(value, 0) : value;
}

// `element` is the array's type, and `suffix` follows the width in the function's name.
Function access(const std::string& name, const std::string& element,
                const std::string& suffix = {}) {
  const bool is_store = name.starts_with("vstore");
  const bool is_aligned = name.ends_with("a_half");
  const std::string pointer = is_aligned ? "p" : "p + 1";
  Function function = {
      .name = name,
      .signature = is_store ? "void(T, index, " + element + "[]*)" : "T(index, " + element + "[])",
      .reference =
          [=](const Arguments& a) {
            return is_store ? stored_element(a, is_aligned) : loaded(a, is_aligned);
          },
      .expression = name + "$" + suffix + (is_store ? "(x, y % 3, " : "(x % 3, ") + pointer + ")",
      .kind = Kind::whole_vectors,
      .judges_stored = is_store,
      .only_moves_bits = element == "T" || !is_store};
  if (element == "T" || is_aligned) {
    std::erase(function.widths, 1);
  }
  return function;
}

void add_in_each_space(Table& table, const Types& types, const Function& function) {
  for (std::size_t i = 0; i < space_names.size(); ++i) {
    Function row = function;
    row.space = static_cast<Space>(i);
    row.keys += "/space=" + std::string(space_names[i]);
    row.needs = row.space == Space::generic ? "__opencl_c_generic_address_space" : "";
    if (row.space != Space::constant_memory || !row.judges_stored) {
      add_rows(table, types, memory_bound, {row});
    }
  }
}

}  // namespace

void add_loads_and_stores(Table& table) {
  for (const char* name : {"vload", "vstore"}) {
    add_in_each_space(table, all_types(), access(name, "T"));
  }
  for (const char* name : {"vload_half", "vloada_half"}) {
    add_in_each_space(table, {scalar::f32}, access(name, "half"));
  }
  for (const char* name : {"vstore_half", "vstorea_half"}) {
    for (const RoundingMode& mode : rounding_modes) {
      Function function = access(name, "half", mode.suffix());
      function.keys = "/round=" + std::string(mode.name);
      function.rounding = mode.rounding.value_or(Rounding::nearest_even);
      add_in_each_space(table, {scalar::f32, scalar::f64}, function);
    }
  }
}

}  // namespace clvet::builtin
