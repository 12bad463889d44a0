#include "suites/builtin/batches.hpp"

#include "suites/builtin/call_case.hpp"

namespace clvet::builtin_suite {
namespace {

// A batch takes about two seconds to compile on PoCL. Larger ones would save little, and would
// slow down a run of a few cases.
constexpr std::size_t batch_cost = 32;

bool is_long_code(const Function& function, const ScalarType& type) {
  constexpr std::array exact_but_long = {"fma",      "fmod",      "lgamma",
                                         "lgamma_r", "remainder", "remquo"};
  return type.is_real() && (function.limits.f32 > 0 || contains(exact_but_long, function.name));
}

// Roughly in proportion to the time to compile all of a row's widths.
std::size_t cost_of(const Function& function, const ScalarType& type) {
  if (is_long_code(function, type)) {
    return 6;
  }
  return function.kind == Kind::whole_vectors ? 2 : 1;
}

struct Members {
  ScalarType type;
  Rows rows = {};
  std::size_t cost = 0;
};

struct Batches {
  std::vector<Members> all;
  std::map<std::pair<const Function*, std::string_view>, std::size_t> numbers;

  Batches() {
    // A batch has one type and one set of build options. Only loads from constant memory need an
    // argument in it, which limits the size of a launch's arrays.
    std::map<std::tuple<std::string_view, bool, Math, bool, bool>, std::size_t> open;
    for (const Function& function : all_functions()) {
      for (const ScalarType& type : function.types) {
        const std::tuple kind = {type.name, function.needs.empty(), function.math,
                                 function.space == Space::constant_memory,
                                 is_long_code(function, type)};
        const auto [last, is_first] = open.try_emplace(kind);
        if (is_first || all[last->second].cost >= batch_cost) {
          last->second = all.size();
          all.push_back({type});
        }
        all[last->second].rows.push_back(&function);
        all[last->second].cost += cost_of(function, type);
        numbers[{&function, type.name}] = last->second;
      }
    }
  }
};

const Batches& batches() {
  static const Batches all;
  return all;
}

}  // namespace

std::size_t batch_of(const Function& function, const ScalarType& type) {
  return batches().numbers.at({&function, type.name});
}

Batch::Batch(std::size_t number, const Device& device, const Features& features) : number_(number) {
  const Members& members = batches().all.at(number);
  // Where fma is itself a long function, the code that calls it is so long that a compiler can take
  // minutes and gigabytes for a batch. Each case then gets a kernel of its own.
  if (features.has_fma || !is_long_code(*members.rows.front(), members.type)) {
    program_ = std::make_shared<Program>(device, features, *members.rows.front());
  }
  for (const Function* function : members.rows) {
    if (!features.lack({*function, members.type, function->widths.front()}).empty()) {
      continue;
    }
    const CallSource source(*function, members.type, features.profile, Effort::few, 0);
    for (const std::size_t width : function->widths) {
      const Overload overload(*function, members.type, width);
      Entry& entry = entries_[{function, width}];
      entry.with_variables = program_ ? program_->add(overload) : 0;
      if (takes_constants(overload)) {
        entry.constants = source.few_calls(width);
        entry.with_constants = program_ ? program_->add_constants(*entry.constants) : 0;
      }
    }
  }
  if (program_) {
    program_->finish();
  }
}

Placement Batch::placement(const Overload& overload, bool has_constants) const {
  const Entry& found = entry(overload);
  return {program_, has_constants ? found.with_constants : found.with_variables};
}

}  // namespace clvet::builtin_suite
