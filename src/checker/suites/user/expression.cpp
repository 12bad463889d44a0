#include "suites/user/expression.hpp"

#include <cmath>
#include <numeric>

#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// Both keep the recursion of parsing and of evaluating within the stack.
constexpr std::size_t most_characters = 20'000;
constexpr int most_levels = 300;

struct Function {
  std::string_view name;
  std::size_t arity;  // 0 for any number, which are taken two at a time
  double (*apply)(double x, double y, double z);
};

#define FUNCTION(name, arity, formula)                              \
  Function {                                                        \
#name, arity,                                                   \
        [](double x, [[maybe_unused]] double y,                     \
           [[maybe_unused]] double z) -> double { return formula; } \
  }
#define UNARY(name) FUNCTION(name, 1, std::name(x))

// clang-format off
constexpr std::array functions = {
    UNARY(abs), UNARY(sqrt), UNARY(exp), UNARY(log), UNARY(log2), UNARY(log10), UNARY(erf),
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan),
    UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh),
    UNARY(floor), UNARY(ceil), UNARY(trunc), UNARY(round), UNARY(rint),
    FUNCTION(sign, 1, x < 0 ? -1 : (x > 0 ? 1 : 0)),
    FUNCTION(float, 1, static_cast<float>(x)),
    FUNCTION(pow, 2, std::pow(x, y)),
    FUNCTION(atan2, 2, std::atan2(x, y)),
    FUNCTION(div_up, 2, std::ceil(x / y)),
    FUNCTION(round_up, 2, std::ceil(x / y) * y),
    FUNCTION(clamp, 3, std::min(std::max(x, y), z)),
    FUNCTION(min, 0, std::min(x, y)),
    FUNCTION(max, 0, std::max(x, y))};
// clang-format on

struct Operator {
  std::string_view sign;
  int precedence;
  Expression (*join)(Expression a, Expression b);
};

#define OPERATOR(sign, precedence, formula)                                               \
  Operator {                                                                              \
    sign, precedence, [](Expression left, Expression right) -> Expression {               \
      return [a = std::move(left), b = std::move(right)]() -> double { return formula; }; \
    }                                                                                     \
  }

constexpr int sign_precedence = 5;  // so -x^2 is -(x^2)
constexpr int power_precedence = 6;

// A sign comes before any that is the start of it.
constexpr std::array operators = {OPERATOR("||", 1, a() != 0 || b() != 0),
                                  OPERATOR("&&", 2, a() != 0 && b() != 0),
                                  OPERATOR("==", 3, a() == b()),
                                  OPERATOR("!=", 3, a() != b()),
                                  OPERATOR("<=", 3, a() <= b()),
                                  OPERATOR(">=", 3, a() >= b()),
                                  OPERATOR("<", 3, a() < b()),
                                  OPERATOR(">", 3, a() > b()),
                                  OPERATOR("+", 4, a() + b()),
                                  OPERATOR("-", 4, a() - b()),
                                  OPERATOR("*", 5, a() * b()),
                                  OPERATOR("/", 5, a() / b()),
                                  OPERATOR("%", 5, std::fmod(a(), b())),
                                  OPERATOR("^", power_precedence, std::pow(a(), b()))};

#undef OPERATOR
#undef UNARY
#undef FUNCTION

Expression call_of(const Function& function, std::vector<Expression> arguments) {
  if (function.arity != 0 && arguments.size() != function.arity) {
    throw std::invalid_argument(
        fmt::format("{} takes {}", function.name, counted(function.arity, "argument")));
  }
  return [&function, all = std::move(arguments)] {
    const auto at = [&](std::size_t i) { return i < all.size() ? all[i]() : 0; };
    const auto fold = [&](double so_far, const Expression& next) {
      return function.apply(so_far, next(), 0);
    };
    return function.arity != 0 ? function.apply(at(0), at(1), at(2))
                               : std::accumulate(all.begin() + 1, all.end(), at(0), fold);
  };
}

// By precedence climbing. Each method throws std::invalid_argument.
class ExpressionParser {
 public:
  ExpressionParser(const std::string& text, const Names& names) : rest_(text), names_(names) {}

  Expression whole() {
    if (rest_.size() > most_characters) {
      throw std::invalid_argument(fmt::format("it is longer than {} characters", most_characters));
    }
    Expression expression = conditional();
    if (take(",")) {
      throw std::invalid_argument(
          "it has a comma; for several dimensions write a list, as in [\"a\", \"b\"]");
    }
    return rest_.empty() ? expression : throw unexpected();
  }

