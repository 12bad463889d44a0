// image/fill.
#include "suites/image/kernels.hpp"
#include "suites/image/suite.hpp"
#include "suites/image/values.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound fill_bound = {Basis::spec, "OpenCL API, \"Filling Image Objects\""};
constexpr Bound conversion_bound = {Basis::policy, "docs/image-bounds.md, \"Fill colours\""};

// Conversion does not depend on the image's type, so one type has the cases for it.
std::vector<CaseId> fill_cases_of(const CaseId& stem, const Kind& kind) {
  Strings colors = {"exact"};
  if (kind.dim->name == "2d" && kind.format.fields.front().width < 32) {
    colors.emplace_back("saturating");
    if (!kind.format.type->is_integer()) {
      colors.emplace_back("rounding");
    }
  }
  return combinations(stem, {{"color", colors}});
}

// Returns a colour that stores the same bits whether a driver rounds or truncates.
oracle::Color exact_color(const Kind& kind, Random& random) {
  const Format& format = kind.format;
  const Image pixel = random_image(kind, {1, 1, 1}, random);
  oracle::Color color = {0, 0, 0, 1};
  for (const oracle::Field& field : format.fields) {
    double number = oracle::stored_number(format, field, format.get(pixel.bytes.data(), field));
    if (format.type->is_normalized()) {
      const bool has_room =
          !field.is_srgb && std::abs(number) < oracle::largest_code(format, field);
      number += has_room ? std::copysign(0.25, number) : 0;
      number = static_cast<float>(oracle::color_of(format, field, number));
    }
    color[field.channel] = number;
  }
  oracle::replicate_red(format, color);
  return color;
}

void add_fill(Trials& trials, Case& context, const Image& image, const Region& region,
              const oracle::Color& color) {
  add_script_trial(trials, context, [=, &context](ScriptTrial& trial) {
    Script& script = trial.script;
    trial.description = describe_region(image, region);
    const ScalarType type =
        require_builtin(context.device, builtins_for(image.format).front()).scalar;
    const Term object = upload_image(script, "image", image, Access::host);
    script.enqueue(
        API(clEnqueueFillImage),
        {object, vector_block(script, "color", type, std::vector(1, color)).pointer(),
         triple(script, "origin", region.origin), triple(script, "region", region.size)});
    Stores stores;
    for (std::size_t i = 0; i < oracle::volume(region.size); ++i) {
      const Triple at = oracle::position_at(i, region.size);
      stores.positions.push_back(
          {region.origin[0] + at[0], region.origin[1] + at[1], region.origin[2] + at[2]});
      stores.colors.push_back(color);
    }
    // No colour encodes to sRGB exactly.
    const bool is_exact = context.id.at("color") == "exact" && !image.format.order->is_srgb;
    expect_stores(trial, is_exact ? fill_bound : conversion_bound,
                  download_image(script, object, image), image, std::move(stores));
  });
}

Trials prepare_fill(Case& context) {
  const Kind kind = require_kind(context, Access::host);
  const std::string_view color = context.id.at("color");
  Random& random = context.random;
  Trials trials;
  if (color == "exact") {
    for (const Triple& size : image_sizes(context)) {
      const Image image = random_image(kind, size, random);
      const Region region = random_region(image.size, random);
      add_fill(trials, context, image, region, exact_color(kind, random));
    }
    return trials;
  }
  // A fill takes one colour, so only a sample of the colours that are written can be tried.
  const auto colors =
      directed_colors(kind.format, color == "rounding" ? "ordinary" : color, false, false, random);
  const std::size_t count = std::min<std::size_t>(colors.size(), context.full ? 2000 : 64);
  for (std::size_t i = 0; i < count; ++i) {
    const Image image = random_image(kind, {1, 1, 1}, random);
    add_fill(trials, context, image, {{}, image.size},
             count == colors.size() ? colors[i] : random.pick(colors));
  }
  return trials;
}

}  // namespace

Test fill_test() {
  return {"fill", CasesByKind{"fill", fill_cases_of}, GroupBy{{"dim"}}, prepare_fill};
}

}  // namespace clvet::image_suite
