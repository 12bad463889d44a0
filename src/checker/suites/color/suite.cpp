#include "suites/color/suite.hpp"

#include "suites/color/converters.hpp"
#include "suites/color/inputs.hpp"
#include "suites/color/trials.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

// The benchmark times one conversion from each family.
constexpr std::array<std::string_view, 15> timed_by_default = {
    "bgr2rgb",      "rgba2gray",    "bgr2bgr565", "bgr2xyz",      "bgr2ycrcb",
    "bgr2yuv",      "bgr2hsv",      "bgr2hls",    "bgr2lab",      "bgr2luv",
    "yuv2bgr_nv12", "yuv2bgr_uyvy", "rgba2mrgba", "bgr2yuv_i420", "bayerbg2bgr"};

// The nearest size that the formats allow, and no smaller.
Geometry legal(const Conversion& conversion, Geometry geometry) {
  if (conversion.involves(Model::video)) {
    geometry.width += geometry.width % 2;
  }
  if (conversion.source.is_420() || conversion.target.is_420()) {
    geometry.height += geometry.height % 2;
  }
  if (conversion.involves(Model::bayer)) {
    geometry.width = std::max<std::size_t>(geometry.width, 3);
    geometry.height = std::max<std::size_t>(geometry.height, 3);
  }
  return geometry;
}

// Lists the trials of one case.
class TrialPlanner {
 public:
  TrialPlanner(Case& context, const Conversion& conversion)
      : context_(context), base_{&conversion, depth_of(context.id), {}, accuracy_of(context.id)} {}

  Trials list() {
    const std::vector<Channels> counts = base_.conversion->channel_counts();
    for (std::size_t i = 0; i < counts.size(); ++i) {
      base_.channels = counts[i];
      if (!base_.accuracy) {
        add(scattered(67, 9), Pixels::any_float);
        continue;
      }
      // The other channel counts change how pixels are moved, but not the arithmetic.
      if (i == 0) {
        add_colors();
      }
      add_geometries(i == 0 || context_.full);
    }
    return std::move(trials_);
  }

 private:
  void add(const Geometry& geometry, Pixels pixels = Pixels::random, Route route = Route::buffers) {
    ColorProblem problem = base_;
    problem.geometry = legal(*base_.conversion, geometry);
    problem.pixels = pixels;
    problem.route = route;
    problem.repeats = std::min(geometry.width, geometry.height) >= every_color_side;
    add_conversion(trials_, context_, problem);
  }

  Geometry scattered(std::size_t width, std::size_t height) {
    return {width, height, random_placement(context_.random), random_placement(context_.random)};
  }

  void add_colors() {
    add({32, 16}, Pixels::extremes);
    add({64, context_.full ? 1024U : 16U}, Pixels::ill_conditioned);
    if (base_.accuracy == Accuracy::exact && base_.depth != Depth::f32) {
      add({48, context_.full ? 256U : 8U}, Pixels::near_ties);
    }
    if (!context_.full) {
      return;
    }
    // This image exceeds a CPU's caches, where a kernel may use other kinds of store.
    add({every_color_side, every_color_side});
    // The colours are split into slabs, to bound the memory of a trial.
    constexpr std::size_t slab = 256;
    if (base_.depth != Depth::u8 || base_.conversion->involves(Model::bayer)) {
      add({every_color_side, slab});
      return;
    }
    for (base_.first_row = 0; base_.first_row < every_color_side; base_.first_row += slab) {
      add({every_color_side, slab}, Pixels::every_color);
    }
  }

  void add_geometries(bool every_width) {
    using Widths = std::vector<std::size_t>;
    for (const std::size_t width :
         every_width ? Widths{1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65}
                     : Widths{1, 4, 17, 34}) {
      add({.width = width, .height = 1 + width % 3, .tail = 0});
      for (int i = 0; i < (context_.full ? 10 : 1); ++i) {
        add(scattered(width, static_cast<std::size_t>(context_.random.between(1, 6))));
      }
    }
    if (base_.conversion->source.variant == Variant::gradients) {
      // Gradients need a mosaic of at least 8x8, and the pictures above are lower.
      for (const std::size_t width : {8, 9, 17, 18, 19, 35, 515}) {
        add(scattered(width, 8 + width % 3));
      }
      add({.width = 34, .height = 8, .tail = 0});
    }
    // These rows are aligned, have gaps, and are enough to fill whole tiles of a GPU.
    add({48, 36, {16, 16}, {32, 48}});
    const Conversion& conversion = *base_.conversion;
    if (base_.channels.source == base_.channels.target && !conversion.involves(Model::bayer) &&
        !conversion.involves(Model::video)) {
      add(scattered(37, 3), Pixels::random, Route::in_place);
    }
    if (!every_width) {
      return;
    }
    // These are wider than a GPU's tile.
    add(scattered(517, 4));
    add({262, 18});
    add(scattered(21, 5), Pixels::random, Route::host);
    add(scattered(45, 14), Pixels::random, Route::host_tiles);
    if (context_.full) {
      // These exceed a CPU's tile or a 16-bit count.
      add({65536 + 19, 4, {16, 4}, {8, 5}});
      add({1, 65536 + 3, {4, 4}, {1, 1}});
      add({1028, 70, {0, 12}, {0, 28}});
      add(scattered(1100, 10), Pixels::random, Route::host_tiles);
    }
  }

