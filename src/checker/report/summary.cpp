#include "report/summary.hpp"

#include "report/timing_table.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// These limits keep the output readable. The results file has everything.
constexpr std::size_t most_in_full = 50;
constexpr std::size_t most_lines = 200;

std::string and_more(std::size_t count) {
  return count > most_lines ? fmt::format("... and {} more\n", count - most_lines) : "";
}

std::string headline(const Finding& finding) {
  const std::string& impl = *finding.smallest->impl;
  return join(split(printable(finding.sentence() +
                              (impl == "driver" || impl == "kernel" ? "" : " (" + impl + ")")),
                    '\n'),
              " ");
}

std::string describe_skips(const ResultStore& results) {
  const auto skips = results.skips();
  std::string text = skips.empty() ? "" : "\nSkipped:\n";
  for (std::size_t i = 0; i < std::min(skips.size(), most_lines); ++i) {
    text += fmt::format("{:>7}  {}\n", skips[i].second, printable(skips[i].first));
  }
  return text + and_more(skips.size());
}

std::string titled(std::string_view title, const Strings& lines) {
  std::string text = lines.empty() ? "" : fmt::format("\n{}:\n", title);
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i) {
    text += fmt::format("  {}\n", printable(lines[i]));
  }
  return text + and_more(lines.size());
}

std::string describe_counts(const ResultStore& results) {
  std::vector<Strings> rows = {{"suite", "impl"}};
  for (const auto& [lane, tallies] : results.lanes()) {
    rows.push_back({lane.first, lane.second});
  }
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    // Passed, failed and skipped are always shown; the rest only when they occur.
    if (const auto status = static_cast<Status>(i);
        status <= Status::skip || results.count(status) > 0) {
      auto row = rows.begin();
      row->emplace_back(past_tense(status));
      for (const auto& [lane, tallies] : results.lanes()) {
        (++row)->push_back(std::to_string(tallies.by_status.at(i)));
      }
    }
  }
  return rows.size() == 1 ? "" : "\n" + printable(format_table(rows, 2));
}

}  // namespace

std::string describe_run(const RunHeader& header) {
  std::string text =
      fmt::format("Device {}: {}\n", header.device.index, describe_device(header.device));
  for (const std::string& line : describe_libraries(header)) {
    text += line + "\n";
  }
  return printable(text) + (header.shard.count > 1 ? "Shard " + header.shard.str() + "\n" : "");
}

std::string describe_findings(const ResultStore& results, const std::vector<Finding>& findings,
                              const Style& style) {
  std::string text;
  for (std::size_t i = 0; i < std::min(findings.size(), most_lines); ++i) {
    const Finding& finding = findings[i];
    const Record record = results.record(*finding.smallest);
    text += fmt::format("\n{} {}\n",
                        style.bad(fmt::format("{}. [{}]", i + 1, name_of(finding.severity))),
                        style.strong(headline(finding)));
    Fields commands = commands_of(results.header(), record);
    if (i >= most_in_full) {
      commands.resize(1);
    } else if (finding.cases.size() == 1) {
      text += describe_fields(evidence_of(record));
    } else {
      text += describe_fields(
                  {{"cases", join(finding.selectors(), " ")}, {"smallest", record.id.str()}}) +
              describe_fields(evidence_of(record));
    }
    text += describe_fields(commands);
  }
  return text + and_more(findings.size());
}

std::string list_findings(const std::vector<Finding>& findings) {
  std::string text;
  for (std::size_t i = 0; i < std::min(findings.size(), most_lines); ++i) {
    text += fmt::format("  [{}] {}\n", name_of(findings[i].severity), headline(findings[i]));
  }
  return text + and_more(findings.size());
}

std::string list_losses(const std::vector<Loss>& losses) {
  std::string text;
  for (std::size_t i = 0; i < std::min(losses.size(), most_lines); ++i) {
    const Loss& loss = losses[i];
    text += printable(fmt::format("  {}\n", loss.sentence()));
    if (loss.cases.size() > 1) {
      text += printable(fmt::format("    such as {}\n", loss.cases.front()->id.str()));
    }
  }
  return text + and_more(losses.size());
}

std::string summarize(const Report& report, const Style& style) {
  const ResultStore& results = report.results;
  std::string text =
      report.known.empty() ? "" : "\nKnown from the baseline:\n" + list_findings(report.known);
  text += report.known.empty() || report.findings.empty() ? "" : "\nNew:\n";
  const std::vector<Record> timed = results.benchmarks();
  text += describe_findings(results, report.findings, style);
  text += report.losses.empty() ? "" : "\nLost coverage:\n" + list_losses(report.losses);
  text += printable(format_timings(timed)) + describe_skips(results) +
          titled("What ran", describe_configurations(results)) +
          titled("Warnings", warnings_of(results)) +
          (timed.empty() ? describe_counts(results) : "") + "\n";
  text += report.uncovered == 0 ? "" : printable(report.adoption_note()) + "\n";
  for (const std::string& note : report.gaps.notes) {
    text += printable(note) + "\n";
  }
  const std::string verdict = report.verdict();
  return text + fmt::format("{}: {}\n", report.is_good() ? style.good(verdict) : style.bad(verdict),
                            report.totals());
}

std::string bug_report(const RunHeader& header, const Record& record, const std::string& build) {
  const DeviceInfo& device = header.device;
  Fields fields = {
      {"device", fmt::format("{} ({}), {}", device.name, device.vendor, device.version)},
      {"driver", fmt::format("{} {}, {}", device.platform, device.driver_version, device.library)}};
  for (const std::string& library : describe_libraries(header)) {
    fields.emplace_back("library", library);
  }
  fields.emplace_back("found by", fmt::format("clvet {}, seed {}{}", header.version, header.seed,
                                              header.full ? ", --full" : ""));
  return fmt::format(
      "{}\n\n{}\n{}\nTo see it, run the program, which exits with 1 while the defect is there:\n  "
      "{}\n",
      printable(record.id.str() + " " + symptom_of(record).effect), describe_fields(fields),
      describe_fields(evidence_of(record)), printable(build));
}

bool begins_as_reproducer(std::string_view text) {
  return text.starts_with("// ") && text.find("\n//   found by clvet ") != std::string_view::npos;
}

}  // namespace clvet
