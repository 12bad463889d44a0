#include "worker/session.hpp"

namespace clvet {

std::unique_ptr<Implementation> Session::load_implementation() const {
  const Suite& suite = row_named(suites, assignment.suite);
  return row_named(suite.adapters, assignment.impl.name).load(assignment.impl.path);
}

void Session::set_up() {
  // The driver loads before any library, which could bring a C++ runtime too old for it.
  if (!device) {
    simulator_log = is_simulator(assignment.device) ? SimulatorLog::open() : nullptr;
    device.emplace(assignment.device);
  }
  if (!implementation && !row_named(suites, assignment.suite).adapters.empty()) {
    auto loaded = load_implementation();
    on_host = loaded->info().on_host;
    loaded->set_up(*device);
    implementation = std::move(loaded);
  }
}

const Test& Session::enter_case(const CaseId& id, Mode mode) {
  copy.reset();
  trial.reset();
  set_up();
  context.emplace(Case{id, Random(derive_seed(assignment.seed, id.str())), assignment.full, *device,
                       implementation.get(), on_host, assignment.settings});
  context->report_progress = report_progress;
  context->report_stage = [this](const Stage& stage) {
    report_stage(stage);
    if (simulator_log) {
      simulator_log->begin_step(stage.name);
    }
  };
  const Test& test = row_named(row_named(suites, id.suite()).tests, id.test());
  context->run_seed = assignment.seed;
  context->is_named = contains(assignment.named_tests, test.name);
  context->is_isolated = test.policy.shares_kernels && test.group(id) == assignment.isolated_group;
  if (mode == Mode::bench) {
    context->size = test.benchmark.value().parse_size(id.at(size_key));
  }
  return test;
}

}  // namespace clvet