 private:
  bool take(std::string_view sign) {
    rest_ = trim(rest_);
    const bool is_next = rest_.starts_with(sign);
    rest_.remove_prefix(is_next ? sign.size() : 0);
    return is_next;
  }

  std::invalid_argument unexpected() const {
    if (rest_.starts_with('=')) {
      return std::invalid_argument("write == to compare");
    }
    return std::invalid_argument(
        rest_.empty() ? "unexpected end of expression"
                      : fmt::format("unexpected '{}'", rest_.substr(0, rest_.find(' '))));
  }

  void require(std::string_view sign) {
    if (!take(sign)) {
      throw rest_.empty() ? std::invalid_argument(fmt::format("'{}' is missing", sign))
                          : unexpected();
    }
  }

  template <class Parse>
  Expression nested(Parse parse) {
    if (++level_ > most_levels) {
      throw std::invalid_argument(fmt::format("it is nested more than {} deep", most_levels));
    }
    Expression inner = parse();
    --level_;
    return inner;
  }

  Expression conditional() {
    Expression condition = binary(0);
    if (!take("?")) {
      return condition;
    }
    Expression if_so = nested([&] { return conditional(); });
    require(":");
    return [test = std::move(condition), yes = std::move(if_so),
            no = nested([&] { return conditional(); })] { return test() != 0 ? yes() : no(); };
  }

  // With the operators that bind more tightly than `floor`.
  Expression binary(int floor) {
    Expression left = nested([&] { return operand(); });
    for (;;) {
      const auto* next = std::ranges::find_if(
          operators, [&](const Operator& one) { return trim(rest_).starts_with(one.sign); });
      if (next == operators.end() || next->precedence <= floor) {
        return left;
      }
      take(next->sign);
      // Powers group from the right.
      const int inner = next->precedence - (next->precedence == power_precedence ? 1 : 0);
      left = next->join(std::move(left), nested([&] { return binary(inner); }));
    }
  }

  std::vector<Expression> list_until(std::string_view closing) {
    std::vector<Expression> items;
    do {
      items.push_back(conditional());
    } while (take(","));
    require(closing);
    return items;
  }

  Expression operand() {
    if (take("-")) {
      return [inner = binary(sign_precedence)] { return -inner(); };
    }
    if (take("+")) {
      return binary(sign_precedence);
    }
    if (take("(")) {
      Expression inner = conditional();
      require(")");
      return inner;
    }
    std::size_t length = 0;
    while (length < rest_.size() &&
           is_identifier((length > 0 ? "_" : "") + std::string(1, rest_[length]))) {
      ++length;
    }
    if (length == 0) {
      return number();
    }
    const std::string name(rest_.substr(0, length));
    rest_.remove_prefix(length);
    if (take("(")) {
      const Function* function = find_named(functions, name);
      return function != nullptr
                 ? call_of(*function, list_until(")"))
                 : throw std::invalid_argument(unknown_name("function", name, names_of(functions)));
    }
    return take("[") ? names_.element(name, list_until("]")) : names_.value(name);
  }

  Expression number() {
    if (rest_.empty() || !contains(std::string_view("0123456789."), rest_.front())) {
      throw unexpected();
    }
    // The view lies in a string, so strtod stops at its end or at white space before that.
    char* last = nullptr;
    const double value = std::strtod(rest_.data(), &last);
    if (last == rest_.data() || !std::isfinite(value)) {
      throw std::invalid_argument("a number in it is malformed or too large");
    }
    // As in C, and with the f that a kernel's author is used to.
    const bool is_float = *last == 'f';
    rest_.remove_prefix(last - rest_.data() + (is_float ? 1 : 0));
    return [rounded = is_float ? double{static_cast<float>(value)} : value] { return rounded; };
  }

  std::string_view rest_;
  const Names& names_;
  int level_ = 0;
};

}  // namespace

Expression parse_expression(const Text& text, const Names& names) {
  try {
    return ExpressionParser(text.text, names).whole();
  } catch (const std::invalid_argument& error) {
    text.refuse(fmt::format("in '{}': {}", text.text.substr(0, 200), error.what()));
  }
}

}  // namespace clvet::user_suite
