#include "fuzz/parsers.hpp"

#include <numeric>

#include "suites/user/npy.hpp"
#include "support/property.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

std::size_t any_up_to(std::size_t most) {
  return any_between(0, static_cast<int>(most));
}

// A sample with a few stretches cut out, or replaced by a byte or by another stretch.
std::string damaged(const Strings& samples) {
  const std::string& sample = samples[any_up_to(samples.size() - 1)];
  std::string text = sample;
  for (int edits = any_between(1, 3); edits > 0; --edits) {
    const std::size_t from = any_up_to(sample.size());
    const Strings patches = {"", std::string(1, static_cast<char>(any_between(0, 255))),
                             sample.substr(from, any_up_to(8))};
    const std::size_t place = any_up_to(text.size());
    const std::size_t size = any_up_to(4);
    text.replace(place, size, patches[any_up_to(2)]);
  }
  return text;
}

class Parsing : public ::testing::TestWithParam<Parser> {};

TEST_P(Parsing, TakesOrRefusesAnyDamagedInput) {
  for (const std::string& sample : GetParam().samples) {
    EXPECT_TRUE(GetParam().takes(sample)) << sample;
  }
  std::array<int, 2> outcomes = {};
  expect_property([&] { ++outcomes.at(GetParam().takes(damaged(GetParam().samples))); });
  EXPECT_GT(outcomes[0], 0);
  EXPECT_GT(outcomes[1], 0);
}

INSTANTIATE_TEST_SUITE_P(Ours, Parsing, ::testing::ValuesIn(parsers()),
                         [](const auto& test) { return test.param.name; });

TEST(Npy, GivesTheSameNumbersInAnyOrderOfBytesOrAxes) {
  expect_property([] {
    const Extents shape = {1 + any_up_to(3), 1 + any_up_to(3), 1 + any_up_to(3)};
    const bool is_big = any_between(0, 1) == 1;
    const bool is_fortran = any_between(0, 1) == 1;
    const int version = any_between(1, 3);
    std::string data(2 * product(shape), '\0');
    for (std::size_t number = 0; number < product(shape); ++number) {
      const std::size_t i = number / shape[2] / shape[1];
      const std::size_t j = number / shape[2] % shape[1];
      const std::size_t k = number % shape[2];
      const std::size_t place = is_fortran ? i + shape[0] * (j + shape[1] * k) : number;
      data[2 * place + (is_big ? 1 : 0)] = static_cast<char>(number);
    }
    const Array array = user_suite::parse_npy(
        npy_file(is_big ? ">u2" : "<u2", fmt::format("{}, {}, {}", shape[0], shape[1], shape[2]),
                 data, is_fortran, version));
    RC_ASSERT(array.extents == Extents(shape.rbegin(), shape.rend()));
    for (std::size_t number = 0; number < array.count(); ++number) {
      RC_ASSERT(array.number(number) == static_cast<double>(number));
    }
  });
}

}  // namespace
}  // namespace clvet::testing
