// Compares the results of two runs.

#include <unordered_set>

#include "numeric/statistics.hpp"
#include "report/measurements.hpp"
#include "report/summary.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::size_t most_rows = 200;

// How a case's status changed between the runs. Each kind has a section in the output.
enum class Change { broke, changed, fixed, appeared, absent, unclear };

enum class SpeedChange { same, slower, faster, unclear };

// A time has changed if even the nearest ends of the two noise intervals differ by more than
// `tolerance`. It is the same if the farthest ends are within twice that.
SpeedChange compare_times(const std::vector<double>& before, const std::vector<double>& after,
                          double tolerance) {
  const Interval was = median_noise(before);
  const Interval is = median_noise(after);
  if (is.low > was.high * (1 + tolerance)) {
    return SpeedChange::slower;
  }
  if (was.low > is.high * (1 + tolerance)) {
    return SpeedChange::faster;
  }
  const double widest = std::max(is.high / was.low, was.high / is.low);
  return widest <= 1 + 2 * tolerance ? SpeedChange::same : SpeedChange::unclear;
}

class Comparer {
 public:
  Comparer(const ResultStore& before, const ResultStore& after, double tolerance)
      : before_(before), after_(after), tolerance_(tolerance) {
    // Both runs are sorted, so one pass pairs their cases.
    auto was = before.entries().begin();
    for (const Entry& is : after.entries()) {
      while (was != before.entries().end() && comes_before(*was, is)) {
        add(&*was++, nullptr);
      }
      add(was != before.entries().end() && !comes_before(is, *was) ? &*was++ : nullptr, &is);
    }
    std::for_each(was, before.entries().end(), [&](const Entry& entry) { add(&entry, nullptr); });
  }

  RunComparison result(const ComparisonRules& rules, const Style& style) {
    const auto counts = [&](const Entry* entry) {
      return !entry->basis || contains(rules.fail_on, *entry->basis);
    };
    const std::size_t lost = skipped_.size() + count(Change::absent);
    const bool has_regression = count(SpeedChange::slower) > 0 ||
                                (rules.fail_on_lost && lost > 0) ||
                                std::ranges::any_of(cases_[Change::broke], counts);
    std::string text;
    const auto section = [&](std::string_view title, const std::string& body) {
      text += body.empty() ? "" : fmt::format("\n{}\n{}", style.strong(title), body);
    };
    section("Broke:", describe_findings(after_, findings(after_, Change::broke), style));
    section("Failed before, and now fails in another way:",
            list_findings(findings(after_, Change::changed)));
    section("Mended, and no longer so:", list_findings(findings(before_, Change::fixed)));
    section("Appeared:", by_test(Change::appeared));
    section("Vanished, or is now skipped:",
            list_losses(group_losses(skipped_)) + by_test(Change::absent));
    section("Unclear, being flaky before or a fault of clvet's:", by_test(Change::unclear));
    section("Worse, though still within its limit:", shortened(worsened_.rows(), 2));
    section("Slower:", table(SpeedChange::slower));
    section("Faster:", table(SpeedChange::faster));
    section("Unclear, for the noise:", table(SpeedChange::unclear));
    text +=
        fmt::format("\n{}: {} broke, {} changed, {} mended, {} appeared, {} vanished, {} unclear",
                    has_regression ? style.bad("Regression") : style.good("No regression"),
                    count(Change::broke), count(Change::changed), count(Change::fixed),
                    count(Change::appeared), lost, count(Change::unclear));
    if (worsened_.count() > 0) {
      text += fmt::format("; {} got worse within the limit", counted(worsened_.count(), "case"));
    }
    if (lost > 0) {
      text += fmt::format("; {}: {}", style.bad("lost coverage"), describe_lost());
    }
    if (after_.header().mode == "bench") {
      text += fmt::format("; of the times, {} slower, {} faster, {} the same, {} unclear",
                          count(SpeedChange::slower), count(SpeedChange::faster),
                          count(SpeedChange::same), count(SpeedChange::unclear));
    }
    return {text + "\n", in_common_, has_regression};
  }

 private:
  std::size_t count(Change change) { return cases_[change].size(); }
  std::size_t count(SpeedChange speed) { return times_[speed].size(); }

  std::string describe_lost() {
    const auto passed =
        static_cast<std::size_t>(std::ranges::count(skipped_, true, &LostCase::passed));
    Strings parts;
    for (const auto& [cases, past, now] : {std::tuple(passed, "passed", "skipped"),
                                           {skipped_.size() - passed, "failed", "skipped"},
                                           {count(Change::absent), "ran", "absent"}}) {
      if (cases > 0) {
        parts.push_back(fmt::format("{} that {} {} now {}", counted(cases, "case"), past,
                                    cases == 1 ? "is" : "are", now));
      }
    }
    return join(parts, ", ");
  }

  // A case that only one run has is null in the other.
  void add(const Entry* was, const Entry* is) {
    const bool ran = was != nullptr && was->status != Status::skip;
    const bool runs = is != nullptr && is->status != Status::skip;
    if (ran && runs) {
      ++in_common_;
      add_pair(*was, *is);
    } else if (runs) {
      cases_[is_finding(is->status) ? Change::broke : Change::appeared].push_back(is);
    } else if (ran && is != nullptr) {
      skipped_.push_back({is, was->status == Status::pass});
    } else if (ran) {
      cases_[Change::absent].push_back(was);
    }
  }

