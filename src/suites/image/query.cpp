// image/query: the kernel's get_image_* functions.

#include "suites/image/kernels.hpp"
#include "suites/image/tests.hpp"

namespace clvet::image_suite {
namespace {

constexpr std::string_view query_source =
#include "query.cl.inc"
#include "text/format.hpp"
    ;

constexpr Bound query_bound = {Basis::spec, "OpenCL C, \"Built-in Image Query Functions\""};

// Each work-item of a group has eight answers of its own.
constexpr std::size_t answers_size = sizeof(cl_int) * 8 * 16;

void expect_answers(Scene& scene, const Image& image, std::string_view query,
                    const Block& answers) {
  const auto expect = [&](std::size_t index, const std::string& what, std::size_t value) {
    scene.expect_number(query_bound, "get_image_" + what, answers,
                        {Allowed::exactly(static_cast<double>(value))}, index);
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

void build(Scene& scene, const Image& image, std::string_view query, Access access) {
  Script& script = scene.script;
  const Dim& dim = *image.dim;
  scene.description = fmt::format("{} pixels of {}, {}", describe_size(dim, image.size),
                                  image.format.order->symbol, image.format.type->symbol);
  const Term object = upload_image(script, "image", image, access);
  const Term kernel = script.kernel(
      query_source,
      fmt::format("{} -DAXIS_COUNT={}{} -DQUALIFIER={}", type_options(dim, image.format), dim.axes,
                  dim.is_array ? " -DWITH_LAYERS" : "",
                  access == Access::read
                      ? "read_only"
                      : (dim.axes == 3 ? "write_only -DWITH_VOLUME" : "write_only")),
      "query_" + std::string(query));
  const Term output = upload_buffer(
      script, "output", script.block("prefill", CType::u8, Bytes(answers_size, poison)));
  set_arguments(script, kernel, {object, output});
  Launch(script, 1).enqueue(kernel);
  expect_answers(scene, image, query,
                 download_buffer(script, output, "answers", CType::i32, 8 * sizeof(cl_int)));
}

// Formats are the loop inside a case here: a driver that cannot compile a query dies on each case.
Trials prepare(Case& context) {
  const Access access = context.id.at("access") == "read" ? Access::read : Access::write;
  const std::vector<Kind> kinds =
      offered_kinds(context.device, dim_named(context.id.at("dim")), access);
  if (kinds.empty()) {
    throw Skip("the device lists no format for the image type");
  }
  const std::vector<Triple> sizes = image_sizes(context);
  Trials trials;
  for (std::size_t i = 0; i < std::max(kinds.size(), sizes.size()); ++i) {
    add_scene(trials, context,
              [&context, access, kind = kinds[i % kinds.size()],
               size = sizes[(i + 2) % sizes.size()]](Scene& scene) {
                build(scene, Image(*kind.dim, kind.format, size), context.id.at("query"), access);
              });
  }
  return trials;
}

}  // namespace

Test query_test() {
  return {"query",
          [] {
            return combinations({"image", "query"},
                                {{"dim", names_of(oracle::dims)},
                                 {"access", {"read", "write"}},
                                 {"query", {"size", "channel_order", "channel_data_type"}}});
          },
          [](const CaseId& id) { return group_by(id, {"dim"}); }, prepare};
}

}  // namespace clvet::image_suite
