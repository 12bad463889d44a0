#include "oracle/builtin/atomics.hpp"

namespace clvet::builtin {
namespace {

using Type = const ScalarType&;

struct AtomicOperation {
  std::string name;
  decltype(Atomic::apply) apply;
  Sharing sharing;
  bool is_extended;
};

std::vector<AtomicOperation> fetch_operations() {
  using enum Sharing;
  return {
      {"add", [](Type, Bits old, Bits y, Bits) { return old + y; }, same_operand, false},
      {"sub", [](Type, Bits old, Bits y, Bits) { return old - y; }, same_operand, false},
      {"xor", [](Type, Bits old, Bits y, Bits) { return old ^ y; }, same_operand, true},
      {"and", [](Type, Bits old, Bits y, Bits) { return old & y; }, own_operands, true},
      {"or", [](Type, Bits old, Bits y, Bits) { return old | y; }, own_operands, true},
      {"min",
       [](Type type, Bits old, Bits y, Bits) {
         return number_of(type, y) < number_of(type, old) ? y : old;
       },
       own_operands, true},
      {"max",
       [](Type type, Bits old, Bits y, Bits) {
         return number_of(type, y) > number_of(type, old) ? y : old;
       },
       own_operands, true},
  };
}

Bits exchanged(Type /*type*/, Bits /*old*/, Bits y, Bits /*z*/) {
  return y;
}

Bits exchanged_if_equal(Type /*type*/, Bits old, Bits y, Bits z) {
  return old == z ? y : old;
}

// `prefix` is "atomic_" or "atom_".
void add_legacy_atomics(std::vector<Atomic>& rows, const std::string& prefix,
                        const std::vector<ScalarType>& types) {
  const auto add = [&](const AtomicOperation& operation, const char* arguments) {
    const std::string name = prefix + operation.name;
    rows.push_back({name, "old = " + name + arguments, operation.apply, operation.sharing, types,
                    false, operation.is_extended});
  };
  for (const AtomicOperation& operation : fetch_operations()) {
    add(operation, "(p, y)");
  }
  add({"inc", [](Type, Bits old, Bits, Bits) { return old + 1; }, Sharing::same_operand}, "(p)");
  add({"dec", [](Type, Bits old, Bits, Bits) { return old - 1; }, Sharing::same_operand}, "(p)");
  add({"cmpxchg", exchanged_if_equal, Sharing::add_by_retries}, "(p, z, y)");
  add({"xchg", exchanged, Sharing::exchanges}, "(p, y)");
  if (prefix == "atomic_") {
    rows.back().types.push_back(scalar::f32);
  }
}

void add_c11_atomics(std::vector<Atomic>& rows, bool is_explicit) {
  const std::vector integers = {scalar::i32, scalar::u32, scalar::i64, scalar::u64};
  const std::vector with_reals = {scalar::i32, scalar::u32, scalar::i64,
                                  scalar::u64, scalar::f32, scalar::f64};
  const std::string suffix = is_explicit ? "_explicit" : "";
  const auto call = [&](const std::string& name, const std::string& arguments, int orders = 1) {
    const std::string order = orders == 2 ? ", RELAXED, RELAXED" : ", RELAXED";
    return "atomic_" + name + suffix + "(" + arguments + (is_explicit ? order + ", SCOPE)" : ")");
  };
  const auto add = [&](const std::string& name, const std::string& statement,
                       decltype(Atomic::apply) apply, Sharing sharing,
                       const std::vector<ScalarType>& types) {
    rows.push_back({"atomic_" + name + suffix, statement, apply, sharing, types, true});
  };
  for (const AtomicOperation& operation : fetch_operations()) {
    const std::string name = "fetch_" + operation.name;
    add(name, "old = " + call(name, "p, y"), operation.apply, operation.sharing, integers);
  }
  add("exchange", "old = " + call("exchange", "p, y"), exchanged, Sharing::exchanges, with_reals);
  add(
      "load", "old = " + call("load", "p"), [](Type, Bits old, Bits, Bits) { return old; },
      Sharing::none, with_reals);
  add("store", "old = " + call("load", "p") + "; " + call("store", "p, y"), exchanged,
      Sharing::none, with_reals);
  for (const std::string strength : {"strong", "weak"}) {
    const std::string name = "compare_exchange_" + strength;
    add(name,
        "COMPARE_EXCHANGE(" + call(name, "p, &old, y", 2) +
            (strength == "weak" ? ", true)" : ", false)"),
        exchanged_if_equal, Sharing::add_by_retries, integers);
  }
  if (is_explicit) {  // It has one form, which needs no more features than the explicit functions.
    rows.push_back({"atomic_init", "old = " + call("load", "p") + "; atomic_init(p, y)", exchanged,
                    Sharing::none, with_reals, true});
  }
  const std::string set = "old = " + call("flag_test_and_set", "p");
  add("flag_test_and_set", set, [](Type, Bits, Bits, Bits) { return Bits{1}; },
      Sharing::same_operand, {scalar::u32});
  rows.back().is_flag = true;
  add("flag_clear", set + "; " + call("flag_clear", "p"),
      [](Type, Bits, Bits, Bits) { return Bits{0}; }, Sharing::none, {scalar::u32});
  rows.back().is_flag = true;
}

}  // namespace

Strings Atomic::needs(const ScalarType& type, bool is_local) const {
  const std::string level = is_extended ? "_extended_atomics" : "_base_atomics";
  if (!is_c11) {
    const std::string of_32_bits = is_local ? "cl_khr_local_int32" : "cl_khr_global_int32";
    return name.starts_with("atom_")
               ? Strings{(type.size == 8 ? "cl_khr_int64" : of_32_bits) + level}
               : Strings();
  }
  Strings all = {"OpenCL C 2.0"};
  if (!name.ends_with("_explicit") && name != "atomic_init") {
    all.insert(all.end(), {"__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_device"});
  }
  if (type.size == 8) {
    all.insert(all.end(), {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
  }
  return all;
}

Bound Atomic::bound() const {
  if (is_flag) {
    return {Basis::spec, "OpenCL C, \"Atomic Flag Type and Operations\""};
  }
  return {Basis::spec, is_c11 ? "OpenCL C, \"Operations on Atomic Types\""
                              : "OpenCL C, \"OpenCL C 1.x Legacy Atomics\""};
}

const std::vector<Atomic>& all_atomics() {
  static const std::vector<Atomic> all = [] {
    std::vector<Atomic> rows;
    add_legacy_atomics(rows, "atomic_", {scalar::i32, scalar::u32});
    add_legacy_atomics(rows, "atom_", {scalar::i32, scalar::u32, scalar::i64, scalar::u64});
    add_c11_atomics(rows, false);
    add_c11_atomics(rows, true);
    return rows;
  }();
  return all;
}

}  // namespace clvet::builtin
