#include "suites/user/suite.hpp"

#include <set>

#include "suites/user/captured.hpp"
#include "suites/user/layout.hpp"
#include "suites/user/paths.hpp"
#include "suites/user/promises.hpp"
#include "suites/user/simulation.hpp"
#include "suites/user/trials.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

using File = std::shared_ptr<const TestFile>;

// Works every problem out, so that a mistake in any is found before one runs.
std::vector<CaseId> list_cases(const TestFile& file) {
  std::vector<CaseId> cases;
  std::set<std::string> files_seen;
  SimulatedCases simulated(file);
  require_known_checks(file);
  const bool is_judged_in_part =
      judges_values(file) && !unjudged_results(file).empty() && !file.skips(values_promise);
  for (const CaseId& id : combinations({user_suite_name, file.name}, axes_of(file))) {
    const Scope scope = scope_of(file, id);
    if (!is_admitted(file, scope)) {
      continue;
    }
    const FileProblem problem = resolve(file, scope);
    examine_contents(problem, files_seen);
    for (const Promise* promise : promises_of(file, !first_variant(file, scope))) {
      promise->name == simulator_promise ? simulated.offer(id, problem)
                                         : cases.push_back(id.with(promise_key, promise->name));
    }
    if (is_judged_in_part) {
      cases.push_back(id.with(promise_key, values_promise).with(unjudged_key, "rest"));
    }
  }
  std::ranges::copy(simulated.chosen(), std::back_inserter(cases));
  if (cases.empty()) {
    (file.where ? file.where : file.skipped_checks.front()).refuse("it leaves out every case");
  }
  return cases;
}

std::string group_of(const TestFile& file, const CaseId& id) {
  const KernelLaunch call = resolve(file, scope_of(file, id)).subject.launches.front();
  if (is_simulator_case(id)) {
    return fmt::format("{} {} {}", file.name, call.options, simulator_promise);
  }
  // Some drivers compile again for each work-group size.
  return fmt::format("{} {} {}", file.name, call.options, describe(call.local));
}

// Maps a benchmark to the judged cases of `check`, at every size, that agree with it on `axes`.
std::function<std::vector<CaseId>(const CaseId&)> checks_by_axes(const File& file,
                                                                 const std::vector<Axis>& axes) {
  // Filled at the first call, since only `tune` needs it.
  const auto checks = std::make_shared<std::map<Strings, std::vector<CaseId>>>();
  return [=](const CaseId& benchmark) {
    const auto values_in = [&](const CaseId& id) {
      Strings values(axes.size());
      std::ranges::transform(axes, values.begin(),
                             [&](const Axis& axis) { return id.at(axis.key); });
      return values;
    };
    for (const CaseId& id : checks->empty() ? list_cases(*file) : std::vector<CaseId>()) {
      if (is_judged(*file, id)) {
        (*checks)[values_in(id)].push_back(id);
      }
    }
    return (*checks)[values_in(benchmark)];
  };
}

// Unless the file gives sizes, it is timed at the largest that is checked.
Benchmark benchmark_of(const File& file) {
  Benchmark benchmark = {
      .bound_by_memory = !file->bench.flops && !file->bench.bytes,
      .prepare = [file](Case& context) { return prepare_benchmark(context, *file); },
      .unjudged = unjudged_results(*file)};
  const std::vector<const Parameter*> sized = size_axes(*file);
  const std::set<const Parameter*> is_sized(sized.begin(), sized.end());
  const std::vector<Axis> axes = axes_of(*file);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!is_sized.contains(&file->parameters[i])) {
      (file->parameters[i].is_variant ? benchmark.variants : benchmark.axes).push_back(axes[i]);
    }
  }
  std::vector<Axis> unsized = benchmark.axes;
  std::ranges::copy(benchmark.variants, std::back_inserter(unsized));
  benchmark.checks_of = checks_by_axes(file, unsized);
  Extents largest;
  for (const Parameter* axis : sized) {
    benchmark.dimensions.push_back(axis->name.text);
    largest.push_back(1);
    for (const Text& value : axis->values) {
      largest.back() =
          std::max<std::size_t>(largest.back(), parse_unsigned(value.text).value_or(0));
    }
  }
  if (sized.empty()) {
    benchmark.dimensions = {"N"};
    largest = {1};
  }
  std::set<std::string> sizes;
  for (const Text& size : file->bench.sizes) {
    if (sizes.insert(lowercase(size.text)).second) {
      benchmark.ladder.push_back(lowercase(size.text));
    }
    try {
      benchmark.parse_size(lowercase(size.text));
    } catch (const UsageError& error) {
      size.refuse(error.what());
    }
  }
  if (benchmark.ladder.empty()) {
    benchmark.ladder = {describe(largest)};
  }
  return benchmark;
}

