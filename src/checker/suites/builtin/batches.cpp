#include "suites/builtin/batches.hpp"

#include "suites/builtin/call_case.hpp"

namespace clvet::builtin_suite {
namespace {

// A batch takes about two seconds to compile on PoCL. Larger ones would save little, and would
// slow down a run of a few cases.
constexpr std::size_t batch_cost = 32;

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

bool is_long_code(const Function& function, const ScalarType& type) {
  constexpr std::array exact_but_long = {"fma",      "fmod",      "lgamma",
                                         "lgamma_r", "remainder", "remquo"};
  return type.is_real() && (function.limits.f32 > 0 || contains(exact_but_long, function.name));
}

std::size_t batch_of(const Function& function, const ScalarType& type) {
  return batches().numbers.at({&function, type.name});
}

const Calls& Batch::constants(const Overload& overload) {
  const Function& function = *overload.function;
  if (!constants_.contains({&function, overload.width})) {
    const CallSource source(function, overload.type, features_.profile, Effort::few, 0);
    for (const std::size_t width : function.widths) {
      constants_.try_emplace({&function, width}, source.few_calls(width));
    }
  }
  return constants_.at({&function, overload.width});
}

std::size_t Batch::add(Program& program, const Overload& overload, bool has_constants) {
  return has_constants ? program.add_constants(constants(overload)) : program.add(overload);
}

const Batch::SharedKernel& Batch::shared_kernel(Device& device, const Rows& rows) {
  if (const auto known = kernels_.find(rows); known != kernels_.end()) {
    return known->second;
  }
  const ScalarType& type = batches().all.at(number_).type;
  SharedKernel kernel = {std::make_shared<Program>(device, features_, *rows.front())};
  for (const Function* function : rows) {
    if (!features_.lack({*function, type, function->widths.front()}).empty()) {
      continue;
    }
    for (const std::size_t width : function->widths) {
      const Overload overload(*function, type, width);
      kernel.numbers[{function, width, false}] = add(*kernel.program, overload, false);
      if (takes_constants(overload)) {
        kernel.numbers[{function, width, true}] = add(*kernel.program, overload, true);
      }
    }
  }
  kernel.program->finish();
  try {
    device.kernels().program(kernel.program->source(), kernel.program->options());
  } catch (const OpenclError&) {
    // The case whose call is at fault meets the same error in a kernel of its own.
    kernel.program = nullptr;
  }
  return kernels_[rows] = std::move(kernel);
}

Placement Batch::placement(Device& device, const Overload& overload, bool has_constants,
                           bool is_isolated) {
  const Function& function = *overload.function;
  // Where arithmetic is emulated, a batch is so much code that a compiler can take minutes and
  // gigabytes over it. The time grows faster than the kernel, so small ones cost less in all.
  const bool is_emulated = features_.emulates_arithmetic;
  std::vector<Rows> choices;
  if (!is_isolated && !is_emulated) {
    choices.push_back(batches().all.at(number_).rows);
  }
  if (!is_isolated && !(is_emulated && is_long_code(function, overload.type))) {
    choices.push_back({&function});
  }
  for (const Rows& rows : choices) {
    if (const SharedKernel& kernel = shared_kernel(device, rows); kernel.program) {
      return {kernel.program, kernel.numbers.at({&function, overload.width, has_constants})};
    }
  }
  const auto program = std::make_shared<Program>(device, features_, function);
  const std::size_t which = add(*program, overload, has_constants);
  program->finish();
  return {program, which};
}

}  // namespace clvet::builtin_suite
