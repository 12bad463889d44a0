// libclvet beside the real OpenCV, with no harness between them.
#include <gmock/gmock.h>

#include "suites/color/converters.hpp"
#include "suites/color/inputs.hpp"
#include "support/drivers.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using namespace color_suite;
constexpr int first_of_4_9 = 143;

using Numbers = std::map<std::string, int>;

// The enumerators that begin with `prefix`, from lines such as "A = 1," and "B = A,".
Numbers enumerators(const std::string& header, const std::string& prefix) {
  Numbers numbers;
  for (const std::string& line : lines_of(lowercase(read_file(header)))) {
    const Strings sides = split(line.substr(0, line.find_first_of(",/")), '=');
    const std::string name(trim(sides.front()));
    if (sides.size() == 2 && name.starts_with(prefix) && contains(name, '2')) {
      const std::string value(trim(sides.back()));
      numbers[name.substr(prefix.size())] =
          parse_unsigned(value) ? std::stoi(value) : numbers.at(value.substr(prefix.size()));
    }
  }
  return numbers;
}

TEST(ColorAgainstOpencv, NamesAndNumbersAreOpencvs) {
  Numbers in_suite;
  for (const Conversion& conversion : conversions()) {
    in_suite[conversion.name] = conversion.code;
    for (const std::string& alias : conversion.aliases) {
      in_suite[alias] = conversion.code;
    }
  }
  EXPECT_EQ(conversions().size(), 149U);
  EXPECT_EQ(enumerators(source_file("include/clvet/color_codes.hpp"), ""), in_suite);
  // These came with OpenCV 4.9, and a later one may have more.
  const std::string header = "/usr/include/opencv4/opencv2/imgproc.hpp";
  const Numbers opencvs = enumerators(header, "color_");
  if (!opencvs.contains("rgb2yuv_uyvy")) {
    std::erase_if(in_suite, [](const auto& named) { return named.second >= first_of_4_9; });
  }
  EXPECT_THAT(opencvs, ::testing::IsSupersetOf(in_suite));
}

// The furthest that any component lies from the formula, and from the other library's.
struct Distances {
  double ours = 0;
  double opencvs = 0;
  double apart = 0;
};

// A period of 0 is that of a component that is no hue.
double difference(double a, double b, double period) {
  const double direct = std::abs(a - b);
  return period == 0 ? direct : std::min(direct, std::abs(period - direct));
}

class Comparison {
 public:
  Comparison(std::size_t width, std::size_t height) : width_(width), height_(height) {}
  ~Comparison() { release_kernels(device_.context()); }

  // By "family depth".
  std::map<std::string, Distances> run() {
    for (const Conversion& conversion : conversions()) {
      std::vector<Channels> counts = conversion.channel_counts();
      if (conversion.source.model == conversion.target.model) {
        counts.push_back({1, conversion.target.channels});
      }
      for (const Depth depth : conversion.depths()) {
        for (const Channels& channels : counts) {
          SCOPED_TRACE(fmt::format("{}, {} bytes, {} to {} channels", conversion.name,
                                   sample_bytes(depth), channels.source, channels.target));
          compare({&conversion, depth, channels});
        }
      }
    }
    return distances_;
  }

 private:
  static View view(const Picture& picture, Bytes& bytes) {
    return {{nullptr, picture.width, picture.rows(), picture.channels,
             static_cast<color::Depth>(picture.depth), 0, picture.step()},
            bytes.data()};
  }

