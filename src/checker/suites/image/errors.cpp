// image/errors: each case breaks one rule of one call, and expects the error code for it.

#include "record/patterns.hpp"
#include "suites/image/kernels.hpp"
#include "suites/image/suite.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

struct ErrorRule {
  std::string call;
  std::string broken;
  Bound bound;
  std::vector<cl_int> permitted;
  // Adds the steps, and returns the block that gets the broken call's status.
  std::function<const Block&(Script&)> build;

  CaseId id() const { return CaseId("image", "errors").with("call", call).with("broken", broken); }
};

// A valid description of an RGBA image of 8 pixels along each axis.
ImageDescription small_image(std::string_view dim = "2d") {
  return {&dim_named(dim), {CL_RGBA, CL_UNSIGNED_INT8}, {8, 8, 8}, SYMBOL(CL_MEM_READ_ONLY)};
}

// Host memory, full of zeros, that is several times as large as such an image.
Term spare_memory(Script& script) {
  return script.block("memory", scalar::u8, Bytes(8192)).pointer();
}

// The arguments of a valid clCreateImage, some of which a rule then makes invalid.
struct Creation : ImageDescription {
  Script& script;
  bool has_format = true;
  bool has_descriptor = true;

  void copy_from_host(const Pitches& host_pitches = {}) {
    add_flags(SYMBOL(CL_MEM_COPY_HOST_PTR));
    host = spare_memory(script);
    pitches = host_pitches;
  }
};

template <std::size_t axis, cl_device_info limit>
void exceed(Creation& c) {
  c.size = {2, 2, 2};
  c.size[axis] = c.script.device().info<std::size_t>(limit) + 1;
}

void choose_unlisted_format(Creation& c) {
  for (const Format& format : oracle::known_formats()) {
    // These formats are legal in every edition, and need no extension.
    const bool is_old = format.order->code <= CL_RGBA && format.type->code <= CL_FLOAT;
    const auto listed = [&](Access access) {
      return is_listed(listed_formats(c.script.device(), *c.dim, access), format);
    };
    if (is_old && !listed(Access::read) && !listed(Access::write)) {
      c.format = {format.order->code, format.type->code};
      return;
    }
  }
  throw Skip("the device lists every format that could be tried");
}

ErrorRule creation(const std::string& broken, std::vector<cl_int> permitted,
                   void (*invalidate)(Creation&), std::string_view dim = "2d") {
  // The current specification forbids these descriptors, but gives them no code.
  const bool has_no_code = broken == "null_descriptor" || broken.find("pitch") != std::string::npos;
  const Bound bound = has_no_code ? Bound{Basis::policy, "docs/image-bounds.md, \"Error codes\""}
                                  : Bound{Basis::spec, "OpenCL API, \"Creating Image Objects\""};
  return {"create", broken, bound, std::move(permitted), [=](Script& script) -> const Block& {
            Creation c = {small_image(dim), script};
            require_access(script.device(), *c.dim, Access::read);
            invalidate(c);
            const Block& status = script.tolerate_next();
            script.create("cl_mem", "image", API(clCreateImage),
                          {script.context(), c.flags,
                           c.has_format ? format_argument(script, c.format) : nullptr,
                           c.has_descriptor ? descriptor_argument(script, c) : nullptr, c.host});
            return status;
          }};
}

ErrorRule sampler(const std::string& broken, const Term& addressing, const Term& filter) {
  constexpr Bound section = {Basis::spec, "OpenCL API, \"Creating Sampler Objects\""};
  return {
      "create_sampler", broken, section, {CL_INVALID_VALUE}, [=](Script& script) -> const Block& {
        const Block& status = script.tolerate_next();
        script.create("cl_sampler", "sampler", API(clCreateSampler),
                      {script.context(), SYMBOL(CL_TRUE), addressing, filter});
        return status;
      }};
}

