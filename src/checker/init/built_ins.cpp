// The built-in functions of a dry run. Any other gives an unknown value.
#include <utility>

#include "init/machine.hpp"

namespace clvet::user_suite::init {
namespace {

bool has_part(std::string_view name, std::string_view part) {
  return name.find(part) != std::string_view::npos;
}

// The type in a name such as convert_int2_sat or as_uint.
const Type* type_named_in(std::string_view name) {
  const auto type = ElementType::named(split(name, '_').at(1));
  return type ? &number_type(*type, type->lanes) : nullptr;
}

Value unknown_like(const std::vector<Value>& arguments) {
  Value value = Value::of(NAN, scalar::f32);
  for (const Value& argument : arguments) {
    value.origins |= argument.origins;
  }
  if (!arguments.empty() && !arguments.front().is_pointer &&
      arguments.front().type->form == Type::Form::number) {
    value.type = arguments.front().type;
  }
  return value;
}

Value rounded_or_absolute(std::string_view name, Value value) {
  for (double& lane : value.lanes) {
    const double whole =
        name == "ceil" ? std::ceil(lane) : std::floor(lane + (name[0] == 'r' ? 0.5 : 0));
    lane = name.ends_with("abs") ? std::abs(lane) : whole;
  }
  return value;
}

}  // namespace

std::optional<Value> Machine::work_item_function(std::string_view name,
                                                 const std::vector<Value>& arguments) {
  if (name == "get_work_dim" || arguments.size() != 1 ||
      !(arguments[0].lanes[0] >= 0 && arguments[0].lanes[0] < 3)) {
    return std::nullopt;
  }
  const auto axis = static_cast<std::size_t>(arguments[0].lanes[0]);
  const std::size_t local = launch_.local[axis];
  const std::size_t global = launch_.global[axis];
  struct Answer {
    std::string_view name;
    std::size_t value;
    Origins origins;
  };
  const std::array<Answer, 8> answers = {{{"get_global_id", group_id[axis] * local + local_id[axis],
                                           from_group(axis) | from_local_id(axis)},
                                          {"get_local_id", local_id[axis], from_local_id(axis)},
                                          {"get_group_id", group_id[axis], from_group(axis)},
                                          {"get_global_size", global, 0},
                                          {"get_local_size", local, 0},
                                          {"get_enqueued_local_size", local, 0},
                                          {"get_num_groups", global / local, 0},
                                          {"get_global_offset", 0, 0}}};
  const Answer* answer = find_named(answers, name);
  if (answer == nullptr) {
    return std::nullopt;
  }
  trace.ids |= answer->origins;
  trace.scaled_groups |= name == "get_global_id" ? from_group(axis) : 0;
  trace.minds_group = trace.minds_group || !name.starts_with("get_global");
  return Value::of(static_cast<double>(answer->value), scalar::u64, answer->origins);
}

// An unknown number may lie beyond either bound, so now and then the bound is the result.
Value Machine::pick(bool wants_least, const Value& a, const Value& b) {
  Value result = apply(sign_of("+"), a, b);
  for (std::size_t lane = 0; lane < result.lanes.size(); ++lane) {
    const auto& [x, y] = std::tie(a.lanes[lane], b.lanes[lane]);
    const bool is_known = !std::isnan(x + y) || random_.bits() % 2 == 0;
    result.lanes[lane] = !is_known ? NAN : (wants_least ? std::fmin(x, y) : std::fmax(x, y));
  }
  return result;
}

std::optional<Value> Machine::arithmetic(std::string_view name,
                                         const std::vector<Value>& arguments) {
  const auto is = [&](std::size_t count, std::initializer_list<std::string_view> names) {
    return arguments.size() == count && contains(names, name);
  };
  if (is(3, {"mad24", "mad", "fma"}) || is(2, {"mul24"})) {
    const Value product = apply(sign_of("*"), arguments[0], arguments[1]);
    return arguments.size() == 3 ? apply(sign_of("+"), product, arguments[2]) : product;
  }
  if (is(2, {"min", "max", "fmin", "fmax"})) {
    return pick(name.ends_with("min"), arguments[0], arguments[1]);
  }
  if (is(3, {"clamp"})) {
    return pick(true, pick(false, arguments[0], arguments[1]), arguments[2]);
  }
  if (is(3, {"select"})) {
    return arguments[is_true(arguments[2]) ? 1 : 0];
  }
  if (is(1, {"abs", "fabs", "floor", "ceil", "round", "rint", "trunc"})) {
    return rounded_or_absolute(name, arguments[0]);
  }
  if (arguments.size() == 1 && (name.starts_with("convert_") || name.starts_with("as_"))) {
    const Type* type = type_named_in(name);
    const bool keeps_value = name.starts_with("convert_") || arguments[0].is_integer();
    return type != nullptr ? convert(keeps_value ? arguments[0] : unknown_like(arguments), *type)
                           : unknown_like(arguments);
  }
  return std::nullopt;
}

// vloadN(offset, pointer) and vstoreN(value, offset, pointer), with their forms for halves.
Value Machine::vector_access(std::string_view name, const std::vector<Value>& arguments) {
  const std::size_t digits = std::min(name.find_first_of("123468"), name.size());
  const std::size_t lanes = std::min<std::size_t>(
      parse_unsigned(split(name.substr(digits), '_').front()).value_or(1), 16);
  const std::size_t step = lanes == 3 && has_part(name, "a_half") ? 4 : lanes;
  Value place = arguments.back();
  if (!place.is_pointer || place.type->form != Type::Form::number) {
    return unknown_like({});
  }
  const Value first = apply(sign_of("*"), arguments[arguments.size() - 2],
                            Value::of(static_cast<double>(step), scalar::i64));
  place = apply(sign_of("+"), place, first);
  Value result = {
      &number_type(has_part(name, "half") ? scalar::f32 : place.type->number.lane(), lanes)};
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (name.starts_with("vstore")) {
      store(place, Value::of(lane < 4 ? arguments[0].lanes[lane] : NAN));
    } else if (const Value loaded = load(place); lane < 4) {
      result.lanes[lane] = loaded.lanes[0];
      result.origins |= loaded.origins;
    }
    place.lanes[0] += static_cast<double>(place.type->size);
  }
  return result;
}

