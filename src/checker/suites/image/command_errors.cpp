#include "suites/image/error_rules.hpp"

namespace clvet::image_suite {
namespace {

constexpr std::size_t image_bytes = 8 * 8 * 4;

// The arguments of a sound call, some of which a rule then spoils. A driver that takes a broken
// call at its word should still stay within memory that is ours: the regions are small, and the
// images lie at the start of a much larger block.
struct Command {
  Script& script;
  ImageDescription description = small_image();
  Triple origin = {};
  Triple region = {2, 2, 1};
  // These are made last, unless a rule has set them.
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
    from.flags = from.flags | SYMBOL(CL_MEM_USE_HOST_PTR);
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
    return given ? *given : script.block("pitch", scalar::size, bytes_of(std::size_t{0})).pointer();
  }
  Term buffer() const {
    return script.create(
        "cl_mem", "buffer", API(clCreateBuffer),
        {script.context(), SYMBOL(CL_MEM_USE_HOST_PTR), image_bytes, spare_memory(script)});
  }
};

struct CommandCall {
  std::string name;
  std::string_view section;
  Api function;
  // Those between the queue and the events.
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
       [](Command& c) {
         c.description.flags = c.description.flags | SYMBOL(CL_MEM_HOST_WRITE_ONLY);
       }},
      {"host_read_only",
       {"write", "map"},
       invalid_operation,
       [](Command& c) {
         c.description.flags = c.description.flags | SYMBOL(CL_MEM_HOST_READ_ONLY);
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

}  // namespace

ErrorRules command_rules() {
  ErrorRules rules;
  for (const CommandCall& call : calls()) {
    for (const BadArgument& bad_argument : bad_arguments()) {
      if (bad_argument.calls.empty() || contains(bad_argument.calls, call.name)) {
        rules.push_back({call.name,
                         bad_argument.name,
                         {Basis::spec, call.section},
                         bad_argument.permitted,
                         [=](Script& script) -> const Block& {
                           return make_call(script, call, bad_argument);
                         }});
      }
    }
  }
  return rules;
}

}  // namespace clvet::image_suite
