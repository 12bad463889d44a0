// OpenCL C, "Integer Functions".
#include <bit>

#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

constexpr Bound integer_bound = {Basis::spec, "OpenCL C, \"Integer Functions\""};

struct Integers {
  Int128 x;
  Int128 y;
  Int128 z;
  int bits;  // of the call's type

  // The operand as if its type were unsigned.
  Bits pattern() const { return static_cast<Bits>(x) & (~Bits{0} >> (64 - bits)); }
};

using IntegerOperation = Int128 (*)(const Integers&);

Integers integers_of(const Arguments& a) {
  const auto operand = [&](std::size_t i) {
    return i < a.overload.operands.size() ? integer(a, i) : 0;
  };
  return {operand(0), operand(1), operand(2), bit_count(a.overload.type)};
}

Exact saturated(const ScalarType& type, Int128 value) {
  // Rounding a value that is too wide for an Exact leaves it beyond every type's range.
  return type.round(static_cast<Exact>(value), Rounding::toward_zero);
}

ReferenceFunction wrapping(IntegerOperation operation) {
  return
      [=](const Arguments& a) { return wrapped(a.overload.result(), operation(integers_of(a))); };
}

ReferenceFunction saturating(IntegerOperation operation) {
  return
      [=](const Arguments& a) { return saturated(a.overload.result(), operation(integers_of(a))); };
}

// The product of two ulongs may not fit an Int128, but has no negative factor.
Int128 high_product(const Integers& i) {
  if (i.x < 0 || i.y < 0) {
    return (i.x * i.y) >> i.bits;
  }
  return static_cast<Int128>((static_cast<Uint128>(i.x) * static_cast<Uint128>(i.y)) >> i.bits);
}

Int128 product_and_sum(const Integers& i) {
  constexpr Int128 beyond_any_type = Int128{1} << 100;
  Int128 product = 0;
  const bool overflows = __builtin_mul_overflow(i.x, i.y, &product);
  return overflows ? beyond_any_type : std::min(product, beyond_any_type) + i.z;
}

Int128 rotated(const Integers& i) {
  const auto count = static_cast<int>(i.y & (i.bits - 1));
  const Uint128 pattern = i.pattern();
  return static_cast<Int128>(pattern << count | pattern >> (i.bits - count));
}

Int128 reversed(const Integers& i) {
  Int128 result = 0;
  for (int bit = 0; bit < i.bits; ++bit) {
    result = result << 1 | (i.x >> bit & 1);
  }
  return result;
}

Reference integer_clamp(const Arguments& a) {
  return a.y() <= a.z() ? std::clamp(a.x(), a.y(), a.z()) : undefined();
}

// mad_hi and mad24 are defined by an addition, whose signed overflow is undefined.
Reference product_plus(const Arguments& a, Int128 product) {
  const ScalarType& type = a.overload.type;
  const Int128 sum = static_cast<Int128>(wrapped(type, product)) + integers_of(a).z;
  const Exact result = wrapped(type, sum);
  return type.kind == 'i' && static_cast<Int128>(result) != sum ? undefined() : result;
}

// For mul24 and mad24, which keep the low 32 bits. Wider factors are implementation-defined.
Reference product_of_24_bits(const Arguments& a) {
  const Integers i = integers_of(a);
  const Int128 least = a.overload.type.kind == 'i' ? -(1 << 23) : 0;
  const auto fits = [&](Int128 factor) { return factor >= least && factor < least + (1 << 24); };
  return fits(i.x) && fits(i.y) ? product_plus(a, i.x * i.y) : undefined();
}

Reference inserted_field(const Arguments& a) {
  const Bits offset = a.values[2];
  const Bits count = a.values[3];
  if (offset + count > 8 * a.overload.type.size) {
    return undefined();
  }
  const Int128 mask = ((Int128{1} << count) - 1) << offset;
  return wrapped(a.overload.type, (integer(a, 0) & ~mask) | (integer(a, 1) << offset & mask));
}

Reference extracted_field(const Arguments& a) {
  const Bits offset = a.values[1];
  const Bits count = a.values[2];
  if (offset + count > 8 * a.overload.type.size) {
    return undefined();
  }
  const Int128 values = Int128{1} << count;
  const Int128 field = integer(a, 0) >> offset & (values - 1);
  const bool is_negative = a.overload.result().kind == 'i' && count > 0 && field >= values / 2;
  return static_cast<Exact>(is_negative ? field - values : field);
}

