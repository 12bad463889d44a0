// FFmpeg's libswscale, as an implementation of the tests of video frames.
#include <map>

#include "platform/shared_library.hpp"
#include "suites/color/converters.hpp"
#include "text/format.hpp"

namespace clvet::color_suite {
namespace {

using color_oracle::FrameConversion;
using color_oracle::FramePicture;

// These names are FFmpeg's for each depth. An empty one is a format that it lacks.
struct SwscaleFormat {
  std::string_view name;
  std::array<std::string_view, 3> at_depth;
  // For each of FFmpeg's planes, which of ours it is.
  std::array<std::size_t, 3> planes = {0, 1, 2};
};

constexpr auto swscale_formats = std::to_array<SwscaleFormat>({
    {"nv12", {"nv12"}},
    {"nv21", {"nv21"}},
    {"i420", {"yuv420p"}},
    {"yv12", {"yuv420p"}, {0, 2, 1}},
    {"i422", {"yuv422p"}},
    {"i444", {"yuv444p"}},
    {"yuy2", {"yuyv422"}},
    {"uyvy", {"uyvy422"}},
    {"yvyu", {"yvyu422"}},
    {"p010", {"", "p010le"}},
    {"i420_10", {"", "yuv420p10le"}},
    {"i422_10", {"", "yuv422p10le"}},
    {"i444_10", {"", "yuv444p10le"}},
    {"rgb", {"rgb24", "rgb48le"}},
    {"bgr", {"bgr24", "bgr48le"}},
    {"rgba", {"rgba", "rgba64le"}},
    {"bgra", {"bgra", "bgra64le"}},
    {"rgb_planar", {"gbrp", "gbrp16le", "gbrpf32le"}, {1, 2, 0}},
    {"bgr_planar", {"gbrp", "gbrp16le", "gbrpf32le"}, {1, 0, 2}},
});

// All that libswscale is told before it converts.
struct SwscaleSetup {
  std::map<std::string, std::string> options;
  int matrix;  // one of SWS_CS_*
  int source_is_full;
  int target_is_full;

  bool operator==(const SwscaleSetup&) const = default;
};

std::string swscale_name(const FramePicture& picture) {
  const std::string_view name = row_named(swscale_formats, picture.format.name)
                                    .at_depth.at(static_cast<std::size_t>(picture.depth));
  if (name.empty()) {
    throw Skip("libswscale has no interleaved floats");
  }
  return std::string(name);
}

SwscaleSetup setup_for(const FrameCall& call) {
  const auto& [source, target, settings] = call.conversion;
  const color_oracle::VideoSettings plain;
  if (call.memory == FrameMemory::images) {
    throw Skip("libswscale takes no OpenCL images");
  }
  if (settings.scale != plain.scale || settings.offset != plain.offset || !settings.clamps) {
    throw Skip("libswscale has no scale or offset, and always clamps");
  }
  const bool to_rgb = target.format.is_rgb();
  const std::string filter = !to_rgb ? "area" : (settings.interpolates ? "bilinear" : "neighbor");
  // Without these, it is more than three codes from the formula.
  const char* accurate = "+accurate_rnd+full_chroma_int+full_chroma_inp";
  const std::map<std::string_view, int> matrices = {{"bt709", 1}, {"bt601", 5}, {"bt2020", 9}};
  SwscaleSetup setup = {{{"srcw", std::to_string(source.width)},
                         {"srch", std::to_string(source.height)},
                         {"dstw", std::to_string(target.width)},
                         {"dsth", std::to_string(target.height)},
                         {"src_format", swscale_name(source)},
                         {"dst_format", swscale_name(target)},
                         {"sws_flags", filter + accurate},
                         {"sws_dither", "none"}},
                        matrices.at(settings.matrix.name),
                        !to_rgb || settings.is_full_range ? 1 : 0,
                        to_rgb || settings.is_full_range ? 1 : 0};
  const std::string side = to_rgb ? "src" : "dst";
  setup.options[side + "_range"] = settings.is_full_range ? "1" : "0";
  for (const std::size_t axis : {0, 1}) {
    // In 256ths of a pixel. Repeated chroma has no siting, and the default is the centre.
    if ((to_rgb ? source : target).format.sharing[axis] > 1 && filter != "neighbor") {
      setup.options[side + (axis == 0 ? "_h" : "_v") + "_chr_pos"] =
          std::to_string(static_cast<int>(256 * settings.siting.offset[axis]));
    }
  }
  return setup;
}

// The planes in FFmpeg's order, with their pitches.
std::vector<std::pair<PlaneView, int>> swscale_planes(const FramePicture& picture,
                                                      const std::vector<PlaneView>& planes) {
  std::vector<std::pair<PlaneView, int>> ordered;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const std::size_t ours = row_named(swscale_formats, picture.format.name).planes.at(i);
    ordered.emplace_back(planes[ours], static_cast<int>(picture.pitch(ours)));
  }
  return ordered;
}

struct SwscaleArrays {
  SwscaleArrays(const FramePicture& picture, const std::vector<PlaneView>& planes) {
    std::size_t i = 0;
    for (const auto& [view, pitch] : swscale_planes(picture, planes)) {
      data.at(i) = view.host + view.offset;
      pitches.at(i++) = pitch;
    }
  }

