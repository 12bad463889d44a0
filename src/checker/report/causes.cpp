#include "report/causes.hpp"

#include <utility>

#include "numeric/random.hpp"
#include "record/evidence.hpp"
#include "record/signature.hpp"

namespace clvet {
namespace {

// What grouping needs of a record. The kernel's text stays in the store.
struct FailedKernel {
  std::uint32_t row;
  Signature signature;
  std::uint64_t source_hash;
  bool is_generated;
  std::optional<Reduction> reduced;  // without its source
  std::size_t size;                  // of the reduced source, if there is one

  // Until then its constructs say little of the cause, since the bug may need none of them.
  bool is_fully_reduced() const { return reduced && reduced->is_finished; }
};

struct KernelGroup {
  const FailedKernel* example;
  Rows rows;
};

FailedKernel summarize_kernel(const Record& record, std::uint32_t row) {
  FailedKernel kernel = {row,
                         signature_of(record),
                         derive_seed(0, record.kernel->source),
                         record.kernel->is_generated,
                         record.reduced,
                         record.kernel->source.size()};
  if (kernel.reduced) {
    kernel.size = std::exchange(kernel.reduced->kernel.source, {}).size();
  }
  return kernel;
}

// A reduced kernel needs each of its constructs, but two kernels for one bug often differ in one or
// two: a loop may stand in for a branch. So two thirds of all that either has must be in both, or
// one must have all of the other's and at most two more.
bool are_alike(const Strings& a, const Strings& b) {
  const auto shared = static_cast<std::size_t>(
      std::ranges::count_if(a, [&](const std::string& one) { return contains(b, one); }));
  const std::size_t in_either = a.size() + b.size() - shared;
  const bool one_has_all = shared > 0 && shared == std::min(a.size(), b.size());
  return 3 * shared >= 2 * in_either || (one_has_all && in_either <= shared + 2);
}

// Empty if the kernel is wrong however it is built.
std::string right_when(const Reduction& reduction) {
  return reduction.other_status == Status::pass ? reduction.other_build : "";
}

bool have_one_cause(const FailedKernel& example, const FailedKernel& other) {
  if (example.signature != other.signature) {
    return false;
  }
  if (!example.is_generated || !other.is_generated) {
    return example.source_hash == other.source_hash;
  }
  if (!example.signature.message.empty() ||
      (!example.is_fully_reduced() && !other.is_fully_reduced())) {
    return true;
  }
  return example.is_fully_reduced() && other.is_fully_reduced() &&
         right_when(*example.reduced) == right_when(*other.reduced) &&
         are_alike(example.reduced->kernel.constructs, other.reduced->kernel.constructs);
}

// The smallest kernel of each group comes first, and the others are compared with that alone, so
// that a chain of likenesses does not join two causes.
std::vector<KernelGroup> group_kernels(std::vector<FailedKernel>& kernels) {
  std::ranges::stable_sort(kernels, {}, [](const FailedKernel& kernel) {
    return std::tuple(!kernel.reduced, !kernel.is_fully_reduced(), kernel.size);
  });
  std::vector<KernelGroup> groups;
  // A kernel's other build joins it, if the reduced kernel fails in that build too.
  std::map<std::pair<std::uint64_t, Signature>, std::size_t> places;
  for (const FailedKernel& kernel : kernels) {
    const auto joined = std::ranges::find_if(
        groups, [&](const KernelGroup& group) { return have_one_cause(*group.example, kernel); });
    const std::pair key = {kernel.source_hash, kernel.signature};
    const std::size_t place = places.contains(key) ? places.at(key) : joined - groups.begin();
    if (kernel.reduced && is_finding(kernel.reduced->other_status)) {
      places.emplace(key, place);
    }
    if (place == groups.size()) {
      groups.push_back({&kernel});
    }
    groups[place].rows.push_back(kernel.row);
  }
  return groups;
}

// "a barrier in a loop" says that there is a barrier and a loop, and "a divergent loop" a loop.
std::string list_constructs(const Strings& all) {
  Strings shown;
  std::ranges::copy_if(all, std::back_inserter(shown), [&](const std::string& construct) {
    const std::string noun = construct.starts_with("a ") ? construct.substr(1) : "";
    return noun.empty() || std::ranges::none_of(all, [&](const std::string& other) {
             return other != construct &&
                    (other.starts_with(construct + " ") || other.ends_with(noun));
           });
  });
  if (shown.size() < 2) {
    return shown.empty() ? "plain arithmetic" : shown.front();
  }
  return join(Strings(shown.begin(), shown.end() - 1), ", ") + " and " + shown.back();
}

std::string explain(const FailedKernel& example) {
  const std::string& message = example.signature.message;
  std::string said = message.empty() ? "" : ", saying \"" + message + "\"";
  if (example.is_fully_reduced()) {
    return said + ", for a kernel with " + list_constructs(example.reduced->kernel.constructs) +
           describe_other_build(*example.reduced);
  }
  if (!message.empty()) {
    return said;
  }
  return example.reduced ? ", in kernels that were reduced only in part, or not at all"
                         : ", in kernels that were not reduced";
}

// Every value that each key has among the rows.
Conditions values_among(const TestCases& test, const Rows& rows) {
  std::map<std::string_view, std::set<std::string_view>> values;
  for (const std::uint32_t row : rows) {
    for (const auto& [key, value] : test.entries[row]->id.pairs()) {
      values[key].insert(value);
    }
  }
  Conditions conditions;
  for (const auto& [key, first_value] : test.entries[rows.front()]->id.pairs()) {
    conditions.push_back({std::string(key), Strings(values[key].begin(), values[key].end())});
  }
  return conditions;
}

}  // namespace

std::vector<KernelCause> take_kernel_causes(const ResultStore& results, TestCases& test) {
  std::vector<FailedKernel> kernels;
  std::erase_if(test.wanted, [&](std::uint32_t row) {
    if (test.entries[row]->has_kernel) {
      kernels.push_back(summarize_kernel(results.record(*test.entries[row]), row));
    }
    return test.entries[row]->has_kernel;
  });
  std::vector<KernelCause> causes;
  for (KernelGroup& group : group_kernels(kernels)) {
    std::ranges::sort(group.rows);
    const Entry* example = test.entries[group.example->row];
    causes.push_back({{&test, example->symptom, values_among(test, group.rows), group.rows},
                      example,
                      group.example->is_generated ? explain(*group.example) : ""});
  }
  return causes;
}

}  // namespace clvet
