#include <png.h>

#include "fuzz/parsers.hpp"
#include "suites/user/contents.hpp"
#include "suites/user/files.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;

// What an argument with these keys holds before the launch.
std::vector<double> filled(const std::string& keys, std::uint64_t seed = 1) {
  write_test("t", "twice",
             "global = 1\n[arguments]\nk = { scalar = 'int', value = 3 }\na = { " + keys + " }");
  const user_suite::TestFile file = user_suite::read_test_file(scratch() / "t.toml");
  const Array array = *user_suite::make_contents(user_suite::resolve(file, {}), seed).back();
  std::vector<double> numbers;
  for (std::size_t i = 0; i < array.count(); ++i) {
    numbers.push_back(array.number(i));
  }
  return numbers;
}

template <class Value>
std::string bytes(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

template <class Value>
void write_png(const std::string& name, png_uint_32 format, const std::vector<Value>& samples) {
  png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = format};
  ASSERT_TRUE(
      png_image_write_to_file(&image, (scratch() / name).c_str(), 0, samples.data(), 0, nullptr));
}

TEST(UserFill, IsAConstantARangeAListOrAnExpression) {
  EXPECT_THAT(filled("in_out = 'char', size = 2, value = -7"), ElementsAre(-7, -7));
  EXPECT_THAT(filled("in_out = 'half', size = 3, range = [0, 1]"), ElementsAre(0, 0.5, 1));
  EXPECT_THAT(filled("in_out = 'int', size = 3, values = [5, 'k']"), ElementsAre(5, 3, 5));
  EXPECT_THAT(filled("in_out = 'int2', size = [1, 2], value = '100 * row + 10 * lane + i % k'"),
              ElementsAre(0, 11, 102, 110));
  EXPECT_THAT(filled("in_out = 'double', size = 1, value = '1 + 7 % 4 * 2 + 0x10 + 0.1f'"),
              ElementsAre(23 + double{0.1F}));
  EXPECT_THAT(filled("in_out = 'image1d', order = 'r', size = 1, value = 0.2"), ElementsAre(51));
}

TEST(UserFill, IsSeededOrOfEdges) {
  const std::string keys = "in_out = 'short', size = 200, random = [-2, 'k']";
  EXPECT_THAT(filled(keys), AllOf(Each(AllOf(Ge(-2), Le(3))), Contains(-2), Contains(3)));
  EXPECT_EQ(filled(keys), filled(keys));
  EXPECT_NE(filled(keys), filled(keys, 2));
  EXPECT_THAT(filled("in_out = 'int', size = 8, edges = 'all'"),
              AllOf(Contains(INT32_MIN), Contains(INT32_MAX), Contains(-1)));
  EXPECT_THAT(filled("in_out = 'float', size = 20, edges = 'all'"),
              AllOf(Contains(-HUGE_VAL), Contains(::testing::IsNan())));
  EXPECT_THAT(filled("in_out = 'half', size = 99, edges = 'finite'"),
              AllOf(Each(Le(65504)), Contains(65504), Contains(0x1p-14)));
}

TEST(UserFill, ComesFromNpyRawOrPngFiles) {
  write_file("a.npy", npy_file("<f8", "2, 1", bytes<double>({0.1, 2})));
  EXPECT_THAT(filled("in_out = 'float', size = 2, file = 'a.npy'"), ElementsAre(0.1F, 2));
  write_file("a3.bin", bytes<std::int16_t>({1, 2, 3, 0}));
  EXPECT_THAT(filled("in_out = 'short3', size = 1, file = 'a{k}.bin'"), ElementsAre(1, 2, 3));
  write_png<std::uint8_t>("a.PNG", PNG_FORMAT_RGB, {1, 2, 3, 4, 5, 255});
  EXPECT_THAT(filled("in_out = 'image2d', order = 'bgra', size = [2, 1], file = 'a.PNG'"),
              ElementsAre(3, 2, 1, 255, 255, 5, 4, 255));
  EXPECT_THAT(filled("in_out = 'uchar', size = 6, file = 'a.PNG'"),
              ElementsAre(1, 2, 3, 4, 5, 255));
  write_png<std::uint16_t>("deep.png", PNG_FORMAT_LINEAR_Y, {258, 65535});
  EXPECT_THAT(filled("in_out = 'ushort', size = 2, file = 'deep.png'"), ElementsAre(258, 65535));
  EXPECT_THAT(filled("in_out = 'float', size = 2, file = 'deep.png'"),
              ElementsAre(static_cast<float>(258.0 / 65535), 1));
}

