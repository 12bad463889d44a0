#include "init/machine.hpp"

namespace clvet::user_suite::init {
namespace {

// Of a larger variable, the rest is unknown.
constexpr std::size_t most_kept_bytes = 1 << 14;
constexpr double farthest_offset = 0x1p39;
constexpr Origins from_scalars = ~Origins{0} << first_scalar_bit;

// A 64-bit integer is taken to be signed, since a double would lose one that had wrapped.
double wrapped(double number, const ScalarType& type) {
  if (type.is_real()) {
    return number;
  }
  number = std::abs(number) < 0x1p53 ? std::trunc(number) : NAN;
  if (type.size == 8 || (number >= 0 && number < 128)) {
    return number;
  }
  const auto values = static_cast<double>(std::uint64_t{1} << (8 * type.size));
  const double lowest = type.kind == 'i' ? -values / 2 : 0;
  return number - std::floor((number - lowest) / values) * values;
}

// C's usual arithmetic conversions.
const Type& common_type(const Type& a, const Type& b) {
  const auto rank = [](const Type& type) {
    const ElementType& number = type.number;
    return std::tuple(number.lanes > 1, number.is_real(), number.size, number.kind == 'u');
  };
  const Type& higher = rank(a) < rank(b) ? b : a;
  const bool is_small = higher.number.size < 4 && higher.number.lanes == 1;
  return higher.form != Type::Form::number || is_small ? number_type(scalar::i32) : higher;
}

bool is_order(int sign) {
  return sign == sign_of("<") || sign == sign_of(">") || sign == sign_of("<=") ||
         sign == sign_of(">=");
}

Value apply_to_pointer(int sign, const Value& a, const Value& b) {
  if (a.is_pointer != b.is_pointer && (sign == sign_of("+") || sign == sign_of("-"))) {
    Value moved = a.is_pointer ? a : b;
    const std::size_t size = moved.type->name == "void" ? 1 : moved.type->size;
    moved.lanes[0] = apply_binary(
        sign, moved.lanes[0], (a.is_pointer ? b : a).lanes[0] * static_cast<double>(size), true);
    moved.origins = a.origins | b.origins;
    return moved;
  }
  // A pointer to a variable is not null.
  const bool is_same = a.variable == b.variable;
  const auto size = static_cast<double>(a.type->size);
  return Value::of(
      apply_binary(sign, is_same ? a.lanes[0] / size : 1, is_same ? b.lanes[0] / size : 0, true));
}

}  // namespace

Machine::Machine(const Program& program, const Function& kernel, const DryLaunch& launch)
    : shared(trace),
      program_(program),
      kernel_(kernel),
      launch_(launch),
      scalars_(scalars_of(program, kernel)),
      cells_(program.variables.size()) {
  trace.usages.resize(program.variables.size());
  for (const Variable& variable : program.variables) {
    is_local_.push_back(variable.has("local") && variable.type->form != Type::Form::pointer);
  }
  for (const Variable& variable : program.variables) {
    is_local_.push_back(variable.has("local"));
  }
}

void Machine::pass_arguments() {
  for (const std::size_t parameter : kernel_.parameters) {
    // A sampler that a test file gives keeps coordinates within the image.
    const bool is_sampler = program_.variables[parameter].type->form == Type::Form::sampler;
    *cell_at(place_of(parameter), 0) = {is_sampler ? 1.0 : 0.0, 0, buffer_of(parameter)};
  }
  for (std::size_t i = 0; i < scalars_.size(); ++i) {
    if (Cell* cell = cell_at(place_of(scalars_[i].variable), scalars_[i].offset)) {
      *cell = {launch_.scalars[i], from_scalar(i)};
    }
  }
}

Value Machine::place_of(std::size_t variable) const {
  return {program_.variables[variable].type, {0}, 0, true, variable};
}

Machine::Cell* Machine::cell_at(const Value& place, std::size_t more_bytes) {
  const std::size_t byte = static_cast<std::size_t>(place.lanes[0]) + more_bytes;
  std::vector<Cell>& cells = cells_[place.variable];
  if (byte >= cells.size() && byte < most_kept_bytes) {
    cells.resize(byte + 1);
  }
  return byte < cells.size() ? &cells[byte] : nullptr;
}

void Machine::note_usage(const Value& place, bool is_write) {
  const std::size_t parameter = place.variable - program_.variables.size();
  Usage& usage = trace.usages[parameter];
  (is_write ? usage.is_written : usage.is_read) = true;
  (is_write ? usage.written_at : usage.read_at) |= place.origins;
  const Type& type = *place.type;
  const Type* lane =
      &number_type(type.form == Type::Form::number ? type.number.lane() : scalar::u8);
  usage.lane = usage.lane == nullptr || usage.lane == lane ? lane : &number_type(scalar::u8);
  usage.widest_access = std::max(usage.widest_access, type.size);
  const double offset = place.lanes[0];
  if (!(std::abs(offset) < farthest_offset)) {
    usage.has_unknown_index = true;
    return;
  }
  const Type* target = program_.variables[parameter].type->target;
  const bool is_bytes = target == nullptr || target->form == Type::Form::unknown;
  const double row = probing_stride * static_cast<double>(is_bytes ? 1 : target->size);
  const double in_row = std::fmod(offset, row);
  usage.end = std::max(usage.end, offset + static_cast<double>(type.size));
  if ((place.origins & from_data) != 0) {
    usage.data_end = std::max(usage.data_end, offset + static_cast<double>(type.size));
  }
  usage.row_end =
      std::max(usage.row_end, in_row < row / 2 ? in_row + static_cast<double>(type.size) : 0);
}

bool Machine::access(const Value& place, bool is_write, bool is_atomic) {
  if (!place.is_pointer || place.variable == Value::nowhere) {
    return false;
  }
  const bool is_argument = is_buffer(place.variable);
  const std::size_t variable = place.variable % program_.variables.size();
  if (is_argument) {
    note_usage(place, is_write);
  }
  const double offset = place.lanes[0];
  if (!(std::abs(offset) < farthest_offset)) {
    return false;
  }
  const std::size_t size = place.type->size;
  if (offset < 0 || (!is_argument && static_cast<std::size_t>(offset) + size >
                                         program_.variables[variable].type->size)) {
    trace.faults.emplace(variable, Fault::outside);
    return false;
  }
  if (!is_argument && !is_local_[place.variable]) {
    return true;
  }
  const auto byte = static_cast<std::uint64_t>(offset);
  if (byte % place.type->alignment != 0) {
    trace.faults.emplace(variable, Fault::misaligned);
  }
  if (!is_atomic) {
    shared.note(variable, is_local_[place.variable], byte, size, is_write, who);
  }
  return false;
}

// Integers are as a test file fills them by default, with the ends of that range most likely.
Value Machine::data_at(const Value& place) {
  const Type& type = *place.type;
  Value value = {.type = &type, .origins = from_data};
  if (!value.is_integer() || place.variable == Value::nowhere || !is_buffer(place.variable) ||
      is_local_[place.variable]) {
    return value;
  }
  const Interval range = type.number.size == 1 ? type.number.range() : Interval{0, 100};
  for (double& lane : value.lanes) {
    lane = std::round(
        std::clamp(random_.uniform(2 * range.low - range.high, 2 * range.high - range.low),
                   range.low, range.high));
  }
  if (launch_.integers_are_indices && type.number.size > 1) {
    value.lanes.fill(std::floor(place.lanes[0] / static_cast<double>(type.number.size)));
  }
  return value;
}

Value Machine::load(const Value& place) {
  const Type& type = *place.type;
  if (type.form == Type::Form::array) {
    return {type.target, place.lanes, place.origins, true, place.variable};
  }
  const bool is_kept = access(place, false);
  if (type.form == Type::Form::record) {
    return {&type, place.lanes, place.origins, false, is_kept ? place.variable : Value::nowhere};
  }
  const bool is_pointer = type.form == Type::Form::pointer;
  if (!is_kept) {
    return is_pointer ? Value{.type = type.target, .is_pointer = true} : data_at(place);
  }
  Value value = {.type = is_pointer ? type.target : &type, .is_pointer = is_pointer};
  for (std::size_t lane = 0; lane < std::min<std::size_t>(type.number.lanes, 4); ++lane) {
    if (const Cell* cell = cell_at(place, lane * type.number.size)) {
      value.lanes[lane] = cell->number;
      value.origins |= cell->origins | place.origins;
      value.variable = cell->variable;
    }
  }
  if (type.number.lanes == 1) {
    value.lanes.fill(value.lanes[0]);
  }
  return value;
}

void Machine::store(const Value& place, const Value& value) {
  const Type& type = *place.type;
  if (!access(place, true)) {
    return;
  }
  if (type.form == Type::Form::record) {
    const bool is_known =
        value.type == &type && !value.is_pointer && value.variable != Value::nowhere;
    for (std::size_t byte = 0; byte < std::min(type.size, most_kept_bytes); ++byte, ++trace.steps) {
      const Cell* from = is_known ? cell_at(value, byte) : nullptr;
      const Cell copy = from != nullptr ? *from : Cell{.origins = from_data};
      if (Cell* to = cell_at(place, byte)) {
        *to = copy;
      }
    }
    return;
  }
  const Value converted = convert(value, type);
  for (std::size_t lane = 0; lane < std::min<std::size_t>(type.number.lanes, 4); ++lane) {
    if (Cell* cell = cell_at(place, lane * type.number.size)) {
      *cell = {converted.lanes[lane], converted.origins, converted.variable};
    }
  }
}

Value Machine::convert(Value value, const Type& type) const {
  value.is_pointer = type.form == Type::Form::pointer;
  if (type.form == Type::Form::record && value.type != &type) {
    return {&type};
  }
  value.type = value.is_pointer ? type.target : &type;
  if (type.form == Type::Form::number) {
    value.variable = Value::nowhere;
    for (std::size_t lane = 0; lane < value.lanes.size(); ++lane) {
      value.lanes[lane] = lane == 0 || type.number.lanes > 1
                              ? wrapped(value.lanes[lane], type.number)
                              : value.lanes[0];
    }
  }
  return value;
}

void Machine::note_limit(int sign, const Value& a, const Value& b) {
  const auto is_limit = [](const Value& value) {
    return (value.origins & from_scalars) != 0 && (value.origins & ~from_scalars) == 0;
  };
  // Between two scalars, the one that is not zero is the limit and the other a counter.
  const bool is_right = is_limit(b) && (!is_limit(a) || b.lanes[0] > a.lanes[0]);
  if (!a.is_integer() || !b.is_integer() || !(is_right || is_limit(a))) {
    return;
  }
  const bool is_strict = sign == sign_of("<") || sign == sign_of(">=");
  const Limit limit = {(is_right ? a : b).origins & ~from_scalars, (is_right ? b : a).origins,
                       is_right != is_strict};
  if (limits_.insert(limit).second) {
    trace.limits.push_back(limit);
  }
}

Value Machine::apply(int sign, const Value& a, const Value& b) {
  if (a.is_pointer || b.is_pointer) {
    return apply_to_pointer(sign, a, b);
  }
  const Type& type = common_type(*a.type, *b.type);
  Value result = {.type = &type, .origins = a.origins | b.origins};
  const bool is_integer = !type.number.is_real();
  if (is_integer && (sign == sign_of("/") || sign == sign_of("%"))) {
    if (b.lanes[0] == 0 && (b.origins & from_data) == 0) {
      trace.faults.emplace(0, Fault::division_by_zero);
    }
    if (a.origins != 0 && a.origins < from_local_id(0) && b.origins > from_atomic) {
      trace.quotients.emplace(a.origins, b.origins);
    }
  } else if (is_order(sign)) {
    note_limit(sign, a, b);
  } else if ((sign == sign_of("*") || sign == sign_of("<<")) &&
             (a.origins == 0 || b.origins == 0) && (result.origins & from_ids) < from_local_id(0)) {
    trace.scaled_groups |= result.origins;
  }
  // An unsigned number that has wrapped is larger than any other.
  const auto operand = [&](double number) {
    return number < 0 && type.number.kind == 'u' && is_order(sign) ? 0x1p60 : number;
  };
  for (std::size_t lane = 0; lane < result.lanes.size(); ++lane) {
    result.lanes[lane] = lane > 0 && type.number.lanes == 1
                             ? result.lanes[0]
                             : wrapped(apply_binary(sign, operand(a.lanes[lane]),
                                                    operand(b.lanes[lane]), is_integer),
                                       type.number);
  }
  return result;
}

bool Machine::is_true(const Value& value) {
  if (value.is_pointer) {
    return value.variable != Value::nowhere;
  }
  return std::isnan(value.lanes[0]) ? random_.bits() % 2 == 0 : value.lanes[0] != 0;
}

}  // namespace clvet::user_suite::init
