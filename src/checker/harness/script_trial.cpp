#include "harness/script_trial.hpp"

namespace clvet {

Tally::Evidence Witnesses::keep(const Witness& witness) {
  if (tally_.has_wrong()) {
    return {.patterns = witness.patterns};
  }
  c_verdict_ = clvet::c_verdict(witness.expressions, witness.alternatives);
  std::vector<Allowed> got(witness.got.size());
  std::transform(witness.got.begin(), witness.got.end(), got.begin(), Allowed::exactly);
  return {witness.bound, witness.input,
          describe_alternatives({got}) + (witness.note.empty() ? "" : ", " + witness.note),
          describe_alternatives(witness.alternatives), witness.patterns};
}

void Witnesses::illustrate(std::string_view noun, std::size_t width,
                           const std::function<Swatch(std::size_t)>& swatch) {
  if (tally_.has_wrong()) {
    tally_.illustrate(sketch_pixels(noun, width, tally_.judged(), tally_.first_wrong(), swatch));
  }
}

void Scene::expect(std::string noun, std::function<void(Witnesses&)> look) {
  expectations_.emplace_back(std::move(noun), std::move(look));
}

void Scene::expect_number(const Bound& bound, const std::string& what, const Block& block,
                          const std::vector<Allowed>& alternatives, std::size_t index) {
  expect("answer", [=, &block](Witnesses& witnesses) {
    const double got = number_in(block, index);
    witnesses.note(
        std::any_of(alternatives.begin(), alternatives.end(),
                    [&](const Allowed& allowed) { return allowed.contains(got); }),
        [&] {
          Witness witness = {bound, what, {block.element(index * size_of(block.type))}, {got}};
          for (const Allowed& allowed : alternatives) {
            witness.alternatives.push_back({allowed});
          }
          return witness;
        });
  });
}

void Scene::apply_citation(Failure& failure, std::size_t wrong) const {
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

std::pair<Verdict, std::string> Scene::first_wrong() const {
  for (const auto& [noun, look] : expectations_) {
    Witnesses witnesses;
    look(witnesses);
    if (Verdict verdict = witnesses.tally().verdict(noun)) {
      apply_citation(*verdict, witnesses.wrong());
      return {std::move(verdict), witnesses.c_verdict()};
    }
  }
  return {};
}

Verdict Scene::judge(const Bytes* /*reference*/) const {
  if (expectations_.empty()) {
    throw std::logic_error("the trial expects nothing");
  }
  return first_wrong().first;
}

std::string Scene::reproducer(bool has_result) const {
  // A build may fail or crash over any kernel of the program.
  Reproducer reproducer = script.as_c(has_result);
  reproducer.id = id_.str();
  reproducer.problem = description;
  if (has_result) {
    reproducer.verdict = first_wrong().second;
  }
  return c_program(script.device(), reproducer);
}

void add_scene(Trials& trials, Case& context, std::function<void(Scene&)> build) {
  trials.emplace_back([&context, build = std::move(build)] {
    auto scene = std::make_unique<Scene>(context);
    build(*scene);
    return scene;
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
