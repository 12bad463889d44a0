#include "report/summary.hpp"

#include "report/blame.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// These limits keep the output readable. The results file has everything.
constexpr std::size_t most_in_full = 50;
constexpr std::size_t most_lines = 200;

// Describes each of the first items, and says how many more there are.
template <class Item, class Describe>
std::string describe_each(const std::vector<Item>& items, const Describe& describe) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most_lines); ++i) {
    text += describe(items[i]);
  }
  return text + (items.size() > most_lines
                     ? fmt::format("... and {} more\n", items.size() - most_lines)
                     : "");
}

std::string headline(const Finding& finding) {
  const std::string impl = finding.impl.empty() ? "" : " (" + finding.impl + ")";
  return join(split(printable(finding.sentence() + impl), '\n'), " ");
}

// A section with nothing in it is left out.
std::string section(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}:\n{}", title, body);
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
  std::size_t number = 0;
  return describe_each(findings, [&](const Finding& finding) {
    const Record record = results.record(*finding.smallest);
    const std::string label = fmt::format("{}. [{}]", ++number, name_of(finding.severity));
    std::string text = fmt::format("\n{} {}\n", style.bad(label), style.strong(headline(finding)));
    const Fields commands = commands_of(results.header(), record);
    if (number > most_in_full) {
      return text + describe_fields({commands.front()});
    }
    if (finding.cases.size() > 1) {
      text += describe_fields(
          {{"cases", join(finding.selectors(), " ")}, {"smallest", record.id.str()}});
    }
    return text + describe_fields(evidence_of(record)) + describe_fields(commands);
  });
}

std::string list_findings(const std::vector<Finding>& findings) {
  return describe_each(findings, [](const Finding& finding) {
    return fmt::format("  [{}] {}\n", name_of(finding.severity), headline(finding));
  });
}

std::string list_losses(const std::vector<Loss>& losses) {
  return describe_each(losses, [](const Loss& loss) {
    const std::string example = "    such as " + loss.cases.front()->id.str() + "\n";
    return printable("  " + loss.sentence() + "\n" + (loss.cases.size() > 1 ? example : ""));
  });
}

std::string summarize(const Report& report, const Style& style) {
  const ResultStore& results = report.results;
  const auto indented = [](const std::string& line) { return "  " + printable(line) + "\n"; };
  const auto skip_line = [](const auto& skip) {
    return fmt::format("{:>7}  {}\n", skip.second, printable(skip.first));
  };
  const std::vector<Record> timed = results.benchmarks();
  std::string text = section("Known from the baseline", list_findings(report.known));
  text += report.known.empty() || report.findings.empty() ? "" : "\nNew:\n";
  text += describe_findings(results, report.findings, style);
  text += section("Who is to blame", describe_each(blame_launches(results), indented));
  text += section("Lost coverage", list_losses(report.losses));
  text += printable(format_timings(timed));
  text += section("Skipped", describe_each(results.skips(), skip_line));
  text += section("What ran", describe_each(describe_configurations(results), indented));
  text += section("Warnings", describe_each(warnings_of(results), indented));
  text += (timed.empty() ? describe_counts(results) : "") + "\n";
  text += report.uncovered == 0 ? "" : printable(report.adoption_note()) + "\n";
  for (const std::string& note : report.missing.notes) {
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