TEST(UserFile, IsKnownByItsContentsWhateverItsName) {
  write_file("a.dat", npy_file("<f8", "2,", bytes<double>({0.5, 2})));
  EXPECT_THAT(filled("in_out = 'float', size = 2, file = 'a.dat'"), ElementsAre(0.5, 2));
  write_png<std::uint8_t>("picture", PNG_FORMAT_GRAY, {7, 9});
  EXPECT_THAT(filled("in_out = 'uchar', size = 2, file = 'picture'"), ElementsAre(7, 9));
}

TEST(UserFile, OfTextOrInAContainerIsNotTakenForRawBytes) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> causes = {
      {"0.5,1.5\n2.5,3.5\n", "it is text"},
      {"1.5\n", "it is text"},
      {"\xEF\xBB\xBFx;y\r\n0,5;1,25", "it is text"},
      {"\xFF\xFE\x31\0\t\0\x32\0\r\0\n\0"s, "it is text"},
      {"{\"x\": [1, 2, 3]}", "it is text"},
      {"Temp\xE9rature\nwarm\ncold\nmild\n\n", "it is text"},
      {"PK\3\4\0\0\0\0"s, "a ZIP archive"},
      {"\x89HDF\r\n\x1A\n", "an HDF5 file"},
      {"P5\n1 1\n255\n\0"s, "a Netpbm picture"}};
  for (const auto& [contents, cause] : causes) {
    write_file("a.bin", contents);
    for (const std::size_t size : {contents.size() / 4, std::size_t{100}}) {
      EXPECT_THAT([&] { filled(fmt::format("in_out = 'float', file = 'a.bin', size = {}", size)); },
                  ::testing::ThrowsMessage<std::exception>(HasSubstr(cause)))
          << contents;
    }
  }
}

TEST(UserFile, OfRawBytesIsReadThoughTheyArePrintable) {
  write_file("a.bin", "AAAAAAAA");
  EXPECT_THAT(filled("in_out = 'int', size = 2, file = 'a.bin'"), Each(0x41414141));
  write_file("a.txt", "to be, or not to be\n");
  EXPECT_THAT(filled("in_out = 'char', size = 20, file = 'a.txt'"), Contains('\n'));
  write_file("a.raw", "\xFF\xD8\xFF\xE0");
  EXPECT_THAT(filled("in_out = 'uchar', size = 4, file = 'a.raw'"),
              ElementsAre(255, 216, 255, 224));
  write_file("a.csv", "1,2\n");
  EXPECT_THAT(filled("in_out = 'char', size = 4, file = 'a.csv', file_format = 'raw'"),
              ElementsAre('1', ',', '2', '\n'));
}

// Each must pass as it is, and fail its values with `right` replaced by `wrong`.
struct Judged {
  std::string kernel;
  std::string text;
  std::string right;
  std::string wrong;
};

class UserValues : public ::testing::TestWithParam<Judged> {};