ErrorRule info(const std::string& broken, cl_int permitted, const Term& key, std::size_t room) {
  return {"get_info",
          broken,
          {Basis::spec, "OpenCL API, \"Image Object Queries\""},
          {permitted},
          [=](Script& script) -> const Block& {
            const Term object = permitted == CL_INVALID_MEM_OBJECT
                                    ? create_buffer(script, 0, 1024)
                                    : create_image(script, "image", small_image());
            const Term answer = spare_memory(script);
            const Block& status = script.tolerate_next();
            script.call(API(clGetImageInfo), {object, key, room, answer, nullptr});
            return status;
          }};
}

// Argument 0 of the kernel is read_only, and argument 2 write_only.
ErrorRule argument(const std::string& broken, cl_uint index, const Term& flags) {
  return {"set_argument",
          broken,
          {Basis::spec, "OpenCL API, \"Setting Kernel Arguments\""},
          {CL_INVALID_ARG_VALUE},
          [=](Script& script) -> const Block& {
            ImageDescription description = small_image();
            description.flags = flags;
            const Term image = create_image(script, "image", description);
            const Term kernel = usage_kernel(script, "add_one");
            const Block& status = script.tolerate_next();
            script.set_argument(kernel, index, image);
            return status;
          }};
}

// The rules of the calls that create objects or ask about them.
std::vector<ErrorRule> object_rules() {
  const std::vector<cl_int> bad_format = {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                                          CL_IMAGE_FORMAT_NOT_SUPPORTED};
  // Editions of the specification differ on which code a bad descriptor gets.
  const std::vector<cl_int> bad_descriptor = {CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE};
  return {
      creation("null_format", {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
               [](Creation& c) { c.has_format = false; }),
      creation("null_descriptor", bad_descriptor, [](Creation& c) { c.has_descriptor = false; }),
      creation("unknown_order", bad_format,
               [](Creation& c) { c.format.image_channel_order = 0xBAD; }),
      creation("unknown_type", bad_format,
               [](Creation& c) { c.format.image_channel_data_type = 0xBAD; }),
      creation("packed_rgba", bad_format,
               [](Creation& c) { c.format.image_channel_data_type = CL_UNORM_SHORT_565; }),
      creation("unlisted_format", {CL_IMAGE_FORMAT_NOT_SUPPORTED}, choose_unlisted_format),
      creation("zero_width", bad_descriptor, [](Creation& c) { c.size[0] = 0; }),
      creation("zero_height", bad_descriptor, [](Creation& c) { c.size[1] = 0; }),
      creation("too_wide", bad_descriptor, exceed<0, CL_DEVICE_IMAGE2D_MAX_WIDTH>),
      creation("too_high", bad_descriptor, exceed<1, CL_DEVICE_IMAGE2D_MAX_HEIGHT>),
      creation("too_deep", bad_descriptor, exceed<2, CL_DEVICE_IMAGE3D_MAX_DEPTH>, "3d"),
      creation("too_many_layers", bad_descriptor, exceed<2, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE>,
               "2d_array"),
      creation("pitch_without_pointer", bad_descriptor, [](Creation& c) { c.pitches.row = 64; }),
      creation("short_row_pitch", bad_descriptor,
               [](Creation& c) {
                 c.copy_from_host({28, 0});
               }),
      creation(
          "short_slice_pitch", bad_descriptor,
          [](Creation& c) {
            c.copy_from_host({32, 224});
          },
          "3d"),
      creation("pointer_without_flag", {CL_INVALID_HOST_PTR},
               [](Creation& c) { c.host = spare_memory(c.script); }),
      creation("flag_without_pointer", {CL_INVALID_HOST_PTR},
               [](Creation& c) { c.add_flags(SYMBOL(CL_MEM_COPY_HOST_PTR)); }),
      creation("read_only_and_write_only", {CL_INVALID_VALUE},
               [](Creation& c) { c.add_flags(SYMBOL(CL_MEM_WRITE_ONLY)); }),
      creation("use_and_copy_pointer", {CL_INVALID_VALUE},
               [](Creation& c) {
                 c.copy_from_host();
                 c.add_flags(SYMBOL(CL_MEM_USE_HOST_PTR));
               }),
      creation(
          "reads_write_only_buffer", {CL_INVALID_VALUE},
          [](Creation& c) { c.buffer = create_buffer(c.script, SYMBOL(CL_MEM_WRITE_ONLY), 1024); },
          "1d_buffer"),
      sampler("unknown_addressing", 0xBAD, SYMBOL(CL_FILTER_NEAREST)),
      sampler("unknown_filter", SYMBOL(CL_ADDRESS_CLAMP), 0xBAD),
      info("unknown_query", CL_INVALID_VALUE, 0xBAD, 64),
      info("short_answer", CL_INVALID_VALUE, SYMBOL(CL_IMAGE_WIDTH), 1),
      info("not_an_image", CL_INVALID_MEM_OBJECT, SYMBOL(CL_IMAGE_WIDTH), 64),
      argument("reads_write_only_image", 0, SYMBOL(CL_MEM_WRITE_ONLY)),
      argument("writes_read_only_image", 2, SYMBOL(CL_MEM_READ_ONLY)),
  };
}

constexpr std::size_t image_bytes = 8 * 8 * 4;

// The arguments of a valid command, some of which a rule then makes invalid. A driver that accepts
// the broken call should still stay within our memory, so the regions are small and the images lie
// at the start of a much larger block.
struct Command {
  Script& script;
  ImageDescription description = small_image();
  Triple origin = {};
  Triple region = {2, 2, 1};
  // Valid values for these are made last, unless a rule has set them.
  std::optional<Term> image = {};
  std::optional<Term> origin_argument = {};
  std::optional<Term> region_argument = {};
  std::optional<Term> host = {};
  std::optional<Term> other = {};  // the second image of a copy
  std::optional<Term> row_pitch = {};
  std::optional<Term> slice_pitch = {};
  std::size_t buffer_offset = 0;
  Term map_flags = SYMBOL(CL_MAP_READ);

  Term make_image(ImageDescription from) const {
    from.add_flags(SYMBOL(CL_MEM_USE_HOST_PTR));
    from.host = spare_memory(script);
    return create_image(script, "image", from);
  }

  Term the_image() { return image ? *image : image.emplace(make_image(description)); }
  Term other_image() const { return other ? *other : make_image(small_image()); }
  Term at() const { return origin_argument ? *origin_argument : triple(script, "origin", origin); }
  Term size() const {
    return region_argument ? *region_argument : triple(script, "region", region);
  }
  Term memory() const { return host ? *host : spare_memory(script); }
  Term pitch_answer(const std::optional<Term>& given) const {
    return given ? *given : script.sizes("pitch", {0});
  }
  Term buffer() const {
    return create_buffer(script, SYMBOL(CL_MEM_USE_HOST_PTR), image_bytes, spare_memory(script));
  }
};

struct CommandCall {
  std::string name;
  std::string_view section;
  Api function;
  // Returns the arguments that come between the queue and the events.
  Terms (*arguments)(Command& command);
};

Terms transfer_arguments(Command& c) {
  return {c.the_image(), SYMBOL(CL_TRUE), c.at(), c.size(), 0, c.slice_pitch.value_or(0),
          c.memory()};
}

std::vector<CommandCall> calls() {
  constexpr std::string_view moving = "OpenCL API, \"Reading, Writing and Copying Image Objects\"";
  constexpr std::string_view buffers = "OpenCL API, \"Copying Between Image and Buffer Objects\"";
  return {
      {"read", moving, API(clEnqueueReadImage), transfer_arguments},
      {"write", moving, API(clEnqueueWriteImage), transfer_arguments},
      {"fill", "OpenCL API, \"Filling Image Objects\"", API(clEnqueueFillImage),
       [](Command& c) {
         return Terms{c.the_image(), c.memory(), c.at(), c.size()};
       }},
      {"map", "OpenCL API, \"Mapping Image Objects\"", API(clEnqueueMapImage),
       [](Command& c) {
         return Terms{c.the_image(),
                      SYMBOL(CL_TRUE),
                      c.map_flags,
                      c.at(),
                      c.size(),
                      c.pitch_answer(c.row_pitch),
                      c.pitch_answer(c.slice_pitch)};
       }},
      {"copy_from", moving, API(clEnqueueCopyImage),
       [](Command& c) {
         return Terms{c.the_image(), c.other_image(), c.at(), triple(c.script, "start", {}),
                      c.size()};
       }},
      {"copy_to", moving, API(clEnqueueCopyImage),
       [](Command& c) {
         return Terms{c.other_image(), c.the_image(), triple(c.script, "start", {}), c.at(),
                      c.size()};
       }},
      {"copy_to_buffer", buffers, API(clEnqueueCopyImageToBuffer),
       [](Command& c) {
         return Terms{c.the_image(), c.buffer(), c.at(), c.size(), c.buffer_offset};
       }},
      {"copy_from_buffer", buffers, API(clEnqueueCopyBufferToImage),
       [](Command& c) {
         return Terms{c.buffer(), c.the_image(), c.buffer_offset, c.at(), c.size()};
       }},
  };
}

struct BadArgument {
  std::string name;
  Strings calls;  // empty for all
  std::vector<cl_int> permitted;
  void (*invalidate)(Command& command);
};

void use_another_context(Command& c) {
  Script& script = c.script;
  const Term context = script.create("cl_context", "other_context", API(clCreateContext),
                                     {nullptr, 1, script.device_id().address(), nullptr, nullptr});
  c.image =
      script.create("cl_mem", "image", API(clCreateImage),
                    {context, c.description.flags, format_argument(script, c.description.format),
                     descriptor_argument(script, c.description), nullptr});
}

std::vector<BadArgument> bad_arguments() {
  const std::vector<cl_int> invalid_value = {CL_INVALID_VALUE};
  const std::vector<cl_int> invalid_operation = {CL_INVALID_OPERATION};
  // With mipmaps, the unused coordinate of an origin is a level.
  const std::vector<cl_int> bad_level = {CL_INVALID_VALUE, CL_INVALID_MIP_LEVEL};
  return {
      {"null_origin", {}, invalid_value, [](Command& c) { c.origin_argument = nullptr; }},
      {"null_region", {}, invalid_value, [](Command& c) { c.region_argument = nullptr; }},
      {"past_the_width", {}, invalid_value, [](Command& c) { c.origin[0] = 7; }},
      {"past_the_height", {}, invalid_value, [](Command& c) { c.origin[1] = 7; }},
      {"zero_region", {}, invalid_value, [](Command& c) { c.region[0] = 0; }},
      {"unused_origin", {}, bad_level, [](Command& c) { c.origin[2] = 1; }},
      {"unused_region", {}, invalid_value, [](Command& c) { c.region[2] = 2; }},
      {"not_an_image", {}, {CL_INVALID_MEM_OBJECT}, [](Command& c) { c.image = c.buffer(); }},
      {"other_context", {}, {CL_INVALID_CONTEXT}, use_another_context},
      {"null_pointer",
       {"read", "write", "fill"},
       invalid_value,
       [](Command& c) { c.host = nullptr; }},
      {"slice_pitch_in_2d",
       {"read", "write"},
       invalid_value,
       [](Command& c) { c.slice_pitch = image_bytes; }},
      {"host_write_only",
       {"read", "map"},
       invalid_operation,
       [](Command& c) { c.description.add_flags(SYMBOL(CL_MEM_HOST_WRITE_ONLY)); }},
      {"host_read_only",
       {"write", "map"},
       invalid_operation,
       [](Command& c) {
         c.description.add_flags(SYMBOL(CL_MEM_HOST_READ_ONLY));
         c.map_flags = SYMBOL(CL_MAP_WRITE);
       }},
      {"null_row_pitch", {"map"}, invalid_value, [](Command& c) { c.row_pitch = nullptr; }},
      {"null_slice_pitch",
       {"map"},
       invalid_value,
       [](Command& c) {
         c.description = small_image("2d_array");
         c.slice_pitch = nullptr;
       }},
      {"other_format",
       {"copy_from"},
       {CL_IMAGE_FORMAT_MISMATCH},
       [](Command& c) { c.description.format.image_channel_data_type = CL_SIGNED_INT8; }},
      {"overlap",
       {"copy_from"},
       {CL_MEM_COPY_OVERLAP},
       [](Command& c) {
         c.other = c.the_image();
         c.origin[0] = 1;
       }},
      {"past_the_buffer",
       {"copy_to_buffer", "copy_from_buffer"},
       invalid_value,
       [](Command& c) { c.buffer_offset = image_bytes - 12; }},
  };
}

const Block& make_call(Script& script, const CommandCall& call, const BadArgument& bad_argument) {
  Command command = {script};
  bad_argument.invalidate(command);
  Terms arguments = call.arguments(command);
  const Block& status = script.tolerate_next();
  if (call.name == "map") {
    arguments.insert(arguments.begin(), script.queue());
    arguments.insert(arguments.end(), {0, nullptr, nullptr});
    script.create("void*", "mapped", call.function, std::move(arguments));
  } else {
    script.enqueue(call.function, arguments);
  }
  // If the call was accepted, its work must not outlive the trial.
  script.step("clFinish(queue);", [&script] { clFinish(script.device().queue()); });
  return status;
}

std::vector<ErrorRule> make_rules() {
  std::vector<ErrorRule> rules = object_rules();
  for (const CommandCall& call : calls()) {
    for (const BadArgument& bad : bad_arguments()) {
      if (bad.calls.empty() || contains(bad.calls, call.name)) {
        const auto build = [=](Script & script) -> auto& {
          return make_call(script, call, bad);
        };
        rules.push_back({call.name, bad.name, {Basis::spec, call.section}, bad.permitted, build});
      }
    }
  }
  // A driver that misses a rule in one call tends to miss it in all. When such cases are next to
  // each other, each gets a new worker at once and needs no second try.
  Strings order;
  for (const ErrorRule& rule : rules) {
    add_unique(order, rule.broken);
  }
  std::ranges::stable_sort(
      rules, {}, [&](const ErrorRule& rule) { return std::ranges::find(order, rule.broken); });
  return rules;
}

const std::vector<ErrorRule>& rules() {
  static const std::vector<ErrorRule> all = make_rules();
  return all;
}

void build_errors(ScriptTrial& trial, const ErrorRule& rule) {
  const Block& status = rule.build(trial.script);
  trial.description = "one broken argument";
  trial.expect("status code", [&](Mismatches& mismatches) {
    const auto code = load<cl_int>(status.bytes.data());
    mismatches.note(contains(rule.permitted, code), [&] {
      Mismatch mismatch = {rule.bound,   {}, {status.element(0)},
                           {code * 1.0}, {}, cl::error_name(code)};
      Strings names;
      for (const cl_int permitted : rule.permitted) {
        mismatch.alternatives.push_back({Allowed::exactly(permitted)});
        names.push_back(cl::error_name(permitted));
      }
      mismatch.input = fmt::format("{} calls for {}", rule.broken, join(names, " or "));
      mismatch.patterns = {code == CL_SUCCESS ? patterns::accepted : patterns::wrong_code};
      return mismatch;
    });
  });
}

Trials prepare_errors(Case& context) {
  require_images(context.device);
  const ErrorRule& rule = *std::ranges::find(rules(), context.id, &ErrorRule::id);
  Trials trials;
  add_script_trial(trials, context, [&](ScriptTrial& trial) { build_errors(trial, rule); });
  return trials;
}

}  // namespace

Test errors_test() {
  const auto cases = [] {
    std::vector<CaseId> ids(rules().size());
    std::ranges::transform(rules(), ids.begin(), &ErrorRule::id);
    return ids;
  };
  // Each case is a group of its own, so that none runs after a broken call that a driver accepted.
  return {"errors", cases, &CaseId::str, prepare_errors};
}

}  // namespace clvet::image_suite
