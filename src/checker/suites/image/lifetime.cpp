// A driver that frees an object too early goes unseen for as long as the memory keeps its bytes.
// So each pattern releases several objects, and makes more of the same size with other contents
// before a user event lets the launches run.
#include "suites/image/lifetime.hpp"

namespace clvet::image_suite {
namespace {

// More than 7: glibc keeps so many freed blocks of a size in a cache that calloc does not use.
constexpr std::uint32_t launches = 12;
// Enough to use up the other free blocks of the size as well.
constexpr std::size_t replacements = 64;

Term create_user_event(Script& script) {
  return script.create("cl_event", "gate", API(clCreateUserEvent), {script.context()});
}

void complete_user_event(Script& script, const Term& user_event) {
  script.call(API(clSetUserEventStatus), {user_event, SYMBOL(CL_COMPLETE)});
}

// For many images with the same pixels, which a reproducer then lists once.
ImageDescription copies_of(Script& script, const Image& image, Access access) {
  ImageDescription description =
      description_of(image, access_flags(access) | SYMBOL(CL_MEM_COPY_HOST_PTR));
  description.host = pixel_block(script, "pixels", image.format, image.bytes).pointer();
  return description;
}

// They are arguments of a kernel that is never launched, and would each give other sums.
void make_replacements(const UsageTrial& stage, const Released& released) {
  Script& script = stage.script;
  const ImageDescription other = copies_of(script, stage.noise(), Access::read);
  const Term target = stage.output();
  const auto make_image = [&] { return create_image(script, "other", other); };
  const auto make_sampler = [&] { return create_sampler(script, to_edge); };
  const auto make_kernel = [&] { return stage.kernel("accumulate"); };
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

}  // namespace

// Each launch adds to the sums of the one before, so the same pixels are wrong whichever object's
// memory is reused. A reproducer, whose heap is another, depends on that.
void release_while_queued(const UsageTrial& stage, const Released& released) {
  Script& script = stage.script;
  const Image start = stage.noise();
  const Image image = stage.noise();
  Term here = upload_image(script, "here", start, Access::separate_kernels);
  Term there = stage.output();
  const ImageDescription description = copies_of(script, image, Access::read);
  const Launch launch(script, oracle::volume(image.size));
  const Term user_event = create_user_event(script);
  Terms objects;
  Term source;
  Term sampler;
  for (std::uint32_t i = 0; i < launches; ++i) {
    source = i == 0 || released.sources ? create_image(script, "input", description) : source;
    sampler = i == 0 || released.samplers ? create_sampler(script, to_border) : sampler;
    const Term kernel = stage.kernel("accumulate");
    script.set_arguments(kernel, {here, source, sampler, there});
    launch.enqueue(kernel, &user_event);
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
  make_replacements(stage, released);
  complete_user_event(script, user_event);
  stage.expect(here, [&](const Triple& at, std::size_t i) {
    return texel(start, at, i) + launches * right_of(image, at, i, true);
  });
}

// What the launches write must not land in the images that were made after their targets' release.
void release_targets_while_queued(const UsageTrial& stage) {
  Script& script = stage.script;
  const Image image = stage.noise();
  const Term source = stage.input(stage.noise());
  const Term sampler = create_sampler(script, to_border);
  const ImageDescription description = copies_of(script, image, Access::separate_kernels);
  const Term user_event = create_user_event(script);
  Terms targets;
  for (std::uint32_t i = 0; i < launches; ++i) {
    targets.push_back(create_image(script, "target", description));
    stage.launch(stage.kernel("add_one"), {source, sampler, targets.back()}, 4, &user_event);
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
    stage.expect_plus(other, image, 0);
  }
}

// A launch takes its arguments when it is enqueued, and none runs before all have been changed.
void reuse_kernel_while_queued(const UsageTrial& stage) {
  struct Round {
    Image image;
    Term target;
    bool bordered;
  };
  const Term kernel = stage.kernel("shift");
  const Term user_event = create_user_event(stage.script);
  std::vector<Round> rounds;
  for (const auto& [height, type] :
       {std::pair{4, "unsigned_int32"}, {2, "unsigned_int8"}, {6, "unsigned_int16"}}) {
    rounds.push_back({stage.noise(height, "2d", type), stage.output(height), rounds.empty()});
    const Round& round = rounds.back();
    stage.launch(kernel,
                 {stage.input(round.image),
                  create_sampler(stage.script, round.bordered ? to_border : to_edge), round.target},
                 height, &user_event);
  }
  complete_user_event(stage.script, user_event);
  for (const Round& round : rounds) {
    stage.expect(
        round.target,
        [&](const Triple& at, std::size_t i) {
          return right_of(round.image, at, i, round.bordered);
        },
        round.image.size[1]);
  }
}

}  // namespace clvet::image_suite
