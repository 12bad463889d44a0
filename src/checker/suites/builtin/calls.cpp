#include "suites/builtin/calls.hpp"

#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

std::string describe_value(const ScalarType& type, Bits bits) {
  const Exact number = number_of(type, bits);
  return type.is_real() ? describe_number(static_cast<double>(number)) : describe_exact(number);
}

// std::shuffle differs between libraries.
void shuffle(std::vector<Calls::Input>& inputs, Random& random) {
  for (std::size_t rest = inputs.size(); rest > 1; --rest) {
    std::swap(inputs[rest - 1], inputs[random.bits() % rest]);
  }
}

}  // namespace

Calls::Summary::Summary(const Expected& expected)
    : is_defined(expected.is_defined),
      basis(static_cast<std::uint8_t>(is_defined ? expected.bound->basis : Basis::spec)) {
  for (int promise = 0; promise <= static_cast<int>(Promise::zero_sign); ++promise) {
    if (expected.tests(static_cast<Promise>(promise))) {
      promises = static_cast<std::uint8_t>(promises | 1 << promise);
    }
  }
}

std::span<const Bits> Calls::operands(std::size_t call) const {
  return std::span(operands_).subspan(call * overload_.operand_lanes, overload_.operand_lanes);
}

std::span<const Expected* const> Calls::expected(std::size_t call) const {
  const std::size_t lanes = overload_.result().lanes;
  return std::span(expected_).subspan(call * lanes, lanes);
}

bool Calls::tests(std::size_t call, Promise promise) const {
  const std::size_t lanes = overload_.result().lanes;
  return std::ranges::any_of(std::span(summaries_).subspan(call * lanes, lanes),
                             [&](const Summary& lane) { return lane.tests(promise); });
}

void Calls::add(std::span<const Bits> operands) {
  const std::size_t before = expected_.size();
  bool is_defined = true;
  for (std::size_t lane = 0; lane < overload_.result().lanes && is_defined; ++lane) {
    expected_.push_back(&oracle_->expect(overload_, operands, lane));
    // The padding of an array may be left open, which harms no other element.
    is_defined = expected_.back()->is_defined || overload_.result().is_array;
  }
  if (is_defined) {
    operands_.insert(operands_.end(), operands.begin(), operands.end());
    for (const Expected* lane : std::span(expected_).subspan(before)) {
      summaries_.emplace_back(*lane);
    }
  } else {
    expected_.resize(before);
  }
}

void Calls::add_lanes(std::span<const Input> inputs) {
  const bool has_all_lanes = std::ranges::all_of(
      overload_.operands, [&](const Parameter& one) { return one.lanes == overload_.width; });
  std::vector<Bits> call(overload_.operand_lanes);
  for (std::size_t first = 0; first < inputs.size(); first += overload_.width) {
    for (std::size_t i = 0; i < overload_.operands.size(); ++i) {
      const Parameter& operand = overload_.operands[i];
      for (std::size_t lane = 0; lane < operand.lanes; ++lane) {
        call[operand.first_lane + lane] = inputs[(first + lane) % inputs.size()].values.at(i);
      }
    }
    if (!has_all_lanes) {
      add(call);
      continue;
    }
    operands_.insert(operands_.end(), call.begin(), call.end());
    for (std::size_t lane = 0; lane < overload_.width; ++lane) {
      summaries_.emplace_back(
          *expected_.emplace_back(inputs[(first + lane) % inputs.size()].expected));
    }
  }
}

Calls Calls::subset(std::span<const std::size_t> calls) const {
  const auto take = [&](auto& to, const auto& from, std::size_t lanes) {
    to.reserve(calls.size() * lanes);
    for (const std::size_t call : calls) {
      const std::span own = std::span(from).subspan(call * lanes, lanes);
      to.insert(to.end(), own.begin(), own.end());
    }
  };
  Calls some(overload_, oracle_);
  take(some.operands_, operands_, overload_.operand_lanes);
  take(some.expected_, expected_, overload_.result().lanes);
  take(some.summaries_, summaries_, overload_.result().lanes);
  return some;
}

Calls Calls::testing(Promise promise) const {
  std::vector<std::size_t> chosen;
  for (std::size_t call = 0; call < count(); ++call) {
    if (tests(call, promise)) {
      chosen.push_back(call);
    }
  }
  return subset(chosen);
}

