#include "report/junit.hpp"

#include <pugixml.hpp>

#include <sstream>

#include "numeric/statistics.hpp"
#include "report/xml_text.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

pugi::xml_node add_element(pugi::xml_node parent, const char* name, const Fields& attributes,
                           std::string_view text = {}) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) {
    element.append_attribute(key.c_str()) = valid_xml_text(value).c_str();
  }
  if (!text.empty()) {
    element.text() = valid_xml_text(text).c_str();
  }
  return element;
}

void write_element(std::ostream& out, pugi::xml_node element) {
  element.print(out, "", pugi::format_raw);
  out << '\n';
}

// Writes all of an element but its end tag, and returns that. More children can then be written
// one at a time, so that a million test cases are never in memory together.
std::string open_element(std::ostream& out, pugi::xml_node element) {
  std::ostringstream stream;
  element.print(stream, "", pugi::format_raw | pugi::format_no_empty_element_tags);
  const std::string text = stream.str() + '\n';
  const std::size_t end_tag = text.rfind('<');
  out << text.substr(0, end_tag) << '\n';
  return text.substr(end_tag);
}

enum class Outcome { passed, failure, error, skipped };

Outcome outcome_of(const Entry& entry, const std::vector<Basis>& fail_on) {
  if (entry.baseline_status == BaselineStatus::passed || entry.status == Status::error) {
    return entry.status == Status::error ? Outcome::error : Outcome::passed;
  }
  return entry.fails_run(fail_on) ? Outcome::failure : Outcome::skipped;
}

struct Counts {
  std::array<std::size_t, 4> by_outcome = {};
  std::size_t incomplete_runs = 0;  // each is a test case with an error

  void add(const LaneResults& lane, const std::vector<Basis>& fail_on) {
    for (const Entry* entry : lane.entries) {
      ++by_outcome.at(static_cast<std::size_t>(outcome_of(*entry, fail_on)));
    }
  }

  Fields attributes(const std::string& name) const {
    const auto [passed, failures, errors, skipped] = by_outcome;
    return {{"name", name},
            {"tests", std::to_string(passed + failures + errors + skipped + incomplete_runs)},
            {"failures", std::to_string(failures)},
            {"errors", std::to_string(errors + incomplete_runs)},
            {"skipped", std::to_string(skipped)}};
  }
};

std::string why_skipped(const Entry& entry) {
  switch (entry.baseline_status) {
    case BaselineStatus::skipped:
      return *entry.skip_reason;
    case BaselineStatus::uncovered:
      return "In a suite that the baseline does not cover: it " + entry.symptom->effect;
    case BaselineStatus::known:
      return "Known from the baseline: it " + entry.symptom->effect;
    default:
      return "Left out by --fail-on: it " + entry.symptom->effect;
  }
}

void add_outcome(pugi::xml_node test_case, const RunHeader& header, const Entry& entry,
                 const Record& record, Outcome outcome) {
  if (outcome == Outcome::skipped) {
    add_element(test_case, "skipped", {{"message", why_skipped(entry)}});
  } else if (outcome != Outcome::passed) {
    const bool is_lost = entry.baseline_status == BaselineStatus::lost;
    const std::string type(entry.status == Status::pass ? "mended" : name_of(entry.status));
    const std::string effect = is_lost ? LostCase{&entry}.effect() : entry.symptom->effect;
    add_element(test_case, outcome == Outcome::error ? "error" : "failure",
                {{"type", is_lost ? "lost" : type}, {"message", "It " + effect}},
                describe_fields(evidence_of(record)) +
                    describe_fields({{"rerun", rerun_command(header, record)}}));
  }
}

// JUnit's readers split a class name into packages at its dots.
std::string dotless(std::string_view name) {
  return join(split(name, '.'), "_");
}

