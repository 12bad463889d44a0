// image/usage: what programs really do with images, beyond one image in one launch.
#include "suites/image/compare.hpp"
#include "suites/image/tests.hpp"
#include "suites/image/values.hpp"

namespace clvet::image_suite {
namespace {

constexpr std::string_view switch_source =
#include "sampler_switch.cl.inc"
    ;

constexpr std::size_t width = 8;
constexpr oracle::Sampler to_border = {.address = oracle::Address::clamp};

// One pattern's script, on RGBA images of 32-bit integers, where sums are exact.
class Stage {
 public:
  Stage(Scene& a_scene, Case& a_context, const Bound& bound)
      : scene(a_scene), script(a_scene.script), context(a_context), bound_(bound) {}

  Image noise(std::size_t height = 4, std::string_view dim = "2d",
              std::string_view type = "unsigned_int32") const {
    return random_image(
        require_kind(context.device, dim_named(dim), format_named("rgba", type), Access::read),
        {width, height, 1}, context.random);
  }
  Term input(const Image& image) const {
    return upload_image(script, "input", image, Access::read);
  }
  // It may also be the input of a later launch.
  Term output(std::size_t height = 4) const {
    return upload_image(script, "output", noise(height), Access::separate_kernels);
  }
  Term kernel(const std::string& name) const { return script.kernel(usage_source(), "", name); }

  void launch(const Term& kernel, const std::vector<KernelArgument>& arguments,
              std::size_t height = 4, const Term* gate = nullptr) const {
    set_arguments(script, kernel, arguments);
    Launch(script, width * height).enqueue(kernel, gate);
  }

  // `value` gives each channel from its pixel's position.
  void expect(const Term& object,
              const std::function<std::uint32_t(const Triple&, std::size_t)>& value,
              std::size_t height = 4) const {
    Image expected(dim_named("2d"), format_named("rgba", "unsigned_int32"), {width, height, 1});
    for (std::size_t i = 0; i < width * height; ++i) {
      const Triple at = oracle::position_at(i, expected.size);
      for (const oracle::Field& field : expected.format.fields) {
        expected.format.set(expected.pixel(at), field, value(at, field.channel));
      }
    }
    expect_image(scene, bound_, object, std::move(expected));
  }
  void expect_plus(const Term& object, const Image& image, std::uint32_t addend) const;

  Scene& scene;
  Script& script;
  Case& context;

 private:
  Bound bound_;
};

std::uint32_t texel(const Image& image, const Triple& at, std::size_t channel) {
  return image.format.get(image.pixel(at), image.format.fields[channel]);
}

std::uint32_t right_of(const Image& image, const Triple& at, std::size_t channel, bool bordered) {
  if (at[0] + 1 == width) {
    return bordered ? 0 : texel(image, at, channel);
  }
  return texel(image, {at[0] + 1, at[1], 0}, channel);
}

void Stage::expect_plus(const Term& object, const Image& image, std::uint32_t addend) const {
  expect(
      object,
      [&](const Triple& at, std::size_t channel) { return texel(image, at, channel) + addend; },
      image.size[1]);
}

void several_images(const Stage& stage) {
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

void read_with_two_samplers(const Stage& stage, const std::string& kernel, bool one_image) {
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

void sampler_switch(const Stage& stage) {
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

// An event holds the launch back until all that it uses has been released, and other memory taken.
void released_while_queued(const Stage& stage) {
  Script& script = stage.script;
  const Image image = stage.noise();
  const Term source = stage.input(image);
  const Term sampler = create_sampler(script, to_border);
  const Term target = stage.output();
  const Term kernel = stage.kernel("add_one");
  const Term gate = script.create("cl_event", "gate", API(clCreateUserEvent), {script.context()});
  stage.launch(kernel, {source, sampler, target}, 4, &gate);
  for (const Term& object : {source, sampler, kernel}) {
    script.release(object);
  }
  stage.input(stage.noise());
  script.call(API(clSetUserEventStatus), {gate, SYMBOL(CL_COMPLETE)});
  stage.expect_plus(target, image, 1);
}

// A launch takes its arguments when it is enqueued.
void kernel_reused(const Stage& stage) {
  const Term kernel = stage.kernel("add_one");
  const Term sampler = create_sampler(stage.script, to_border);
  std::vector<std::pair<Term, Image>> results;
  for (const auto& [height, type] :
       {std::pair{4, "unsigned_int32"}, {2, "unsigned_int8"}, {6, "unsigned_int16"}}) {
    const Image image = stage.noise(height, "2d", type);
    results.emplace_back(stage.output(height), image);
    stage.launch(kernel, {stage.input(image), sampler, results.back().first}, height);
  }
  for (const auto& [target, image] : results) {
    stage.expect_plus(target, image, 1);
  }
}

// Each launch reads what the one before it wrote, so one that is lost or early shows at the end.
void back_and_forth(const Stage& stage, std::uint32_t rounds) {
  Script& script = stage.script;
  const Image image = stage.noise();
  const Term here = upload_image(script, "here", image, Access::separate_kernels);
  const Term there = stage.output();
  const Term sampler = create_sampler(script, to_border);
  const Term forth = stage.kernel("add_one");
  const Term back = stage.kernel("add_one");
  set_arguments(script, forth, {here, sampler, there});
  set_arguments(script, back, {there, sampler, here});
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
  void (*build)(const Stage& stage);
};

constexpr std::string_view read_rule = "OpenCL C, \"Image Read and Write Functions\"";
constexpr std::string_view order_rule = "OpenCL API, \"Command-Queues\": in-order execution";

constexpr std::array<Pattern, 9> patterns = {{
    {"several_images", read_rule, several_images},
    {"two_samplers", read_rule,
     [](const Stage& stage) { read_with_two_samplers(stage, "two_samplers", false); }},
    {"one_image_twice", read_rule,
     [](const Stage& stage) { read_with_two_samplers(stage, "two_samplers", true); }},
    {"helper_functions", read_rule,
     [](const Stage& stage) { read_with_two_samplers(stage, "helper_functions", false); }},
    {"sampler_switch", read_rule, sampler_switch},
    {"released_while_queued", "OpenCL API, \"Retaining and Releasing Memory Objects\"",
     released_while_queued},
    {"kernel_reused", "OpenCL API, \"Setting Kernel Arguments\"", kernel_reused},
    {"write_then_read", order_rule, [](const Stage& stage) { back_and_forth(stage, 1); }},
    {"repeated_launch", order_rule,
     [](const Stage& stage) { back_and_forth(stage, stage.context.full ? 10'000 : 1000); }},
}};

Trials prepare(Case& context) {
  require_images(context.device);
  const Pattern& pattern = row_named(patterns, context.id.at("pattern"));
  Trials trials;
  add_scene(trials, context, [&](Scene& scene) {
    scene.description = "RGBA images, 8 pixels wide";
    pattern.build(Stage(scene, context, {Basis::spec, pattern.rule}));
  });
  return trials;
}

}  // namespace

std::string_view usage_source() {
  static constexpr std::string_view source =
#include "usage.cl.inc"
      ;
  return source;
}

Test usage_test() {
  return {"usage",
          [] {
            return combinations({"image", "usage"}, {{"pattern", names_of(patterns)}});
          },
          [](const CaseId&) { return "usage"; }, prepare};
}

}  // namespace clvet::image_suite
