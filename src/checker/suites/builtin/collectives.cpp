// The tests of the functions that a work-group or a sub-group calls together.
#include "oracle/builtin/collectives.hpp"

#include <CL/cl_ext.h>

#include "harness/launch_stages.hpp"
#include "record/patterns.hpp"
#include "suites/builtin/features.hpp"
#include "suites/builtin/scripts.hpp"
#include "suites/builtin/suite.hpp"
#include "suites/builtin/values.hpp"
#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr std::string_view collectives_source =
#include "collectives.cl.inc"
    ;

// Predicates have a different pattern in each.
constexpr std::size_t work_groups = 8;

using CollectiveRows = std::vector<const Collective*>;

std::vector<CaseId> collective_cases(const CollectiveRows& rows) {
  std::vector<CaseId> ids;
  for (const Collective* row : rows) {
    std::vector<Axis> axes = {{"type", names_of(row->types)}};
    if (row->is_of_sub_group()) {
      axes.push_back({"sub_group", {"default", "1", "2", "4", "8", "16", "32", "64", "128"}});
    }
    // A short work-group has an odd size, and so a short last sub-group.
    axes.push_back({"group", {"whole", "short"}});
    if (row->may_diverge) {
      axes.push_back({"active", {"all", "some"}});
    }
    for (const CaseId& id : combinations({suite_name, row->name}, axes)) {
      ids.emplace_back(id.str() + row->keys);
    }
  }
  return ids;
}

struct CollectiveProblem {
  const Collective* row;
  ScalarType type;
  std::size_t required_size;  // of a sub-group, or 0
  bool has_inactive;
  Extents local;
  std::vector<ScalarType> kernel_types;
  std::size_t groups = work_groups;
  std::uint64_t seed = 0;

  ScalarType result_type(const ScalarType& of_x) const {
    return row->returns_uint ? scalar::u32 : of_x;
  }
};

// One x. `rarity` is how seldom, in this work-group, one differs from the `usual`.
Bits draw_member(const CollectiveProblem& problem, std::size_t rarity, Bits usual, Random& random) {
  const ScalarType& type = problem.type;
  const bool is_rare = random.bits() % rarity == 0;
  const Bits one_bit = Bits{1} << random.bits() % (8 * type.size);
  switch (problem.row->inputs) {
    case CollectiveInputs::addends: {
      if (type.kind == 'u') {
        return draw_value(type, random);
      }
      const Exact largest = type.is_real() ? 1 / type.format().unit_roundoff() : type.range().high;
      const auto most = std::max<std::int64_t>(
          static_cast<std::int64_t>(largest / static_cast<Exact>(product(problem.local))), 1);
      return bits_of(type, static_cast<Exact>(random.between(-most, most)));
    }
    case CollectiveInputs::factors:
      return bits_of(type, type.kind != 'u' && random.bits() % 3 == 0 ? -1 : 1);
    case CollectiveInputs::mostly_set:
      return is_rare ? ~one_bit : ~Bits{0};
    case CollectiveInputs::mostly_clear:
      return is_rare ? one_bit : 0;
    case CollectiveInputs::predicates:
      return is_rare == (usual % 2 == 0) ? one_bit : 0;
    case CollectiveInputs::mostly_equal:
      return bits_of(type, static_cast<Exact>(usual + (is_rare ? 1 : 0)));
    default: {
      // A subnormal could be flushed.
      const Bits value = draw_value(type, random);
      return type.is_real() &&
                     type.format().is_denormal(static_cast<double>(number_of(type, value)))
                 ? 0
                 : value;
    }
  }
}

std::vector<Bits> draw_members(const CollectiveProblem& problem, Random& random) {
  const std::size_t size = product(problem.local);
  const std::array<std::size_t, 4> rarities = {size / 2 + 1, 8, UINT32_MAX, 2};
  std::vector<Bits> xs;
  for (std::size_t group = 0; group < problem.groups; ++group) {
    for (std::size_t i = 0; i < size; ++i) {
      xs.push_back(draw_member(problem, rarities.at(group / 2), group, random));
    }
    // No product of these overflows a char.
    if (size > 0 && problem.row->inputs == CollectiveInputs::factors) {
      for (const int factor : {2, 3, 3, 5}) {
        xs[group * size + random.bits() % size] = bits_of(problem.type, factor);
      }
    }
  }
  return xs;
}

std::string collective_program(const CollectiveProblem& problem, const Features& features) {
  const Collective& row = *problem.row;
  Strings calls;
  for (const ScalarType& type : problem.kernel_types) {
    calls.push_back(fmt::format("CALL({}, {}, {}, ({}))", calls.size(), type.name,
                                problem.result_type(type).name,
                                join(split(row.expression, '@'), row.name)));
  }
  const std::string attribute =
      fmt::format("__attribute__((intel_reqd_sub_group_size({})))", problem.required_size);
  return features.pragmas() + (row.is_of_sub_group() ? "#define OF_SUB_GROUP\n" : "") +
         macro("ATTRIBUTES", {problem.required_size > 0 ? attribute : ""}) +
         macro("IS_ACTIVE", {row.may_diverge ? "(controls[i] & 1)" : "true"}) +
         macro("CALLS", calls) + std::string(collectives_source);
}

