// The table of OpenCL C's functions and operators whose result depends on their operands alone.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "numeric/array.hpp"
#include "numeric/bound.hpp"

namespace clvet::builtin {

// One value of any scalar type, as ScalarType::load_bits gives it.
using Bits = std::uint64_t;

Exact number_of(const ScalarType& type, Bits bits);
// A real type rounds to nearest. For an integer type, `number` must be one of its values.
Bits bits_of(const ScalarType& type, Exact number);

// What a case asks of a result. Each is a case of its own, so that one never hides another.
enum class Promise {
  accuracy,   // ordinary operands, with a result that is neither special nor subnormal
  special,    // zeros, infinities, NaN, poles, and whatever else has a prescribed result
  subnormal,  // an operand or the result is subnormal
  zero_sign,  // the sign of a result that is exactly zero
};

// The largest errors, in ulps. With 0, the result is correctly rounded.
struct Limits {
  double f16 = 0;
  double f32 = 0;
  double f64 = 0;
  double embedded_f16 = 0;
  double embedded_f32 = 0;
};

// A result may be off by the larger of the two.
struct Tolerance {
  double ulps = 0;
  Exact absolute = 0;
};

// The result of one call in one lane.
struct Reference {
  Reference(Exact its_value) : value(its_value) {}

  // Infinitely precise, or rounded to odd, which keeps any later rounding or comparison right.
  Exact value;
  std::optional<Exact> other = {};  // another result that is permitted
  bool is_defined = true;
  // Whether the specification prescribes the result, sign included. If unset, it does so for
  // operands that are zero, infinite or NaN, and for a result that is exactly one of those.
  std::optional<bool> is_prescribed = {};
  bool is_special = false;                  // it counts as special, whatever its operands are
  std::optional<Tolerance> tolerance = {};  // in place of the function's limits
  const Bound* bound = nullptr;             // in place of the function's
};

enum class Space { private_memory, global_memory, local_memory, constant_memory, generic };

constexpr std::array<std::string_view, 5> space_names = {"private", "global", "local", "constant",
                                                         "generic"};

// The build option that a function's limits belong to.
enum class Math { strict, relaxed, correctly_rounded };

enum class Kind {
  lane_by_lane,   // each lane of the result is computed from that lane of the operands
  whole_vectors,  // each lane of the result may depend on any lane of the operands
};

struct Arguments;

// One row of the table. Several rows may have one name, and differ in their types or their keys.
struct Function {
  std::string name;
  // "T(T, int)". Each type has the call's width, unless ":N" follows it to give it N lanes.
  //   T                  the call's type, which is one of `types`
  //   signed, unsigned   the integer type of T's size
  //   wide               the type of twice T's size
  //   promoted           T after integer promotion, which only scalars undergo
  //   bool               what a comparison of T gives
  //   index              one uint, from 0 to the number of T's bits
  //   X*                 a pointer that receives a second result
  //   X[], X[]*          a pointer to scalars that are read, or written; see `array_vectors`
  std::string signature;
  std::function<Reference(const Arguments&)> reference;
  Limits limits = {};
  // The call, with operands x, y, z and w and pointer p. "$" stands for a vector's width. If empty,
  // it is the name with the operands in order.
  std::string expression = {};

  std::vector<ScalarType> types = {};
  std::vector<std::size_t> widths = {1, 2, 3, 4, 8, 16};
  Bound bound = {};
  Kind kind = Kind::lane_by_lane;
  std::string_view type_key = "type";
  std::string keys = {};   // that tell it from other rows of its name: "/to=int/round=rtz"
  std::string needs = {};  // an extension, a feature macro, or "OpenCL C 2.0"
  Math math = Math::strict;
  std::vector<Promise> lacks = {};  // those that no input puts to the test

  Space space = Space::private_memory;  // of the pointer
  bool judges_stored = false;           // the row is about what is stored through the pointer
  int stored_modulus = 0;               // if set, only this remainder of what is stored is promised

  std::optional<Rounding> rounding = {};  // in place of the device's default
  bool only_moves_bits = false;           // so it flushes nothing, and keeps the sign of a zero
  bool always_may_flush = false;          // even on a device that claims subnormals
  std::string screen = {};                // its function in screens.cl, if that has another name
};

// An array has room for this many vectors. An offset picks one, and the rest must stay as they are.
constexpr std::size_t array_vectors = 4;
// What a pointer's target holds before a call, converted to its type. As a half, both of its bytes
// are `background_byte`.
constexpr double background = 85.3125;
constexpr int background_byte = 0x55;

struct Parameter : ElementType {
  bool is_array = false;
  bool is_index = false;
  std::size_t first_lane = 0;  // among the lanes of all the operands
};

// A function for one type and one width.
struct Overload {
  Overload(const Function& its_function, const ScalarType& its_type, std::size_t its_width);

  const Function* function;
  ScalarType type;
  std::size_t width;
  std::vector<Parameter> operands;
  std::size_t operand_lanes = 0;  // of all operands together
  std::optional<Parameter> returned;
  std::optional<Parameter> stored;

  const Parameter& result() const { return function->judges_stored ? *stored : *returned; }
  // The promises that it makes, the first of which is always `accuracy`.
  std::vector<Promise> promises() const;
  // Those that a device must support. An array of halves needs no support for half.
  std::vector<ScalarType> arithmetic_types() const;
  // The call in OpenCL C, with x, y, z, w and p for its arguments.
  std::string expression() const;
};

constexpr std::size_t most_operands = 4;
constexpr std::array<char, most_operands> operand_names = {'x', 'y', 'z', 'w'};

// One lane of each operand.
using Values = std::array<Bits, most_operands>;

// What a device promises of one real type.
struct Arithmetic {
  bool has_subnormals = true;
  bool has_inf_and_nan = true;
  bool rounds_to_nearest = true;  // or else toward zero
};

struct Profile {
  bool is_embedded = false;
  std::array<Arithmetic, 3> by_size = {};  // half, float, double

  const Arithmetic& of(const ScalarType& real) const { return by_size.at(real.size / 4); }
};

// What a reference is computed from.
struct Arguments {
  const Overload& overload;
  const Profile& profile;
  // For Kind::lane_by_lane.
  Values values = {};
  // For Kind::whole_vectors: every lane of every operand, and the lane of the result.
  std::span<const Bits> vectors = {};
  std::size_t lane = 0;

  Exact number(std::size_t operand) const {
    return number_of(overload.operands[operand], values[operand]);
  }
  Exact x() const { return number(0); }
  Exact y() const { return number(1); }
  Exact z() const { return number(2); }

  Bits bits_at(std::size_t operand, std::size_t its_lane) const {
    return vectors[overload.operands[operand].first_lane + its_lane];
  }
  Exact number_at(std::size_t operand, std::size_t its_lane) const {
    return number_of(overload.operands[operand], bits_at(operand, its_lane));
  }

  // Whether the device may take subnormals of this type for zero, in this function.
  bool may_flush(const ScalarType& type) const;
};

const std::vector<Function>& all_functions();

}  // namespace clvet::builtin