  void add_pair(const Entry& was, const Entry& is) {
    if (was.status == is.status) {
      if (is.status == Status::pass && is.stored_size > 0) {
        const Record old_record = before_.record(was);
        const Record new_record = after_.record(is);
        add_times(old_record, new_record);
        worsened_.add(old_record, new_record);
      } else if (is.status == Status::fail && is.basis < was.basis) {
        cases_[Change::broke].push_back(&is);  // it now violates a bound with a stronger basis
      }
    } else if (was.status == Status::flaky || was.status == Status::error ||
               is.status == Status::error) {
      cases_[Change::unclear].push_back(&is);
    } else if (is.status == Status::pass) {
      cases_[Change::fixed].push_back(&was);
    } else {
      const bool is_worse =
          was.status == Status::pass || (was.status == Status::fail && is.status != Status::flaky);
      cases_[is_worse ? Change::broke : Change::changed].push_back(&is);
    }
  }

  void add_times(const Record& was, const Record& is) {
    if (!was.timing || !is.timing) {
      return;
    }
    const Timing& before = *was.timing;
    const Timing& after = *is.timing;
    for (const auto& [name, kind] : {std::pair("kernel", &Timing::kernel),
                                     {"burst", &Timing::burst},
                                     {"full", &Timing::full}}) {
      // A library on the host, or a long call, has one time for several kinds.
      const bool is_same =
          kind != &Timing::kernel && before.*kind == before.kernel && after.*kind == after.kernel;
      if (is_same || (before.*kind).empty() || (after.*kind).empty()) {
        continue;
      }
      SpeedChange speed = compare_times(before.*kind, after.*kind, tolerance_);
      const double ratio = median(after.*kind) / median(before.*kind);
      std::string remark;
      // The copy kernel is the same in both runs, so a change in its time is due to the machine.
      const bool has_changed = speed == SpeedChange::slower || speed == SpeedChange::faster;
      if (has_changed && !before.copy.empty() && !after.copy.empty()) {
        const double drift = median(after.copy) / median(before.copy);
        std::vector<double> rescaled = before.*kind;
        std::ranges::for_each(rescaled, [&](double& time) { time *= drift; });
        if (compare_times(rescaled, after.*kind, tolerance_) != speed) {
          speed = SpeedChange::unclear;
          remark = fmt::format("a plain copy took {:.2f}x too", drift);
        }
      }
      times_[speed].push_back(
          {"  " + is.id.str(), is.impl, name, format_seconds(median(before.*kind)),
           format_seconds(median(after.*kind)), fmt::format("{:.2f}x", ratio), remark});
    }
  }

  std::vector<Finding> findings(const ResultStore& results, Change change) {
    const std::unordered_set<const Entry*> chosen(cases_[change].begin(), cases_[change].end());
    return find_findings(
        results, [&](const Entry* entry) { return chosen.contains(entry); }, Against::all_others);
  }

  // Lists a few cases by their ids, or many as a count for each test.
  std::string by_test(Change change) {
    constexpr std::size_t most_ids = 10;
    std::map<std::string, std::size_t> counts;
    for (const Entry* entry : cases_[change]) {
      const CaseId test(entry->id.suite(), entry->id.test());
      ++counts[fmt::format("{} ({})", (count(change) > most_ids ? test : entry->id).str(),
                           *entry->impl)];
    }
    std::vector<Strings> rows;
    rows.reserve(counts.size());
    for (const auto& [name, cases] : counts) {
      rows.push_back({"  " + name, counted(cases, "case")});
    }
    return shortened(std::move(rows), 1);
  }

  std::string table(SpeedChange speed) {
    std::vector<Strings> rows = times_[speed];
    if (!rows.empty()) {
      rows.insert(rows.begin(), Strings{"  case", "impl", "time", "old", "new", "new/old"});
    }
    return shortened(std::move(rows), 3);
  }

  static std::string shortened(std::vector<Strings> rows, std::size_t left_aligned) {
    const std::size_t left_out = rows.size() - std::min(rows.size(), most_rows);
    rows.resize(rows.size() - left_out);
    return printable(format_table(rows, left_aligned)) +
           (left_out > 0 ? fmt::format("  ... and {} more\n", left_out) : "");
  }

  const ResultStore& before_;
  const ResultStore& after_;
  double tolerance_;
  std::size_t in_common_ = 0;
  std::map<Change, std::vector<const Entry*>> cases_;
  std::vector<LostCase> skipped_;                      // they ran before
  std::map<SpeedChange, std::vector<Strings>> times_;  // the rows of each table
  WorsenedMeasurements worsened_;
};

std::string describe_side(std::string_view name, const Report& report) {
  std::string text = fmt::format("{}: {}\n", name, describe_device(report.results.header().device));
  for (const Strings& lines :
       {describe_libraries(report.results.header()), describe_configurations(report.results),
        warnings_of(report.results), report.missing.notes}) {
    for (const std::string& line : lines) {
      text += "     " + line + "\n";
    }
  }
  return text;
}

}  // namespace

RunComparison compare(const Report& before, const Report& after, const ComparisonRules& rules,
                      const Style& style) {
  RunComparison comparison =
      Comparer(before.results, after.results, rules.tolerance).result(rules, style);
  std::string head = describe_side("Old", before) + describe_side("New", after);
  const RunHeader& was = before.results.header();
  const RunHeader& is = after.results.header();
  if (was.seed != is.seed || was.full != is.full) {
    head += "The runs differ in --seed or --full, so their cases had different inputs.\n";
  }
  comparison.text.insert(0, printable(head));
  return comparison;
}

}  // namespace clvet