  void compare(const ColorProblem& problem) {
    const Conversion& conversion = *problem.conversion;
    const Picture source = {conversion.source, problem.depth, problem.channels.source, width_,
                            height_};
    const Picture target = {conversion.target, problem.depth, problem.channels.target, width_,
                            height_};
    Bytes input(source.rows() * source.step());
    fill_source(problem, source, input.data(), random_);
    Bytes ours(target.rows() * target.step());
    Bytes opencvs(ours.size());
    const auto code = static_cast<color::Code>(conversion.code);
    const auto convert = [&](color::Code asked, Bytes& result) {
      dynamic_cast<Converter&>(*own_).convert_host(asked, view(source, input), view(target, result),
                                                   {});
    };
    try {
      dynamic_cast<Converter&>(*opencv_).convert(code, view(source, input), view(target, opencvs));
    } catch (const Skip&) {
      EXPECT_GE(conversion.code, first_of_4_9);
      return;
    }
    convert(code, ours);

    // OpenCV's vector code for these two is coarser than its scalar code, which we follow.
    const bool uneven = conversion.source.model == Model::bayer && problem.depth == Depth::u8 &&
                        (conversion.target.model == Model::gray ||
                         conversion.source.variant == Variant::edge_aware);
    if (contains(accuracies(conversion, problem.depth), Accuracy::exact) && !uneven) {
      Bytes exact = ours;
      if (conversion.target.model == Model::lab) {
        convert(color::with_opencv_bits(code), exact);
      }
      EXPECT_TRUE(exact == opencvs);
    }
    Distances& worst = distances_[family_of(conversion, problem.depth)];
    for (std::size_t pixel = 0; pixel < width_ * height_; ++pixel) {
      const std::size_t x = pixel % width_;
      const std::size_t y = pixel / width_;
      const Permitted ideal = permitted(conversion, Accuracy::ideal, source, input.data(), x, y);
      for (std::size_t i = 0; i < target.components() && target.owns(x, y, i); ++i) {
        const double own = target.get(ours.data(), x, y, i);
        const double other = target.get(opencvs.data(), x, y, i);
        worst.ours = std::max(worst.ours, ideal.distance(i, own));
        worst.opencvs = std::max(worst.opencvs, ideal.distance(i, other));
        worst.apart = std::max(worst.apart, difference(own, other, i == 0 ? ideal.hue_period : 0));
      }
    }
  }

  static std::string family_of(const Conversion& conversion, Depth depth) {
    const auto name = [](const Format& format) {
      constexpr std::array names = {"rgb",   "gray", "packed", "mrgba", "xyz", "ycrcb", "yuv",
                                    "video", "hsv",  "hls",    "lab",   "luv", "bayer"};
      return format.variant == Variant::gradients
                 ? "vng"
                 : names.at(static_cast<std::size_t>(format.model));
    };
    return fmt::format("{} to {}, {} bits", name(conversion.source), name(conversion.target),
                       8 * sample_bytes(depth));
  }

  std::unique_ptr<Implementation> load(const std::string& name, const std::string& path) {
    const std::vector<Adapter> all = adapters();
    auto loaded = row_named(all, name).load(path);
    loaded->set_up(device_);
    return loaded;
  }

  std::size_t width_;
  std::size_t height_;
  Device device_ = open_device();
  std::unique_ptr<Implementation> own_ = load("clvet", "");
  std::unique_ptr<Implementation> opencv_ = load("opencv-cpu", built("libclvet_opencv.so"));
  Random random_{1};
  std::map<std::string, Distances> distances_;
};

// It prints the distances that docs/color.md gives.
void expect_no_further_than_opencv(std::size_t width, std::size_t height) {
  for (const auto& [family, worst] : Comparison(width, height).run()) {
    std::printf("%-24s clvet %-10.4g OpenCV %-10.4g apart %.4g\n", family.c_str(), worst.ours,
                worst.opencvs, worst.apart);
    // Where both are down to rounding, which of them is further is chance.
    const double allowance = family.ends_with("32 bits") ? worst.opencvs / 2 : 1e-3;
    EXPECT_LE(worst.ours, worst.opencvs + allowance) << family;
  }
}

TEST(ColorAgainstOpencv, EveryCodeHasItsBitsOrIsNoFurtherFromTheFormula) {
  expect_no_further_than_opencv(70, 30);
}

// All 2^24 colours, as a picture of three channels.
class ReleaseEveryColor : public ::testing::Test {
 protected:
  ~ReleaseEveryColor() override { release_kernels(device_.context()); }

  static Bytes every_color() {
    Bytes colors(3 * every_color_side * every_color_side);
    for (std::size_t i = 0; i < colors.size(); ++i) {
      colors[i] = static_cast<std::byte>(i / 3 >> 8 * (i % 3));
    }
    return colors;
  }

  Bytes converted(const std::string& adapter, color::Code code, Bytes from) {
    const std::vector<Adapter> all = adapters();
    const auto loaded =
        row_named(all, adapter).load(adapter == "clvet" ? "" : built("libclvet_opencv.so"));
    loaded->set_up(device_);
    auto& converter = dynamic_cast<Converter&>(*loaded);
    Bytes to(from.size());
    const color::Image shape = {.width = every_color_side,
                                .height = every_color_side,
                                .channels = 3,
                                .step = 3 * every_color_side};
    if (converter.has_host_call()) {
      converter.convert_host(code, {shape, from.data()}, {shape, to.data()}, {});
    } else {
      converter.convert(code, {shape, from.data()}, {shape, to.data()});
    }
    return to;
  }