void write_suite(std::ostream& out, const Report& report, const std::string& name,
                 const LaneResults& lane, const std::vector<Basis>& fail_on) {
  const RunHeader& header = report.results.header();
  Counts counts;
  counts.add(lane, fail_on);
  pugi::xml_document document;
  const pugi::xml_node suite = add_element(document, "testsuite", counts.attributes(name));
  const pugi::xml_node properties = add_element(suite, "properties", {});
  add_element(properties, "property",
              {{"name", "device"}, {"value", describe_device(header.device)}});
  add_element(properties, "property", {{"name", "seed"}, {"value", std::to_string(header.seed)}});
  const std::string end_tag = open_element(out, suite);
  for (const Entry* entry : lane.entries) {
    const Record record = report.results.record(*entry);
    const double seconds = record.timing ? median(record.timing->kernel) : 0;
    document.reset();
    const pugi::xml_node test_case =
        add_element(document, "testcase",
                    {{"classname", fmt::format("{}.{}", name, entry->id.test())},
                     {"name", entry->id.str()},
                     {"time", fmt::format("{:.6f}", seconds)}});
    add_outcome(test_case, header, *entry, record, outcome_of(*entry, fail_on));
    write_element(out, test_case);
  }
  if (!report.missing.notes.empty()) {
    write_element(out, add_element(document, "system-err", {}, join(report.missing.notes, "\n")));
  }
  out << end_tag;
}

// Why the run is incomplete, or nothing if it is complete.
std::string incompleteness(const Report& report) {
  if (!report.is_whole()) {
    return join(report.missing.notes, " ");
  }
  return report.has_checked() ? "" : "Nothing was checked: no case ran.";
}

// CI services show only test cases, so an incomplete run needs one to be noticed.
void write_incomplete(std::ostream& out, const std::string& run, const std::string& cause) {
  const Counts counts = {.incomplete_runs = 1};
  pugi::xml_document document;
  const pugi::xml_node suite = add_element(document, "testsuite", counts.attributes(run + "clvet"));
  const pugi::xml_node test_case =
      add_element(suite, "testcase",
                  {{"classname", run + "clvet"}, {"name", "the run is complete"}, {"time", "0"}});
  add_element(test_case, "error", {{"type", "incomplete"}, {"message", cause}}, cause);
  write_element(out, suite);
}

// Returns the end tag, with which the file ends.
std::string write_start(std::ostream& out, const Counts& counts) {
  pugi::xml_document document;
  out << R"(<?xml version="1.0" encoding="UTF-8"?>)" << '\n';
  return open_element(out, add_element(document, "testsuites", counts.attributes("clvet")));
}

}  // namespace

void write_junit(std::ostream& out, const std::deque<Report>& reports,
                 const std::vector<Basis>& fail_on) {
  Counts counts;
  for (const Report& report : reports) {
    for (const auto& [key, lane] : report.results.lanes()) {
      counts.add(lane, fail_on);
    }
    counts.incomplete_runs += incompleteness(report).empty() ? 0 : 1;
  }
  const std::string end_tag = write_start(out, counts);
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const std::string run = reports.size() > 1 ? fmt::format("run{}.", i + 1) : "";
    for (const auto& [key, lane] : reports[i].results.lanes()) {
      const std::string name = run + dotless(key.first) + "." + dotless(key.second);
      write_suite(out, reports[i], name, lane, fail_on);
    }
    if (const std::string cause = incompleteness(reports[i]); !cause.empty()) {
      write_incomplete(out, run, cause);
    }
  }
  out << end_tag;
}

void write_junit(std::ostream& out, const std::string& error) {
  const std::string end_tag = write_start(out, {.incomplete_runs = 1});
  write_incomplete(out, "", error);
  out << end_tag;
}

bool begins_as_junit(std::string_view text) {
  // The first line is left out, since a copy of the file may have other line ends.
  constexpr std::size_t head_size = 130;
  return text.substr(0, head_size).find("\n<testsuites name=\"clvet\" ") != std::string_view::npos;
}

}  // namespace clvet