void validate(Case& context, const TestFile& file) {
  FileProblem problem = resolve(file, scope_of(file, context.id, context.size));
  require_source_if_needed(context, problem);
  if (file.capture) {
    drop_vendor_options(context.device, problem);
  }
  try {
    apply_layouts(context.device, problem);
    std::set<const Invocation*> built;
    for (const LaunchList& list : {problem.subject, problem.reference.value_or(LaunchList())}) {
      for (const KernelLaunch& call : list.launches) {
        if (built.insert(call.written).second) {
          build_kernel(context.device, problem, call);
        }
      }
    }
  } catch (const BuildError&) {
    // The cases will report it.
  }
}

Strings files_read_by(const TestFile& file) {
  Strings files = {file.path};
  const auto add = [&](const Strings& more) { std::ranges::copy(more, std::back_inserter(files)); };
  for (const Pipeline& pipeline : {file.subject, file.reference_kernel.value_or(Pipeline())}) {
    for (const Invocation& invocation : pipeline.invocations) {
      add(invocation.sources->spellings);
    }
  }
  add(program_files(file));
  for (const Argument& argument : file.arguments) {
    for (const Values* values : {&argument.fill, &argument.expected}) {
      if (values->from == Values::From::file) {
        add(locate_all(file, values->terms.front().text));
      }
    }
  }
  return files;
}

// The id without its promise, since all the promises of one problem make the same launch.
std::string launch_of(const CaseId& id) {
  return id.str().substr(0, id.str().rfind(fmt::format("/{}=", promise_key)));
}

RunPolicy policy_of(const File& file) {
  RunPolicy policy = {.may_corrupt_heap = true,
                      .launch_of = launch_of,
                      .validate = [file](Case& context) { validate(context, *file); },
                      .needs_simulator = is_simulator_case};
  if (file->reference_device) {
    policy.reference_device = {
        file->reference_device.text,
        file->is_against ? "--against" : file->path + ": reference.device", [](const CaseId& id) {
          return id.find(promise_key).value_or(values_promise) == values_promise;
        }};
  }
  return policy;
}

TestFileInfo info_of(const TestFile& file) {
  TestFileInfo info = {file.name, file.path, file.hash};
  if (file.capture) {
    info.launch = file.capture->launch;
    info.kernel = file.subject.invocations.front().kernel.text;
    info.captured_on = file.capture->device;
  }
  return info;
}

Test test_of(const File& file) {
  return {.name = file->name,
          .cases = [file] { return list_cases(*file); },
          .group = [file](const CaseId& id) { return group_of(*file, id); },
          .prepare = [file](Case& context) { return prepare_check(context, *file); },
          .benchmark = benchmark_of(file),
          .policy = policy_of(file),
          .file = info_of(*file),
          .files_read = files_read_by(*file)};
}

}  // namespace

Suite make(const Strings& paths, const std::string& against) {
  Suite suite = {.name = std::string(user_suite_name), .own_label = "kernel"};
  suite.page_layout = {.row_title = "test file", .column_keys = {"check"}};
  std::map<std::string, std::string> path_by_name;
  for (const std::string& path : paths) {
    Test test = test_of(std::make_shared<const TestFile>(read_test_file(path, against)));
    if (const auto [other, is_new] = path_by_name.emplace(test.name, path); !is_new) {
      throw UsageError(
          fmt::format("the tests of '{}' and '{}' are both named '{}'; give one of "
                      "the files a line name = \"...\"",
                      other->second, path, test.name));
    }
    suite.tests.push_back(std::move(test));
  }
  return suite;
}

}  // namespace clvet::user_suite