Array Calls::operand_array(std::size_t operand) const {
  const Parameter& type = overload_.operands[operand];
  Array array(type, {count()});
  for (std::size_t call = 0; call < count(); ++call) {
    const std::span lanes = operands(call).subspan(type.first_lane, type.lanes);
    for (std::size_t lane = 0; lane < type.lanes; ++lane) {
      type.store_bits(array.at(call * type.lanes + lane), lanes[lane]);
    }
  }
  return array;
}

std::string Calls::describe_operands(std::size_t call, std::optional<std::size_t> lane) const {
  Strings parts;
  for (std::size_t i = 0; i < overload_.operands.size(); ++i) {
    const Parameter& type = overload_.operands[i];
    Strings values;
    for (std::size_t own = 0; own < type.lanes; ++own) {
      if (!lane || own == *lane || type.lanes == 1) {
        values.push_back(describe_value(type, operands(call)[type.first_lane + own]));
      }
    }
    parts.push_back(fmt::format("{} = {}", type.is_array ? 'p' : operand_names.at(i),
                                values.size() == 1 ? values[0] : "(" + join(values, ", ") + ")"));
  }
  return join(parts, ", ");
}

std::string Calls::describe(std::size_t call, std::size_t lane) const {
  const Parameter& result = overload_.result();
  std::string place;
  if (overload_.function->judges_stored) {
    place = result.is_array ? fmt::format("p[{}] after ", lane) : "*p after ";
  }
  if (result.lanes > 1 && !result.is_array) {
    place = fmt::format("lane {} of {}", lane, place);
  }
  return fmt::format("{}{}, with {}", place, overload_.expression(),
                     describe_operands(call, std::nullopt));
}

std::string Calls::describe_inputs(std::size_t call, std::size_t lane) const {
  const bool is_by_lane = overload_.function->kind == Kind::lane_by_lane;
  return describe_operands(call, is_by_lane ? std::optional(lane) : std::nullopt);
}

CallSource::CallSource(const Function& function, const ScalarType& type, const Profile& profile,
                       Effort effort, std::uint64_t seed)
    : function_(&function),
      type_(type),
      effort_(effort),
      seed_(derive_seed(seed, function.name + function.keys + std::string(type.name))),
      oracle_(std::make_shared<Oracle>(profile)) {
  if (function.kind == Kind::lane_by_lane) {
    Random random(seed_);
    inputs_ = lane_inputs({function, type, 1}, effort, *oracle_, random);
  }
}

Calls CallSource::shuffled_calls(const Overload& overload, bool also_in_order) const {
  Random random(seed_ + overload.width);
  Calls calls(overload, oracle_);
  if (function_->kind == Kind::whole_vectors) {
    const std::vector<Bits> operands = vector_inputs(overload, effort_, random);
    for (std::size_t first = 0; first < operands.size(); first += overload.operand_lanes) {
      calls.add(std::span(operands).subspan(first, overload.operand_lanes));
    }
    return calls;
  }
  std::vector<Calls::Input>& defined = defined_.at(overload.width > 1 ? 1 : 0);
  if (defined.empty()) {
    for (const Values& values : inputs_) {
      // One undefined lane would cost a vector all of its others.
      if (const Expected& expected = oracle_->expect(overload, values); expected.is_defined) {
        defined.push_back({values, &expected});
      }
    }
  }
  std::vector<Calls::Input> inputs = defined;
  if (also_in_order) {
    calls.add_lanes(inputs);
  }
  if (!also_in_order || overload.width > 1) {
    shuffle(inputs, random);
    calls.add_lanes(inputs);
  }
  return calls;
}

Calls CallSource::calls(std::size_t width) const {
  return shuffled_calls({*function_, type_, width}, true);
}

Calls CallSource::few_calls(std::size_t width) const {
  const Overload overload(*function_, type_, width);
  const Calls all = shuffled_calls(overload, false);
  constexpr std::size_t scalar_calls = 40;
  constexpr std::size_t vector_lanes = 8;
  const std::size_t wanted = width == 1 ? scalar_calls : cl::divide_up(vector_lanes, width);
  std::vector<std::size_t> chosen;
  // Each round takes one more call for each promise.
  for (std::size_t round = 0; round < wanted && chosen.size() < wanted; ++round) {
    for (const Promise promise : overload.promises()) {
      const auto tests = [&](std::size_t call) { return all.tests(call, promise); };
      if (round == 0 && std::ranges::any_of(chosen, tests)) {
        continue;
      }
      for (std::size_t call = 0; call < all.count(); ++call) {
        if (tests(call) && !contains(chosen, call)) {
          chosen.push_back(call);
          break;
        }
      }
    }
  }
  return all.subset(chosen);
}

}  // namespace clvet::builtin_suite
