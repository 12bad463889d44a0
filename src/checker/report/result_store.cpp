#include "report/result_store.hpp"

#include <system_error>
#include <utility>

#include "platform/system.hpp"
#include "record/protocol.hpp"

namespace clvet {
namespace {

BaselineStatus baseline_status_of(const Record& record) {
  if (record.status == Status::skip) {
    return record.is_as_expected() ? BaselineStatus::skipped : BaselineStatus::lost;
  }
  if (record.status == Status::error) {
    return BaselineStatus::error;
  }
  if (record.uncovered && !record.is_as_expected()) {
    return BaselineStatus::uncovered;
  }
  if (record.status == Status::pass) {
    return record.is_as_expected() ? BaselineStatus::passed : BaselineStatus::fixed;
  }
  return record.is_as_expected() ? BaselineStatus::known : BaselineStatus::new_finding;
}

void require_stored(bool succeeded) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot keep the evidence in a temporary file");
  }
}

}  // namespace

bool Entry::fails_run(const std::vector<Basis>& fail_on) const {
  constexpr std::array unexpected = {BaselineStatus::new_finding, BaselineStatus::fixed,
                                     BaselineStatus::error, BaselineStatus::lost};
  return contains(unexpected, baseline_status) && (!basis || contains(fail_on, *basis));
}

void ResultStore::add(const Record& record) {
  const auto lane = lanes_.try_emplace({std::string(record.id.suite()), record.impl}).first;
  Entry entry = {.id = record.id,
                 .impl = &lane->first.second,
                 .arrival = entries_.size(),
                 .status = record.status,
                 .baseline_status = baseline_status_of(record)};
  entry.known = &*known_.emplace(record.known.begin(), record.known.end()).first;
  if (entry.status == Status::skip) {
    const auto reason = skips_.try_emplace(record.reason).first;
    ++reason->second;
    entry.skip_reason = &reason->first;
  } else if (entry.baseline_status != BaselineStatus::passed) {
    const Symptom symptom = symptom_of(record);
    entry.symptom = &symptoms_.try_emplace(symptom.effect, symptom).first->second;
  }
  entry.has_kernel = record.kernel.has_value();
  if (const auto& failure = record.failure) {
    entry.basis = failure->basis;
    entry.judged = failure->judged;
    entry.map_cells = failure->error_map ? failure->error_map->cells.size() : 0;
    entry.has_plot = failure->error_plot.has_value();
  }
  entry.has_measurements = !record.measurements.empty();
  if ((record.status != Status::pass && record.status != Status::skip) || record.timing ||
      !record.log.empty() || !record.measurements.empty()) {
    const std::string bytes = serialize(record);
    if (!file_) {
      file_.reset(std::tmpfile());
    }
    require_stored(file_ &&
                   std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    entry.stored_at = std::exchange(file_size_, file_size_ + bytes.size());
    entry.stored_size = bytes.size();
  }
  const auto configuration = lane->second.by_configuration.try_emplace(record.configuration).first;
  ++configuration->second;
  entry.configuration = &configuration->first;
  ++lane->second.by_status.at(static_cast<std::size_t>(record.status));
  ++statuses_.at(static_cast<std::size_t>(record.status));
  ++outcomes_.at(static_cast<std::size_t>(entry.baseline_status));
  entries_.push_back(std::move(entry));
}

void ResultStore::add_absent(const Record& record) {
  add(record);
  ++absent_;
}

void ResultStore::close() {
  require_stored(!file_ || std::fflush(file_.get()) == 0);
  std::ranges::sort(entries_, comes_before);
  for (const Entry& entry : entries_) {
    lanes_.at({std::string(entry.id.suite()), *entry.impl}).entries.push_back(&entry);
  }
}

Record ResultStore::record(const Entry& entry) const {
  Record record = {entry.id, *entry.impl, entry.status,
                   entry.skip_reason != nullptr ? *entry.skip_reason : ""};
  if (entry.stored_size > 0) {
    std::string bytes(entry.stored_size, ' ');
    require_stored(read_at(file_.get(), entry.stored_at, bytes));
    record = deserialize(std::move(bytes));
  }
  record.configuration = *entry.configuration;
  record.uncovered = entry.baseline_status == BaselineStatus::uncovered;
  record.known.assign(entry.known->begin(), entry.known->end());
  return record;
}

std::vector<const Entry*> ResultStore::in_order_of_arrival() const {
  std::vector<const Entry*> arrived(entries_.size());
  for (const Entry& entry : entries_) {
    arrived[entry.arrival] = &entry;
  }
  return arrived;
}

std::vector<Record> ResultStore::benchmarks() const {
  if (header_.mode != "bench") {
    return {};
  }
  // Benchmarks, and the sizes of each, are ordered by the arrival of their first records.
  std::unordered_map<std::string, std::size_t> firsts;
  std::map<std::array<std::size_t, 3>, const Entry*> sorted;
  for (const Entry* entry : in_order_of_arrival()) {
    const auto first = [&](const std::string& name) {
      return firsts.try_emplace(name, entry->arrival).first->second;
    };
    if (entry->id.find(size_key)) {
      sorted[{first(entry->id.without_last_key()), first(entry->id.str()), entry->arrival}] = entry;
    }
  }
  std::vector<Record> records(sorted.size());
  std::ranges::transform(sorted, records.begin(), [&](auto& one) { return record(*one.second); });
  return records;
}

std::vector<std::pair<std::string, std::size_t>> ResultStore::skips() const {
  std::vector<std::pair<std::string, std::size_t>> sorted(skips_.begin(), skips_.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& skip) { return skip.second; });
  return sorted;
}

bool comes_before(const Entry& a, const Entry& b) {
  if (a.impl == b.impl) {
    return a.id.str() < b.id.str();
  }
  return std::tuple(a.id.suite(), std::string_view(*a.impl), std::string_view(a.id.str())) <
         std::tuple(b.id.suite(), std::string_view(*b.impl), std::string_view(b.id.str()));
}

}  // namespace clvet
