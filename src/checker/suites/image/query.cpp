// image/query: the kernel's get_image_* functions.

#include "suites/image/kernels.hpp"
#include "suites/image/suite.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

constexpr std::string_view query_source =
#include "query.cl.inc"
    ;

constexpr Bound query_bound = {Basis::spec, "OpenCL C, \"Built-in Image Query Functions\""};

// Each work-item of a group has eight answers of its own for each of up to two images.
constexpr std::size_t answers_for_an_image = 8;
constexpr std::size_t answers_size = sizeof(cl_int) * 2 * answers_for_an_image * 16;

// An image that a kernel takes.
struct Parameter {
  Image image;
  Access access;
};

void expect_answers(ScriptTrial& trial, const std::vector<Parameter>& parameters, std::size_t place,
                    std::string_view query, const Block& answers) {
  const Image& image = parameters[place].image;
  const std::string which = parameters.size() == 1 ? "" : fmt::format(" of image {}", place + 1);
  const auto expect = [&](std::size_t index, const std::string& what, std::size_t value) {
    expect_equal(trial, query_bound, "get_image_" + what + which, answers, value,
                 place * answers_for_an_image + index);
  };
  // The language's CLK_ constants have the values of the API's.
  if (query != "size") {
    expect(0, std::string(query),
           query == "channel_order" ? image.format.order->code : image.format.type->code);
    return;
  }
  const Dim& dim = *image.dim;
  for (std::size_t axis = 0; axis < dim.rank(); ++axis) {
    expect(axis, axis_name(dim, axis), image.size[axis]);
  }
  for (std::size_t axis = 0; dim.axes > 1 && axis < (dim.axes == 2 ? 2 : 4); ++axis) {
    expect(4 + axis, fmt::format("dim().s{}", axis), axis < 3 ? image.size.at(axis) : 0);
  }
}

std::string options_for(const std::vector<Parameter>& parameters) {
  const Image& first = parameters.front().image;
  const Dim& dim = *first.dim;
  std::string options = fmt::format("{} -DAXIS_COUNT={}{}", type_options(dim, first.format),
                                    dim.axes, dim.is_array ? " -DWITH_LAYERS" : "");
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const bool reads = parameters[i].access == Access::read;
    options += fmt::format(" -D{}={}{}", i == 0 ? "QUALIFIER" : "SECOND_QUALIFIER",
                           reads ? "read_only" : "write_only",
                           !reads && dim.axes == 3 ? " -DWITH_VOLUME" : "");
  }
  return options;
}

void build_query(ScriptTrial& trial, const std::vector<Parameter>& parameters,
                 std::string_view query) {
  Script& script = trial.script;
  Strings descriptions;
  std::vector<KernelArgument> arguments;
  for (const auto& [image, access] : parameters) {
    descriptions.push_back(describe_size(*image.dim, image.size) + " pixels of " +
                           describe_format(image.format));
    arguments.emplace_back(upload_image(script, "image", image, access));
  }
  trial.description = join(descriptions, ", and ");
  const Term kernel =
      script.kernel(query_source, options_for(parameters), "query_" + std::string(query));
  const Term output = output_buffer(script, answers_size);
  arguments.emplace_back(output);
  script.set_arguments(kernel, arguments);
  NdRange(script, 1).enqueue(kernel);
  const Block& answers = download_buffer(script, output, "answers", scalar::i32,
                                         parameters.size() * answers_for_an_image * sizeof(cl_int));
  for (std::size_t place = 0; place < parameters.size(); ++place) {
    expect_answers(trial, parameters, place, query, answers);
  }
}

// The next of `kinds` from `start` whose order and type both differ from the format's, so that an
// answer about the wrong image shows. Null if there is none.
const Kind* unlike(const Format& format, const std::vector<Kind>& kinds, std::size_t start) {
  for (std::size_t step = 0; step < kinds.size(); ++step) {
    const Kind& kind = kinds[(start + step) % kinds.size()];
    // One program has one image type, and a depth image's is another.
    if (kind.format.order != format.order && kind.format.type != format.type &&
        !kind.format.order->has('d') && !format.order->has('d')) {
      return &kind;
    }
  }
  return nullptr;
}

// One case tries all formats, since a driver that cannot compile a query crashes in every case.
Trials prepare_query(Case& context) {
  const Dim& dim = dim_named(context.id.at("dim"));
  const std::string_view qualifiers = context.id.at("access");
  const Access first = qualifiers.starts_with("read") ? Access::read : Access::write;
  const Access second = qualifiers.ends_with("read") ? Access::read : Access::write;
  const bool is_pair = qualifiers.find("_then_") != std::string_view::npos;
  const std::vector<Kind> kinds = offered_kinds(context.device, dim, first);
  const std::vector<Kind> partners =
      is_pair ? offered_kinds(context.device, dim, second) : std::vector<Kind>{};
  if (is_pair && first == second) {
    require_image_arguments(context.device, first, 2);
  }
  const std::vector<Triple> sizes = image_sizes(context);
  Trials trials;
  for (std::size_t i = 0; !kinds.empty() && i < std::max(kinds.size(), sizes.size()); ++i) {
    const Format& format = kinds[i % kinds.size()].format;
    std::vector<Parameter> parameters = {
        {Image(dim, format, sizes[(i + 2) % sizes.size()]), first}};
    if (const Kind* partner = unlike(format, partners, i)) {
      parameters.push_back({Image(dim, partner->format, sizes[(i + 1) % sizes.size()]), second});
    } else if (is_pair) {
      continue;
    }
    add_script_trial(trials, context, [&context, parameters](ScriptTrial& trial) {
      build_query(trial, parameters, context.id.at("query"));
    });
  }
  if (trials.empty()) {
    throw Skip(kinds.empty() ? "the device lists no format for the image type"
                             : "the device lists no two formats that differ in order and type");
  }
  return trials;
}

// A driver passes each image's format and size to a kernel as hidden arguments, and may mix up
// those of two images. Only layers change how it does so, so pairs are tried on two image types.
std::vector<CaseId> list_query_cases() {
  const Axis queries = {"query", {"size", "channel_order", "channel_data_type"}};
  std::vector<CaseId> cases;
  for (const Dim& dim : oracle::dims) {
    Strings qualifiers = {"read", "write"};
    if (dim.axes == 2) {
      qualifiers.insert(qualifiers.end(), {"read_then_read", "read_then_write", "write_then_read",
                                           "write_then_write"});
    }
    const CaseId stem = CaseId("image", "query").with("dim", dim.name);
    std::ranges::move(combinations(stem, {{"access", qualifiers}, queries}),
                      std::back_inserter(cases));
  }
  return cases;
}

}  // namespace

Test query_test() {
  return {"query", list_query_cases, GroupBy{{"dim"}}, prepare_query};
}

}  // namespace clvet::image_suite
