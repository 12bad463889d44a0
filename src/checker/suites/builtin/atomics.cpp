// The tests of the atomic functions.
#include "oracle/builtin/atomics.hpp"

#include "suites/builtin/features.hpp"
#include "suites/builtin/scripts.hpp"
#include "suites/builtin/suite.hpp"
#include "suites/builtin/values.hpp"
#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr std::string_view atomics_source =
#include "atomics.cl.inc"
    ;

constexpr std::size_t atomic_group_size = 32;

constexpr std::string_view sum_definition = R"(
// The sum of the low words of `count` elements.
#define SUM_OF(name, type)                                   \
  static inline cl_uint name(const type* first, int count) { \
    cl_uint sum = 0;                                         \
    for (int i = 0; i < count; ++i) {                        \
      sum += (cl_uint)first[i];                              \
    }                                                        \
    return sum;                                              \
  }
SUM_OF(sum_of_uint, cl_uint)
SUM_OF(sum_of_ulong, cl_ulong)
)";

std::vector<CaseId> atomic_cases(const Atomic& row) {
  std::vector<CaseId> ids =
      combinations({suite_name, row.name}, {{"type", names_of(row.types)},
                                            {"space", {"global", "local"}},
                                            {"shared_by", {"none", "group", "device"}}});
  std::erase_if(ids, [&](const CaseId& id) {
    const bool can_share =
        row.sharing != Sharing::none && !row_named(scalar::all, id.at("type")).is_real();
    // A barrier orders the first clearing of a flag, so only one work-group can share it.
    return (id.at("shared_by") != "none" && !can_share) ||
           (id.at("shared_by") == "device" && (id.at("space") == "local" || row.is_flag));
  });
  return ids;
}

struct AtomicProblem {
  const Atomic* row;
  ScalarType type;
  bool is_local;
  Bound bound;
  std::size_t group;
  std::size_t sharers;  // of one cell
  std::size_t rounds = 1;
  bool is_isolated = false;
  // One of each for a work-item.
  std::vector<Bits> cells = {};
  std::vector<Bits> ys = {};
  std::vector<Bits> zs = {};

  bool retries() const { return sharers > 1 && row->sharing == Sharing::add_by_retries; }
  const ScalarType& unsigned_type() const { return *scalar::find('u', type.size); }
};

// Each pair of special values, and then random ones. Every other z equals its cell.
void draw_unshared(AtomicProblem& problem, Random& random) {
  const ScalarType& type = problem.type;
  const std::vector<Bits> specials = special_values(type);
  const std::size_t pairs = specials.size() * specials.size();
  for (std::size_t i = 0; i < cl::divide_up(pairs + 256, problem.group) * problem.group; ++i) {
    problem.cells.push_back(i < pairs ? specials[i / specials.size()] : draw_value(type, random));
    problem.ys.push_back(i < pairs ? specials[i % specials.size()] : draw_value(type, random));
    const Bits one_bit = Bits{1} << random.bits() % (8 * type.size);
    problem.zs.push_back(stepped(type, problem.cells.back() ^ (i % 2 == 0 ? 0 : one_bit), 0));
  }
}

void draw_shared(AtomicProblem& problem, std::size_t items, Random& random) {
  const ScalarType& type = problem.type;
  const bool clears = problem.row->name.find("_and") != std::string::npos;
  const bool is_bitwise = clears || problem.row->name.find("_or") != std::string::npos;
  // A small first value cannot overflow by retries, which add in the type itself.
  const Bits first = clears ? ~Bits{0} : (is_bitwise ? 0 : random.bits() % 1000);
  const Bits same = draw_value(type, random) | 1;
  for (std::size_t i = 0; i < items; ++i) {
    // With a bit for each work-item, a lost update shows.
    const Bits own_bit = Bits{1} << i * (8 * type.size) / problem.sharers % (8 * type.size);
    const Bits own = is_bitwise ? (clears ? ~own_bit : own_bit) : draw_value(type, random);
    problem.cells.push_back(stepped(type, first, 0));
    problem.ys.push_back(
        stepped(type, problem.row->sharing == Sharing::same_operand ? same : own, 0));
  }
  problem.zs = problem.cells;
}

// What the sharers of one cell get, if they take their turns in order.
struct AtomicOutcome {
  Bits last;
  Bits total = 0;

  AtomicOutcome(const AtomicProblem& problem, std::size_t first) : last(problem.cells[first]) {
    for (std::size_t i = first; i < first + problem.sharers; ++i) {
      for (std::size_t round = 0; round < problem.rounds; ++round) {
        total += last;
        const Bits next = problem.retries() ? last + 1
                                            : problem.row->apply(problem.type, last, problem.ys[i],
                                                                 problem.zs[i]);
        last = stepped(problem.type, next, 0);
      }
    }
  }
};

