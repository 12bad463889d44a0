// OpenCL C, "Work-Item Functions". Those of sub-groups are among the collectives.
#include "record/patterns.hpp"
#include "suites/builtin/features.hpp"
#include "suites/builtin/scripts.hpp"
#include "suites/builtin/suite.hpp"
#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr std::string_view work_items_source =
#include "work_items.cl.inc"
    ;

constexpr Bound work_item_bound = {Basis::spec, "OpenCL C, \"Work-Item Functions\""};

using Triple = std::array<std::uint64_t, 3>;

// One work-item of a launch. Beyond the launch's dimensions, sizes are 1 and the rest are 0.
struct WorkItem {
  std::size_t dimensions;
  Triple global;
  Triple local;  // as enqueued
  Triple offset;
  Triple place = {};  // without the offset

  std::uint64_t local_size(std::size_t d) const {
    return std::min(local[d], global[d] - place[d] / local[d] * local[d]);
  }
  std::uint64_t local_id(std::size_t d) const { return place[d] % local[d]; }
};

struct WorkItemFunction {
  std::string_view name;
  std::uint64_t (*answer)(const WorkItem& w, std::size_t d);
  std::optional<std::uint64_t> beyond;  // its answer past the last dimension, if it takes one
  bool needs_version_2 = false;
};

using W = const WorkItem&;
constexpr std::array<WorkItemFunction, 11> work_item_functions = {{
    {"get_work_dim", [](W w, std::size_t) -> std::uint64_t { return w.dimensions; }},
    {"get_global_size", [](W w, std::size_t d) { return w.global[d]; }, 1},
    {"get_global_id", [](W w, std::size_t d) { return w.offset[d] + w.place[d]; }, 0},
    {"get_global_offset", [](W w, std::size_t d) { return w.offset[d]; }, 0},
    {"get_local_size", [](W w, std::size_t d) { return w.local_size(d); }, 1},
    {"get_local_id", [](W w, std::size_t d) { return w.local_id(d); }, 0},
    {"get_num_groups", [](W w, std::size_t d) { return (w.global[d] - 1) / w.local[d] + 1; }, 1},
    {"get_group_id", [](W w, std::size_t d) { return w.place[d] / w.local[d]; }, 0},
    {"get_enqueued_local_size", [](W w, std::size_t d) { return w.local[d]; }, 1, true},
    {"get_global_linear_id",
     [](W w, std::size_t) {
       return (w.place[2] * w.global[1] + w.place[1]) * w.global[0] + w.place[0];
     },
     std::nullopt, true},
    {"get_local_linear_id",
     [](W w, std::size_t) {
       return (w.local_id(2) * w.local_size(1) + w.local_id(1)) * w.local_size(0) + w.local_id(0);
     },
     std::nullopt, true},
}};

std::vector<CaseId> work_item_cases(const WorkItemFunction& function) {
  std::vector<Axis> axes = {{"dims", {"1", "2", "3"}},
                            {"offset", {"none", "small", "large"}},
                            {"groups", {"even", "uneven", "chosen"}}};
  if (function.beyond) {
    axes.insert(axes.end(), {{"dimension", {"used", "unused", "beyond"}},
                             {"operands", {"variable", "constant"}}});
  }
  std::vector<CaseId> ids = combinations({suite_name, function.name}, axes);
  std::erase_if(ids, [](const CaseId& id) {
    return id.at("dims") == "3" && id.find("dimension") == "unused";
  });
  return ids;
}

bool needs_version_2(const CaseId& id) {
  return id.at("groups") == "uneven" || row_named(work_item_functions, id.test()).needs_version_2;
}

WorkItem launch_of(const Case& context) {
  const CaseId& id = context.id;
  const bool has_wide_sizes = context.device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) > 32;
  const std::uint64_t large = has_wide_sizes ? 0x1'8000'0000 : 0x8000'0000;
  const std::size_t most = fitting_group_size(context.device, 24);
  const Triple local = most == 24 ? Triple{4, 3, 2} : Triple{std::min<std::size_t>(most, 4), 1, 1};
  constexpr Triple groups = {3, 2, 5};
  constexpr Triple offsets = {7, 130, 1001};
  WorkItem launch = {parse_unsigned(id.at("dims")).value(), {1, 1, 1}, {1, 1, 1}, {}};
  for (std::size_t d = 0; d < launch.dimensions; ++d) {
    launch.local[d] = local[d];
    launch.global[d] = local[d] * groups[d] + (id.at("groups") == "uneven" ? local[d] - 1 : 0);
    if (id.at("offset") != "none") {
      launch.offset[d] = offsets[d] + (id.at("offset") == "large" ? large : 0);
    }
  }
  return launch;
}

std::string work_items_program(const Case& context) {
  const CaseId& id = context.id;
  const bool has_version_2 = needs_version_2(id);
  Strings cases;
  for (const WorkItemFunction& function : work_item_functions) {
    if (context.is_isolated ? function.name == id.test()
                            : has_version_2 || !function.needs_version_2) {
      cases.push_back(fmt::format("case {}: {}({}) break;", &function - work_item_functions.data(),
                                  function.beyond ? "BY_DIMENSION" : "WITHOUT_DIMENSION",
                                  function.name));
    }
  }
  const char* constant_form = id.find("dimension") == "beyond" ? "2" : "1";
  const char* own_form = id.find("operands") == "constant" ? constant_form : "0";
  return macro("CASES", cases) + macro("FORM", {context.is_isolated ? own_form : "ANY_FORM"}) +
         macro("ENQUEUED_LOCAL_SIZE",
               {has_version_2 ? "get_enqueued_local_size" : "get_local_size"}) +
         std::string(work_items_source);
}