// Judges each work-item's result. Which sub-group it is in is what it reported.
struct CollectiveJudge {
  CollectiveProblem problem;
  std::vector<Member> members;
  std::uint32_t common;
  const DeviceArray* results;
  const DeviceArray* layout;

  void operator()(Mismatches& mismatches) const {
    const Array got = results->result();
    const Array reported = layout->result();
    const std::size_t size = product(problem.local);
    for (std::size_t first = 0; first < members.size(); first += size) {
      const auto groups = groups_of(first, reported);
      CollectiveCall call = {.type = problem.type,
                             .common = common,
                             .sub_groups = groups.size(),
                             .required_size = problem.required_size};
      for (const auto& [id, items] : groups) {
        call.largest_sub_group = std::max(call.largest_sub_group, items.size());
      }
      for (const auto& [id, items] : groups) {
        call.reported_max_size = bits_of(scalar::u32, reported.number(3 * items.front() + 2));
        judge_group(mismatches, got, items, call);
        ++call.sub_group;
      }
    }
  }

  // The work-items of one work-group, by the id of their sub-group and in its order.
  std::map<double, std::vector<std::size_t>> groups_of(std::size_t first,
                                                       const Array& reported) const {
    const bool is_split = problem.row->is_of_sub_group();
    std::map<double, std::vector<std::size_t>> groups;
    for (std::size_t i = first; i < first + product(problem.local); ++i) {
      groups[is_split ? reported.number(3 * i) : 0].push_back(i);
    }
    for (auto& [id, items] : groups) {
      std::ranges::stable_sort(
          items, {}, [&](std::size_t i) { return is_split ? reported.number(3 * i + 1) : 0; });
    }
    return groups;
  }

  void judge_group(Mismatches& mismatches, const Array& got, const std::vector<std::size_t>& items,
                   CollectiveCall call) const {
    std::vector<Member> own(items.size());
    std::ranges::transform(items, own.begin(), [&](std::size_t i) { return members[i]; });
    call.members = own;
    for (call.self = 0; call.self < own.size(); ++call.self) {
      const auto allowed = own[call.self].is_active ? problem.row->reference(call) : std::nullopt;
      const std::size_t item = items[call.self];
      if (!allowed) {
        continue;
      }
      mismatches.note(allowed->contains(got.exact(item)), [&] {
        return Mismatch{
            .bound = problem.row->bound(),
            .input = fmt::format("member {} of {} in {}-group, with x = {}", call.self, own.size(),
                                 problem.row->is_of_sub_group() ? "a sub" : "the work",
                                 describe_exact(own[call.self].x)),
            .expressions = {results->c_lane(std::to_string(item))},
            .alternatives = {{*allowed}},
            .patterns = results->untouched()[item] ? Strings{patterns::not_written} : Strings(),
            .got_text = got.describe_value(item)};
      });
    }
  }
};

// A kernel may allow smaller work-groups than its device does.
void require_group_size(Device& device, const std::string& source, const std::string& options,
                        std::size_t size) {
  cl_kernel kernel = device.kernels().kernel(source, options, "collective");
  if (cl::fit_group(kernel, device.id(), size) < size) {
    throw Skip("the kernel does not allow so large a work-group");
  }
}

void add_collective_trial(Trials& trials, Case& context, const CollectiveProblem& problem);

Trials smaller_collectives(Case& context, const CollectiveProblem& problem) {
  Trials trials;
  CollectiveProblem smaller = problem;
  if (problem.kernel_types.size() > 1) {
    smaller.kernel_types = {problem.type};
    add_collective_trial(trials, context, smaller);
  }
  // The first work-groups have the same inputs, however many there are.
  for (smaller = problem, smaller.groups = 1; smaller.groups < problem.groups; ++smaller.groups) {
    add_collective_trial(trials, context, smaller);
  }
  return trials;
}