std::string atomics_program(const AtomicProblem& problem, const Features& features) {
  const Atomic& own = *problem.row;
  Strings cases;
  Strings extensions;
  for (const Atomic& row : all_atomics()) {
    const Strings needs = row.needs(problem.type, problem.is_local);
    const bool is_offered =
        std::ranges::all_of(needs, [&](const std::string& name) { return features.offers(name); });
    if (&row != &own &&
        (problem.is_isolated || row.is_c11 != own.is_c11 || row.is_flag != own.is_flag ||
         !is_offered || !contains(row.types, problem.type))) {
      continue;
    }
    cases.push_back(fmt::format("case {}: {}; break;", &row - all_atomics().data(), row.statement));
    for (const std::string& name : needs) {
      if (name.starts_with("cl_")) {
        add_unique(extensions, "#pragma OPENCL EXTENSION " + name + " : enable\n");
      }
    }
  }
  const std::string type(problem.type.name);
  const bool is_device_wide =
      !problem.is_local && features.offers("__opencl_c_atomic_scope_device");
  return features.pragmas() + join(extensions, "") + macro("T", {type}) +
         macro("UNSIGNED", {std::string(problem.unsigned_type().name)}) +
         macro("CELL", {own.is_c11 ? "atomic_" + (own.is_flag ? "flag" : type) : type}) +
         macro("SPACE", {problem.is_local ? "local" : "global"}) +
         macro("SCOPE", {is_device_wide ? "memory_scope_device" : "memory_scope_work_group"}) +
         macro("MOST_ITEMS", {std::to_string(atomic_group_size)}) +
         (problem.is_local ? "#define IN_LOCAL_MEMORY\n" : "") +
         (own.is_flag ? "#define IS_FLAG\n" : "") + macro("CASES", cases) +
         std::string(atomics_source);
}

// Judges what is left in each cell, and what its sharers got back.
struct AtomicJudge {
  AtomicProblem problem;
  const DeviceArray* cells;
  const DeviceArray* totals;

  void operator()(Mismatches& mismatches) const {
    const Array left = cells->result();
    const Array returned = totals->result();
    const Sharing sharing = problem.sharers == 1 ? Sharing::none : problem.row->sharing;
    for (std::size_t first = 0; first < left.count(); first += problem.sharers) {
      const AtomicOutcome outcome(problem, first);
      const std::string place = std::to_string(first);
      if (sharing != Sharing::exchanges) {
        note(mismatches, first, "the cell", left.exact(first), as_unsigned(outcome.last),
             cells->c_lane(place));
      }
      if (sharing == Sharing::none) {
        note(mismatches, first, "what is returned", returned.exact(first),
             as_unsigned(outcome.total), totals->c_lane(place));
      } else if (sharing != Sharing::own_operands) {
        auto sum = static_cast<std::uint32_t>(left.type.load_bits(left.at(first)));
        for (std::size_t i = first; i < first + problem.sharers; ++i) {
          sum += static_cast<std::uint32_t>(returned.type.load_bits(returned.at(i)));
        }
        note(mismatches, first, "the sum modulo 2^32 of the cell and all that is returned", sum,
             static_cast<std::uint32_t>(outcome.last + outcome.total),
             fmt::format("(cl_uint)({} + sum_of_{}(&{}, {}))", cells->c_lane(place),
                         returned.type.name, totals->c_lane(place), problem.sharers));
      }
    }
  }

  Exact as_unsigned(Bits bits) const { return stepped(problem.unsigned_type(), bits, 0); }

  void note(Mismatches& mismatches, std::size_t first, const char* what, Exact got, Exact right,
            const std::string& expression) const {
    mismatches.note(got == right, [&] {
      const auto text = [&](const std::vector<Bits>& all) {
        return fmt::format("{:#x}", stepped(problem.unsigned_type(), all[first], 0));
      };
      return Mismatch{
          .bound = problem.bound,
          .input = fmt::format("{}, as unsigned, with *p = {}, y = {} and z = {} at first", what,
                               text(problem.cells), text(problem.ys), text(problem.zs)),
          .expressions = {expression},
          .alternatives = {{Allowed::near_integer(right, 0)}},
          .got_text = describe_exact(got)};
    });
  }
};

void add_atomic_trial(Trials& trials, Case& context, const AtomicProblem& problem);

