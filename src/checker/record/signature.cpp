#include "record/signature.hpp"

#include <cctype>

namespace clvet {
namespace {

// How LLVM, Rust, C++, C and NVIDIA's assembler begin the line that gives the reason, the most
// telling first.
constexpr auto message_markers =
    std::to_array<std::string_view>({"Assertion", "UNREACHABLE", "LLVM ERROR", "panicked at",
                                     "what():", "ptxas error", "error:", "ERROR"});

// What a log may end with that names no place in a compiler: Clang's count of its warnings, and the
// C library's reports of a damaged heap, which any stray write can cause.
constexpr auto vague_endings = std::to_array<std::string_view>(
    {" generated.", "corrupt", "alloc", "free", "munmap", "smashing"});

std::string as_message(std::string_view line) {
  constexpr std::size_t longest = 160;
  // PoCL names each program's source by a new temporary file.
  Strings words = split(trim(line), ' ');
  std::erase_if(words,
                [](const std::string& word) { return word.find(".cl:") != std::string::npos; });
  std::string kept;
  for (const char letter : join(words, " ")) {
    const bool is_in_number = kept.ends_with('#') && std::isxdigit(letter & 0xff) != 0;
    if (!is_in_number && !(kept.ends_with('#') && letter == 'x')) {
      kept += letter >= '0' && letter <= '9' ? '#' : letter;
    }
  }
  return kept.substr(0, longest);
}

std::string message_in(std::string_view log) {
  for (const std::string_view marker : message_markers) {
    if (const std::size_t start = log.find(marker); start != std::string_view::npos) {
      return as_message(log.substr(start, log.find('\n', start) - start));
    }
  }
  return "";
}

// A compiler that aborts with no marker has given its reason last.
std::string message_of_crash(const Record& record) {
  std::string marked = message_in(record.log);
  if (!marked.empty() || record.signal != "Aborted") {
    return marked;
  }
  const std::string last = split(trim(record.log), '\n').back();
  const bool is_vague = std::ranges::any_of(
      vague_endings, [&](std::string_view word) { return last.find(word) != std::string::npos; });
  return is_vague ? "" : as_message(last);
}

}  // namespace

Signature signature_of(const Record& record) {
  switch (record.status) {
    case Status::crash:
      // A stray access may end in any signal, so only a message tells crashes apart.
      return {"a crash", message_of_crash(record)};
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
