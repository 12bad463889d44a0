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

std::string describe_other_build(const Reduction& reduction) {
  if (reduction.other_status == Status::pass) {
    return "; it is right " + reduction.other_build;
  }
  return is_finding(reduction.other_status) ? "; it also fails " + reduction.other_build : "";
}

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
  if (const auto& reduced = record.reduced) {
    fields.insert(fields.end(), {{"reduced", std::string(trim(reduced->kernel.source))},
                                 {"outcome", reduced->outcome + describe_other_build(*reduced)}});
  } else if (record.kernel && !record.kernel->is_generated) {
    fields.emplace_back("kernel", trim(record.kernel->source));
  }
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