// Judges the answers of each work-item, for the dimensions that the case is about.
class WorkItemJudge {
 public:
  WorkItemJudge(const CaseId& id, const WorkItem& launch, const Triple& dimensions)
      : function_(row_named(work_item_functions, id.test())),
        launch_(launch),
        dimensions_(dimensions),
        is_chosen_(id.at("groups") == "chosen"),
        wants_used_(id.find("dimension").value_or("used") == "used") {}

  void look(Mismatches& mismatches, const DeviceArray& answers, const DeviceArray& sizes) const {
    WorkItem item = launch_;
    for (std::size_t d = 0; d < item.dimensions && is_chosen_; ++d) {
      item.local[d] = std::max<std::uint64_t>(bits_of(scalar::u32, sizes.result().number(d)), 1);
    }
    const Array words = answers.result();
    const std::vector<bool> untouched = answers.untouched();
    const Triple& global = item.global;
    for (std::size_t i = 0; i < words.count() / 2; ++i) {
      const std::uint64_t dimension = dimensions_.at(i % 3);
      if ((dimension < item.dimensions) != wants_used_) {
        continue;
      }
      item.place = {i / 3 % global[0], i / 3 / global[0] % global[1],
                    i / 3 / global[0] / global[1]};
      const std::uint64_t right =
          dimension < item.dimensions ? function_.answer(item, dimension) : *function_.beyond;
      const Exact got = words.exact(2 * i) + 0x1p32L * words.exact(2 * i + 1);
      mismatches.note(got == right, [&] {
        return Mismatch{.bound = work_item_bound,
                        .input = fmt::format("{}({}) in work-item ({}, {}, {})", function_.name,
                                             function_.beyond ? std::to_string(dimension) : "",
                                             item.place[0], item.place[1], item.place[2]),
                        .expressions = {fmt::format("{} + 4294967296.0L * {}",
                                                    answers.c_lane(std::to_string(2 * i)),
                                                    answers.c_lane(std::to_string(2 * i + 1)))},
                        .alternatives = {{Allowed::exactly(static_cast<double>(right))}},
                        .patterns = untouched[2 * i] ? Strings{patterns::not_written} : Strings(),
                        .got_text = describe_exact(got)};
      });
    }
  }

 private:
  const WorkItemFunction& function_;
  WorkItem launch_;
  Triple dimensions_;
  bool is_chosen_;
  bool wants_used_;
};

void build_work_item_trial(ScriptTrial& trial, const Case& context, const std::string& options) {
  const CaseId& id = context.id;
  const WorkItem launch = launch_of(context);
  const auto used = [&](const Triple& sizes) {
    return Extents(sizes.begin(), sizes.begin() + static_cast<std::ptrdiff_t>(launch.dimensions));
  };
  const Triple dimensions =
      id.find("dimension") == "beyond" ? Triple{3, 4, UINT32_MAX} : Triple{0, 1, 2};
  const auto [x, y, z] = launch.global;
  const DeviceArray& answers = trial.output("answers", scalar::u32, {6 * x * y * z});
  const DeviceArray& sizes = trial.output("local_sizes", scalar::u32, {3});
  const std::array range = {x, y, z, launch.offset[0], launch.offset[1], launch.offset[2]};

  Script& script = trial.script;
  const Term kernel = generated_kernel(trial, work_items_program(context), options, "work_items");
  const auto which = &row_named(work_item_functions, id.test()) - work_item_functions.data();
  script.set_arguments(
      kernel, {uint_argument(trial, "which", which),
               uint_argument(trial, "has_constants", id.find("operands") == "constant" ? 1 : 0),
               uint_argument(trial, "by_group", id.test() == "get_global_id" ? 1 : 0),
               trial.input("dimensions", array_of(scalar::u32, dimensions)),
               trial.input("range", array_of(scalar::u32, range)), answers, sizes});
  const bool is_chosen = id.at("groups") == "chosen";
  script.enqueue(API(clEnqueueNDRangeKernel),
                 {kernel, launch.dimensions,
                  id.at("offset") == "none" ? nullptr : script.sizes("offset", used(launch.offset)),
                  script.sizes("global", used(launch.global)),
                  is_chosen ? nullptr : script.sizes("local", used(launch.local))});
  trial.description = fmt::format("{} work-items from {}, in groups of {}",
                                  describe(used(launch.global)), describe(used(launch.offset)),
                                  is_chosen ? "the driver's choice" : describe(used(launch.local)));
  trial.expect("answer", [judge = WorkItemJudge(id, launch, dimensions), &answers, &sizes](
                             Mismatches& mismatches) { judge.look(mismatches, answers, sizes); });
}

Trials prepare_work_items(Case& context) {
  const Features features(context.device);
  features.require(context.id.at("groups") == "uneven" ? "non-uniform work-groups" : "");
  features.require(needs_version_2(context.id) ? "OpenCL C 2.0" : "");
  const std::string options = needs_version_2(context.id) ? features.newest_language() : "";
  Trials trials;
  add_script_trial(trials, context, [&context, options](ScriptTrial& trial) {
    build_work_item_trial(trial, context, options);
  });
  return trials;
}

}  // namespace

std::vector<Test> work_item_tests() {
  std::vector<Test> tests;
  tests.reserve(work_item_functions.size());
  for (const WorkItemFunction& function : work_item_functions) {
    tests.push_back({.name = std::string(function.name),
                     .cases = [&function] { return work_item_cases(function); },
                     .group =
                         [](const CaseId& id) {
                           return fmt::format("work_items/{}/{}", needs_version_2(id),
                                              id.at("dims"));
                         },
                     .prepare = prepare_work_items,
                     .policy = {.shares_kernels = true}});
  }
  return tests;
}

}  // namespace clvet::builtin_suite