  std::array<std::byte*, 4> data = {};
  std::array<int, 4> pitches = {};
};

std::string c_arrays(const char* name, const FramePicture& picture,
                     const std::vector<PlaneView>& planes) {
  Strings data;
  Strings pitches;
  for (const auto& [view, pitch] : swscale_planes(picture, planes)) {
    data.push_back(fmt::format("{} + {}", view.name, view.offset));
    pitches.push_back(std::to_string(pitch));
  }
  return fmt::format("uint8_t* {0}[4] = {{{1}}};\nconst int {0}_pitches[4] = {{{2}}};\n", name,
                     join(data, ", "), join(pitches, ", "));
}

class SwscaleConverter : public Converter {
 public:
  explicit SwscaleConverter(const std::string& path)
      : library_(path, {"libswscale.so.9", "libswscale.so.8", "libswscale.so.7", "libswscale.so.6",
                        "libswscale.so.5"}),
        version_(library_.get<unsigned()>("swscale_version")()),
        context_(nullptr, library_.get<void(void*)>("sws_freeContext")) {}

  LibraryInfo info() const override {
    return {library_.path(),
            fmt::format("{}.{}.{}", version_ >> 16, version_ >> 8 & 255, version_ & 255), true};
  }

  void set_up(Device& /*device*/) override {
    // It would warn of each conversion that has no fast path.
    constexpr int errors_only = 16;
    library_.get<void(int)>("av_log_set_level")(errors_only);
  }

  void convert(color::Code /*code*/, const View& /*source*/, const View& /*target*/) override {
    throw Skip(lacks_codes);
  }
  Reproducer cpp_call(const ConversionCall& /*call*/) const override { throw Skip(lacks_codes); }

  void convert_frame(const FrameCall& call) override {
    const FrameConversion& conversion = call.conversion;
    if (SwscaleSetup setup = setup_for(call); context_ == nullptr || setup != setup_) {
      create_context(setup);
      setup_ = std::move(setup);
    }
    const SwscaleArrays from(conversion.source, call.source);
    const SwscaleArrays to(conversion.target, call.target);
    using Scale =
        int(void*, std::byte* const*, const int*, int, int, std::byte* const*, const int*);
    require(library_.get<Scale>("sws_scale")(context_.get(), from.data.data(), from.pitches.data(),
                                             0, static_cast<int>(conversion.source.height),
                                             to.data.data(), to.pitches.data()),
            "sws_scale");
  }

  Reproducer cpp_frame_call(const FrameCall& call) const override {
    const SwscaleSetup setup = setup_for(call);
    std::string text = "struct SwsContext* scaler = sws_alloc_context();\n";
    for (const auto& [name, value] : setup.options) {
      text += fmt::format("CHECK(av_opt_set(scaler, \"{}\", \"{}\", 0));\n", name, value);
    }
    text += fmt::format(
        "CHECK(sws_init_context(scaler, NULL, NULL));\n"
        "const int* matrix = sws_getCoefficients({});\n"
        "sws_setColorspaceDetails(scaler, matrix, {}, matrix, {}, 0, 1 << 16, 1 << 16);\n{}{}"
        "sws_scale(scaler, from, from_pitches, 0, {}, to, to_pitches);\n",
        setup.matrix, setup.source_is_full, setup.target_is_full,
        c_arrays("from", call.conversion.source, call.source),
        c_arrays("to", call.conversion.target, call.target), call.conversion.source.height);
    return {
        .definitions =
            "\nextern \"C\" {\n#include <libavutil/opt.h>\n#include <libswscale/swscale.h>\n}\n",
        .statements = text};
  }

  Recipe recipe() const override {
    return {"c++", ".cpp", shell_quote(library_.path()) + " -lavutil -lOpenCL"};
  }

 private:
  static constexpr const char* lacks_codes = "libswscale has none of OpenCV's codes";

  static void require(int status, const std::string& call) {
    if (status < 0) {
      throw Refusal(call + " failed", std::to_string(status));
    }
  }

  void create_context(const SwscaleSetup& setup) {
    context_.reset();
    Context context(library_.get<void*()>("sws_alloc_context")(), context_.get_deleter());
    auto* set = library_.get<int(void*, const char*, const char*, int)>("av_opt_set");
    for (const auto& [name, value] : setup.options) {
      if (set(context.get(), name.c_str(), value.c_str(), 0) < 0) {
        throw Skip(fmt::format("this libswscale does not take {}={}", name, value));
      }
    }
    require(
        library_.get<int(void*, void*, void*)>("sws_init_context")(context.get(), nullptr, nullptr),
        "sws_init_context");
    const int* matrix = library_.get<const int*(int)>("sws_getCoefficients")(setup.matrix);
    constexpr int one = 1 << 16;
    using SetDetails = int(void*, const int*, int, const int*, int, int, int, int);
    require(
        library_.get<SetDetails>("sws_setColorspaceDetails")(
            context.get(), matrix, setup.source_is_full, matrix, setup.target_is_full, 0, one, one),
        "sws_setColorspaceDetails");
    context_ = std::move(context);
  }

  using Context = std::unique_ptr<void, void (*)(void*)>;

  SharedLibrary library_;
  unsigned version_;
  Context context_;
  SwscaleSetup setup_ = {};
};

}  // namespace

std::unique_ptr<Implementation> load_swscale(const std::string& path) {
  return std::make_unique<SwscaleConverter>(path);
}

}  // namespace clvet::color_suite
