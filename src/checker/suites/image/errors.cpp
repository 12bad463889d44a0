
#include "record/patterns.hpp"
#include "suites/image/error_rules.hpp"
#include "suites/image/tests.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

const ErrorRules& rules() {
  static const ErrorRules all = [] {
    ErrorRules joined = object_rules();
    for (ErrorRule& rule : command_rules()) {
      joined.push_back(std::move(rule));
    }
    // A driver that misses a rule in one call tends to miss it in all. Side by side, such cases
    // each get a new worker at once, and need no second try.
    Strings order;
    for (const ErrorRule& rule : joined) {
      add_unique(order, rule.broken);
    }
    std::stable_sort(joined.begin(), joined.end(), [&](const ErrorRule& a, const ErrorRule& b) {
      return std::find(order.begin(), order.end(), a.broken) <
             std::find(order.begin(), order.end(), b.broken);
    });
    return joined;
  }();
  return all;
}

CaseId id_of(const ErrorRule& rule) {
  return CaseId("image", "errors").with("call", rule.call).with("broken", rule.broken);
}

void build_errors(ScriptTrial& trial, const ErrorRule& rule) {
  const Block& status = rule.build(trial.script);
  trial.description = "one broken argument";
  trial.expect("status code", [&](Mismatches& mismatches) {
    const auto code = load<cl_int>(status.bytes.data());
    mismatches.note(contains(rule.permitted, code), [&] {
      Mismatch mismatch = {rule.bound,   {}, {status.element(0)},
                           {code * 1.0}, {}, cl::error_name(code)};
      Strings names;
      for (const cl_int permitted : rule.permitted) {
        mismatch.alternatives.push_back({Allowed::exactly(permitted)});
        names.push_back(cl::error_name(permitted));
      }
      mismatch.input = fmt::format("{} calls for {}", rule.broken, join(names, " or "));
      mismatch.patterns = {code == CL_SUCCESS ? patterns::accepted : patterns::wrong_code};
      return mismatch;
    });
  });
}

Trials prepare_errors(Case& context) {
  require_images(context.device);
  const ErrorRule& rule =
      *std::find_if(rules().begin(), rules().end(),
                    [&](const ErrorRule& other) { return id_of(other) == context.id; });
  Trials trials;
  add_script_trial(trials, context, [&](ScriptTrial& trial) { build_errors(trial, rule); });
  return trials;
}

}  // namespace

ImageDescription small_image(std::string_view dim) {
  return {&dim_named(dim), {CL_RGBA, CL_UNSIGNED_INT8}, {8, 8, 8}, SYMBOL(CL_MEM_READ_ONLY)};
}

Term spare_memory(Script& script) {
  return script.block("memory", scalar::u8, Bytes(8192)).pointer();
}

Term small_buffer(Script& script, const Term& flags, std::size_t size) {
  return script.create("cl_mem", "buffer", API(clCreateBuffer),
                       {script.context(), flags, size, nullptr});
}

Test errors_test() {
  const auto cases = [] {
    std::vector<CaseId> ids(rules().size());
    std::transform(rules().begin(), rules().end(), ids.begin(), id_of);
    return ids;
  };
  // A group each, so that no case follows a broken call that the driver took at its word.
  return {"errors", cases, [](const CaseId& id) { return id.str(); }, prepare_errors};
}

}  // namespace clvet::image_suite
