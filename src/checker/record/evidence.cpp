#include "record/evidence.hpp"

#include "text/format.hpp"

namespace clvet {
namespace {

std::string last_lines(const std::string& text, std::size_t count) {
  Strings lines = split(trim(text), '\n');
  lines.erase(lines.begin(), lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), count));
  return join(lines, "\n");
}

}  // namespace

Fields evidence_of(const Record& record) {
  Fields fields = {{"what", record.reason}};
  if (const auto& failure = record.failure) {
    fields.insert(fields.end(),
                  {{"pattern", failure->pattern},
                   {"input", failure->input},
                   {"got", failure->got},
                   {"allowed", failure->allowed},
                   {"basis", fmt::format("{}: {}", name_of(failure->basis), failure->rule)}});
  }
  if (!record.known.empty()) {
    fields.emplace_back("baseline",
                        fmt::format("it is listed as {}", name_of(record.known.front())));
  }
  if (record.first_try) {
    fields.emplace_back("after", record.ran_before.empty() ? "nothing: it was first in its worker"
                                                           : record.ran_before.back());
  }
  fields.emplace_back("log", last_lines(record.log, 6));
  std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
  return fields;
}

std::string describe_fields(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    text += fmt::format("  {:<9}{}\n", name, join(split(printable(value), '\n'), "\n           "));
  }
  return text;
}

}  // namespace clvet