Table usual_integer_rows() {
  using I = const Integers&;
  return {
      {"abs", "unsigned(T)", wrapping([](I i) { return std::max(i.x, -i.x); })},
      {"abs_diff", "unsigned(T, T)", wrapping([](I i) { return std::max(i.x - i.y, i.y - i.x); })},
      {"add_sat", "T(T, T)", saturating([](I i) { return i.x + i.y; })},
      {"sub_sat", "T(T, T)", saturating([](I i) { return i.x - i.y; })},
      {"hadd", "T(T, T)", wrapping([](I i) { return (i.x + i.y) >> 1; })},
      {"rhadd", "T(T, T)", wrapping([](I i) { return (i.x + i.y + 1) >> 1; })},
      {"mul_hi", "T(T, T)", wrapping(high_product)},
      {"mad_hi", "T(T, T, T)",
       [](const Arguments& a) { return product_plus(a, high_product(integers_of(a))); }},
      {"mad_sat", "T(T, T, T)", saturating(product_and_sum)},
      {"rotate", "T(T, T)", wrapping(rotated)},
      {"popcount", "T(T)", wrapping([](I i) -> Int128 { return std::popcount(i.pattern()); })},
      {"clz", "T(T)",
       wrapping([](I i) -> Int128 { return std::countl_zero(i.pattern()) - (64 - i.bits); })},
      {.name = "ctz",
       .signature = "T(T)",
       .reference =
           wrapping([](I i) -> Int128 { return std::min(std::countr_zero(i.pattern()), i.bits); }),
       .needs = "OpenCL C 2.0"},
      {.name = "upsample",
       .signature = "wide(T, unsigned)",
       .reference = wrapping([](I i) { return i.x << i.bits | i.y; }),
       .types = {scalar::i8, scalar::u8, scalar::i16, scalar::u16, scalar::i32, scalar::u32}},
  };
}

Table extended_bit_rows() {
  Table rows = {
      {"bit_reverse", "T(T)", wrapping(reversed)},
      {"bitfield_insert", "T(T, T, index, index)", inserted_field},
      {"bitfield_extract_signed", "signed(T, index, index)", extracted_field},
      {"bitfield_extract_unsigned", "unsigned(T, index, index)", extracted_field},
  };
  for (Function& row : rows) {
    row.needs = "cl_khr_extended_bit_ops";
  }
  return rows;
}

// Byte `lane` of a vector of four, or of a uint that packs them with the first at its low end.
Int128 byte_of(const Arguments& a, std::size_t operand, std::size_t lane, bool is_signed) {
  const bool is_packed = a.overload.operands[operand].lanes == 1;
  const Bits bits = is_packed ? a.bits_at(operand, 0) >> 8 * lane : a.bits_at(operand, lane);
  return static_cast<Int128>(wrapped(is_signed ? scalar::i8 : scalar::u8, bits));
}

// `signs` has an 's' or a 'u' for each of the two operands.
Function byte_dot_product(const std::string& signs, bool is_packed, bool accumulates) {
  const std::string sum = signs == "uu" ? "uint" : "int";
  const auto bytes = [&](char sign) { return sign == 's' ? "char" : "uchar"; };
  const std::string operands =
      is_packed ? "uint, uint" : std::string(bytes(signs[0])) + ", " + bytes(signs[1]);
  Function function = {
      .name = accumulates ? "dot_acc_sat" : "dot",
      .signature = sum + ":1(" + operands + (accumulates ? ", " + sum + ":1)" : ")"),
      .reference =
          [=](const Arguments& a) {
            auto total = static_cast<Int128>(accumulates ? a.number_at(2, 0) : 0);
            for (std::size_t lane = 0; lane < 4; ++lane) {
              total += byte_of(a, 0, lane, signs[0] == 's') * byte_of(a, 1, lane, signs[1] == 's');
            }
            return saturated(a.overload.result(), total);
          },
      .types = {is_packed ? scalar::u32 : row_named(scalar::all, bytes(signs[0]))},
      .widths = {is_packed ? 1U : 4U},
      .kind = Kind::whole_vectors,
      .needs = "__opencl_c_integer_dot_product_input_4x8bit"};
  if (is_packed) {
    function.name += "_4x8packed_" + signs + "_" + sum;
    function.needs += "_packed";
  } else {
    function.keys = std::string("/with=") + bytes(signs[1]);
  }
  return function;
}

Table byte_dot_rows() {
  Table rows;
  for (const bool is_packed : {false, true}) {
    for (const bool accumulates : {false, true}) {
      for (const char* signs : {"uu", "ss", "us", "su"}) {
        rows.push_back(byte_dot_product(signs, is_packed, accumulates));
      }
    }
  }
  return rows;
}

}  // namespace

void add_integer_functions(Table& table) {
  const auto larger = [](const Arguments& a) { return std::max(a.x(), a.y()); };
  const auto smaller = [](const Arguments& a) { return std::min(a.x(), a.y()); };
  for (const Table& rows :
       {usual_integer_rows(), with_scalar_form({"max", "T(T, T)", larger}, "T(T, T:1)"),
        with_scalar_form({"min", "T(T, T)", smaller}, "T(T, T:1)"),
        with_scalar_form({"clamp", "T(T, T, T)", integer_clamp}, "T(T, T:1, T:1)"),
        extended_bit_rows(), byte_dot_rows()}) {
    add_rows(table, integer_types(), integer_bound, rows);
  }
  add_rows(table, {scalar::i32, scalar::u32}, integer_bound,
           {{"mul24", "T(T, T)", product_of_24_bits}, {"mad24", "T(T, T, T)", product_of_24_bits}});
}

}  // namespace clvet::builtin
