#include "report/lost_coverage.hpp"

#include <set>

#include "text/format.hpp"

namespace clvet {
namespace {

// A selector with the cases' tests, and the values that all of the cases share.
std::string shared_selector(const std::vector<const Entry*>& cases) {
  constexpr std::size_t most_tests = 6;
  const CaseId& first = cases.front()->id;
  std::set<std::string_view> tests;
  auto pairs = first.pairs();
  for (const Entry* entry : cases) {
    tests.insert(entry->id.test());
    std::erase_if(pairs,
                  [&](const auto& pair) { return entry->id.find(pair.first) != pair.second; });
  }
  std::string text(first.suite());
  if (tests.size() <= most_tests) {
    text += "/" + join(Strings(tests.begin(), tests.end()), ",");
  }
  for (const auto& [key, value] : pairs) {
    text += fmt::format("/{}={}", key, value);
  }
  return text;
}

}  // namespace

std::string Loss::sentence() const {
  return fmt::format("{} of {} ({}) {}", counted(cases.size(), "case"), shared_selector(cases),
                     *cases.front()->impl, effect);
}

std::string LostCase::effect() const {
  return fmt::format("{} before; now skipped: {}", passed ? "passed" : "failed",
                     *entry->skip_reason);
}

LostCase lost_against_baseline(const Entry& entry) {
  return {&entry, entry.is_listed_as(Status::pass)};
}

std::vector<Loss> group_losses(const std::vector<LostCase>& cases) {
  std::vector<Loss> losses;
  std::map<std::tuple<const std::string*, const std::string*, bool>, std::size_t> places;
  for (const LostCase& lost : cases) {
    const auto [place, is_new] =
        places.try_emplace({lost.entry->impl, lost.entry->skip_reason, lost.passed}, losses.size());
    if (is_new) {
      losses.push_back({lost.effect()});
    }
    losses[place->second].cases.push_back(lost.entry);
  }
  std::stable_sort(losses.begin(), losses.end(),
                   [](const Loss& a, const Loss& b) { return a.cases.size() > b.cases.size(); });
  return losses;
}

}  // namespace clvet
