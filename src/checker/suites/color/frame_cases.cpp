// The cases and the benchmark of video frames.
#include "suites/color/frame_trial.hpp"
#include "suites/color/trials.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

constexpr std::string_view to_rgb_name = "frame_to_rgb";
constexpr std::string_view from_rgb_name = "rgb_to_frame";

const FrameFormat& yuv_format_of(const CaseId& id) {
  return row_named(yuv_formats(), id.at("format"));
}

// Formats that differ only in the order of U and V have the same number, as they share programs.
std::size_t layout_number(const FrameFormat& yuv) {
  return yuv.planes() + 4 * yuv.places[0].first + 8 * yuv.sharing[0] + 32 * yuv.sharing[1] +
         128 * yuv.bits;
}

// A program is built for each YUV layout, depth and RGB layout, and compiling is the cost. So each
// YUV layout meets the three RGB layouts at one depth each, unless the run is a full one.
std::size_t usual_rgb_layout(const CaseId& id) {
  // NV12 is then interleaved at 8 bits and planar in floats, which are its usual uses.
  const std::size_t shift = layout_number(yuv_format_of(id)) + 2 * layout_number(yuv_formats()[0]);
  return (shift + static_cast<std::size_t>(depth_of(id))) % 3;
}

// The settings that the id does not name are the plainest: chroma is repeated, or centred.
FrameProblem problem_of(const CaseId& id, const FrameFormat& rgb_format) {
  const FrameFormat& format = yuv_format_of(id);
  const FramePicture yuv = {format, format.bits == 8 ? Depth::u8 : Depth::u16};
  const FramePicture rgb = {rgb_format, depth_of(id)};
  const VideoSettings settings = {
      .matrix = row_named(video_matrices, id.find("matrix").value_or("bt709")),
      .is_full_range = id.find("range") == "full",
      .siting = row_named(chroma_sitings, id.find("siting").value_or("center")),
      .interpolates = id.find("siting").has_value() && id.find("chroma") != "repeat"};
  return {id.test() == to_rgb_name ? FrameConversion{yuv, rgb, settings}
                                   : FrameConversion{rgb, yuv, settings}};
}

// Lists the trials of one case.
class FramePlanner {
 public:
  explicit FramePlanner(Case& context) : context_(context), id_(context.id) {}

  Trials list() {
    for (std::size_t i = 0; i < (context_.full ? 3 : 1); ++i) {
      layout_ = (usual_rgb_layout(id_) + i) % 3;
      if (id_.find("matrix")) {
        add_colors();
      } else if (id_.find("siting")) {
        add_sitings();
      } else if (const auto planes = id_.find("planes")) {
        add_planes(*planes);
      } else {
        add_samples(id_.at("samples"));
      }
    }
    return std::move(trials_);
  }

 private:
  // Red and blue take turns to come first. Other cases test extreme colours, so that a defect with
  // those does not fail the cases of geometry too.
  FrameProblem tight(std::size_t width, std::size_t height, Pixels pixels = Pixels::moderate) {
    FrameProblem problem = problem_of(id_, rgb_formats()[2 * layout_ + trials_.size() % 2]);
    problem.resize(width, height);
    problem.accuracy = accuracy_of(id_);
    problem.pixels = pixels;
    problem.seed = context_.random.bits();
    return problem;
  }

  FrameProblem scattered(std::size_t width, std::size_t height) {
    FrameProblem problem = tight(width, height);
    for (auto* planes : {&problem.source_planes, &problem.target_planes}) {
      std::ranges::generate(*planes, [&] { return random_placement(context_.random); });
    }
    return problem;
  }

  // Each plane has a pitch of its own, and all are aligned, so that a GPU takes its fast path.
  FrameProblem aligned(std::size_t width, std::size_t height) {
    FrameProblem problem = tight(width, height);
    for (const auto& [picture, planes] :
         {std::pair(&problem.conversion.source, &problem.source_planes),
          std::pair(&problem.conversion.target, &problem.target_planes)}) {
      for (std::size_t i = 0; i < picture->format.planes(); ++i) {
        planes->at(i) = {32 * (i + 1), 16 * (i + 2) - picture->row_bytes(i) % 16};
      }
    }
    return problem;
  }

  void add(const FrameProblem& problem) { add_frame_trial(trials_, context_, problem); }

  void add_on_host(FrameProblem problem, const color::HostOptions& options) {
    problem.memory = FrameMemory::host;
    problem.host_options = options;
    add(problem);
  }

  void add_colors() {
    const std::size_t height = context_.full ? 256 : 8;
    for (const Pixels pixels : {Pixels::extremes, Pixels::random, Pixels::ill_conditioned}) {
      add(tight(32, height, pixels));
    }
  }

  // Chroma is taken across the ends of runs and of tiles, and at each kind of edge.
  void add_sitings() {
    add(aligned(68, 18));
    if (accuracy_of(id_) == Accuracy::formula) {
      // Odd and tiny frames are left to the other bound, since they are a promise of their own.
      add(scattered(34, 10));
      return;
    }
    for (const std::size_t width : {1, 2, 3, 16, 17, 18, 35}) {
      add(scattered(width, 1 + width % 5));
    }
    add_on_host(scattered(23, 15), small_tiles);
    add(aligned(517, 9));
    if (context_.full) {
      add(aligned(8192 + 18, 4));
    }
  }