Trials smaller_atomics(Case& context, AtomicProblem problem) {
  Trials trials;
  const std::size_t items = problem.cells.size();
  if (!std::exchange(problem.is_isolated, true)) {
    add_atomic_trial(trials, context, problem);
  } else if (problem.sharers == 1 && items > 1) {
    for (const auto& [first, end] : {std::pair(std::size_t{0}, items / 2), {items / 2, items}}) {
      AtomicProblem half = problem;
      half.group = 1;
      for (std::vector<Bits>* all : {&half.cells, &half.ys, &half.zs}) {
        all->resize(end);
        all->erase(all->begin(), all->begin() + static_cast<std::ptrdiff_t>(first));
      }
      add_atomic_trial(trials, context, half);
    }
  }
  return trials;
}

void build_atomic_trial(ScriptTrial& trial, Case& context, const AtomicProblem& problem) {
  const Features features(context.device);
  const std::size_t items = problem.cells.size();
  // As unsigned numbers, so that every bit of a NaN counts too.
  const ScalarType& stored = problem.unsigned_type();
  const Array initial = array_of(stored, problem.cells);
  DeviceArray& cells = trial.arrays.emplace_back(trial.script, "cells", stored, initial.extents,
                                                 &initial, Prefill::negative);
  cells.upload();
  const DeviceArray& totals = trial.output("totals", stored, {items});
  trial.script.define(sum_definition);
  trial.run_kernel(
      generated_kernel(trial, atomics_program(problem, features),
                       problem.row->is_c11 ? features.newest_language() : "", "atomics"),
      {uint_argument(trial, "which", problem.row - all_atomics().data()),
       uint_argument(trial, "sharers", problem.sharers),
       uint_argument(trial, "rounds", problem.rounds),
       uint_argument(trial, "retries", problem.retries() ? problem.sharers * problem.rounds : 0),
       cells, trial.input("y", array_of(stored, problem.ys)),
       trial.input("z", array_of(stored, problem.zs)), totals},
      {items}, {problem.group});
  trial.description =
      fmt::format("{} for each cell, with {} by each", counted(problem.sharers, "work-item"),
                  counted(problem.rounds, "call"));
  trial.expect("result", AtomicJudge{problem, &cells, &totals});
  trial.shrink = [&context, problem] { return smaller_atomics(context, problem); };
}

void add_atomic_trial(Trials& trials, Case& context, const AtomicProblem& problem) {
  add_script_trial(trials, context, [&context, problem](ScriptTrial& trial) {
    build_atomic_trial(trial, context, problem);
  });
}

Trials prepare_atomic(const Atomic& row, Case& context) {
  constexpr Bound across_groups_bound = {Basis::policy, "docs/builtin-bounds.md, \"Atomics\""};
  const CaseId& id = context.id;
  const Features features(context.device);
  const bool is_device_wide = id.at("shared_by") == "device";
  AtomicProblem problem = {
      .row = &row,
      .type = row_named(scalar::all, id.at("type")),
      .is_local = id.at("space") == "local",
      .bound = is_device_wide && !row.is_c11 ? across_groups_bound : row.bound(),
      .group = fitting_group_size(context.device, atomic_group_size),
      .sharers = 1,
      .is_isolated = context.is_isolated};
  features.require(problem.type);
  for (const std::string& name : row.needs(problem.type, problem.is_local)) {
    features.require(name);
  }
  features.require(is_device_wide && row.is_c11 ? "__opencl_c_atomic_scope_device" : "");
  if (id.at("shared_by") == "none") {
    draw_unshared(problem, context.random);
  } else {
    constexpr std::size_t groups = 8;
    problem.sharers = is_device_wide ? groups * problem.group : problem.group;
    // A CPU's work-groups overlap in time only if each runs for a while.
    const bool runs_long = is_device_wide && cl::is_cpu(context.device.id());
    problem.rounds = runs_long ? 201 : 5;
    draw_shared(problem, groups * problem.group, context.random);
  }
  if (row.is_flag) {  // The cells of every other work-group start set.
    for (std::size_t i = 0; i < problem.cells.size(); ++i) {
      problem.cells[i] = i / problem.group % 2;
    }
  }
  Trials trials;
  add_atomic_trial(trials, context, problem);
  return trials;
}

}  // namespace

std::vector<Test> atomic_tests() {
  std::vector<Test> tests;
  for (const Atomic& row : all_atomics()) {
    tests.push_back({.name = row.name,
                     .cases = [&row] { return atomic_cases(row); },
                     .group =
                         [&row](const CaseId& id) {
                           return fmt::format("atomics/{}/{}/{}/{}", row.is_c11, row.is_flag,
                                              id.at("type"), id.at("space"));
                         },
                     .prepare = [&row](Case& context) { return prepare_atomic(row, context); },
                     .policy = {.shares_kernels = true}});
  }
  return tests;
}

}  // namespace clvet::builtin_suite
