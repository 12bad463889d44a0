// image/usage: what programs really do with images, beyond one image in one launch. The results are
// RGBA images of 32-bit integers, in which sums are exact.

#include "suites/image/kernels.hpp"
#include "suites/image/suite.hpp"
#include "suites/image/values.hpp"

namespace clvet::image_suite {
namespace {

using oracle::Sampler;

constexpr std::string_view switch_source =
#include "sampler_switch.cl.inc"
    ;

constexpr std::size_t width = 8;
constexpr Sampler to_border = {.address = oracle::Address::clamp};
constexpr Sampler to_edge = {.address = oracle::Address::clamp_to_edge};

std::uint32_t texel(const Image& image, const Triple& at, std::size_t channel) {
  return image.format.get(image.pixel(at), image.format.fields[channel]);
}

// What a read one pixel to the right gives, with `to_border` or `to_edge`.
std::uint32_t right_of(const Image& image, const Triple& at, std::size_t channel, Sampler sampler) {
  if (at[0] + 1 == width) {
    return sampler.address == to_border.address ? 0 : texel(image, at, channel);
  }
  return texel(image, {at[0] + 1, at[1], 0}, channel);
}

// The trial of one pattern, with the steps and expectations that patterns are built from.
struct Usage {
  ScriptTrial& trial;
  Case& context;
  Bound bound;
  std::string pattern;  // most patterns have a kernel of the same name
  Script& script = trial.script;

  Image random_rgba(std::size_t height = 4, std::string_view dim = "2d",
                    std::string_view type = "unsigned_int32") const {
    const Kind kind =
        require_kind(context.device, dim_named(dim), format_named("rgba", type), Access::read);
    return random_image(kind, {width, height, 1}, context.random);
  }

  Term input(const Image& image) const {
    return upload_image(script, "input", image, Access::read);
  }

  // An output may also be the input of a later launch.
  Term output(std::size_t height = 4) const {
    return upload_image(script, "output", random_rgba(height), Access::separate_kernels);
  }

  void launch(const Term& kernel, const std::vector<KernelArgument>& arguments,
              std::size_t height = 4, const Term* user_event = nullptr) const {
    script.set_arguments(kernel, arguments);
    NdRange(script, width * height).enqueue(kernel, user_event);
  }

  void launch_named(const std::string& kernel, const std::vector<KernelArgument>& arguments) const {
    launch(usage_kernel(script, kernel), arguments);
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
    expect_image(trial, bound, object, std::move(expected));
  }

  void expect_plus(const Term& object, const Image& image, std::uint32_t addend) const {
    expect(object, [&](const Triple& at, std::size_t i) { return texel(image, at, i) + addend; });
  }

