#include "report/junit.hpp"

#include <ostream>

#include "numeric/statistics.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"

namespace clvet {
namespace {

using Entries = std::deque<Entry>::const_iterator;

// The elements that say how a test case ended.
enum class Outcome { passed, failure, error, skipped };
constexpr std::array<std::string_view, 4> element_names = {"", "failure", "error", "skipped"};

Outcome outcome_of(const Entry& entry, const std::vector<Basis>& fail_on) {
  if (entry.standing == Standing::passed || entry.standing == Standing::error) {
    return entry.standing == Standing::passed ? Outcome::passed : Outcome::error;
  }
  return entry.counts(fail_on) ? Outcome::failure : Outcome::skipped;
}

struct Counts {
  std::array<std::size_t, 4> by_outcome = {};

  void add(Entries first, const Entries& last, const std::vector<Basis>& fail_on) {
    for (; first != last; ++first) {
      ++by_outcome.at(static_cast<std::size_t>(outcome_of(*first, fail_on)));
    }
  }

  void add_error() { ++by_outcome.at(static_cast<std::size_t>(Outcome::error)); }

  Markup attributes() const {
    const auto [passed, failures, errors, skipped] = by_outcome;
    return markup(R"(tests="{}" failures="{}" errors="{}" skipped="{}")",
                  passed + failures + errors + skipped, failures, errors, skipped);
  }
};

const char* why_not_counted(const Entry& entry) {
  if (entry.standing == Standing::uncovered) {
    return "In a suite that the baseline does not cover";
  }
  return entry.standing == Standing::known ? "Known from the baseline" : "Left out by --fail-on";
}

Markup describe_outcome(const RunHeader& header, const Entry& entry, const Record& record,
                        Outcome outcome) {
  if (entry.standing == Standing::skipped) {
    return markup(R"(<skipped message="{}"/>)", record.reason);
  }
  if (outcome == Outcome::skipped) {
    return markup(R"(<skipped message="{}: it {}"/>)", why_not_counted(entry),
                  entry.symptom->effect);
  }
  const bool is_lost = entry.standing == Standing::lost;
  const std::string_view type =
      entry.standing == Standing::mended ? "mended" : name_of(entry.status);
  return markup(R"(<{0} type="{1}" message="It {2}">{3}{4}</{0}>)",
                element_names.at(static_cast<std::size_t>(outcome)), is_lost ? "lost" : type,
                is_lost ? lost_against_baseline(entry).effect() : entry.symptom->effect,
                describe_fields(evidence_of(record)),
                describe_fields({{"rerun", rerun_command(header, record)}}));
}

// Dots part a class name into packages.
std::string dotless(std::string_view name) {
  return join(split(name, '.'), "_");
}

// `run` tells one run's cases from the same ones of another, and is empty if there is no other.
void write_suite(std::ostream& out, const Report& report, const std::string& run, Entries first,
                 const Entries& last, const std::vector<Basis>& fail_on) {
  const RunHeader& header = report.results.header();
  const std::string name =
      fmt::format("{}{}.{}", run, dotless(first->id.suite()), dotless(*first->impl));
  Counts counts;
  counts.add(first, last, fail_on);
  out << markup(R"(<testsuite name="{}" {}>
<properties><property name="device" value="{}"/><property name="seed" value="{}"/></properties>
)",
                name, counts.attributes(), describe_device(header.device), header.seed)
             .text;
  for (; first != last; ++first) {
    const Record record = report.results.record(*first);
    const Outcome outcome = outcome_of(*first, fail_on);
    out << markup("<testcase classname=\"{}.{}\" name=\"{}\" time=\"{:.6f}\">{}</testcase>\n", name,
                  first->id.test(), first->id.str(),
                  record.timing ? median(record.timing->kernel) : 0,
                  outcome == Outcome::passed ? Markup()
                                             : describe_outcome(header, *first, record, outcome))
               .text;
  }
  if (!report.gaps.notes.empty()) {
    out << markup("<system-err>{}</system-err>\n", join(report.gaps.notes, "\n")).text;
  }
  out << "</testsuite>\n";
}

// Empty for a run that is complete.
std::string incompleteness(const Report& report) {
  if (!report.is_whole()) {
    return join(report.gaps.notes, " ");
  }
  return report.has_checked() ? "" : "Nothing was checked: no case ran.";
}

// CI services show test cases and nothing else.
void write_incomplete(std::ostream& out, const std::string& run, const std::string& cause) {
  Counts counts;
  counts.add_error();
  out << markup(R"(<testsuite name="{0}clvet" {1}>
<testcase classname="{0}clvet" name="the run is complete" time="0"><error type="incomplete" message="{2}">{2}</error></testcase>
</testsuite>
)",
                run, counts.attributes(), cause)
             .text;
}

constexpr std::string_view junit_start =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clvet\" ";

void write_start(std::ostream& out, const Counts& counts) {
  out << junit_start << counts.attributes().text << ">\n";
}

}  // namespace

void write_junit(std::ostream& out, const std::deque<Report>& reports,
                 const std::vector<Basis>& fail_on) {
  Counts counts;
  for (const Report& report : reports) {
    counts.add(report.results.entries().begin(), report.results.entries().end(), fail_on);
    if (!incompleteness(report).empty()) {
      counts.add_error();
    }
  }
  write_start(out, counts);
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const std::deque<Entry>& entries = reports[i].results.entries();
    const std::string run = reports.size() > 1 ? fmt::format("run{}.", i + 1) : "";
    for (auto first = entries.begin(); first != entries.end();) {
      const auto last = end_of_lane(first, entries.end());
      write_suite(out, reports[i], run, first, last, fail_on);
      first = last;
    }
    if (const std::string cause = incompleteness(reports[i]); !cause.empty()) {
      write_incomplete(out, run, cause);
    }
  }
  out << "</testsuites>\n";
}

void write_junit(std::ostream& out, const std::string& error) {
  Counts counts;
  counts.add_error();
  write_start(out, counts);
  write_incomplete(out, "", error);
  out << "</testsuites>\n";
}

bool begins_as_junit(std::string_view text) {
  // The line's end may have been changed on the way.
  return text.substr(0, 2 * junit_start.size()).find(junit_start.substr(junit_start.find('\n'))) !=
         std::string_view::npos;
}

}  // namespace clvet
