#include "harness/simulator_reports.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "harness/c_text.hpp"
#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr Bound undefined_bound = {
    Basis::spec, "OpenCL C leaves the result undefined; docs/bounds.md, \"The simulator\""};

// A kernel with one mistake makes a report for each work-item, and few kernels have many mistakes.
constexpr std::size_t most_reports = 8;

// The simulator gave up on something that it does not implement, which is no fault of the kernel's.
constexpr std::string_view gave_up = "OCLGRIND FATAL ERROR";

struct ReportKind {
  std::string_view words;  // in the headline
  const char* pattern;
};

constexpr std::array<ReportKind, 11> report_kinds = {{
    {"data race", patterns::data_race},
    {"divergence detected (barrier)", patterns::divergent_barrier},
    {"Invalid read", patterns::invalid_read},
    {"Invalid memory load", patterns::invalid_read},
    {"Invalid write", patterns::invalid_write},
    {"Invalid memory store", patterns::invalid_write},
    {"ninitialized", patterns::uninitialized},
    {"Work-group divergence", patterns::simulator_error},
    {"Invalid wait event", patterns::simulator_error},
    {"without waiting for events", patterns::simulator_error},
    {"Unaligned address", patterns::simulator_error},
}};

const char* pattern_of(std::string_view headline) {
  const auto* kind = std::ranges::find_if(report_kinds, [&](const ReportKind& row) {
    return headline.find(row.words) != std::string_view::npos;
  });
  return kind != report_kinds.end() ? kind->pattern : nullptr;
}

std::string_view text_after(std::string_view line, std::string_view marker) {
  const std::size_t at = line.find(marker);
  return at == std::string_view::npos ? "" : trim(line.substr(at + marker.size()));
}

// "At line 4 (column 10) of k.cl:" gives "k.cl:4".
std::string place_of(std::string_view line) {
  const std::string_view number = text_after(line, "At line ");
  return fmt::format("{}{}", text_after(line, ") of "), number.substr(0, number.find(' ')));
}

}  // namespace

void SimulatorReports::read(std::string_view text) {
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    partial_line_ += text.substr(0, end);
    read_line(std::exchange(partial_line_, {}));
    text.remove_prefix(end + 1);
  }
  partial_line_ += text;
}

void SimulatorReports::begin_step(const std::string& name) {
  if (name != step_) {
    end_report();
    step_ = name;
    ++step_number_;
  }
}

// A report is a headline, and indented lines after it.
void SimulatorReports::read_line(std::string_view line) {
  const std::string_view words = trim(line);
  if (words.empty() || std::exchange(quotes_another_line_, false)) {
    return;
  }
  if (pattern_of(line) != nullptr ? line.front() != '\t' : line.starts_with(gave_up)) {
    end_report();
    current_.headline = words.substr(0, words.find(" address 0x"));
  } else if (words.starts_with("Kernel:")) {
    current_.kernel = text_after(words, ":");
  } else if (words.starts_with("At line ")) {
    add_unique(current_.places, place_of(words));
    // Oclgrind quotes the line of that number in the whole program, whatever file it has named.
    quotes_another_line_ = !words.ends_with(" of input.cl:");
  } else if (const std::size_t at = words.find("Global("); at != std::string_view::npos) {
    current_.work_items.emplace_back(words.substr(at));
  }
  // What comes before the first headline is no part of a report.
  if (!current_.headline.empty()) {
    current_.text.append(line.front() == '\t' ? "  " : "").append(words).append("\n");
  }
}

void SimulatorReports::end_report() {
  Report report = std::exchange(current_, {});
  std::ranges::sort(report.places);
  report.step = step_;
  report.step_number = step_number_;
  const bool is_new = std::ranges::none_of(reports_, [&](const Report& other) {
    return other.headline == report.headline && other.places == report.places;
  });
  // After a kernel that was given up, the next works on garbage.
  const bool follows_gap = std::ranges::any_of(reports_, [&](const Report& other) {
    return other.headline.starts_with(gave_up) && other.kernel != report.kernel;
  });
  if (!report.headline.empty() && is_new && !follows_gap && reports_.size() < most_reports) {
    reports_.push_back(std::move(report));
  }
}

Failure SimulatorReports::failure_of(const Report& report) {
  const std::string where = report.places.empty() ? "" : ", at " + join(report.places, " and ");
  const std::string who =
      report.work_items.empty() ? "" : ", work-item " + join(report.work_items, " and ");
  const std::string when = report.step.empty() ? "" : "; in " + report.step;
  return {undefined_bound,
          report.headline + where,
          report.kernel.empty() ? "a command" : "kernel " + report.kernel + who + when,
          "a report from the simulator",
          "none",
          pattern_of(report.headline)};
}

void SimulatorReports::move_to(Record& record) {
  end_report();
  step_.clear();
  std::vector<Report> reports = std::exchange(reports_, {});
  if (reports.empty()) {
    return;
  }
  // The simulator's threads report in any order, and a case must fail alike each time.
  std::ranges::stable_sort(reports, {}, [](const Report& report) {
    return std::tuple(report.headline.starts_with(gave_up), report.step_number, report.places,
                      report.headline);
  });
  for (const Report& report : reports) {
    record.log += (record.log.empty() ? "" : "\n") + std::string(trim(report.text));
  }
  const Report& first = reports.front();
  if (first.headline.starts_with(gave_up)) {
    if (record.status == Status::pass) {
      record.status = Status::skip;
      record.reason = "the simulator cannot run it: " + split(first.text, '\n').at(1);
    }
  } else if (record.status == Status::pass || record.status == Status::skip ||
             (record.failure && record.failure->basis != Basis::spec)) {
    record.status = Status::fail;
    record.failure = failure_of(first);
    record.reason = record.failure->what;
  }
}

bool is_simulator_report(const Record& record) {
  return record.failure && record.failure->rule == undefined_bound.rule;
}

std::string with_simulator_watch(const std::string& reproducer) {
  constexpr std::string_view watch =
#include "simulator_watch.c.in.inc"
      ;
  return reproducer.empty() ? reproducer : reproducer + std::string(watch);
}

std::string c_choose_driver(const std::string& library) {
  return fmt::format(
      "\n__attribute__((constructor)) static void choose_driver(void) {{\n"
      "  const char* library = {};\n"
      "  if (access(library, R_OK) == 0) {{\n"
      "    setenv(\"OCL_ICD_VENDORS\", library, 1);\n"
      "    setenv(\"OCL_ICD_FILENAMES\", library, 1);\n  }}\n}}\n",
      c_string(library));
}

}  // namespace clvet
