// image/info: clGetImageInfo, clGetMemObjectInfo and clGetSamplerInfo.

#include "suites/image/compare.hpp"
#include "suites/image/suite.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound image_bound = {Basis::spec, "OpenCL API, \"Image Object Queries\""};
constexpr Bound pitch_bound = {
    Basis::spec,
    "OpenCL API, \"Image Object Queries\"; an exact pitch is the rule only since the editions of "
    "2022 (3.0.11), and older ones ask for a \"calculated\" pitch"};
constexpr Bound memory_bound = {Basis::spec, "OpenCL API, \"Memory Object Queries\""};
constexpr Bound sampler_bound = {Basis::spec, "OpenCL API, \"Sampler Object Queries\""};

// What the right answers to the queries are worked out from.
struct CreatedImage {
  const Image& image;
  const ImageDescription& description;
  Term context;
  const Dim& dim = *image.dim;
  Pitches pitches = resolved(image, description.pitches);

  Term extent(std::size_t axis) const { return axis < dim.axes ? image.size.at(axis) : 0; }
};

enum class Answer { size, uint, flags, format, object, at_least };

struct Query {
  std::string name;
  Term key;
  Answer answer;
  Term (*expected)(const CreatedImage& created) = [](auto&) { return Term(0); };
  bool depends_on_format = false;

  bool is_of_image() const { return !name.starts_with("mem_"); }
  bool depends_on_pitch() const { return name.ends_with("pitch"); }
};

const std::vector<Query>& queries() {
  using enum Answer;
  static const std::vector<Query> table = {
      {"format", SYMBOL(CL_IMAGE_FORMAT), format,
       [](auto& c) { return Term(c.image.format.order->code); }, true},
      {"element_size", SYMBOL(CL_IMAGE_ELEMENT_SIZE), size,
       [](auto& c) { return Term(c.image.format.pixel_size); }, true},
      {"row_pitch", SYMBOL(CL_IMAGE_ROW_PITCH), size, [](auto& c) { return Term(c.pitches.row); },
       true},
      {"slice_pitch", SYMBOL(CL_IMAGE_SLICE_PITCH), size,
       [](auto& c) { return Term(c.dim.is_array || c.dim.axes == 3 ? c.pitches.slice : 0); }, true},
      {"width", SYMBOL(CL_IMAGE_WIDTH), size, [](auto& c) { return c.extent(0); }},
      {"height", SYMBOL(CL_IMAGE_HEIGHT), size, [](auto& c) { return c.extent(1); }},
      {"depth", SYMBOL(CL_IMAGE_DEPTH), size, [](auto& c) { return c.extent(2); }},
      {"array_size", SYMBOL(CL_IMAGE_ARRAY_SIZE), size,
       [](auto& c) { return Term(c.dim.is_array ? c.image.size[c.dim.axes] : 0); }},
      {"buffer", SYMBOL(CL_IMAGE_BUFFER), object, [](auto& c) { return c.description.buffer; }},
      {"num_mip_levels", SYMBOL(CL_IMAGE_NUM_MIP_LEVELS), uint},
      {"num_samples", SYMBOL(CL_IMAGE_NUM_SAMPLES), uint},
      {"mem_type", SYMBOL(CL_MEM_TYPE), uint, [](auto& c) { return Term(c.dim.code); }},
      {"mem_flags", SYMBOL(CL_MEM_FLAGS), flags, [](auto& c) { return c.description.flags; }},
      {"mem_size", SYMBOL(CL_MEM_SIZE), at_least,
       [](auto& c) { return Term(c.image.bytes.size()); }, true},
      {"mem_host_ptr", SYMBOL(CL_MEM_HOST_PTR), object,
       [](auto& c) {
         return (c.description.flags.value() & CL_MEM_USE_HOST_PTR) != 0 ? c.description.host
                                                                         : Term();
       }},
      {"mem_context", SYMBOL(CL_MEM_CONTEXT), object, [](auto& c) { return c.context; }},
      {"mem_associated", SYMBOL(CL_MEM_ASSOCIATED_MEMOBJECT), object,
       [](auto& c) { return c.description.buffer; }},
      {"mem_offset", SYMBOL(CL_MEM_OFFSET), size},
  };
  return table;
}

