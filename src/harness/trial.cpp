#include "harness/trial.hpp"

#include <fmt/core.h>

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

Verdict Tally::verdict(std::string_view noun) const {
  if (wrong_ == 0) {
    return std::nullopt;
  }
  return Failure(
      first_.bound,
      fmt::format("{} of {} {} wrong", wrong_, counted(judged_, noun), wrong_ == 1 ? "is" : "are"),
      first_.input, first_.got, first_.allowed);
}

}  // namespace clvet