void build_collective_trial(ScriptTrial& trial, Case& context, const CollectiveProblem& problem) {
  const Features features(context.device);
  const std::string source = collective_program(problem, features);
  // In a step, so that a reproducer can be written without a build, which may crash.
  trial.script.step(
      "", [&context, source, options = features.newest_language(), size = product(problem.local)] {
        context.report_stage({});
        require_group_size(context.device, source, options, size);
        context.report_stage({own_launch_stage});
      });

  Random random(problem.seed);
  const std::uint32_t common = random.bits() >> 1;
  Random for_controls(random.bits());
  std::vector<Bits> xs = draw_members(problem, random);
  const std::size_t items = xs.size();
  std::vector<Bits> controls;
  std::vector<Member> members;
  for (const Bits x : xs) {
    const bool is_active = !problem.has_inactive || for_controls.bits() % 4 != 0;
    const std::uint32_t y = for_controls.bits() >> 1;
    controls.push_back(y << 1 | (is_active ? 1 : 0));
    members.push_back({number_of(problem.type, stepped(problem.type, x, 0)), y, is_active});
  }
  // The calls for the kernel's other types read the same array.
  xs.resize(problem.kernel_types.size() > 1 ? items * sizeof(Bits) / problem.type.size : items);

  const DeviceArray& results = trial.output("results", problem.result_type(problem.type), {items});
  const DeviceArray& layout = trial.output("layout", scalar::u32, {3 * items});
  const auto which =
      std::ranges::find(problem.kernel_types, problem.type) - problem.kernel_types.begin();
  Extents global = problem.local;
  global.front() *= problem.groups;
  trial.run_kernel(generated_kernel(trial, source, features.newest_language(), "collective"),
                   {uint_argument(trial, "which", which), uint_argument(trial, "common", common),
                    trial.input("x", array_of(problem.type, xs)),
                    trial.input("controls", array_of(scalar::u32, controls)), results, layout},
                   global, problem.local);
  trial.description =
      fmt::format("{} of {}", counted(problem.groups, "work-group"), describe(problem.local));
  trial.expect("result", CollectiveJudge{problem, members, common, &results, &layout});
  trial.shrink = [&context, problem] { return smaller_collectives(context, problem); };
}

void add_collective_trial(Trials& trials, Case& context, const CollectiveProblem& problem) {
  add_script_trial(trials, context, [&context, problem](ScriptTrial& trial) {
    build_collective_trial(trial, context, problem);
  });
}

void require_sub_group_size(const Device& device, const Features& features, std::size_t size) {
  static constexpr std::array<std::string_view, 1> keys = {"sub_group"};
  if (!features.offers("cl_intel_required_subgroup_size") ||
      !contains(cl::query_list<std::size_t>(clGetDeviceInfo, device.id(),
                                            CL_DEVICE_SUB_GROUP_SIZES_INTEL),
                size)) {
    throw Skip("a kernel cannot ask for sub-groups of that size", keys);
  }
}

std::vector<Extents> group_shapes(const Device& device, const CollectiveProblem& problem,
                                  bool is_short) {
  const std::size_t most = fitting_group_size(device, problem.row->is_of_sub_group() ? 128 : 256);
  constexpr std::size_t short_size = 101;
  std::vector<Extents> shapes = {{is_short ? std::min(short_size, (most - 1) | 1) : most}};
  // PoCL compiles again for each shape, so these are tried at only one size of sub-group.
  if (problem.required_size == 0 && problem.row->most_dimensions > 1 && most >= 64) {
    const bool is_flat = problem.row->most_dimensions == 2;
    shapes.push_back(is_short ? Extents{5, 3, 3} : Extents{8, 4, 2});
    shapes.back().resize(is_flat ? 2 : 3);
  }
  return shapes;
}

Trials prepare_collective(const CollectiveRows& rows, Case& context) {
  const CaseId& id = context.id;
  const Collective& row = **std::ranges::find_if(
      rows, [&](const Collective* one) { return id.str().ends_with(one->keys); });
  const Features features(context.device);
  CollectiveProblem problem = {&row, row_named(scalar::all, id.at("type")),
                               parse_unsigned(id.find("sub_group").value_or("")).value_or(0),
                               id.find("active") == "some"};
  features.require(row.needs);
  features.require("OpenCL C 2.0");
  features.require(problem.type);
  features.require(row.also_needs(problem.type));
  if (problem.required_size > 0) {
    require_sub_group_size(context.device, features, problem.required_size);
  }
  if (problem.required_size > 0 && problem.required_size < 4 &&
      row.name.find("clustered") != std::string::npos) {
    throw Skip("a cluster would be larger than its sub-group");
  }
  std::ranges::copy_if(
      row.types, std::back_inserter(problem.kernel_types), [&](const ScalarType& type) {
        return context.is_isolated ? type == problem.type
                                   : features.offers(type) && features.offers(row.also_needs(type));
      });
  Trials trials;
  for (const Extents& shape : group_shapes(context.device, problem, id.at("group") == "short")) {
    problem.local = shape;
    problem.seed = context.random.bits();
    add_collective_trial(trials, context, problem);
  }
  return trials;
}

}  // namespace

std::vector<Test> collective_tests() {
  std::vector<Test> tests;
  for (const auto& [name, its_rows] : rows_by_name(all_collectives())) {
    const CollectiveRows& rows = its_rows;
    tests.push_back({.name = name,
                     .cases = [rows] { return collective_cases(rows); },
                     .group =
                         [](const CaseId& id) {
                           return fmt::format("{}/{}", id.test(),
                                              id.find("sub_group").value_or(""));
                         },
                     .prepare = [rows](Case& context) { return prepare_collective(rows, context); },
                     .policy = {.shares_kernels = true}});
  }
  return tests;
}

}  // namespace clvet::builtin_suite
