#include "suites/builtin/call_case.hpp"

#include "oracle/builtin/screen.hpp"
#include "suites/builtin/suite.hpp"

namespace clvet::builtin_suite {
namespace {

// The values of the key `inputs`, by Promise.
constexpr std::array<std::string_view, 4> promise_names = {"random", "special", "subnormal",
                                                           "zeros"};
// Under a build option, the one case has every input for which that option bounds the result. So
// no case's id is the beginning of another's, and each id selects one case.
constexpr std::string_view bounded_inputs = "bounded";
constexpr std::string_view all_inputs = "all";

// The values of the key `math`, by Math.
constexpr std::array<std::string_view, 3> math_names = {"", "relaxed", "correctly_rounded"};

std::string_view name_of(Math math) {
  return math_names.at(static_cast<std::size_t>(math));
}

void add_sweeps(const CaseId& stem, const Overload& overload, std::vector<CaseId>& ids) {
  const Function& function = *overload.function;
  const CaseId sweep = stem.with("operands", "variable").with("inputs", all_inputs);
  const auto add = [&](const CaseId& id) {
    ids.push_back(id.with("results", "ordinary"));
    if (contains(overload.promises(), Promise::special)) {
      ids.push_back(id.with("results", "special"));
    }
  };
  if (overload.type == scalar::f16 && overload.operands.size() == 1 &&
      function.kind == Kind::lane_by_lane && function.space == Space::private_memory &&
      overload.operands.front().is_real()) {
    add(sweep);
  }
  if (overload.type == scalar::f32 && has_screen(function)) {
    for (std::size_t slice = 0; slice < sweep_slices; ++slice) {
      add(sweep.with("slice", std::to_string(slice)));
    }
  }
}

void add_cases(const Overload& overload, std::vector<CaseId>& ids) {
  const Function& function = *overload.function;
  const CaseId stem =
      CaseId(CaseId(suite_name, function.name).with(function.type_key, overload.type.name).str() +
             function.keys)
          .with("width", std::to_string(overload.width));
  for (const std::string_view operands : {"variable", "constant"}) {
    if (operands == "constant" && !takes_constants(overload)) {
      continue;
    }
    const CaseId id = stem.with("operands", operands);
    for (const Promise promise : overload.promises()) {
      ids.push_back(function.math == Math::strict
                        ? id.with("inputs", promise_names.at(static_cast<std::size_t>(promise)))
                        : id.with("inputs", bounded_inputs).with("math", name_of(function.math)));
    }
  }
  if (overload.width == 1) {
    add_sweeps(stem, overload, ids);
  }
}

}  // namespace

CallCase CallCase::parse(const Rows& rows, const CaseId& id) {
  const auto [type_key, type_name] = id.pairs().front();
  const ScalarType& type = row_named(scalar::all, type_name);
  // A row's own keys stand between the type and the width.
  const char* first = type_name.data() + type_name.size();
  const std::string_view keys(first, id.str().data() + id.str().find("/width="));
  const std::string_view math = id.find("math").value_or("");
  const auto row = std::ranges::find_if(rows, [&](const Function* one) {
    return one->keys == keys && name_of(one->math) == math && contains(one->types, type);
  });
  if (row == rows.end()) {
    throw_missing_row(id.str());
  }
  CallCase parsed = {*row, type, parse_unsigned(id.at("width")).value(),
                     id.at("operands") == "constant"};
  const std::string_view inputs = id.at("inputs");
  if (inputs == bounded_inputs) {
    parsed.promise = Promise::accuracy;
  } else if (inputs != all_inputs) {
    parsed.promise =
        static_cast<Promise>(std::ranges::find(promise_names, inputs) - promise_names.begin());
  }
  if (const auto slice = id.find("slice")) {
    parsed.slice = parse_unsigned(*slice);
  }
  parsed.is_special = id.find("results") == "special";
  return parsed;
}

std::vector<CaseId> call_cases(const Rows& rows) {
  std::vector<CaseId> ids;
  for (const Function* function : rows) {
    for (const ScalarType& type : function->types) {
      for (const std::size_t width : function->widths) {
        add_cases({*function, type, width}, ids);
      }
    }
  }
  return ids;
}

bool takes_constants(const Overload& overload) {
  return overload.function->space == Space::private_memory &&
         std::ranges::none_of(overload.operands, &Parameter::is_array);
}

}  // namespace clvet::builtin_suite
