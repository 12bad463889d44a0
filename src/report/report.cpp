#include "report/report.hpp"

#include "text/format.hpp"

namespace clvet {
Report::Report(Ledger records, Gaps its_gaps)
    : ledger(std::move(records)), gaps(std::move(its_gaps)) {
  ledger.close();
  for (const Standing standing :
       {Standing::fresh, Standing::mended, Standing::error, Standing::known}) {
    const auto chosen = [&](const Entry& entry) { return entry.standing == standing; };
    for (Finding& finding :
         find_findings(ledger, chosen,
                       standing == Standing::mended ? Against::all_others : Against::passes)) {
      (standing == Standing::known ? known : findings).push_back(std::move(finding));
    }
  }
}

bool Report::is_good() const {
  const bool has_checked = ledger.count(Standing::skipped) < ledger.entries().size();
  // The other shards may have all the cases that the device can run.
  return findings.empty() && is_whole() && (has_checked || ledger.header().shard.count > 1);
}

std::size_t Report::finding_count() const {
  return std::count_if(findings.begin(), findings.end(),
                       [](const Finding& finding) { return finding.harm != Harm::our_error; });
}

std::string Report::verdict() const {
  const bool has_known = ledger.count(Standing::known) > 0;
  const std::size_t cases = ledger.count(Standing::fresh) + ledger.count(Standing::mended);
  if (cases > 0) {
    return fmt::format("{}{} from {}", is_whole() ? "" : "Incomplete, with ",
                       counted(finding_count(), has_known ? "new finding" : "finding"),
                       counted(cases, ledger.count(Standing::mended) > 0 ? "case" : "failure"));
  }
  if (is_good()) {
    return has_known ? "No new findings" : "No findings";
  }
  return is_whole() && findings.empty() ? "Nothing was checked" : "Incomplete";
}

std::string Report::totals() const {
  Words parts;
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    const auto status = static_cast<Status>(i);
    if (status <= Status::skip || ledger.count(status) > 0) {
      parts.push_back(fmt::format("{} {}", ledger.count(status), past_tense(status)));
    }
  }
  const std::size_t listed = ledger.count(Standing::known);
  return join(parts, ", ") + (listed > 0 ? fmt::format("; {} as the baseline says", listed) : "");
}

std::string_view past_tense(Status status) {
  constexpr std::array<std::string_view, status_names.size()> words = {
      "passed", "failed", "skipped", "crashed", "timed out", "flaky", "our errors"};
  return words.at(static_cast<std::size_t>(status));
}

std::string rerun_command(const RunHeader& header, const Record& record,
                          const std::string& command) {
  std::string what = record.id.str();
  if (const TestFileInfo* file = find_named(header.test_files, record.id.test());
      file != nullptr && record.id.suite() == user_suite_name) {
    what.replace(0, CaseId(user_suite_name, file->name).str().size(), file->path);
  }
  Words words = {header.command.front(), command.empty() ? header.mode : command, what, "--device",
                 header.device.index};
  std::string impl_name;
  for (const Participant& part : header.libraries) {
    if (part.suite == record.id.suite() && (part.is_reference || part.spec.label == record.impl)) {
      words.insert(words.end(), {part.is_reference ? "--reference" : "--impl", part.spec.str()});
      impl_name = part.is_reference ? impl_name : part.spec.name;
    }
  }
  for (const Setting& setting : header.settings) {
    if (setting.suite == record.id.suite() && (setting.impl.empty() || setting.impl == impl_name)) {
      words.insert(words.end(), {"--" + setting.name, setting.value});
    }
  }
  words.insert(words.end(), {"--seed", std::to_string(header.seed)});
  if (header.full) {
    words.emplace_back("--full");
  }
  if (header.timeout > 0) {
    words.insert(words.end(), {"--timeout", fmt::format("{}", header.timeout)});
  }
  std::transform(words.begin(), words.end(), words.begin(), shell_quote);
  return join(words, " ");
}

Fields commands_of(const RunHeader& header, const Record& record) {
  Fields fields = {{"rerun", rerun_command(header, record)}};
  if (header.mode == "check" && is_finding(record.status) && record.status != Status::flaky) {
    fields.emplace_back("repro", rerun_command(header, record, "repro"));
  }
  return fields;
}

Words describe_libraries(const RunHeader& header) {
  Words lines;
  for (const Participant& part : header.libraries) {
    const LibraryInfo& library = part.library;
    if (!library.path.empty()) {
      add_unique(lines,
                 fmt::format("{}{}: {}{}{}", part.is_reference ? "Reference " : "", part.spec.label,
                             library.version, library.version.empty() ? "" : ", ", library.path));
    }
  }
  for (const TestFileInfo& file : header.test_files) {
    if (!file.reference.empty()) {
      lines.push_back(fmt::format("Reference of {}: {}", file.name, file.reference));
    }
  }
  return lines;
}

}  // namespace clvet