// Makes the query, and expects the size that it reports to be that of its type.
const Block& ask(ScriptTrial& trial, const Bound& bound, const Api& function, const Term& object,
                 const Term& key, Answer answer) {
  Script& script = trial.script;
  ScalarType type = answer == Answer::uint || answer == Answer::format ? scalar::u32 : scalar::size;
  type = answer == Answer::flags ? scalar::u64 : type;
  const Block& value =
      script.block("value", type, Bytes(type.size * (answer == Answer::format ? 2 : 1), poison));
  const Block& size = script.block("value_size", scalar::size, bytes_of(std::size_t{0}));
  script.call(function, {object, key, value.size(), value.pointer(), size.pointer()});
  expect_equal(trial, bound, "the size of " + key.text(), size, value.bytes.size());
  return value;
}

// The script itself compares the handles, since they are known only when it runs, and are different
// in a reproducer.
void expect_object(ScriptTrial& trial, const Bound& bound, const Term& key, const Block& value,
                   const Term& expected) {
  Block& same = uint_value(trial.script, "same", 0);
  trial.script.step(
      fmt::format("{} = {} == (size_t){};", same.element(0), value.element(0), expected.text()),
      [&same, &value, expected] {
        store(same.bytes.data(),
              cl_uint{value.type.load_bits(value.bytes.data()) == expected.value()});
      });
  expect_equal(trial, bound, fmt::format("whether {} is {}", key.text(), expected.text()), same, 1);
}

void build_info(ScriptTrial& trial, const Query& query, const Image& image, const Term& memory,
                const Pitches& pitches) {
  Script& script = trial.script;
  ImageDescription description = description_of(image, SYMBOL(CL_MEM_READ_ONLY));
  if (image.dim->is_buffer) {
    description.buffer = create_buffer(script, description.flags, image.bytes.size());
  } else if (memory.value() != 0) {
    description.add_flags(memory);
    description.pitches = pitches;
    description.host =
        script.block("pixels", scalar::u8, Bytes(laid_out(image, pitches).size())).pointer();
  }
  trial.description =
      fmt::format("{} pixels of {}, made with {}, row pitch {} and slice pitch {}",
                  describe_size(*image.dim, image.size), describe_format(image.format),
                  description.flags.text(), description.pitches.row, description.pitches.slice);
  const Term object = create_image(script, "image", description);
  const Bound& bound = query.is_of_image() ? image_bound : memory_bound;
  const Api function = query.is_of_image() ? API(clGetImageInfo) : API(clGetMemObjectInfo);
  const Block& value = ask(trial, bound, function, object, query.key, query.answer);
  const Term expected = query.expected({image, description, script.context()});
  if (query.answer == Answer::object) {
    expect_object(trial, bound, query.key, value, expected);
  } else if (query.answer == Answer::at_least) {
    trial.expect_number(bound, query.key.text(), value,
                        {Allowed::between(static_cast<double>(expected.value()), HUGE_VAL)});
  } else {
    // An image without slices has had a slice pitch of 0 in every edition.
    const bool is_newer_rule = query.depends_on_pitch() && expected.value() != 0;
    expect_equal(trial, is_newer_rule ? pitch_bound : bound, query.key.text(), value,
                 expected.value());
  }
  if (query.answer == Answer::format) {
    expect_equal(trial, bound, query.key.text(), value, image.format.type->code, 1);
  }
}

