// image/usage: what programs really do with images, beyond one image in one launch.
#include "suites/image/lifetime.hpp"
#include "suites/image/stage.hpp"
#include "suites/image/tests.hpp"

namespace clvet::image_suite {
namespace {

constexpr std::string_view switch_source =
#include "sampler_switch.cl.inc"
    ;

void several_images(const UsageTrial& stage) {
  require_image_arguments(stage.context.device, Access::write, 2);
  const Image a = stage.noise();
  const Image b = stage.noise(4, "1d_array", "unsigned_int8");
  const Image c = stage.noise(4, "2d", "signed_int32");
  const Term sum = stage.output();
  const Term difference = stage.output();
  const std::vector<KernelArgument> arguments = {stage.input(a), stage.input(b), stage.input(c),
                                                 sum, difference};
  stage.launch(stage.kernel("several_images"), arguments);
  stage.expect(sum, [&](const Triple& at, std::size_t i) {
    return texel(a, at, i) + texel(b, at, i) + texel(c, at, i);
  });
  stage.expect(difference,
               [&](const Triple& at, std::size_t i) { return texel(a, at, i) - texel(b, at, i); });
}

void read_with_two_samplers(const UsageTrial& stage, const std::string& kernel, bool one_image) {
  const Image a = stage.noise();
  const Image b = one_image ? a : stage.noise();
  const Term first = stage.input(a);
  const Term target = stage.output();
  const std::vector<KernelArgument> arguments = {first, one_image ? first : stage.input(b),
                                                 create_sampler(stage.script, to_border), target};
  stage.launch(stage.kernel(kernel), arguments);
  stage.expect(target, [&](const Triple& at, std::size_t i) {
    return right_of(a, at, i, false) + right_of(b, at, i, true);
  });
}

void sampler_switch(const UsageTrial& stage) {
  const Image image = stage.noise();
  const Term source = stage.input(image);
  const Term kernel = stage.script.kernel(switch_source, "", "sampler_switch");
  for (const bool bordered : {false, true}) {
    const Term target = stage.output();
    stage.launch(kernel, {source, uint_value(stage.script, "choice", bordered ? 1 : 0), target});
    stage.expect(target,
                 [&](const Triple& at, std::size_t i) { return right_of(image, at, i, bordered); });
  }
}

// Each of these kernels passes one thing to a function, and copies the source to the target.
void copy_through_helper(const UsageTrial& stage, const std::string& kernel) {
  const Image image = stage.noise();
  const Term target = stage.output();
  const std::vector<KernelArgument> arguments = {stage.input(image), target};
  stage.launch(stage.kernel(kernel), arguments);
  stage.expect_plus(target, image, 0);
}

void helper_query(const UsageTrial& stage) {
  const Term target = stage.output();
  const std::vector<KernelArgument> arguments = {stage.input(stage.noise(3)),
                                                 stage.input(stage.noise(5)), target};
  stage.launch(stage.kernel("helper_query"), arguments);
  stage.expect(target, [](const Triple&, std::size_t channel) {
    return std::array<std::uint32_t, 4>{UsageTrial::width, 3, UsageTrial::width, 5}.at(channel);
  });
}

// The target gets the bits of the floats.
void helper_sampler(const UsageTrial& stage, bool is_constant) {
  const Image image = stage.noise(4, "2d", "float");
  const Term target = stage.output();
  std::vector<KernelArgument> arguments = {stage.input(image), target};
  if (!is_constant) {
    arguments.emplace_back(create_sampler(stage.script, to_border));
  }
  stage.launch(stage.kernel(is_constant ? "helper_constant_sampler" : "helper_sampler_argument"),
               arguments);
  stage.expect(target,
               [&](const Triple& at, std::size_t i) { return right_of(image, at, i, true); });
}

// Each launch reads what the one before it wrote, so one that is lost or early shows at the end.
void back_and_forth(const UsageTrial& stage, std::uint32_t rounds) {
  Script& script = stage.script;
  const Image image = stage.noise();
  const Term here = upload_image(script, "here", image, Access::separate_kernels);
  const Term there = stage.output();
  const Term sampler = create_sampler(script, to_border);
  const Term forth = stage.kernel("add_one");
  const Term back = stage.kernel("add_one");
  script.set_arguments(forth, {here, sampler, there});
  script.set_arguments(back, {there, sampler, here});
  const Launch launch(script, oracle::volume(image.size));
  script.repeat(rounds, [&] {
    launch.enqueue(forth);
    launch.enqueue(back);
  });
  stage.expect_plus(here, image, 2 * rounds);
}

struct Pattern {
  std::string_view name;
  std::string_view rule;
  void (*build)(const UsageTrial& stage);
};

constexpr std::string_view read_rule = "OpenCL C, \"Image Read and Write Functions\"";
constexpr std::string_view sampler_rule = "OpenCL C, \"Samplers\"";
constexpr std::string_view memory_rule = "OpenCL API, \"Retaining and Releasing Memory Objects\"";
constexpr std::string_view order_rule = "OpenCL API, \"Command-Queues\": in-order execution";

constexpr std::array<Pattern, 18> patterns = {{
    {"several_images", read_rule, several_images},
    {"two_samplers", read_rule,
     [](const UsageTrial& stage) { read_with_two_samplers(stage, "two_samplers", false); }},
    {"one_image_twice", read_rule,
     [](const UsageTrial& stage) { read_with_two_samplers(stage, "two_samplers", true); }},
    {"helper_functions", read_rule,
     [](const UsageTrial& stage) { read_with_two_samplers(stage, "helper_functions", false); }},
    {"helper_read", read_rule,
     [](const UsageTrial& stage) { copy_through_helper(stage, "helper_read"); }},
    {"helper_write", read_rule,
     [](const UsageTrial& stage) { copy_through_helper(stage, "helper_write"); }},
    {"helper_query", "OpenCL C, \"Built-in Image Query Functions\"", helper_query},
    {"helper_sampler_argument", sampler_rule,
     [](const UsageTrial& stage) { helper_sampler(stage, false); }},
    {"helper_constant_sampler", sampler_rule,
     [](const UsageTrial& stage) { helper_sampler(stage, true); }},
    {"sampler_switch", sampler_rule, sampler_switch},
    {"released_while_queued",
     "OpenCL API, clReleaseMemObject, clReleaseSampler and clReleaseKernel",
     [](const UsageTrial& stage) {
       release_while_queued(stage, {.sources = true, .samplers = true, .kernels = true});
     }},
    {"source_released", memory_rule,
     [](const UsageTrial& stage) { release_while_queued(stage, {.sources = true}); }},
    {"target_released", memory_rule, release_targets_while_queued},
    {"sampler_released", "OpenCL API, \"Sampler Objects\": clReleaseSampler",
     [](const UsageTrial& stage) { release_while_queued(stage, {.samplers = true}); }},
    {"kernel_released", "OpenCL API, \"Kernel Objects\": clReleaseKernel",
     [](const UsageTrial& stage) { release_while_queued(stage, {.kernels = true}); }},
    {"kernel_reused", "OpenCL API, \"Setting Kernel Arguments\"", reuse_kernel_while_queued},
    {"write_then_read", order_rule, [](const UsageTrial& stage) { back_and_forth(stage, 1); }},
    {"repeated_launch", order_rule,
     [](const UsageTrial& stage) { back_and_forth(stage, stage.context.full ? 10'000 : 1000); }},
}};

Trials prepare_usage(Case& context) {
  require_images(context.device);
  const Pattern& pattern = row_named(patterns, context.id.at("pattern"));
  Trials trials;
  add_script_trial(trials, context, [&](ScriptTrial& trial) {
    trial.description = "RGBA images, 8 pixels wide";
    pattern.build(UsageTrial(trial, context, {Basis::spec, pattern.rule}));
  });
  return trials;
}

}  // namespace

Test usage_test() {
  return {"usage",
          [] {
            return combinations({"image", "usage"}, {{"pattern", names_of(patterns)}});
          },
          [](const CaseId&) { return "usage"; }, prepare_usage};
}

}  // namespace clvet::image_suite
