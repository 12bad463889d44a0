#include <gmock/gmock.h>

#include "suites/user/formula.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

double value_of_expression(const std::string& text) {
  return evaluate({text}, {.numbers = {{"n", 3}, {"pi", 4}}});
}

TEST(Expression, HasThePrecedenceOfFormatOne) {
  for (const auto& [text, value] :
       std::vector<std::pair<std::string, double>>{{"1 + 2 * n", 7},
                                                   {"-n^2", -9},
                                                   {"2^n^2", 512},
                                                   {"2^-1 * 4", 2},
                                                   {"2 * -n", -6},
                                                   {"8 - 2 - 1", 5},
                                                   {"8 / 4 / 2", 1},
                                                   {"-7 % n", -1},
                                                   {"1 + 7 % 4 * 2", 7},
                                                   {"1 < 2 == 1", 1},
                                                   {"2 == 2 < 1", 0},
                                                   {"1 || 0 && 0", 1},
                                                   {"0.5 && n", 1},
                                                   {"n > 2 ? 1 : n > 1 ? 2 : 3", 1},
                                                   {"0 ? 1 : 0 ? 2 : 3", 3},
                                                   {"nan ? 1 : 2", 1},
                                                   {"min(4, n, 5) + max(1)", 4},
                                                   {"clamp(9, 0, n)", 3},
                                                   {"round_up (n, 8)", 8},
                                                   {"rint(2.5) + round(2.5)", 5},
                                                   {"sign(-n)", -1},
                                                   {"log(exp(1))", 1},
                                                   {"pi", 4},
                                                   {"0x10 +\n\t.5e1", 21},
                                                   {"0.1f", double{0.1F}},
                                                   {" +n ", 3}}) {
    EXPECT_EQ(value_of_expression(text), value) << text;
  }
}

TEST(Expression, ThatIsMalformedIsRefusedWithItsCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"(n", "')' is missing"},
           {"n)", "unexpected ')'"},
           {"n n", "unexpected 'n'"},
           {"1 ? 2", "':' is missing"},
           {"pow(2)", "pow takes 2 arguments"},
           {"n & 1", "'&'"},
           {"1e999", "too large"},
           {"n[0]", "only `expect`"},
           {"", "unexpected end"},
           {std::string(5000, '(') + "1", "nested"},
           {std::string(5000, '-') + "1", "nested"},
           {std::string(30000, '1') + "n", "longer than"}}) {
    EXPECT_THAT([&source = text] { value_of_expression(source); },
                ::testing::ThrowsMessage<UsageError>(::testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace clvet::user_suite
