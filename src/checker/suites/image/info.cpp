// image/info: clGetImageInfo, clGetMemObjectInfo and clGetSamplerInfo.

#include "suites/image/calls.hpp"
#include "suites/image/tests.hpp"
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

// An image as it was made.
struct Made {
  const Image& image;
  const ImageDescription& description;
  Term context;

  std::size_t extent(std::size_t axis) const {
    return axis < image.dim->axes ? image.size.at(axis) : 0;
  }
  Pitches pitches() const { return resolved(image, description.pitches); }
};

enum class Answer { size, uint, flags, format, object, at_least };

struct Query {
  std::string name;
  Term key;
  Answer answer;
  Term (*expected)(const Made& made);
  bool depends_on_format = false;

  bool is_of_image() const { return !name.starts_with("mem_"); }
  bool depends_on_pitch() const { return name.ends_with("pitch"); }
};

const std::vector<Query>& queries() {
  using enum Answer;
  static const std::vector<Query> table = {
      {"format", SYMBOL(CL_IMAGE_FORMAT), format,
       [](const Made& m) -> Term { return m.image.format.order->code; }, true},
      {"element_size", SYMBOL(CL_IMAGE_ELEMENT_SIZE), size,
       [](const Made& m) -> Term { return m.image.format.pixel_size; }, true},
      {"row_pitch", SYMBOL(CL_IMAGE_ROW_PITCH), size,
       [](const Made& m) -> Term { return m.pitches().row; }, true},
      {"slice_pitch", SYMBOL(CL_IMAGE_SLICE_PITCH), size,
       [](const Made& m) -> Term {
         return m.image.dim->is_array || m.image.dim->axes == 3 ? m.pitches().slice : 0;
       },
       true},
      {"width", SYMBOL(CL_IMAGE_WIDTH), size, [](const Made& m) -> Term { return m.extent(0); }},
      {"height", SYMBOL(CL_IMAGE_HEIGHT), size, [](const Made& m) -> Term { return m.extent(1); }},
      {"depth", SYMBOL(CL_IMAGE_DEPTH), size, [](const Made& m) -> Term { return m.extent(2); }},
      {"array_size", SYMBOL(CL_IMAGE_ARRAY_SIZE), size,
       [](const Made& m) -> Term {
         return m.image.dim->is_array ? m.image.size[m.image.dim->axes] : 0;
       }},
      {"buffer", SYMBOL(CL_IMAGE_BUFFER), object,
       [](const Made& m) { return m.description.buffer; }},
      {"num_mip_levels", SYMBOL(CL_IMAGE_NUM_MIP_LEVELS), uint,
       [](const Made&) -> Term { return 0; }},
      {"num_samples", SYMBOL(CL_IMAGE_NUM_SAMPLES), uint, [](const Made&) -> Term { return 0; }},
      {"mem_type", SYMBOL(CL_MEM_TYPE), uint,
       [](const Made& m) -> Term { return m.image.dim->code; }},
      {"mem_flags", SYMBOL(CL_MEM_FLAGS), flags, [](const Made& m) { return m.description.flags; }},
      {"mem_size", SYMBOL(CL_MEM_SIZE), at_least,
       [](const Made& m) -> Term { return m.image.bytes.size(); }, true},
      {"mem_host_ptr", SYMBOL(CL_MEM_HOST_PTR), object,
       [](const Made& m) {
         return (m.description.flags.value() & CL_MEM_USE_HOST_PTR) != 0 ? m.description.host
                                                                         : Term();
       }},
      {"mem_context", SYMBOL(CL_MEM_CONTEXT), object, [](const Made& m) { return m.context; }},
      {"mem_associated", SYMBOL(CL_MEM_ASSOCIATED_MEMOBJECT), object,
       [](const Made& m) { return m.description.buffer; }},
      {"mem_offset", SYMBOL(CL_MEM_OFFSET), size, [](const Made&) -> Term { return 0; }},
  };
  return table;
}

Allowed exactly(std::uint64_t number) {
  return Allowed::exactly(static_cast<double>(number));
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
  trial.expect_number(bound, "the size of " + key.text(), size, {exactly(value.bytes.size())});
  return value;
}

// An object's address is known only when the script runs, and is another in a reproducer.
void expect_object(ScriptTrial& trial, const Bound& bound, const Term& key, const Block& value,
                   const Term& expected) {
  Block& same = trial.script.block("same", scalar::u32, bytes_of(cl_uint{0}));
  trial.script.step(
      fmt::format("{} = {} == (size_t){};", same.element(0), value.element(0), expected.text()),
      [&same, &value, expected] {
        store(same.bytes.data(),
              cl_uint{load<std::size_t>(value.bytes.data()) == expected.value()});
      });
  trial.expect_number(bound, fmt::format("whether {} is {}", key.text(), expected.text()), same,
                      {exactly(1)});
}

