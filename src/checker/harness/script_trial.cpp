#include "harness/script_trial.hpp"

#include "record/patterns.hpp"

namespace clvet {

Tally::Evidence Mismatches::keep(const Mismatch& mismatch) {
  if (tally_.has_wrong()) {
    return {.patterns = mismatch.patterns};
  }
  c_verdict_ = clvet::c_verdict(mismatch.expressions, mismatch.alternatives);
  std::vector<Allowed> got(mismatch.got.size());
  std::transform(mismatch.got.begin(), mismatch.got.end(), got.begin(), Allowed::exactly);
  return {mismatch.bound, mismatch.input,
          (mismatch.got_text.empty() ? describe_alternatives({got}) : mismatch.got_text) +
              (mismatch.note.empty() ? "" : ", " + mismatch.note),
          describe_alternatives(mismatch.alternatives), mismatch.patterns};
}

void Mismatches::illustrate(std::string_view noun, std::size_t width,
                            const std::function<MapPixel(std::size_t)>& map_pixel) {
  if (tally_.has_wrong()) {
    tally_.illustrate(map_pixels(noun, width, tally_.judged(), tally_.first_wrong(), map_pixel));
  }
}

const DeviceArray& ScriptTrial::input(const std::string& name, const Array& contents) {
  // NaN around an input spoils any result that reads beyond it.
  DeviceArray& array = arrays.emplace_back(script, name, contents.type, contents.extents, &contents,
                                           Prefill::not_a_number);
  array.upload();
  return *inputs_.emplace_back(&array);
}

const DeviceArray& ScriptTrial::output(const std::string& name, const ElementType& type,
                                       const Extents& extents) {
  arrays.emplace_back(script, name, type, extents, nullptr, Prefill::negative).upload();
  return arrays.back();
}

void ScriptTrial::run_kernel(const Term& kernel, const std::vector<KernelArgument>& arguments,
                             const Extents& global, const Extents& local,
                             const Ordering& ordering) {
  script.set_arguments(kernel, arguments);
  script.enqueue(API(clEnqueueNDRangeKernel),
                 {kernel, global.size(), nullptr, script.sizes("global", global),
                  local.empty() ? nullptr : script.sizes("local", local)},
                 ordering);
}

void ScriptTrial::expect_values(const DeviceArray& array, const Bound& bound,
                                std::function<Allowed(std::size_t)> allowed,
                                std::function<std::string(std::size_t)> input) {
  expect("value", [&array, bound, allowed = std::move(allowed),
                   input = std::move(input)](Mismatches& mismatches) {
    const Array got = array.result();
    const std::vector<bool> untouched = array.untouched();
    for (std::size_t i = 0; i < got.count(); ++i) {
      const Allowed permitted = allowed(i);
      mismatches.note(permitted.contains(got.exact(i)), [&] {
        return Mismatch{.bound = bound,
                        .input = input(i),
                        .expressions = {array.c_lane(std::to_string(got.padded_index(i)))},
                        .alternatives = {{permitted}},
                        .patterns = untouched[i] ? Strings{patterns::not_written} : Strings(),
                        .got_text = got.describe_value(i)};
      });
    }
  });
}

void ScriptTrial::expect(std::string noun, std::function<void(Mismatches&)> look) {
  expectations_.emplace_back(std::move(noun), std::move(look));
}

void ScriptTrial::expect_number(const Bound& bound, const std::string& what, const Block& block,
                                const std::vector<Allowed>& alternatives, std::size_t index) {
  expect("answer", [=, &block](Mismatches& mismatches) {
    const double got = block.number(index);
    mismatches.note(
        std::any_of(alternatives.begin(), alternatives.end(),
                    [&](const Allowed& allowed) { return allowed.contains(got); }),
        [&] {
          Mismatch mismatch = {bound, what, {block.element(index * block.type.size)}, {got}};
          for (const Allowed& allowed : alternatives) {
            mismatch.alternatives.push_back({allowed});
          }
          return mismatch;
        });
  });
}

void ScriptTrial::apply_citation(Failure& failure, std::size_t wrong) const {
  const auto citation = std::find_if(citations_.begin(), citations_.end(), [&](const auto& row) {
    return failure.pattern.starts_with(row.first);
  });
  if (citation == citations_.end()) {
    return;
  }
  const Bound& bound = citation->second;
  // A few wrong values among many may fit a pattern by chance, which is no ground for a firmer
  // basis.
  constexpr std::size_t beyond_chance = 4;
  if (bound.basis < failure.basis && wrong < std::min(beyond_chance, failure.judged)) {
    failure.pattern.clear();
    return;
  }
  failure.basis = bound.basis;
  failure.rule = bound.rule;
}

std::pair<Verdict, std::string> ScriptTrial::first_wrong() const {
  for (const DeviceArray& array : arrays) {
    if (Verdict overrun = array.find_overrun()) {
      return {std::move(overrun), array.c_verdict_on_overrun()};
    }
    if (Verdict change = contains(inputs_, &array) ? array.find_change() : std::nullopt) {
      return {std::move(change), array.c_verdict_on_change()};
    }
  }
  for (const auto& [noun, look] : expectations_) {
    Mismatches mismatches;
    look(mismatches);
    if (Verdict verdict = mismatches.tally().verdict(noun)) {
      apply_citation(*verdict, mismatches.wrong());
      return {std::move(verdict), mismatches.c_verdict()};
    }
  }
  return {};
}

Verdict ScriptTrial::judge(const Bytes* /*reference*/) const {
  if (expectations_.empty()) {
    throw std::logic_error("the trial expects nothing");
  }
  return first_wrong().first;
}

std::string ScriptTrial::reproducer(bool has_result) const {
  // A build may fail or crash over any kernel of the program.
  Reproducer reproducer = script.as_c(has_result);
  reproducer.id = id_.str();
  reproducer.problem = description;
  if (has_result) {
    reproducer.verdict = first_wrong().second;
  }
  return c_program(script.device(), reproducer);
}

void add_script_trial(Trials& trials, Case& context, std::function<void(ScriptTrial&)> build) {
  trials.emplace_back([&context, build = std::move(build)] {
    auto trial = std::make_unique<ScriptTrial>(context);
    build(*trial);
    for (DeviceArray& array : trial->arrays) {
      array.download();
    }
    return trial;
  });
}

}  // namespace clvet
