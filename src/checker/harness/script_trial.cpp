#include "harness/script_trial.hpp"

namespace clvet {

Tally::Evidence Mismatches::keep(const Mismatch& mismatch) {
  if (tally_.has_wrong()) {
    return {.patterns = mismatch.patterns};
  }
  c_verdict_ = clvet::c_verdict(mismatch.expressions, mismatch.alternatives);
  std::vector<Allowed> got(mismatch.got.size());
  std::transform(mismatch.got.begin(), mismatch.got.end(), got.begin(), Allowed::exactly);
  return {mismatch.bound, mismatch.input,
          describe_alternatives({got}) + (mismatch.note.empty() ? "" : ", " + mismatch.note),
          describe_alternatives(mismatch.alternatives), mismatch.patterns};
}

void Mismatches::illustrate(std::string_view noun, std::size_t width,
                            const std::function<MapPixel(std::size_t)>& map_pixel) {
  if (tally_.has_wrong()) {
    tally_.illustrate(map_pixels(noun, width, tally_.judged(), tally_.first_wrong(), map_pixel));
  }
}

void ScriptTrial::expect(std::string noun, std::function<void(Mismatches&)> look) {
  expectations_.emplace_back(std::move(noun), std::move(look));
}

void ScriptTrial::expect_number(const Bound& bound, const std::string& what, const Block& block,
                                const std::vector<Allowed>& alternatives, std::size_t index) {
  expect("answer", [=, &block](Mismatches& mismatches) {
    const double got = number_in(block, index);
    mismatches.note(
        std::any_of(alternatives.begin(), alternatives.end(),
                    [&](const Allowed& allowed) { return allowed.contains(got); }),
        [&] {
          Mismatch mismatch = {bound, what, {block.element(index * size_of(block.type))}, {got}};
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
    return trial;
  });
}

double number_in(const Block& block, std::size_t index) {
  const std::byte* element = &block.bytes.at(index * size_of(block.type));
  switch (block.type) {
    case CType::u8:
      return load<std::uint8_t>(element);
    case CType::u16:
      return load<std::uint16_t>(element);
    case CType::u32:
      return load<std::uint32_t>(element);
    case CType::u64:
      return static_cast<double>(load<std::uint64_t>(element));
    case CType::i32:
      return load<std::int32_t>(element);
    case CType::f32:
      return load<float>(element);
    case CType::size:
      break;
  }
  return static_cast<double>(load<std::size_t>(element));
}

}  // namespace clvet
