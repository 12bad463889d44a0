#include "report/summary.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "report/timing_table.hpp"

namespace clvet {
namespace {

constexpr std::array<std::string_view, status_names.size()> past_tense = {
    "passed", "failed", "skipped", "crashed", "timed out", "flaky", "our errors"};

// Passed, failed and skipped are always shown; the rest only when they occur.
constexpr std::size_t always_shown = 3;

std::string field(std::string_view name, std::string_view text) {
  if (text.empty()) {
    return {};
  }
  return fmt::format("  {:<9}{}\n", name, join(split(printable(text), '\n'), "\n           "));
}

std::string last_lines(const std::string& text, std::size_t count) {
  Words lines = split(text, '\n');
  lines.erase(lines.begin(), lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), count));
  return join(lines, "\n");
}

}  // namespace

std::string describe_evidence(const Record& record) {
  std::string text = field("what", record.reason);
  if (const auto& failure = record.failure) {
    text += field("input", failure->input) + field("got", failure->got) +
            field("allowed", failure->allowed) +
            field("basis", fmt::format("{}: {}", name_of(failure->basis), failure->rule));
  }
  if (!record.known.empty()) {
    text += field("baseline", fmt::format("it is listed as {}", name_of(record.known.front())));
  }
  if (record.first_try) {
    text += field("after", record.ran_before.empty() ? "nothing: it was first in its worker"
                                                     : record.ran_before.back());
  }
  return text + field("log", last_lines(record.log, 6));
}

std::string describe_run(const RunHeader& header) {
  const DeviceInfo& device = header.device;
  std::string text = fmt::format("Device {}: {} ({} {})\n", device.index, device.name,
                                 device.platform, device.driver_version);
  for (const Participant& part : header.libraries) {
    const LibraryInfo& library = part.library;
    if (!library.path.empty()) {
      text += fmt::format("{}{}: {}{}{}\n", part.is_reference ? "Reference " : "", part.spec.label,
                          library.version, library.version.empty() ? "" : ", ", library.path);
    }
  }
  return printable(text);
}

std::string rerun_command(const RunHeader& header, const Record& record) {
  Words words = {header.command.front(), header.mode, record.id.str(), "--device",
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

void Summary::add(const Record& record) {
  ++counts_[{std::string(record.id.suite()), record.impl}][static_cast<std::size_t>(record.status)];
  if (record.status == Status::skip) {
    ++skips_[record.reason];
  } else if (!record.is_as_expected()) {
    troubles_.push_back(record);
  } else if (record.status != Status::pass) {
    ++known_;
  }
  if (header_.mode == "bench") {
    timed_.push_back(record);
  }
}

std::size_t Summary::count(Status status) const {
  std::size_t sum = 0;
  for (const auto& [key, counts] : counts_) {
    sum += counts[static_cast<std::size_t>(status)];
  }
  return sum;
}

std::size_t Summary::total() const {
  std::size_t sum = 0;
  for (const auto& [key, counts] : counts_) {
    sum = std::accumulate(counts.begin(), counts.end(), sum);
  }
  return sum;
}

std::string Summary::render_troubles(const Style& style) const {
  constexpr std::size_t short_list = 10;
  constexpr std::size_t most_in_full = 25;
  std::vector<const Record*> sorted;
  sorted.reserve(troubles_.size());
  for (const Record& record : troubles_) {
    sorted.push_back(&record);
  }
  std::sort(sorted.begin(), sorted.end(), [](const Record* a, const Record* b) {
    return std::tie(a->id.str(), a->impl) < std::tie(b->id.str(), b->impl);
  });
  // One defect can fail hundreds of cases, so in a long list each test shows one of each status.
  std::set<std::tuple<std::string_view, std::string_view, std::string_view, Status>> shown;
  std::string text;
  Words others;
  for (const Record* record : sorted) {
    const std::string status = style.bad(
        fmt::format("{:<7}", record->status == Status::pass ? "mended" : name_of(record->status)));
    const std::string rerun = rerun_command(header_, *record);
    const bool is_new_kind =
        shown.emplace(record->id.suite(), record->id.test(), record->impl, record->status).second;
    if (sorted.size() <= short_list || (is_new_kind && shown.size() <= most_in_full)) {
      text +=
          fmt::format("\n{} {} ({})\n{}{}", status, style.strong(printable(record->id.str())),
                      printable(record->impl), describe_evidence(*record), field("rerun", rerun));
    } else {
      others.push_back(fmt::format("{} {}\n", status, printable(rerun)));
    }
  }
  if (!others.empty()) {
    text += fmt::format("\n{} more; rerun one to see its evidence:\n{}", others.size(),
                        join(others, ""));
  }
  return text;
}

std::string Summary::render_skips() const {
  std::vector<std::pair<std::string, std::size_t>> sorted(skips_.begin(), skips_.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::string text = sorted.empty() ? "" : "\nSkipped:\n";
  for (const auto& [reason, count] : sorted) {
    text += fmt::format("{:>7}  {}\n", count, printable(reason));
  }
  return text;
}

std::string Summary::render_counts() const {
  std::vector<Words> rows = {{"suite", "impl"}};
  for (const auto& [key, counts] : counts_) {
    rows.push_back({key.first, key.second});
  }
  for (std::size_t status = 0; status < past_tense.size(); ++status) {
    if (status < always_shown || count(static_cast<Status>(status)) > 0) {
      auto row = rows.begin();
      row->emplace_back(past_tense[status]);
      for (const auto& [key, counts] : counts_) {
        (++row)->push_back(std::to_string(counts[status]));
      }
    }
  }
  return "\n" + format_table(rows, 2);
}

std::string Summary::render_verdict(const Style& style) const {
  Words parts;
  for (std::size_t status = 0; status < past_tense.size(); ++status) {
    const std::size_t number = count(static_cast<Status>(status));
    if (status < always_shown || number > 0) {
      parts.push_back(fmt::format("{} {}", number, past_tense[status]));
    }
  }
  const std::size_t findings = troubles_.size() - count(Status::error);
  std::string verdict = style.good(known_ > 0 ? "No new findings" : "No findings");
  if (findings > 0) {
    verdict = style.bad(counted(findings, "finding"));
  } else if (count(Status::pass) + known_ == 0) {
    verdict = style.bad("Nothing was checked");
  } else if (!troubles_.empty()) {
    verdict = style.bad("Incomplete");
  }
  return fmt::format("\n{}: {}{}\n", verdict, join(parts, ", "),
                     known_ > 0 ? fmt::format("; {} as the baseline says", known_) : "");
}

std::string Summary::render(const Style& style) const {
  return render_troubles(style) + format_timings(timed_) + render_skips() +
         (timed_.empty() ? render_counts() : "") + render_verdict(style);
}

}  // namespace clvet