  void expect_shifted(const Term& object, const Image& image, Sampler sampler) const {
    const auto value = [&](const Triple& at, std::size_t i) {
      return right_of(image, at, i, sampler);
    };
    expect(object, value, image.size[1]);
  }
};

void several_images(const Usage& usage) {
  require_image_arguments(usage.context.device, Access::write, 2);
  const Image a = usage.random_rgba();
  const Image b = usage.random_rgba(4, "1d_array", "unsigned_int8");
  const Image c = usage.random_rgba(4, "2d", "signed_int32");
  const Term sum = usage.output();
  const Term difference = usage.output();
  usage.launch_named(usage.pattern,
                     {usage.input(a), usage.input(b), usage.input(c), sum, difference});
  usage.expect(sum, [&](const Triple& at, std::size_t i) {
    return texel(a, at, i) + texel(b, at, i) + texel(c, at, i);
  });
  usage.expect(difference,
               [&](const Triple& at, std::size_t i) { return texel(a, at, i) - texel(b, at, i); });
}

void read_with_two_samplers(const Usage& usage) {
  const bool one_image = usage.pattern == "one_image_twice";
  const Image a = usage.random_rgba();
  const Image b = one_image ? a : usage.random_rgba();
  const Term first = usage.input(a);
  const Term target = usage.output();
  usage.launch_named(
      one_image ? "two_samplers" : usage.pattern,
      {first, one_image ? first : usage.input(b), create_sampler(usage.script, to_border), target});
  usage.expect(target, [&](const Triple& at, std::size_t i) {
    return right_of(a, at, i, to_edge) + right_of(b, at, i, to_border);
  });
}

void sampler_switch(const Usage& usage) {
  const Image image = usage.random_rgba();
  const Term source = usage.input(image);
  const Term kernel = usage.script.kernel(switch_source, "", "sampler_switch");
  for (const bool bordered : {false, true}) {
    const Term target = usage.output();
    usage.launch(kernel, {source, uint_value(usage.script, "choice", bordered ? 1 : 0), target});
    usage.expect_shifted(target, image, bordered ? to_border : to_edge);
  }
}

// Each of these kernels passes one thing to a function, and copies the source to the target.
void copy_through_helper(const Usage& usage) {
  const Image image = usage.random_rgba();
  const Term target = usage.output();
  usage.launch_named(usage.pattern, {usage.input(image), target});
  usage.expect_plus(target, image, 0);
}

void helper_query(const Usage& usage) {
  const Term target = usage.output();
  usage.launch_named(usage.pattern, {usage.input(usage.random_rgba(3)),
                                     usage.input(usage.random_rgba(5)), target});
  usage.expect(target, [](const Triple&, std::size_t channel) {
    return std::array<std::uint32_t, 4>{width, 3, width, 5}.at(channel);
  });
}

// The target gets the bits of the floats.
void helper_sampler(const Usage& usage) {
  const Image image = usage.random_rgba(4, "2d", "float");
  const Term target = usage.output();
  std::vector<KernelArgument> arguments = {usage.input(image), target};
  if (usage.pattern == "helper_sampler_argument") {
    arguments.emplace_back(create_sampler(usage.script, to_border));
  }
  usage.launch_named(usage.pattern, arguments);
  usage.expect_shifted(target, image, to_border);
}

// Each launch reads what the one before it wrote, so one that is lost or early shows at the end.
void back_and_forth(const Usage& usage, std::uint32_t rounds) {
  Script& script = usage.script;
  const Image image = usage.random_rgba();
  const Term here = upload_image(script, "here", image, Access::separate_kernels);
  const Term there = usage.output();
  const Term sampler = create_sampler(script, to_border);
  const Term forth = usage_kernel(script, "add_one");
  const Term back = usage_kernel(script, "add_one");
  script.set_arguments(forth, {here, sampler, there});
  script.set_arguments(back, {there, sampler, here});
  const NdRange range(script, oracle::volume(image.size));
  script.repeat(rounds, [&] {
    range.enqueue(forth);
    range.enqueue(back);
  });
  usage.expect_plus(here, image, 2 * rounds);
}

// In the patterns below, launches wait for a user event while their objects are released or
// changed. A driver that frees an object too early goes unseen for as long as the memory keeps its
// bytes. So a pattern releases several objects, and makes more of the same size with other
// contents.

struct Released {
  bool sources = false;
  bool samplers = false;
  bool kernels = false;
};

// There are more than 7, since glibc caches 7 freed blocks of a size where calloc does not look.
constexpr std::uint32_t launches = 12;
// These are enough to use up the other free blocks of that size as well.
constexpr std::size_t replacements = 64;

Term create_user_event(Script& script) {
  return script.create("cl_event", "gate", API(clCreateUserEvent), {script.context()});
}

void complete_user_event(Script& script, const Term& user_event) {
  script.call(API(clSetUserEventStatus), {user_event, SYMBOL(CL_COMPLETE)});
}

// Describes many images with the same pixels, so that a reproducer lists the pixels only once.
ImageDescription copies_of(Script& script, const Image& image, Access access) {
  ImageDescription description =
      description_of(image, access_flags(access) | SYMBOL(CL_MEM_COPY_HOST_PTR));
  description.host = pixel_block(script, "pixels", image.format, image.bytes).pointer();
  return description;
}

// Creates objects that may reuse the freed memory. A launch that used one would give other sums.
void make_replacements(const Usage& usage, const Released& released) {
  Script& script = usage.script;
  const ImageDescription other = copies_of(script, usage.random_rgba(), Access::read);
  const Term target = usage.output();
  const auto make_image = [&] { return create_image(script, "other", other); };
  const auto make_sampler = [&] { return create_sampler(script, to_edge); };
  const auto make_kernel = [&] { return usage_kernel(script, "accumulate"); };
  const Term image = released.sources ? Term() : make_image();
  const Term sampler = released.samplers ? Term() : make_sampler();
  const Term kernel = released.kernels ? Term() : make_kernel();
  script.repeat(replacements, [&] {
    const Term source = released.sources ? make_image() : image;
    const std::vector<KernelArgument> arguments = {
        source, source, released.samplers ? make_sampler() : sampler, target};
    script.set_arguments(released.kernels ? make_kernel() : kernel, arguments);
  });
}

// Each launch adds to the sums of the one before, so the same pixels are wrong whichever object's
// memory is reused. A reproducer depends on that, since its heap is laid out differently.
void release_while_queued(const Usage& usage, const Released& released) {
  Script& script = usage.script;
  const Image start = usage.random_rgba();
  const Image image = usage.random_rgba();
  Term here = upload_image(script, "here", start, Access::separate_kernels);
  Term there = usage.output();
  const ImageDescription description = copies_of(script, image, Access::read);
  const NdRange range(script, oracle::volume(image.size));
  const Term user_event = create_user_event(script);
  Terms objects;
  Term source;
  Term sampler;
  for (std::uint32_t i = 0; i < launches; ++i) {
    source = i == 0 || released.sources ? create_image(script, "input", description) : source;
    sampler = i == 0 || released.samplers ? create_sampler(script, to_border) : sampler;
    const Term kernel = usage_kernel(script, "accumulate");
    script.set_arguments(kernel, {here, source, sampler, there});
    range.enqueue(kernel, &user_event);
    std::swap(here, there);
    for (const auto& [is_released, object] : {std::pair{released.kernels, kernel},
                                              {released.sources, source},
                                              {released.samplers, sampler}}) {
      if (is_released) {
        objects.push_back(object);
      }
    }
  }
  for (const Term& object : objects) {
    script.release(object);
  }
  make_replacements(usage, released);
  complete_user_event(script, user_event);
  usage.expect(here, [&](const Triple& at, std::size_t i) {
    return texel(start, at, i) + launches * right_of(image, at, i, to_border);
  });
}

// What the launches write must not land in the images that were made after their targets' release.
void release_targets_while_queued(const Usage& usage) {
  Script& script = usage.script;
  const Image image = usage.random_rgba();
  const Term source = usage.input(usage.random_rgba());
  const Term sampler = create_sampler(script, to_border);
  const ImageDescription description = copies_of(script, image, Access::separate_kernels);
  const Term user_event = create_user_event(script);
  Terms targets;
  for (std::uint32_t i = 0; i < launches; ++i) {
    targets.push_back(create_image(script, "target", description));
    usage.launch(usage_kernel(script, "add_one"), {source, sampler, targets.back()}, 4,
                 &user_event);
  }
  for (const Term& target : targets) {
    script.release(target);
  }
  Terms others;
  for (std::uint32_t i = 0; i < 2 * launches; ++i) {
    others.push_back(create_image(script, "other", description));
  }
  complete_user_event(script, user_event);
  for (const Term& other : others) {
    usage.expect_plus(other, image, 0);
  }
}

// A launch takes its arguments when it is enqueued. None runs before all have been changed.
void reuse_kernel_while_queued(const Usage& usage) {
  const Term kernel = usage_kernel(usage.script, "shift");
  const Term user_event = create_user_event(usage.script);
  std::vector<std::tuple<Term, Image, Sampler>> launched;
  for (const auto& [height, type] :
       {std::pair{4, "unsigned_int32"}, {2, "unsigned_int8"}, {6, "unsigned_int16"}}) {
    const Image image = usage.random_rgba(height, "2d", type);
    const Term target = usage.output(height);
    const Sampler sampler = launched.empty() ? to_border : to_edge;
    usage.launch(kernel, {usage.input(image), create_sampler(usage.script, sampler), target},
                 height, &user_event);
    launched.emplace_back(target, image, sampler);
  }
  complete_user_event(usage.script, user_event);
  for (const auto& [target, image, sampler] : launched) {
    usage.expect_shifted(target, image, sampler);
  }
}

struct Pattern {
  std::string_view name;
  std::string_view rule;
  void (*build)(const Usage& usage);
};

constexpr std::string_view read_rule = "OpenCL C, \"Image Read and Write Functions\"";
constexpr std::string_view sampler_rule = "OpenCL C, \"Samplers\"";
constexpr std::string_view memory_rule = "OpenCL API, \"Retaining and Releasing Memory Objects\"";
constexpr std::string_view order_rule = "OpenCL API, \"Command-Queues\": in-order execution";

constexpr std::array<Pattern, 18> patterns = {{
    {"several_images", read_rule, several_images},
    {"two_samplers", read_rule, read_with_two_samplers},
    {"one_image_twice", read_rule, read_with_two_samplers},
    {"helper_functions", read_rule, read_with_two_samplers},
    {"helper_read", read_rule, copy_through_helper},
    {"helper_write", read_rule, copy_through_helper},
    {"helper_query", "OpenCL C, \"Built-in Image Query Functions\"", helper_query},
    {"helper_sampler_argument", sampler_rule, helper_sampler},
    {"helper_constant_sampler", sampler_rule, helper_sampler},
    {"sampler_switch", sampler_rule, sampler_switch},
    {"released_while_queued",
     "OpenCL API, clReleaseMemObject, clReleaseSampler and clReleaseKernel",
     [](const Usage& usage) {
       release_while_queued(usage, {.sources = true, .samplers = true, .kernels = true});
     }},
    {"source_released", memory_rule,
     [](const Usage& usage) { release_while_queued(usage, {.sources = true}); }},
    {"target_released", memory_rule, release_targets_while_queued},
    {"sampler_released", "OpenCL API, \"Sampler Objects\": clReleaseSampler",
     [](const Usage& usage) { release_while_queued(usage, {.samplers = true}); }},
    {"kernel_released", "OpenCL API, \"Kernel Objects\": clReleaseKernel",
     [](const Usage& usage) { release_while_queued(usage, {.kernels = true}); }},
    {"kernel_reused", "OpenCL API, \"Setting Kernel Arguments\"", reuse_kernel_while_queued},
    {"write_then_read", order_rule, [](const Usage& usage) { back_and_forth(usage, 1); }},
    {"repeated_launch", order_rule,
     [](const Usage& usage) { back_and_forth(usage, usage.context.full ? 10'000 : 1000); }},
}};

Trials prepare_usage(Case& context) {
  require_images(context.device);
  const Pattern& pattern = row_named(patterns, context.id.at("pattern"));
  Trials trials;
  add_script_trial(trials, context, [&](ScriptTrial& trial) {
    trial.description = "RGBA images, 8 pixels wide";
    pattern.build({trial, context, {Basis::spec, pattern.rule}, std::string(pattern.name)});
  });
  return trials;
}

}  // namespace

Test usage_test() {
  const auto cases = [] {
    return combinations({"image", "usage"}, {{"pattern", names_of(patterns)}});
  };
  return {"usage", cases, GroupBy{}, prepare_usage};
}

}  // namespace clvet::image_suite