  Case& context_;
  ColorProblem base_;
  Trials trials_;
};

Trials prepare_benchmark(Case& context, const Conversion& conversion) {
  const Geometry geometry = {context.size[0], context.size[1]};
  const Geometry allowed = legal(conversion, geometry);
  if (allowed.width != geometry.width || allowed.height != geometry.height) {
    throw Skip(conversion.involves(Model::bayer) ? "a Bayer mosaic must be at least 3x3"
                                                 : "subsampled chroma needs an even size");
  }
  const bool has_photo = find_named(context.settings, "input") != nullptr;
  Trials trials;
  add_conversion(trials, context,
                 {.conversion = &conversion,
                  .depth = depth_of(context.id),
                  .channels = conversion.channel_counts().front(),
                  .accuracy = Accuracy::formula,
                  .geometry = geometry,
                  .pixels = has_photo ? Pixels::photo : Pixels::random,
                  .repeats = true});
  return trials;
}

std::vector<CaseId> cases_of(const Conversion& conversion) {
  std::vector<CaseId> cases;
  for (const Depth depth : conversion.depths()) {
    const CaseId stem = CaseId("color", conversion.name).with("depth", name_of(depth));
    for (const Accuracy accuracy : accuracies(conversion, depth)) {
      cases.push_back(stem.with("bound", bound_names.at(static_cast<std::size_t>(accuracy))));
    }
    if (depth == Depth::f32) {
      cases.push_back(stem.with("bound", no_bound));
    }
  }
  add_error_cases(cases, conversion);
  return cases;
}

// Codes between the same two models differ only in order and constants, and so share programs.
std::string group_of(const Conversion& conversion, const CaseId& id) {
  return fmt::format("{} to {} at {}", static_cast<int>(conversion.source.model),
                     static_cast<int>(conversion.target.model), name_of(depth_of(id)));
}

Test conversion_test(const Conversion& conversion) {
  Strings depths;
  for (const Depth depth : conversion.depths()) {
    depths.emplace_back(name_of(depth));
  }
  const auto prepare = [&](Case& context) {
    return context.id.at("bound") == errors_bound ? error_trials(context, conversion)
                                                  : TrialPlanner(context, conversion).list();
  };
  const std::string odd_size = conversion.involves(Model::video) ? "1022x766" : "1023x767";
  const Benchmark benchmark = {
      .variants = {{"depth", depths}},
      .dimensions = {"WIDTH", "HEIGHT"},
      .ladder = {"256x256", odd_size, "1280x720", "1920x1080", "3840x2160", "4096x4096",
                 "7680x4320", "8192x8192"},
      .bound_by_memory = true,
      .prepare = [&](Case& context) { return prepare_benchmark(context, conversion); },
      .only_when_named = !contains(timed_by_default, conversion.name),
      .tuning_ladders = {{{"7680x4320"}, {"3840x2160"}}}};
  return {.name = conversion.name,
          .cases = [&] { return cases_of(conversion); },
          .group = [&](const CaseId& id) { return group_of(conversion, id); },
          .prepare = prepare,
          .benchmark = benchmark,
          .aliases = conversion.aliases};
}

}  // namespace

Placement random_placement(Random& random) {
  // Half of them keep to 4 or 16 bytes, where kernels have their fast paths.
  const std::int64_t unit = random.pick(std::array{1, 1, 4, 16});
  const auto offset = static_cast<std::size_t>(unit * random.between(1, 33));
  return {offset, static_cast<std::size_t>(unit * random.between(0, 9))};
}

Suite make() {
  Suite suite = {
      .name = "color",
      .adapters = adapters(),
      .checked_by_default = {"clvet"},
      .timed_by_default = {"clvet", "opencv", "opencv-cpu"},
      .options = {{.name = "input",
                   .help = "Time colour conversions on this PNG, repeated to fill each size",
                   .bench_only = true,
                   .validate = read_png}}};
  suite.page_layout = {.row_title = "conversion", .column_keys = {"depth", "bound"}};
  for (const Conversion& conversion : conversions()) {
    suite.tests.push_back(conversion_test(conversion));
  }
  suite.tests.push_back(frame_test(true));
  suite.tests.push_back(frame_test(false));
  return suite;
}

}  // namespace clvet::color_suite
