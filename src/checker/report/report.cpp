#include "report/report.hpp"

#include <set>

#include "text/format.hpp"

namespace clvet {

Report::Report(ResultStore records, MissingData what_is_missing)
    : results(std::move(records)), missing(std::move(what_is_missing)) {
  results.close();
  const auto findings_of = [&](BaselineStatus status, Against against = Against::passes) {
    const auto chosen = [&](const Entry* entry) { return entry->baseline_status == status; };
    return find_findings(results, chosen, against);
  };
  known = findings_of(BaselineStatus::known);
  findings = findings_of(BaselineStatus::new_finding);
  const auto end = std::back_inserter(findings);
  std::ranges::move(findings_of(BaselineStatus::fixed, Against::all_others), end);
  std::ranges::move(findings_of(BaselineStatus::error), end);
  const std::size_t covered = findings.size();
  std::ranges::move(findings_of(BaselineStatus::uncovered), end);
  uncovered = findings.size() - covered;
  std::vector<LostCase> lost;
  for (const Entry& entry : results.entries()) {
    if (entry.baseline_status == BaselineStatus::lost) {
      lost.push_back({&entry});
    }
  }
  losses = group_losses(lost);
}

bool Report::has_checked() const {
  const auto& entries = results.entries();
  // A pass on the simulator says nothing of a device that skipped all its own cases.
  const bool only_simulates =
      std::ranges::all_of(entries, [](const Entry& entry) { return is_simulator_case(entry.id); });
  return results.header().shard.count > 1 || std::ranges::any_of(entries, [&](const Entry& entry) {
           return entry.status != Status::skip &&
                  (only_simulates || entry.status != Status::pass || !is_simulator_case(entry.id));
         });
}

std::size_t Report::finding_count() const {
  return std::count_if(
      findings.begin(), findings.end() - static_cast<std::ptrdiff_t>(uncovered),
      [](const Finding& finding) { return finding.severity != Severity::our_error; });
}

std::string Report::verdict() const {
  const bool has_known = results.count(BaselineStatus::known) > 0;
  const std::size_t cases =
      results.count(BaselineStatus::new_finding) + results.count(BaselineStatus::fixed);
  Strings changes;
  if (cases > 0) {
    changes.push_back(
        fmt::format("{} from {}", counted(finding_count(), has_known ? "new finding" : "finding"),
                    counted(cases, results.count(BaselineStatus::fixed) > 0 ? "case" : "failure")));
  }
  if (!losses.empty()) {
    changes.push_back(counted(results.count(BaselineStatus::lost), "case") + " no longer checked");
  }
  if (!changes.empty()) {
    return (is_whole() ? "" : "Incomplete, with ") + join(changes, ", and ");
  }
  if (!is_good()) {
    return is_whole() && !has_checked() ? "Nothing was checked" : "Incomplete";
  }
  return fmt::format("No {}findings{}", has_known ? "new " : "",
                     uncovered > 0 ? " in the baseline's suites" : "");
}

std::string Report::adoption_note() const {
  const std::size_t first = findings.size() - uncovered;
  Strings suites;
  for (std::size_t i = first; i < findings.size(); ++i) {
    add_unique(suites, findings[i].smallest->id.suite());
  }
  return fmt::format(
      "The baseline does not cover {}, so {} not count for the exit status. To adopt {}, keep the "
      "run with --results FILE, and then: clvet report FILE --write-baseline BASELINE",
      join(suites, " or "),
      uncovered == 1 ? fmt::format("finding {} does", first + 1)
                     : fmt::format("findings {} to {} do", first + 1, findings.size()),
      uncovered == 1 ? "it" : "them");
}

std::string Report::totals() const {
  Strings parts;
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    const auto status = static_cast<Status>(i);
    if (status <= Status::skip || results.count(status) > 0) {
      parts.push_back(fmt::format("{} {}", results.count(status), past_tense(status)));
    }
  }
  const std::size_t listed = results.count(BaselineStatus::known);
  return join(parts, ", ") + (listed > 0 ? fmt::format("; {} as the baseline says", listed) : "");
}

std::string_view past_tense(Status status) {
  constexpr std::array<std::string_view, status_names.size()> words = {
      "passed", "failed", "skipped", "crashed", "timed out", "flaky", "our errors"};
  return words.at(static_cast<std::size_t>(status));
}

std::string rerun_command(const RunHeader& header, const Record& record, std::string_view command) {
  std::string what = record.id.str();
  if (const TestFileInfo* file = header.test_file_of(record.id)) {
    what.replace(0, CaseId(record.id.suite(), file->name).str().size(), file->path);
  }
  Strings words = {header.command.front(), command.empty() ? header.mode : std::string(command),
                   what, "--device", header.device.index};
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
  std::ranges::transform(words, words.begin(), shell_quote);
  return join(words, " ");
}

Fields commands_of(const RunHeader& header, const Record& record) {
  Fields fields = {{"rerun", rerun_command(header, record)}};
  if (header.mode == "check" && is_finding(record.status) && record.status != Status::flaky) {
    fields.emplace_back("repro", rerun_command(header, record, "repro"));
  }
  return fields;
}

Strings describe_configurations(const ResultStore& results) {
  Strings lines;
  for (const auto& [lane, tallies] : results.lanes()) {
    std::map<std::string, std::size_t> counts;
    for (const auto& [configuration, count] : tallies.by_configuration) {
      const auto& [path, tuning, warnings] = configuration;
      Strings parts = {path.empty() ? "" : "path " + path,
                       tuning.empty() ? "" : "tuning " + tuning};
      std::erase(parts, "");
      counts[join(parts, ", ")] += count;
    }
    counts.erase("");
    for (const auto& [text, count] : counts) {
      lines.push_back(fmt::format("{} in {}: {}{}", lane.second, lane.first, text,
                                  counts.size() > 1 ? " (" + counted(count, "case") + ")" : ""));
    }
  }
  return lines;
}

Strings warnings_of(const ResultStore& results) {
  std::set<std::string> lines;
  for (const auto& [lane, tallies] : results.lanes()) {
    for (const auto& [configuration, count] : tallies.by_configuration) {
      for (const std::string& warning : configuration.warnings) {
        lines.insert(fmt::format("{}: {}", lane.second, trim(warning)));
      }
    }
  }
  return {lines.begin(), lines.end()};
}

Strings describe_libraries(const RunHeader& header) {
  Strings lines;
  for (const Participant& part : header.libraries) {
    const LibraryInfo& library = part.library;
    if (!library.path.empty()) {
      add_unique(lines,
                 fmt::format("{}{}: {}{}{}", part.is_reference ? "Reference " : "", part.spec.label,
                             library.version, library.version.empty() ? "" : ", ", library.path));
    }
  }
  for (const TestFileInfo& file : header.test_files) {
    // A capture has many files, and one device judges them all.
    if (!file.reference.empty() && file.launch > 0) {
      add_unique(lines, "Reference of the captured launches: " + file.reference);
    } else if (!file.reference.empty()) {
      lines.push_back(fmt::format("Reference of {}: {}", file.name, file.reference));
    }
  }
  return lines;
}

}  // namespace clvet
