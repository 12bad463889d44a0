#include "harness/trial.hpp"

#include <bit>

#include "text/format.hpp"

namespace clvet {

void Trial::round_trip() {
  upload();
  launch();
  download();
}

void OperandTrial::upload() {
  for (Operand& operand : operands_) {
    operand.upload();
  }
}

void OperandTrial::download() {
  for (Operand& operand : operands_) {
    operand.download();
  }
}

Verdict OperandTrial::judge(const Bytes* reference) const {
  for (const Operand& operand : operands_) {
    if (Verdict damage = operand.find_damage()) {
      return damage;
    }
  }
  return judge_values(reference);
}

Bytes OperandTrial::outputs() const {
  Bytes all;
  for (const Operand& operand : operands_) {
    if (operand.role() != Role::input) {
      const Bytes packed = operand.packed_result();
      all.insert(all.end(), packed.begin(), packed.end());
    }
  }
  return all;
}

void OperandTrial::round_trip() {
  for (Operand& operand : operands_) {
    operand.send();
  }
  launch();
  for (Operand& operand : operands_) {
    operand.receive();
  }
}

std::string OperandTrial::c_program_of(const Device& device, const CaseId& id, Reproducer call,
                                       const std::vector<ScalarType>& types) const {
  std::string before;
  std::string after = "CHECK(clFinish(queue));\n";
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    before += operands_[i].c_definition(types.empty() ? scalar::u8 : types[i]);
    after += operands_[i].c_download();
  }
  call.id = id.str();
  call.problem = describe();
  call.statements = before + "\n" + call.statements + after;
  return c_program(device, call);
}

std::string OperandTrial::c_verdict_on_damage() const {
  for (const Operand& operand : operands_) {
    if (const auto byte = operand.first_damage()) {
      return operand.c_unchanged(*byte);
    }
  }
  return "";
}

bool Tally::wants_evidence() const {
  constexpr std::size_t all_up_to = 16;
  // Beyond those, four in each doubling, at an odd step so as not to keep to one column.
  const bool in_sample = wrong_ < all_up_to || wrong_ % (std::bit_floor(wrong_) / 4 + 1) == 0;
  return wrong_ == 0 || (in_sample && !first_.patterns.empty());
}

void Tally::take(Evidence evidence) {
  if (wrong_ == 0) {
    first_ = std::move(evidence);
    first_index_ = judged_;
    return;
  }
  std::erase_if(first_.patterns,
                [&](const std::string& pattern) { return !contains(evidence.patterns, pattern); });
}

Verdict Tally::verdict(std::string_view noun) const {
  if (wrong_ == 0) {
    return std::nullopt;
  }
  Failure failure(
      first_.bound,
      fmt::format("{} of {} {} wrong", wrong_, counted(judged_, noun), wrong_ == 1 ? "is" : "are"),
      first_.input, first_.got, first_.allowed,
      first_.patterns.empty() ? "" : first_.patterns.front());
  failure.kind = FailureKind::wrong_values;
  failure.judged = judged_;
  failure.error_map = error_map_;
  return failure;
}

}  // namespace clvet