Trials prepare_image(Case& context) {
  const Query& query = row_named(queries(), context.id.at("query"));
  std::vector<Kind> kinds =
      offered_kinds(context.device, dim_named(context.id.at("dim")), Access::host);
  if (kinds.empty()) {
    throw Skip("the device lists no format for the image type");
  }
  if (!query.depends_on_format && !context.full) {
    kinds.erase(kinds.begin() + 1, kinds.end());
  }
  const bool padded = context.id.find("pitch") == "padded";
  const std::vector<Triple> sizes = image_sizes(context);
  Trials trials;
  for (const Kind& kind : kinds) {
    for (const Term& memory :
         {SYMBOL(CL_MEM_COPY_HOST_PTR), SYMBOL(CL_MEM_USE_HOST_PTR), Term(0)}) {
      const Image image(*kind.dim, kind.format, sizes[(trials.size() + 1) % sizes.size()]);
      const Pitches pitches = padded ? padded_pitches(image, context.random) : Pitches{};
      add_script_trial(trials, context, [=, &query](ScriptTrial& trial) {
        build_info(trial, query, image, memory, pitches);
      });
    }
  }
  return trials;
}

struct SamplerQuery {
  std::string name;
  Term key;
  std::size_t argument;  // which of clCreateSampler's arguments it must return
};

const std::vector<SamplerQuery> sampler_queries = {
    {"sampler_normalized_coords", SYMBOL(CL_SAMPLER_NORMALIZED_COORDS), 1},
    {"sampler_addressing_mode", SYMBOL(CL_SAMPLER_ADDRESSING_MODE), 2},
    {"sampler_filter_mode", SYMBOL(CL_SAMPLER_FILTER_MODE), 3},
    {"sampler_context", SYMBOL(CL_SAMPLER_CONTEXT), 0},
};

void build_sampler(ScriptTrial& trial, const SamplerQuery& query, const oracle::Sampler& sampler) {
  const Term expected = sampler_arguments(trial.script, sampler).at(query.argument);
  const bool is_object = query.name == "sampler_context";
  trial.description = "a sampler";
  const Block& value =
      ask(trial, sampler_bound, API(clGetSamplerInfo), create_sampler(trial.script, sampler),
          query.key, is_object ? Answer::object : Answer::uint);
  if (is_object) {
    expect_object(trial, sampler_bound, query.key, value, expected);
  } else {
    expect_equal(trial, sampler_bound, query.key.text(), value, expected.value());
  }
}

Trials prepare_sampler(Case& context) {
  require_images(context.device);
  using enum oracle::Address;
  const SamplerQuery& query = row_named(sampler_queries, context.id.at("query"));
  Trials trials;
  for (const auto filter : {oracle::Filter::nearest, oracle::Filter::linear}) {
    for (const auto coord : {oracle::Coord::unnormalized, oracle::Coord::normalized}) {
      for (const auto address : {none, clamp_to_edge, clamp, repeat, mirrored_repeat}) {
        if (const oracle::Sampler sampler = {filter, address, coord}; sampler.is_legal()) {
          add_script_trial(trials, context,
                           [=](ScriptTrial& trial) { build_sampler(trial, query, sampler); });
        }
      }
    }
  }
  return trials;
}

std::vector<CaseId> list_info_cases() {
  std::vector<CaseId> cases =
      combinations({"image", "info"}, {{"query", names_of(sampler_queries)}});
  for (const Dim& dim : oracle::dims) {
    for (const Query& query : queries()) {
      const CaseId id = CaseId("image", "info").with("dim", dim.name).with("query", query.name);
      if (query.depends_on_pitch() && !dim.is_buffer) {
        cases.insert(cases.end(), {id.with("pitch", "tight"), id.with("pitch", "padded")});
      } else {
        cases.push_back(id);
      }
    }
  }
  return cases;
}

}  // namespace

Test info_test() {
  return {"info", list_info_cases, GroupBy{}, [](Case& context) {
            return context.id.find("dim") ? prepare_image(context) : prepare_sampler(context);
          }};
}

}  // namespace clvet::image_suite
