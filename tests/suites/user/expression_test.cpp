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

TEST(Expression, HasExactIntegersBitOperationsAndSums) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, std::string>>{
           {"0x7FFFFFFFFFFFFFFF - 1", "9223372036854775806"},
           {"-2^63", "-9223372036854775808"},
           {"2^53 + 1 > 2^53", "1"},
           {"2.0^53 + 1 > 2^53", "0"},
           {"(2^63 + 2) / 2", "4611686018427387905"},
           {"ulong(0xFFFFFFFFFFFFFFFFul * 0xFFFFFFFFFFFFFFFD)", "3"},
           {"0xFFFFFFFFFFFFFFFF * 0xFFFFFFFFFFFFFFFD % 2^64", "3"},
           {"0xFFFFFFFFFFFFFFFF * 0xFFFFFFFFFFFFFFFD & 0xF", "3"},
           {"mul_hi(0xFFFFFFFFFFFFFFFF, 0xFFFFFFFFFFFFFFFD)", "18446744073709551612"},
           {"mul_hi(-1, 2)", "-1"},
           {"1 | 6 & 3 << 1 + 0", "7"},
           {"xor(5, 3, 8) + ~0 + !0 + !7", "14"},
           {"-7 >> 1", "-4"},
           {"div(-7, 2)", "-3"},
           {"char(200) + uchar(-1) + int(2.9)", "201"},
           {"popcount(ulong(-1))", "64"},
           {"as_uint(1) + as_float(0x40000000)", "1065353218"},
           {"1 / (0 * -3)", "-inf"},
           {"sum(k in 0:n, k * k)", "5"},
           {"sum(a in 0:n, sum(b in 0:a + 1, a * b))", "7"},
           {"sum(a in 0:n, sum(b in 0:n, b))", "9"},
           {"max(k in -2:n, -k) + min(k in 1:n, k) + product(k in 1:5, k)", "27"},
           {"sum(k in n:0, 1) + product(k in 0:0, 5)", "1"},
           {"sum(k in n > 2 ? 1 : 0:n, k)", "3"}}) {
    EXPECT_EQ(evaluate_exactly({text}, {.numbers = {{"n", Number::integer(3)}}}).str(), value)
        << text;
  }
}

TEST(Expression, ThatIsMalformedIsRefusedWithItsCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"(n", "')' is missing"},
           {"n)", "unexpected ')'"},
           {"n n", "unexpected 'n'"},
           {"1 ? 2", "':' is missing"},
           {"pow(2)", "pow takes 2 arguments"},
           {"n $ 1", "'$'"},
           {"n / 2 & 1", "1.5 is not a whole number"},
           {"1 << 127", "a shift by 127"},
           {"div(1, 0)", "divides by zero"},
           {"(2^100 * 2^100) % 7", "wrap it first"},
           {"sum(k in 0:2^40, k)", "more than 2^30 terms"},
           {"sum(k in 0, k)", "unexpected ','"},
           {"size(x)", "is not known here"},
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