void build_info(ScriptTrial& trial, const Query& query, const Image& image, const Term& memory,
                const Pitches& pitches) {
  Script& script = trial.script;
  ImageDescription description = description_of(image, SYMBOL(CL_MEM_READ_ONLY));
  if (image.dim->is_buffer) {
    description.buffer =
        script.create("cl_mem", "buffer", API(clCreateBuffer),
                      {script.context(), description.flags, image.bytes.size(), nullptr});
  } else if (memory.value() != 0) {
    description.flags = description.flags | memory;
    description.pitches = pitches;
    description.host =
        script.block("pixels", scalar::u8, Bytes(laid_out(image, pitches).size())).pointer();
  }
  trial.description = fmt::format(
      "{} pixels of {}, {}, made with {}, row pitch {} and slice pitch {}",
      describe_size(*image.dim, image.size), image.format.order->symbol, image.format.type->symbol,
      description.flags.text(), description.pitches.row, description.pitches.slice);
  const Term object = create_image(script, "image", description);
  const Bound& bound = query.is_of_image() ? image_bound : memory_bound;
  const Block& value =
      ask(trial, bound, query.is_of_image() ? API(clGetImageInfo) : API(clGetMemObjectInfo), object,
          query.key, query.answer);
  const Term expected = query.expected({image, description, script.context()});
  if (query.answer == Answer::object) {
    expect_object(trial, bound, query.key, value, expected);
  } else if (query.answer == Answer::at_least) {
    trial.expect_number(bound, query.key.text(), value,
                        {Allowed::between(static_cast<double>(expected.value()), HUGE_VAL)});
  } else {
    // An image without slices has had a slice pitch of 0 in every edition.
    const bool is_newer_rule = query.depends_on_pitch() && expected.value() != 0;
    trial.expect_number(is_newer_rule ? pitch_bound : bound, query.key.text(), value,
                        {exactly(expected.value())});
  }
  if (query.answer == Answer::format) {
    trial.expect_number(bound, query.key.text(), value, {exactly(image.format.type->code)}, 1);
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

const Strings sampler_queries = {"sampler_normalized_coords", "sampler_addressing_mode",
                                 "sampler_filter_mode", "sampler_context"};

void build_sampler(ScriptTrial& trial, std::string_view query, const oracle::Sampler& sampler) {
  constexpr std::array addressing = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                     CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
  const std::array<std::pair<Term, Term>, 4> answers = {{
      {SYMBOL(CL_SAMPLER_NORMALIZED_COORDS), sampler.coord == oracle::Coord::normalized},
      {SYMBOL(CL_SAMPLER_ADDRESSING_MODE),
       addressing.at(static_cast<std::size_t>(sampler.address))},
      {SYMBOL(CL_SAMPLER_FILTER_MODE),
       sampler.filter == oracle::Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST},
      {SYMBOL(CL_SAMPLER_CONTEXT), trial.script.context()},
  }};
  const auto& [key, expected] = answers.at(
      std::find(sampler_queries.begin(), sampler_queries.end(), query) - sampler_queries.begin());
  const bool is_object = query == "sampler_context";
  trial.description = "a sampler";
  const Block& value =
      ask(trial, sampler_bound, API(clGetSamplerInfo), create_sampler(trial.script, sampler), key,
          is_object ? Answer::object : Answer::uint);
  if (is_object) {
    expect_object(trial, sampler_bound, key, value, expected);
  } else {
    trial.expect_number(sampler_bound, key.text(), value, {exactly(expected.value())});
  }
}

Trials prepare_sampler(Case& context) {
  require_images(context.device);
  Trials trials;
  for (const auto filter : {oracle::Filter::nearest, oracle::Filter::linear}) {
    for (const auto coord : {oracle::Coord::unnormalized, oracle::Coord::normalized}) {
      for (int address = 0; address <= static_cast<int>(oracle::Address::mirrored_repeat);
           ++address) {
        const oracle::Sampler sampler = {filter, static_cast<oracle::Address>(address), coord};
        if (sampler.is_legal()) {
          add_script_trial(trials, context, [=, &context](ScriptTrial& trial) {
            build_sampler(trial, context.id.at("query"), sampler);
          });
        }
      }
    }
  }
  return trials;
}

std::vector<CaseId> list_info_cases() {
  std::vector<CaseId> cases = combinations({"image", "info"}, {{"query", sampler_queries}});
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
  return {"info", list_info_cases, [](const CaseId&) { return "info"; },
          [](Case& context) {
            return context.id.find("dim") ? prepare_image(context) : prepare_sampler(context);
          }};
}

}  // namespace clvet::image_suite