  static int largest_difference(const Bytes& a, const Bytes& b) {
    int largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      largest = std::max(largest, std::abs(static_cast<int>(a[i]) - static_cast<int>(b[i])));
    }
    return largest;
  }

 private:
  Device device_ = open_device();
};

TEST_F(ReleaseEveryColor, HasOpencvsLabOnRequest) {
  using color::Code;
  const Bytes colors = every_color();
  for (const Code code : {Code::bgr2lab, Code::rgb2lab, Code::lbgr2lab, Code::lrgb2lab}) {
    EXPECT_TRUE(converted("clvet", color::with_opencv_bits(code), colors) ==
                converted("opencv-cpu", code, colors));
  }
}

// It prints the table that docs/color.md gives.
TEST_F(ReleaseEveryColor, DiffersFromOpencvsByNoMoreThanIsDocumented) {
  struct Row {
    const char* name;
    double documented;
    double hue_period = 0;
  };
  const Bytes colors = every_color();
  for (const Row& row : std::initializer_list<Row>{{"bgr2hsv", 0},
                                                   {"bgr2hsv_full", 0},
                                                   {"hsv2bgr", 1},
                                                   {"hsv2bgr_full", 1},
                                                   {"bgr2hls", 1, 180},
                                                   {"bgr2hls_full", 1, 256},
                                                   {"hls2bgr", 0},
                                                   {"hls2bgr_full", 1},
                                                   {"bgr2lab", 3},
                                                   {"lbgr2lab", 2},
                                                   {"lab2bgr", 3},
                                                   {"lab2lbgr", 1},
                                                   {"bgr2luv", 1},
                                                   {"lbgr2luv", 1},
                                                   {"luv2bgr", 5},
                                                   {"luv2lbgr", 5}}) {
    const color::Code code = color::find_code(row.name).value();
    const Bytes ours = converted("clvet", code, colors);
    const Bytes opencvs = converted("opencv-cpu", code, colors);
    double largest = 0;
    double differing = 0;
    const std::byte* a = ours.data();
    const std::byte* b = opencvs.data();
    for (std::size_t i = 0; i < colors.size(); i += 3) {
      if (std::memcmp(a + i, b + i, 3) == 0) {
        continue;
      }
      differing += 3;
      for (std::size_t j = i; j < i + 3; ++j) {
        largest = std::max(largest, difference(static_cast<int>(a[j]), static_cast<int>(b[j]),
                                               j == i ? row.hue_period : 0));
      }
    }
    std::printf("%-13s by up to %g, for %.3g %% of the colours\n", row.name, largest,
                100 * differing / static_cast<double>(colors.size()));
    EXPECT_LE(largest, row.documented) << row.name;
  }
}

TEST_F(ReleaseEveryColor, ComesBackFromLuvNoWorseThanFromOpencvs) {
  using color::Code;
  const Bytes colors = every_color();
  for (const auto& [there, back] :
       {std::pair(Code::bgr2luv, Code::luv2bgr), std::pair(Code::lbgr2luv, Code::luv2lbgr)}) {
    std::map<std::string, int> worst;
    for (const std::string adapter : {"clvet", "opencv-cpu"}) {
      worst[adapter] =
          largest_difference(colors, converted(adapter, back, converted(adapter, there, colors)));
      std::printf("round trip by code %d, %s: %d\n", static_cast<int>(there), adapter.c_str(),
                  worst[adapter]);
    }
    EXPECT_LE(worst["clvet"], worst["opencv-cpu"]);
  }
}

// The header needs OpenCV, which the tests' own program must not link.
TEST(ReleaseColorAgainstOpencv, TheHeaderTakesMatAndUMat) {
  const Outcome run = shell(built("tests/opencv_header_test"), {{"OPENCV_OPENCL_DEVICE", ":CPU:"}});
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(run.out, ::testing::HasSubstr("PASSED  ] 3 tests"));
}

TEST(ReleaseColorAgainstOpencv, TheSameOnLargerPictures) {
  expect_no_further_than_opencv(518, 126);
}

}  // namespace
}  // namespace clvet::testing
