#include "runner/test_files.hpp"

#include "runner/case_runner.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {

void prepare_test_files(Plan& plan, const Inventory& inventory) {
  std::optional<CaseRunner> runner;
  for (const Selected& part : plan.selection) {
    const std::optional<TestOrigin>& origin = part.test->origin;
    if (!origin) {
      continue;
    }
    TestFileInfo& file = plan.header.test_files.emplace_back(origin->file);
    if (!origin->reference_device.empty()) {
      try {
        file.reference = describe_device(plan.reference_devices[file.name] =
                                             inventory.choose(origin->reference_device));
      } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: reference.device: {}", file.path, error.what()));
      }
    }
    // `check` says so in a case of its own, which a benchmark does not have.
    if (plan.header.mode != "check" && !origin->unjudged.empty()) {
      file.reference =
          fmt::format("none for {}, whose values are not judged", join(origin->unjudged, ", "));
    }
    if (!runner) {
      runner.emplace(plan, *plan.lanes_of(*part.suite).front());
    }
    // Whatever else goes wrong here will do so in the cases too, where it is reported.
    runner->ask_subject({.action = Action::vet, .id = part.cases.front()});
  }
}

}  // namespace clvet