TEST_P(UserValues, AreJudged) {
  auto [kernel, text, right, wrong] = GetParam();
  const std::uint64_t large = 0xFFFF'FFFF'FFFF'FF00;
  write_file("large.npy", npy_file("<u8", "2,", bytes<std::uint64_t>({large, large + 1})));
  write_png<std::uint8_t>("a.png", PNG_FORMAT_GRAY, {51, 255});
  write_test("t", kernel, text);
  const Outcome run = clvet("check t.toml");
  EXPECT_EQ(run.status, 0) << run.text();
  write_test("t", kernel, text.replace(text.find(right), right.size(), wrong));
  EXPECT_EQ(broken(clvet("check t.toml")), "values");
  EXPECT_EQ(reproduce("t.toml/check=values"), 1);
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, UserValues,
    ::testing::Values(
        Judged{"count",
               "global = 2\nlocal = 1\n[arguments]\n"
               "out = { output = 'ulong', size = 2, expect_file = 'large.npy' }\n"
               "first = { scalar = 'ulong', value = '0xFFFFFFFFFFFFFF00' }",
               "FF00", "FF01"},
        Judged{"scale3",
               "global = 5\nlocal = 1\n[arguments]\n"
               "points = { in_out = 'float3', size = 5, expect = 'points[i] * (lane + 1)' }\n"
               "factor = { scalar = 'float3', values = [1, 2, 3] }",
               "3]", "4]"},
        Judged{"to_half",
               "global = 40\nlocal = 1\n[arguments]\nin = { input = 'float', size = 40, edges = "
               "'all' }\n"
               "out = { output = 'half', size = 40, expect = 'in[i]' }",
               "'in[i]'", "'in[i] * 1.001'"},
        Judged{"pixels",
               "global = [2, 1]\nlocal = [1, 1]\n[arguments]\n"
               "in = { input = 'image2d', size = [2, 1], file = 'a.png' }\n"
               "sampler = { sampler = 'nearest', address = 'clamp_to_edge' }\n"
               "out = { output = 'float4', size = [2, 1], expect = 'in[1, row, lane]', ulps = 2 }\n"
               "shift = { scalar = 'int', value = 1 }",
               "clamp_to_edge", "clamp"},
        Judged{"paint",
               "global = [9, 4]\nlocal = [1, 1]\n[arguments]\n"
               "in = { input = 'float4', size = [9, 4], random = [-1, 2] }\n"
               "out = { output = 'image2d', order = 'rgba', size = [9, 4], expect = 'in[i]' }",
               "rgba", "bgra"}),
    [](const auto& test) { return test.param.kernel; });

TEST(UserFile, ThatDoesNotFitItsArgumentIsRefused) {
  write_file("a.npy", npy_file("<f4", "2, 3", std::string(24, '\0')));
  write_file("cut.npy", npy_file("<f4", "2, 3", std::string(23, '\0')));
  write_file("a.bin", "12345");
  write_file("text.png", "This is not a picture.");
  write_png<std::uint8_t>("a.png", PNG_FORMAT_RGB, {1, 2, 3, 4, 5, 6});
  const std::vector<std::pair<std::string, std::string>> causes = {
      {"'float', size = [2, 3], file = 'a.npy'", "it is 3x2, with NumPy's last axis first"},
      {"'float', size = 6, file = 'cut.npy'", "promises 24 bytes of data, and it has 23"},
      {"'float', size = 1, file = 'a.bin'", "it has 5 bytes"},
      {"'float', size = 1, file = 'absent.bin'", "No such file"},
      {"'uchar4', size = 2, file = 'text.png'", "cannot be read as a PNG"},
      {"'uchar4', size = 3, file = 'a.png'", "it is 2x1"},
      {"'uchar', size = 2, file = 'a.png'", "it is in colour"},
      {"'float', size = 6, expect_file = 'a.npy'", "random inputs"}};
  for (const auto& [keys, cause] : causes) {
    write_test("t", "twice", "global = 1\n[arguments]\na = { in_out = " + keys + " }");
    const Outcome run = clvet("list t.toml");
    EXPECT_EQ(run.status, 2) << keys;
    EXPECT_THAT(run.err, AllOf(HasSubstr("t.toml:5: arguments.a."), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace clvet::testing
