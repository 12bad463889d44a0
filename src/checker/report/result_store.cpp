#include "report/result_store.hpp"

#include <system_error>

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
    return record.is_as_expected() ? BaselineStatus::passed : BaselineStatus::mended;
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

bool Entry::counts(const std::vector<Basis>& fail_on) const {
  return needs_action(baseline_status) && (!basis || contains(fail_on, *basis));
}

void ResultStore::add(const Record& record) {
  const auto lane = lanes_.try_emplace({std::string(record.id.suite()), record.impl}).first;
  Entry entry = {.id = record.id,
                 .impl = &lane->first.second,
                 .arrival = entries_.size(),
                 .status = record.status,
                 .baseline_status = baseline_status_of(record)};
  for (const Status status : record.known) {
    entry.known |= static_cast<std::uint8_t>(1U << static_cast<unsigned>(status));
  }
  if (entry.status == Status::skip) {
    const auto reason = skips_.try_emplace(record.reason).first;
    ++reason->second;
    entry.skip_reason = &reason->first;
  } else if (entry.baseline_status != BaselineStatus::passed) {
    const Symptom symptom = symptom_of(record);
    entry.symptom = &symptoms_.try_emplace(symptom.effect, symptom).first->second;
  }
  if (const auto& failure = record.failure) {
    entry.basis = failure->basis;
    entry.judged = failure->judged;
    entry.map_cells = failure->error_map ? failure->error_map->cells.size() : 0;
  }
  if ((record.status != Status::pass && record.status != Status::skip) || record.timing ||
      !record.log.empty() || !record.measurements.empty()) {
    store(entry, serialize(record));
  }
  const auto configuration = lane->second.by_configuration.try_emplace(record.configuration).first;
  ++configuration->second;
  entry.configuration = &configuration->first;
  ++lane->second.by_status.at(static_cast<std::size_t>(record.status));
  ++baseline_statuses_.at(static_cast<std::size_t>(entry.baseline_status));
  entries_.push_back(std::move(entry));
}

void ResultStore::add_vanished(const Record& record) {
  add(record);
  ++vanished_;
}

void ResultStore::store(Entry& entry, std::string_view bytes) {
  if (!store_) {
    store_.reset(std::tmpfile());
  }
  require_stored(store_ &&
                 std::fwrite(bytes.data(), 1, bytes.size(), store_.get()) == bytes.size());
  entry.stored_at = stored_;
  entry.stored_size = bytes.size();
  stored_ += bytes.size();
}

void ResultStore::close() {
  require_stored(!store_ || std::fflush(store_.get()) == 0);
  std::sort(entries_.begin(), entries_.end(), comes_before);
}

Record ResultStore::record(const Entry& entry) const {
  Record record = {entry.id, *entry.impl, entry.status,
                   entry.skip_reason != nullptr ? *entry.skip_reason : ""};
  if (entry.stored_size > 0) {
    std::string bytes(entry.stored_size, ' ');
    require_stored(read_at(store_.get(), entry.stored_at, bytes));
    record = deserialize(std::move(bytes));
    record.known.clear();
  }
  record.configuration = *entry.configuration;
  record.uncovered = entry.baseline_status == BaselineStatus::uncovered;
  for (unsigned status = 0; status < status_names.size(); ++status) {
    if (entry.is_listed_as(static_cast<Status>(status))) {
      record.known.push_back(static_cast<Status>(status));
    }
  }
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
  std::vector<const Entry*> arrived = in_order_of_arrival();
  std::erase_if(arrived, [](const Entry* entry) { return !entry->id.find(size_key); });
  // Each benchmark and each case stands where the first of its records came.
  std::unordered_map<std::string, std::size_t> firsts;
  std::map<std::array<std::size_t, 3>, const Entry*> sorted;
  for (const Entry* entry : arrived) {
    const auto first = [&](const std::string& name) {
      return firsts.try_emplace(name, entry->arrival).first->second;
    };
    sorted[{first(benchmark_title(entry->id)), first(entry->id.str()), entry->arrival}] = entry;
  }
  std::vector<Record> records;
  records.reserve(sorted.size());
  for (const auto& [place, entry] : sorted) {
    records.push_back(record(*entry));
  }
  return records;
}

std::size_t ResultStore::count(Status status) const {
  std::size_t sum = 0;
  for (const auto& [lane, tallies] : lanes_) {
    sum += tallies.by_status.at(static_cast<std::size_t>(status));
  }
  return sum;
}

std::size_t ResultStore::count(BaselineStatus baseline_status) const {
  return baseline_statuses_.at(static_cast<std::size_t>(baseline_status));
}

std::vector<std::pair<std::string, std::size_t>> ResultStore::skips() const {
  std::vector<std::pair<std::string, std::size_t>> sorted(skips_.begin(), skips_.end());
  std::sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  return sorted;
}

bool comes_before(const Entry& a, const Entry& b) {
  if (a.impl == b.impl) {
    return a.id.str() < b.id.str();
  }
  return std::tuple(a.id.suite(), std::string_view(*a.impl), std::string_view(a.id.str())) <
         std::tuple(b.id.suite(), std::string_view(*b.impl), std::string_view(b.id.str()));
}

std::string benchmark_title(const CaseId& id) {
  // The size is a benchmark's last key.
  return id.str().substr(0, id.str().rfind('/'));
}

}  // namespace clvet