  void add_planes(std::string_view kind) {
    if (kind == "pitched") {
      add(aligned(48, 20));
      add(aligned(516, 8));
      for (const std::size_t width : {4, 6, 14, 16, 18, 34, 66}) {
        add(scattered(width, 2 + width % 3 * 2));
      }
    } else if (kind == "odd") {
      add(aligned(69, 19));
      for (const std::size_t width : {1, 2, 3, 5, 15, 17, 31, 33}) {
        add(tight(width, 1 + width % 3));
        add(scattered(width, 3 + width % 4));
      }
    } else if (kind == "host") {
      add_on_host(scattered(22, 6), {});
      add_on_host(scattered(46, 14), small_tiles);
    } else {
      for (const std::size_t width : {38, 6}) {
        FrameProblem problem = tight(width, 10);
        problem.memory = FrameMemory::images;
        add(problem);
      }
    }
    if (context_.full && kind == "pitched") {
      // This frame exceeds a CPU's caches, where a kernel may use other kinds of store.
      FrameProblem large = tight(4096, 4096);
      large.repeats = true;
      add(large);
      add(aligned(2, 65536 + 4));
    }
  }

  void add_samples(std::string_view kind) {
    const Pixels edges = kind == "any_float" ? Pixels::any_float : Pixels::extremes;
    for (const Pixels pixels : {edges, Pixels::random, edges}) {
      FrameProblem problem = tight(36, 8, pixels);
      VideoSettings& settings = problem.conversion.settings;
      settings.clamps = kind != "unclamped" && trials_.size() % 3 != 2;
      for (std::size_t i = 0; i < 3 && kind == "scaled"; ++i) {
        const double white = problem.conversion.target.peak();
        settings.scale[i] = static_cast<float>(context_.random.uniform(-2, 2));
        settings.offset[i] = static_cast<float>(white * context_.random.uniform(-0.5, 1));
      }
      add(problem);
    }
  }

  Case& context_;
  const CaseId& id_;
  std::size_t layout_ = 0;
  Trials trials_;
};

void add_frame_cases(std::vector<CaseId>& cases, const CaseId& stem) {
  const auto add = [&](const std::vector<Axis>& axes) {
    std::ranges::move(combinations(stem, axes), std::back_inserter(cases));
  };
  const Axis formula = {"bound", {"formula"}};
  const Axis either = {"bound", {"formula", "tight"}};
  const Axis tight = {"bound", {"tight"}};
  add({either, {"matrix", names_of(video_matrices)}, {"range", {"limited", "full"}}});
  if (const auto [columns, rows] = yuv_format_of(stem).sharing; columns > 1) {
    // Without subsampled rows, only the column counts.
    add({either, {"siting", rows > 1 ? names_of(chroma_sitings) : Strings{"left", "center"}}});
  }
  add({formula, {"planes", {"pitched", "odd", "host", "images"}}});
  if (stem.test() == to_rgb_name) {
    add({tight, {"samples", {"scaled"}}});
  }
  if (depth_of(stem) == Depth::f32) {
    add({tight, {"samples", {"unclamped"}}});
    if (stem.test() == from_rgb_name) {
      add({{"bound", {std::string(no_bound)}}, {"samples", {"any_float"}}});
    }
  }
}

Trials prepare_frame_benchmark(Case& context) {
  FrameProblem problem = problem_of(context.id, row_named(rgb_formats(), context.id.at("rgb")));
  problem.resize(context.size[0], context.size[1]);
  problem.accuracy = Accuracy::formula;
  problem.pixels =
      find_named(context.settings, "input") != nullptr ? Pixels::photo : Pixels::moderate;
  problem.repeats = true;
  problem.seed = context.random.bits();
  Trials trials;
  add_frame_trial(trials, context, problem);
  return trials;
}

}  // namespace

Test frame_test(bool to_rgb) {
  const std::string name(to_rgb ? to_rgb_name : from_rgb_name);
  const Axis formats = {"format", names_of(yuv_formats())};
  const Axis depths = {"depth", Strings(depth_names.begin(), depth_names.end())};
  Benchmark benchmark = {
      .variants = {formats,
                   depths,
                   {"rgb", names_of(rgb_formats())},
                   {"siting", names_of(chroma_sitings)}},
      .dimensions = {"WIDTH", "HEIGHT"},
      .ladder = {"1023x767", "1280x720", "1920x1080", "3840x2160", "7680x4320", "8192x8192"},
      .bound_by_memory = true,
      .prepare = prepare_frame_benchmark,
      .only_when_named = true,
      .tuning_ladders = {{{"7680x4320"}, {"3840x2160"}}}};
  if (to_rgb) {
    benchmark.variants.push_back({"chroma", {"interpolate", "repeat"}});
  }
  return {.name = name,
          .cases =
              [=] {
                std::vector<CaseId> cases;
                for (const CaseId& stem : combinations(CaseId("color", name), {formats, depths})) {
                  add_frame_cases(cases, stem);
                }
                return cases;
              },
          .group =
              [](const CaseId& id) {
                return fmt::format("{} {} at {}", id.test(), layout_number(yuv_format_of(id)),
                                   id.at("depth"));
              },
          .prepare = [](Case& context) { return FramePlanner(context).list(); },
          .benchmark = benchmark};
}

}  // namespace clvet::color_suite
