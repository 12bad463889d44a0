#include "runner/lanes.hpp"

#include <filesystem>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// The name of the subject of a suite that has no implementations.
constexpr const char* no_adapter = "driver";

Strings adapter_names(const std::vector<const Suite*>& suites) {
  Strings names;
  for (const Suite* suite : suites) {
    for (const Adapter& adapter : suite->adapters) {
      add_unique(names, adapter.name);
    }
  }
  return names;
}

void require_known(const std::vector<const Suite*>& suites, const ImplSpec& spec,
                   bool is_reference) {
  Strings valid = adapter_names(suites);
  if (is_reference) {
    valid.emplace(valid.begin(), exact_reference);
  }
  if (!contains(valid, spec.name)) {
    throw UsageError(unknown_name(is_reference ? "reference" : "implementation", spec.name, valid));
  }
  if (spec.path.empty()) {
    return;
  }
  const bool takes_path = std::any_of(suites.begin(), suites.end(), [&](const Suite* suite) {
    const Adapter* adapter = find_named(suite->adapters, spec.name);
    return adapter != nullptr && !adapter->built_in;
  });
  if (!takes_path) {
    throw UsageError(fmt::format("'{}' is part of this program and takes no path", spec.name));
  }
  // A bare name is the system's loader's to find.
  std::error_code ignored;
  if (contains(spec.path, '/') && !std::filesystem::is_regular_file(spec.path, ignored)) {
    throw UsageError(fmt::format("{}: '{}' is not a file", spec.name, spec.path));
  }
}

void require_offered(const std::vector<const Suite*>& selected, const ImplSpec& spec) {
  const Strings offered = adapter_names(selected);
  if (!contains(offered, spec.name)) {
    throw UsageError(fmt::format(
        "'{}' has no part in the selected suites, which {}", spec.name,
        offered.empty() ? "test the driver or your kernel" : "offer " + join(offered, ", ")));
  }
}

void require_distinct_labels(const std::vector<ImplSpec>& impls) {
  Strings labels;
  for (const ImplSpec& spec : impls) {
    if (contains(labels, spec.label)) {
      throw UsageError(fmt::format(
          "two implementations are labelled '{0}'; tell them apart, as in old={1},new={1}:PATH",
          spec.label, spec.name));
    }
    labels.push_back(spec.label);
  }
}

std::vector<ImplSpec> subjects_of(const Suite& suite, Mode mode, std::vector<ImplSpec> impls) {
  if (suite.adapters.empty()) {
    return {{suite.own_label, no_adapter}};
  }
  std::erase_if(impls,
                [&](const ImplSpec& spec) { return !find_named(suite.adapters, spec.name); });
  if (impls.empty()) {
    for (const std::string& name :
         mode == Mode::check ? suite.checked_by_default : suite.timed_by_default) {
      impls.push_back({name, name});
    }
  }
  return impls;
}

LibraryInfo describe(const WorkerConfig& worker_config, const DeviceInfo& device,
                     const Participant& participant) {
  // Always apart from the supervisor, which must not load a library ahead of the driver.
  const WorkerConfig apart = {worker_config.suites, worker_config.stop,
                              std::max(worker_config.timeout, 30.0)};
  auto reply =
      start_worker(apart, {device, participant.suite, participant.spec})->ask(DescribeLibrary());
  // One that crashes while it loads is left to do so in its cases, where that is a finding.
  if (reply.record.status == Status::skip) {
    reply.result.missing =
        fmt::format("{} cannot be loaded: {}", participant.spec.name, reply.record.reason);
  }
  return reply.result;
}

}  // namespace

std::vector<Lane> choose_lanes(const Suites& suites, const Selection& selection, Mode mode,
                               const std::vector<ImplSpec>& impls, const ImplSpec& reference) {
  std::vector<const Suite*> all;
  std::vector<const Suite*> selected;
  for (const Suite& suite : suites) {
    all.push_back(&suite);
    if (std::any_of(selection.begin(), selection.end(),
                    [&](const Selected& part) { return part.suite == &suite; })) {
      selected.push_back(&suite);
    }
  }
  for (const ImplSpec& spec : impls) {
    require_known(all, spec, false);
    if (!adapter_names(selected).empty()) {
      require_offered(selected, spec);
    }
  }
  require_distinct_labels(impls);
  require_known(all, reference, true);
  if (reference.name != exact_reference) {
    require_offered(selected, reference);
  }

  std::vector<Lane> lanes;
  for (const Suite* suite : selected) {
    for (const ImplSpec& spec : subjects_of(*suite, mode, impls)) {
      Lane& lane = lanes.emplace_back(Lane{{suite->name, spec}});
      if (find_named(suite->adapters, reference.name) != nullptr) {
        lane.reference = {suite->name, reference, true};
      }
    }
  }
  return lanes;
}

