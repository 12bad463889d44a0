#include "runner/prebuilder.hpp"

#include "harness/build_only.hpp"
#include "runner/reduction.hpp"

namespace clvet {
namespace {

// A first build costs as much as 20 that the cache answers on PoCL 3.1, and 40 on PoCL 7.1.
constexpr std::size_t most_tries_for_a_lost_worker = 20;
constexpr std::size_t fewest_lost_workers = 3;

bool has_lost_worker(const Record& record) {
  return record.status == Status::crash || record.status == Status::timeout;
}

}  // namespace

void Prebuilder::build(const CaseId& id, const std::string& other_kernel) {
  const bool pays = lost_workers_ >= fewest_lost_workers &&
                    tries_ <= lost_workers_ * most_tries_for_a_lost_worker;
  // On a GPU another worker would take hundreds of megabytes of the device's memory.
  if (!pays || has_failed_ || plan_.header.device.type != "cpu" ||
      kernel_source_of(plan_, id) == nullptr) {
    return;
  }
  // If it is the builds that crash, this worker would only be lost as well.
  has_failed_ = has_lost_worker(
      runner_
          .ask_subject(RunTrial{.id = as_build_only(id), .path = {0}, .other_kernel = other_kernel})
          .record);
  if (++builds_ == row_named(plan_.worker_config.suites, id.suite()).cases_per_worker) {
    builds_ = 0;
    runner_.renew();
  }
}

void Prebuilder::note(const Record& record) {
  ++tries_;
  lost_workers_ += has_lost_worker(record) ? 1 : 0;
}

}  // namespace clvet
