#include "suites/user/simulation.hpp"

#include "platform/system.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet::user_suite {
namespace {

// Costs are in work-items. A simple kernel takes about a second for the first of these.
constexpr double small_cost = 1 << 14;
constexpr double largest_cost = 1 << 18;
constexpr std::size_t most_sizes = 8;

double cost_of(const FileProblem& problem, bool counts_items = true) {
  // A few work-items may loop over large arrays.
  constexpr double bytes_per_item = 64;
  double items = 0;
  double bytes = 0;
  for (const KernelLaunch& call : problem.subject.launches) {
    items += static_cast<double>(product(call.global));
  }
  for (const Slot& slot : problem.slots) {
    bytes += slot.is_object() ? static_cast<double>(slot.size()) : 0;
  }
  return std::max(counts_items ? items : 0, bytes / bytes_per_item) + bytes * 0x1p-40;
}

// Oclgrind builds nothing as OpenCL C 3.0, and cannot run the generic pointers of 2.0, which even
// vload4 takes. Most kernels that are built so need nothing beyond 1.2.
std::string as_version_1_2(std::string options) {
  for (const char* later : {"-cl-std=CL2.0", "-cl-std=CL3.0"}) {
    options = replace_all(options, later, "-cl-std=CL1.2 -Dwork_group_barrier=barrier");
  }
  return options;
}

}  // namespace

SimulatedCases::SimulatedCases(const TestFile& file) {
  for (const Parameter* axis : size_axes(file)) {
    size_keys_.push_back(lowercase(axis->name.text));
  }
}

void SimulatedCases::offer(const CaseId& id, const FileProblem& problem) {
  Strings others;
  for (const auto& [key, value] : id.pairs()) {
    if (!contains(size_keys_, key)) {
      others.emplace_back(value);
    }
  }
  const auto [place, is_new] = places_.emplace(others, by_cost_.size());
  (is_new ? by_cost_.emplace_back() : by_cost_[place->second]).emplace(cost_of(problem), id);
}

std::vector<CaseId> SimulatedCases::chosen() const {
  std::vector<CaseId> ids;
  for (const auto& sizes : by_cost_) {
    std::size_t count = 0;
    for (const auto& [cost, id] : sizes) {
      if (count++ == 0 || (count <= most_sizes && std::floor(cost) <= small_cost)) {
        ids.push_back(id.with(promise_key, simulator_promise));
      }
    }
  }
  return ids;
}

void prepare_simulation(const Device& device, FileProblem& problem, bool is_full) {
  const double limit = largest_cost * (is_full ? 16 : 1);
  // A captured launch has no smaller size, and most stray accesses are at its ends.
  problem.is_sampled = problem.file->capture && std::floor(cost_of(problem)) > limit;
  if (std::floor(cost_of(problem, !problem.is_sampled)) > limit) {
    if (problem.file->capture) {
      throw Skip(fmt::format("Oclgrind would take too long; give the program a smaller input{}",
                             is_full ? "" : ", or try --full"));
    }
    throw Skip(
        fmt::format("Oclgrind would take too long even at the smallest size of {}; add a "
                    "smaller one{}",
                    problem.file->path, is_full ? "" : ", or try --full"));
  }
  // Its optimizer has defects, and would also remove a stray read whose value is not used. Without
  // it, C99 gives an `inline` function no definition that can be called; GNU C89 does.
  for (KernelLaunch& call : problem.subject.launches) {
    const std::string own = device.version() < 200 ? as_version_1_2(call.options) : call.options;
    call.options = trim(own + " -cl-opt-disable -fgnu89-inline");
  }
  problem.reference.reset();
  // Oclgrind reads it at each launch.
  set_variable("OCLGRIND_QUICK", problem.is_sampled ? "1" : "0");
}

}  // namespace clvet::user_suite
