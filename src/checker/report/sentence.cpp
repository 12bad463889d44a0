// Puts findings and losses into words.

#include <set>

#include "report/findings.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::size_t longest_list = 6;

std::string code(std::string_view text) {
  return fmt::format("`{}`", text);
}

// "`key=a,b,c,d,...` (9 in all)", where the list is too long to read.
std::string shortened(const std::string& head, const Strings& items) {
  if (items.size() <= longest_list) {
    return code(head + join(items, ","));
  }
  const Strings shown(items.begin(), items.begin() + longest_list - 2);
  return fmt::format("{} ({} in all)", code(head + join(shown, ",") + ",..."), items.size());
}

std::string describe(const Axis& condition) {
  Strings values = condition.values;
  const bool may_lack = std::erase(values, "") > 0;
  if (values.empty()) {
    return "no " + code(condition.key);
  }
  return shortened(condition.key + "=", values) + (may_lack ? " (or none)" : "");
}

std::string describe_cases(const Finding& finding) {
  const CaseId& first = finding.cases.front()->id;
  if (finding.cases.size() == 1) {
    return code(first.str());
  }
  Strings choices;
  for (const Conditions& conditions : finding.alternatives) {
    Strings parts(conditions.size());
    std::ranges::transform(conditions, parts.begin(), describe);
    choices.push_back(join(parts, " and "));
  }
  const std::string conditions = join(choices, ", or with ");
  return shortened(std::string(first.suite()) + "/", finding.tests) +
         (conditions.empty() ? "" : " with " + conditions);
}

// The effect, and how many of the cases have it if some have another.
std::string describe_effect(const Finding& finding) {
  const Symptom& symptom = *finding.symptom;
  std::map<std::string_view, std::size_t> others;
  std::size_t alike = 0;
  for (const Entry* entry : finding.cases) {
    if (entry->symptom == &symptom) {
      ++alike;
    } else if (!entry->symptom->is_generic) {
      ++others[entry->symptom->effect];
    }
  }
  if (alike == finding.cases.size()) {
    return symptom.effect;
  }
  if (!symptom.is_generic) {
    return fmt::format(
        "{} in {} of them, and {} in the rest", symptom.effect, alike,
        symptom.describes_values() ? "gives other wrong values" : "fails in other ways");
  }
  // "Wrong values" is true of all the cases. A pattern is named too if at least 1 in 20 show it.
  const auto second =
      std::ranges::max_element(others, {}, [](auto& other) { return other.second; });
  constexpr std::size_t least_share = 20;
  if (second == others.end() || second->second * least_share < finding.cases.size()) {
    return symptom.effect;
  }
  return fmt::format("{}, and in {} of them {}", symptom.effect, second->second, second->first);
}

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

std::string Finding::sentence() const {
  if (!explanation.empty()) {
    const CaseId& id = smallest->id;
    return fmt::format(
        "{}: {} {}{}", counted(cases.size(), "case"), code(CaseId(id.suite(), id.test()).str()),
        symptom->describes_values() ? "gives wrong values" : symptom->effect, explanation);
  }
  const bool is_sporadic = matching > cases.size() && cases.size() > 1;
  return fmt::format("{}{}: {} {}{}{}", is_sporadic ? fmt::format("{} of ", cases.size()) : "",
                     counted(is_sporadic ? matching : cases.size(), "case"), describe_cases(*this),
                     describe_effect(*this), contrast.empty() ? "" : "; ", contrast);
}

Strings Finding::selectors() const {
  if (cases.size() == 1) {
    return {cases.front()->id.str()};
  }
  Strings all;
  for (const Conditions& conditions : alternatives) {
    std::string text = fmt::format("{}/{}", cases.front()->id.suite(), join(tests, ","));
    for (const Axis& condition : conditions) {
      // A selector cannot ask for a key's absence.
      if (!contains(condition.values, "")) {
        text += fmt::format("/{}={}", condition.key, join(condition.values, ","));
      }
    }
    add_unique(all, text);
  }
  return all;
}

std::string Loss::sentence() const {
  return fmt::format("{} of {} ({}) {}", counted(cases.size(), "case"), shared_selector(cases),
                     *cases.front()->impl, effect);
}

std::string LostCase::effect() const {
  return fmt::format("{} before; now skipped: {}", passed ? "passed" : "failed",
                     *entry->skip_reason);
}

}  // namespace clvet