// A counter in global memory begins at 0, as the test file will have it.
Value Machine::atomic(std::string_view name, const std::vector<Value>& arguments) {
  const Value& place = arguments.front();
  access(place, false, true);
  access(place, true, true);
  if (place.variable == Value::nowhere || !is_buffer(place.variable) || is_local_[place.variable]) {
    return Value::of(NAN, scalar::i32, from_atomic);
  }
  Usage& usage = trace.usages[place.variable - program_.variables.size()];
  usage.is_atomic = true;
  usage.is_exchanged = usage.is_exchanged || has_part(name, "xchg") || has_part(name, "exchange");
  double& counter = counters_[place.variable][std::fmax(place.lanes[0], -1)];
  const double addend = has_part(name, "add") && arguments.size() > 1 ? arguments[1].lanes[0] : NAN;
  return Value::of(std::exchange(counter, counter + (has_part(name, "inc") ? 1 : addend)) +
                       (usage.is_exchanged ? NAN : 0),
                   scalar::i32, from_atomic);
}

Value Machine::image_function(std::string_view name, const std::vector<Value>& arguments) {
  const auto size = [&](std::size_t axis) { return static_cast<double>(launch_.image[axis]); };
  if (name == "get_image_dim") {
    return {&number_type(scalar::i32, 4), {size(0), size(1), size(2), 0}};
  }
  const Value& image = arguments.front();
  if (name.starts_with("get_")) {
    return Value::of(size(name.ends_with("width") ? 0 : (name.ends_with("height") ? 1 : 2)));
  }
  const bool is_write = name.starts_with("write");
  Value pixel = {.type = &number_type(scalar::f32, 4), .origins = from_data};
  if (arguments.size() < 2 || image.variable == Value::nowhere || !is_buffer(image.variable)) {
    return pixel;
  }
  const std::size_t variable = image.variable - program_.variables.size();
  Usage& usage = trace.usages[variable];
  (is_write ? usage.is_written : usage.is_read) = true;
  usage.image_suffix = name.substr(name.find("image") + std::string_view("image").size());
  const Value& at = is_write ? arguments[1] : arguments.back();
  const bool is_clamped = !is_write && arguments.size() > 2 && arguments[1].lanes[0] != 0;
  double index = 0;
  for (std::size_t axis = std::min<std::size_t>(at.type->number.lanes, 3); axis-- > 0;) {
    if (!is_clamped && at.is_integer() && (at.lanes[axis] < 0 || at.lanes[axis] >= size(axis))) {
      trace.faults.emplace(variable, Fault::outside);
      return pixel;
    }
    index = index * size(axis) + at.lanes[axis];
  }
  if (is_write && index >= 0 && index < 0x1p32) {
    shared.note(variable, false, static_cast<std::uint64_t>(index), 1, true, who);
  }
  return pixel;
}

// The group's first work-item makes the whole copy.
void Machine::copy_in_group(const std::vector<Value>& arguments) {
  trace.minds_group = true;
  const double stride = arguments.size() > 4 ? arguments[3].lanes[0] : 1;
  for (std::size_t side = 0; side < 2 && who.item == 0; ++side) {
    Value place = arguments[side];
    const bool is_local = place.variable != Value::nowhere && is_local_[place.variable];
    for (std::size_t i = 0; static_cast<double>(i) < std::fmin(arguments[2].lanes[0], 1 << 12);
         ++i, ++trace.steps) {
      access(place, side == 0);
      place.lanes[0] += (is_local ? 1 : stride) * static_cast<double>(place.type->size);
    }
  }
}

Value Machine::call_built_in(std::string_view name, const std::vector<Value>& arguments) {
  if (const auto value = name.starts_with("get_") ? work_item_function(name, arguments)
                                                  : arithmetic(name, arguments)) {
    return *value;
  }
  if (name.ends_with("barrier") || name == "wait_group_events") {
    ++who.barriers;
    trace.minds_group = true;
  } else if ((name.starts_with("vload") || name.starts_with("vstore")) && arguments.size() > 1) {
    return vector_access(name, arguments);
  } else if (name.starts_with("atom") && !arguments.empty() && arguments[0].is_pointer) {
    return atomic(name, arguments);
  } else if (has_part(name, "_image") && !arguments.empty()) {
    return image_function(name, arguments);
  } else if (name.starts_with("async_work_group") && arguments.size() > 3) {
    copy_in_group(arguments);
  } else if (name != "prefetch") {
    trace.minds_group = trace.minds_group || has_part(name, "_group_");
    // As in sincos and fract, which return a second result.
    for (const Value& argument : arguments) {
      store(argument, unknown_like(arguments));
    }
  }
  return unknown_like(arguments);
}

}  // namespace clvet::user_suite::init
