#include <gmock/gmock.h>

#include "harness/c_text.hpp"
#include "harness/measure.hpp"
#include "harness/operand.hpp"
#include "numeric/random.hpp"
#include "numeric/statistics.hpp"
#include "report/summary.hpp"
#include "support/program.hpp"

namespace clvet {
namespace {

using ::testing::HasSubstr;

TEST(Operand, FindsAChangeToAnyByteThatIsNotAnOutputElement) {
  const BufferLayout shape = {
      .element_size = 2, .offset = 3, .extents = {2, 2, 1}, .strides = {2, 5, 0}, .tail = 2};
  const std::array elements = {3U, 5U, 8U, 10U};
  for (const Role role : {Role::input, Role::output}) {
    Operand operand("x", role, shape, nullptr);
    for (std::size_t byte = 0; byte < 26; ++byte) {
      operand.upload();
      ASSERT_FALSE(operand.find_damage());
      operand.host()[byte] ^= std::byte{1};
      EXPECT_EQ(operand.find_damage().has_value(),
                role == Role::input || !contains(elements, byte / 2))
          << byte;
    }
  }
}

// Stored seeds, and so baselines, depend on these.
TEST(Random, IsTheSameOnEveryHost) {
  EXPECT_EQ(derive_seed(0, ""), 0xEF46DB3751D8E999);
  Random random(42);
  EXPECT_EQ(random.bits(), 0xC2F57BD6);
  EXPECT_EQ(random.bits(), 0x6B07C4A9);
}

TEST(Statistics, AnOutlierMovesNeitherTheMedianNorItsInterval) {
  const std::vector<double> samples = {100, 101, 99, 100, 5000, 100, 102, 98, 100, 101, 99};
  EXPECT_EQ(median(samples), 100);
  EXPECT_DOUBLE_EQ(spread(samples), 0.0075);
  EXPECT_DOUBLE_EQ(median_uncertainty(samples), 0.015);
  EXPECT_EQ(median_uncertainty({1, 1, 1, 1}), HUGE_VAL);
}

TEST(Rounds, StopWhenSteadyOrOutOfTimeButNeverTooSoon) {
  EXPECT_FALSE(enough_rounds(4, 1000, true));
  EXPECT_FALSE(enough_rounds(8, 0.1, true));
  EXPECT_TRUE(enough_rounds(9, 0.1, true));
  EXPECT_FALSE(enough_rounds(50, 0.1, false));
  EXPECT_TRUE(enough_rounds(5, 1000, false));
  EXPECT_FALSE(is_steady({1, 2, 1, 2, 1, 2, 1, 2, 1}));
  EXPECT_TRUE(is_steady({1, 1, 1, 1, 1, 1, 1, 1, 1}));
}

TEST(TimingTable, GivesRatesSharesAndSpeedUps) {
  const auto timed = [](const char* impl, double kernel, double full) {
    return Record{.id = CaseId("color/x/size=9"),
                  .impl = impl,
                  .timing = Timing{{.bytes = 1e6}, {kernel}, {full}, {8e-5}, {}, 0, true}};
  };
  std::string table = format_timings({timed("ours", 1e-4, 2e-3), timed("peer", 2.5e-4, 3e-3)});
  table.erase(
      std::unique(table.begin(), table.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      table.end());
  EXPECT_THAT(table, HasSubstr("9 ours 100 us 0% 10.0 80% 2.00 ms 0%"));
  EXPECT_THAT(table, HasSubstr(" peer 250 us 0% 2.50x 4.00 32% 3.00 ms 0% 1.50x"));
}

TEST(TimingTable, GivesEachFamilysMeanAndWorstShape) {
  std::vector<Record> records;
  for (const auto& [size, burst] : {std::pair("1", 5e-6), {"2", 4e-5}, {"3", 4e-5}}) {
    const CaseId id(std::string("blas/shapes/family=thin/routine=gemm/type=f16/size=") + size);
    records.push_back({.id = id, .impl = "ours", .timing = Timing{{}, {1}, {1}, {}, {1e-5}}});
    records.push_back({.id = id, .impl = "peer", .timing = Timing{{}, {1}, {1}, {}, {burst}}});
  }
  EXPECT_THAT(format_timings(records),
              ::testing::ContainsRegex("thin +ours +peer +3 .* 2.00x +gemm f16 1 0.50x"));
}

TEST(Bursts, AreLongerForShorterCalls) {
  std::vector<std::size_t> counts;
  for (const double alone : {1e-6, 1.5e-3, 1.0}) {
    take_burst_sample([&](std::size_t calls) { counts.push_back(calls); }, alone);
  }
  EXPECT_THAT(counts, ::testing::ElementsAre(200, 4));
}

TEST(Text, StaysTextInCAndInTheShell) {
  const std::string awkward =
      "a \"b\" 'c' \\ ?\?/ %s */ $(echo x) `y` \xC3\xA9\x01"
      "7\nz";
  testing::write_file("text.c", "#include <stdio.h>\nint main(void) { fputs(" + c_string(awkward) +
                                    ", stdout); }\n");
  EXPECT_EQ(testing::shell("cc -std=c99 text.c && ./a.out").out, awkward);
  EXPECT_EQ(testing::shell("printf %s " + shell_quote(awkward)).out, awkward);
}

}  // namespace
}  // namespace clvet
