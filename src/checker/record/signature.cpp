#include "record/signature.hpp"

#include <cctype>

namespace clvet {
namespace {

// How LLVM, Rust, C++ and C begin the line that gives the reason, the most telling first.
constexpr auto message_markers = std::to_array<std::string_view>(
    {"Assertion", "UNREACHABLE", "LLVM ERROR", "panicked at", "what():", "error:", "ERROR"});

std::string without_numbers(std::string_view text) {
  std::string kept;
  for (const char letter : text) {
    const bool is_in_number = kept.ends_with('#') && std::isxdigit(letter & 0xff) != 0;
    if (!is_in_number && !(kept.ends_with('#') && letter == 'x')) {
      kept += letter >= '0' && letter <= '9' ? '#' : letter;
    }
  }
  return kept;
}

std::string message_in(std::string_view log) {
  constexpr std::size_t longest = 160;
  for (const std::string_view marker : message_markers) {
    if (const std::size_t start = log.find(marker); start != std::string_view::npos) {
      const std::string_view line = log.substr(start, log.find('\n', start) - start);
      return without_numbers(trim(line)).substr(0, longest);
    }
  }
  return "";
}

}  // namespace

Signature signature_of(const Record& record) {
  switch (record.status) {
    case Status::crash:
      // A stray access may end in any signal, so only a message tells crashes apart.
      return {"a crash", message_in(record.log)};
    case Status::timeout:
      return {record.cause == Cause::slow_build ? "a slow build" : "a hang"};
    case Status::flaky:
      return {"a result that varies"};
    case Status::fail:
      break;
    default:
      return {};
  }
  const Failure failure = record.failure.value_or(Failure());
  if (failure.kind == FailureKind::refused_call) {
    return {failure.what, message_in(record.log)};
  }
  return {failure.kind == FailureKind::wrong_values ? "wrong values" : failure.pattern};
}

}  // namespace clvet
