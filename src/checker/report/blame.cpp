#include "report/blame.hpp"

#include <utility>

#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// The cases of one captured launch.
struct CapturedLaunch {
  const TestFileInfo* file = nullptr;
  std::map<std::string_view, const Entry*> by_check;
  bool has_new_finding = false;

  bool has(std::string_view check, Status status) const {
    return by_check.contains(check) && by_check.at(check)->status == status;
  }

  // The first of these checks that failed, leaving out failures with this pattern.
  const Entry* failure(std::initializer_list<std::string_view> checks,
                       std::string_view unless = "none") const {
    for (const std::string_view check : checks) {
      if (has(check, Status::fail) && by_check.at(check)->symptom->pattern != unless &&
          by_check.at(check)->symptom->severity != Severity::refusal) {
        return by_check.at(check);
      }
    }
    return nullptr;
  }
};

// For a kernel in which nothing is known to be wrong.
std::string blame_driver(const CapturedLaunch& launch, const std::string& reason) {
  return launch.has("simulator", Status::pass)
             ? fmt::format(
                   "the driver is likely at fault: {}, and the simulator finds nothing wrong in "
                   "the kernel",
                   reason)
             : fmt::format(
                   "the driver may be at fault: {}. The simulator did not run all of it, so a race "
                   "or a stray access is not ruled out",
                   reason);
}

std::string blame_difference(const CapturedLaunch& launch) {
  const bool differs_unoptimized = launch.failure({"optimizer"}) != nullptr;
  if (launch.failure({"values"}) != nullptr) {
    return blame_driver(launch, fmt::format("{} gives other results{}", launch.file->reference,
                                            differs_unoptimized
                                                ? ", as does this device without optimisation"
                                                : "")) +
           (differs_unoptimized ? ""
                                : ". It may be either device's driver: exchange --device and "
                                  "--against to try the other without optimisation");
  }
  return blame_driver(launch, launch.has("values", Status::pass)
                                  ? "only its build without optimisation, which the program does "
                                    "not use, differs from the other device"
                                  : "it gives other results without optimisation");
}

bool varies(const CapturedLaunch& launch) {
  return std::ranges::any_of(launch.by_check, [](const auto& one) {
    const Entry& entry = *one.second;
    return entry.status == Status::flaky ||
           (entry.status == Status::fail && entry.symptom->pattern == patterns::varies_by_run);
  });
}

std::string blame(const CapturedLaunch& launch) {
  const bool is_clean = launch.has("simulator", Status::pass);
  // Results that vary by themselves say nothing about what the kernel reads.
  if (const Entry* fault =
          launch.failure({"simulator", "inputs", "bounds", varies(launch) ? "" : "reads"})) {
    return is_clean && fault == launch.failure({"bounds"})
               ? blame_driver(launch, "on this device it " + fault->symptom->effect)
               : "the kernel is at fault: it " + fault->symptom->effect;
  }
  if (varies(launch)) {
    return launch.failure({"optimizer"}, patterns::varies_by_run) != nullptr
               ? blame_driver(
                     launch, "its results vary from launch to launch, but not without optimisation")
               : "the kernel is likely at fault: its results vary from launch to launch, as after "
                 "a race or a read of uninitialized local or private memory";
  }
  if (launch.failure({"optimizer", "values"}) != nullptr) {
    return blame_difference(launch);
  }
  const auto broken = std::ranges::find_if(
      launch.by_check, [](const auto& one) { return is_finding(one.second->status); });
  return blame_driver(launch, "it " + broken->second->symptom->effect);
}

}  // namespace

Strings blame_launches(const ResultStore& results) {
  std::map<std::string_view, CapturedLaunch> by_test;
  for (const TestFileInfo& file : results.header().test_files) {
    if (file.launch > 0) {
      by_test[file.name].file = &file;
    }
  }
  for (const Entry& entry : results.entries()) {
    const auto launch = by_test.find(entry.id.test());
    if (launch == by_test.end() || entry.id.suite() != user_suite_name || !entry.id.find("check")) {
      continue;
    }
    // A file that the user gave axes has several cases of each check.
    const Entry*& kept = launch->second.by_check[entry.id.at("check")];
    kept = kept != nullptr && is_finding(kept->status) ? kept : &entry;
    launch->second.has_new_finding =
        launch->second.has_new_finding ||
        (is_finding(entry.status) && entry.baseline_status == BaselineStatus::new_finding);
  }
  std::multimap<std::size_t, const CapturedLaunch*> in_order;
  for (const auto& [name, launch] : by_test) {
    if (launch.has_new_finding) {
      in_order.emplace(launch.file->launch, &launch);
    }
  }
  Strings lines;
  bool has_difference = false;
  for (const auto& [number, launch] : in_order) {
    const bool differs =
        launch->failure({"optimizer", "values"}, patterns::varies_by_run) != nullptr;
    const bool is_first = differs && !std::exchange(has_difference, true);
    lines.push_back(fmt::format("Launch {}, {} ({}){}: {}.", number, launch->file->kernel,
                                launch->file->name,
                                is_first ? ", the first launch that differs" : "", blame(*launch)));
  }
  return lines;
}

}  // namespace clvet