void require_valid_settings(const Suites& suites, const std::vector<Lane>& lanes, Mode mode,
                            const Settings& settings) {
  for (const Suite& suite : suites) {
    for (const SuiteOption& option : suite.options) {
      const Setting* setting = find_named(settings, option.name);
      if (setting == nullptr) {
        continue;
      }
      const bool used = std::any_of(lanes.begin(), lanes.end(), [&](const Lane& lane) {
        return lane.subject.suite == suite.name &&
               (option.needs_impl.empty() || option.needs_impl == lane.subject.spec.name);
      });
      if (!used || (option.bench_only && mode != Mode::bench)) {
        throw UsageError(fmt::format(
            "--{} applies only to {}{}{}", option.name, option.bench_only ? "bench " : "",
            suite.name, option.needs_impl.empty() ? "" : " with --impl " + option.needs_impl));
      }
      option.validate(setting->value);
    }
  }
}

void require_one_process_safe(const std::vector<Lane>& lanes) {
  std::vector<ImplSpec> seen;
  for (const Lane& lane : lanes) {
    for (const ImplSpec& spec : {lane.subject.spec, lane.reference.value_or(lane.subject).spec}) {
      const ImplSpec* other = find_named(seen, spec.name);
      if (other != nullptr && other->path != spec.path) {
        throw UsageError(fmt::format(
            "two builds of {} cannot share a process: one would run the other's kernels. "
            "Leave out --in-process",
            spec.name));
      }
      seen.push_back(spec);
    }
  }
}

std::vector<Participant> describe_libraries(const WorkerConfig& worker_config,
                                            const DeviceInfo& device,
                                            const std::vector<ImplSpec>& asked_for,
                                            std::vector<Lane>& lanes) {
  std::vector<Participant> described;
  const auto fill_in = [&](Participant& participant) {
    for (const Participant& other : described) {
      if (participant.is_reference && other.is_reference && other.suite == participant.suite) {
        participant = other;
        return;
      }
    }
    participant.library = describe(worker_config, device, participant);
    if (!participant.library.missing.empty() && contains(asked_for, participant.spec)) {
      throw CannotRun(fmt::format("{}\nInstall it, or say where it is: {}:PATH",
                                  participant.library.missing, participant.spec.name));
    }
    described.push_back(participant);
  };
  for (Lane& lane : lanes) {
    if (lane.subject.spec.name != no_adapter) {
      fill_in(lane.subject);
    }
    if (lane.reference) {
      fill_in(*lane.reference);
    }
  }
  return described;
}

void choose_reference_devices(Plan& plan, const Inventory& inventory) {
  const auto is_simulated = [&](const Selected& part) {
    const auto& needs = part.test->policy.needs_simulator;
    return needs && (plan.header.mode == "tune" || std::ranges::any_of(part.cases, needs));
  };
  if (std::ranges::any_of(plan.selection, is_simulated)) {
    plan.simulator = find_simulator(plan.worker_config, inventory);
  }
  for (const Selected& part : plan.selection) {
    if (const auto& wanted = part.test->policy.reference_device) {
      try {
        plan.reference_devices[part.test->name] = inventory.choose(wanted->name);
      } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", wanted->where, error.what()));
      }
    }
  }
}

std::vector<const Lane*> Plan::lanes_of(const Suite& suite) const {
  std::vector<const Lane*> found;
  for (const Lane& lane : lanes) {
    if (lane.subject.suite == suite.name) {
      found.push_back(&lane);
    }
  }
  return found;
}

std::size_t Plan::record_count() const {
  std::size_t count = 0;
  for (const Selected& part : selection) {
    count += part.cases.size() * lanes_of(*part.suite).size();
  }
  return count;
}

}  // namespace clvet
