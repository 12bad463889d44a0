#include "suites/user/expression.hpp"

#include <bit>
#include <cmath>
#include <memory>
#include <numeric>

#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// Both keep the recursion of parsing and of evaluating within the stack.
constexpr std::size_t most_characters = 20'000;
constexpr int most_levels = 300;

using NumberRef = const Number&;

Number truth(bool holds) {
  return Number::integer(holds ? 1 : 0);
}

Number reinterpret(NumberRef number, const ScalarType& from, const ScalarType& to) {
  std::array<std::byte, sizeof(double)> lane{};
  number.cast(from).store(from, lane.data());
  return Number::load(to, lane.data());
}

Number divide_up(NumberRef x, NumberRef y) {
  const Number one = Number::integer(1);
  const bool is_exact = x.is_integer() && y.is_integer() && x.real() > 0 && y.real() > 0;
  return is_exact ? (x - one).quotient(y) + one
                  : (x / y).rounded([](double real) { return std::ceil(real); });
}

struct Function {
  std::string_view name;
  std::size_t arity;  // 0 for any number, which are taken two at a time
  Number (*apply)(NumberRef x, NumberRef y, NumberRef z);
};

#define FUNCTION(name, arity, formula)                                 \
  Function {                                                           \
#name, arity,                                                      \
        [](NumberRef x, [[maybe_unused]] NumberRef y,                  \
           [[maybe_unused]] NumberRef z) -> Number { return formula; } \
  }
#define UNARY(name) FUNCTION(name, 1, std::name(x.real()))
#define ROUNDING(name) FUNCTION(name, 1, x.rounded([](double real) { return std::name(real); }))
#define CAST(name, type) FUNCTION(name, 1, x.cast(scalar::type))

// clang-format off
constexpr std::array functions = {
    UNARY(sqrt), UNARY(exp), UNARY(log), UNARY(log2), UNARY(log10), UNARY(erf),
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan),
    UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh),
    ROUNDING(floor), ROUNDING(ceil), ROUNDING(trunc), ROUNDING(round), ROUNDING(rint),
    CAST(char, i8), CAST(uchar, u8), CAST(short, i16), CAST(ushort, u16), CAST(int, i32),
    CAST(uint, u32), CAST(long, i64), CAST(ulong, u64), CAST(half, f16), CAST(float, f32),
    CAST(double, f64),
    FUNCTION(as_uint, 1, reinterpret(x, scalar::f32, scalar::u32)),
    FUNCTION(as_float, 1, reinterpret(x, scalar::u32, scalar::f32)),
    FUNCTION(as_ulong, 1, reinterpret(x, scalar::f64, scalar::u64)),
    FUNCTION(as_double, 1, reinterpret(x, scalar::u64, scalar::f64)),
    FUNCTION(abs, 1, std::signbit(x.real()) ? -x : x),
    FUNCTION(sign, 1, truth(x.real() > 0) - truth(x.real() < 0)),
    FUNCTION(popcount, 1, Number::integer(std::popcount(static_cast<std::uint64_t>(x.low_bits())))),
    FUNCTION(pow, 2, x.power(y)),
    FUNCTION(atan2, 2, std::atan2(x.real(), y.real())),
    FUNCTION(div, 2, x.quotient(y)),
    FUNCTION(mul_hi, 2, x.high_product(y)),
    FUNCTION(div_up, 2, divide_up(x, y)),
    FUNCTION(round_up, 2, divide_up(x, y) * y),
    FUNCTION(clamp, 3, std::min(std::max(x, y), z)),
    FUNCTION(xor, 0, x.exclusive_or(y)),
    FUNCTION(sum, 0, x + y),
    FUNCTION(product, 0, x * y),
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
      return [a = std::move(left), b = std::move(right)]() -> Number { return formula; }; \
    }                                                                                     \
  }

constexpr int sign_precedence = 8;  // so -x^2 is -(x^2)
constexpr int power_precedence = 9;

bool is_at_most(NumberRef a, NumberRef b) {
  return a < b || a == b;
}

// A sign comes before any that is the start of it.
constexpr std::array operators = {OPERATOR("||", 1, truth(a().is_true() || b().is_true())),
                                  OPERATOR("&&", 2, truth(a().is_true() && b().is_true())),
                                  OPERATOR("|", 3, a() | b()),
                                  OPERATOR("&", 4, a() & b()),
                                  OPERATOR("<<", 6, a() << b()),
                                  OPERATOR(">>", 6, a() >> b()),
                                  OPERATOR("==", 5, truth(a() == b())),
                                  OPERATOR("!=", 5, truth(a() != b())),
                                  OPERATOR("<=", 5, truth(is_at_most(a(), b()))),
                                  OPERATOR(">=", 5, truth(is_at_most(b(), a()))),
                                  OPERATOR("<", 5, truth(a() < b())),
                                  OPERATOR(">", 5, truth(b() < a())),
                                  OPERATOR("+", 7, a() + b()),
                                  OPERATOR("-", 7, a() - b()),
                                  OPERATOR("*", 8, a() * b()),
                                  OPERATOR("/", 8, a() / b()),
                                  OPERATOR("%", 8, a() % b()),
                                  OPERATOR("^", power_precedence, a().power(b()))};

#undef OPERATOR
#undef CAST
#undef ROUNDING
#undef UNARY
#undef FUNCTION

Expression call_of(const Function& function, std::vector<Expression> arguments) {
  if (function.arity != 0 && arguments.size() != function.arity) {
    throw std::invalid_argument(
        fmt::format("{} takes {}", function.name, counted(function.arity, "argument")));
  }
  return [&function, all = std::move(arguments)] {
    const auto at = [&](std::size_t i) { return i < all.size() ? all[i]() : Number(); };
    const auto fold = [&](NumberRef so_far, const Expression& next) {
      return function.apply(so_far, next(), {});
    };
    return function.arity != 0 ? function.apply(at(0), at(1), at(2))
                               : std::accumulate(all.begin() + 1, all.end(), at(0), fold);
  };
}

// A function over a range, as in sum(k in 0:n, x[k]).
struct Reduction {
  const Function* function;
  std::uint64_t* terms;
  std::string name = {};
  Number counter = {};
  Expression first = {};
  Expression end = {};
  Expression term = {};
  // The names from outside that it reads, with their values when `result` was worked out. A row's
  // sum is then not worked out again for each element of the row.
  std::vector<std::pair<const Number*, Number>> inputs = {};
  std::optional<Number> result = {};

  Number operator()() {
    for (auto& [now, then] : inputs) {
      if (*now != then) {
        then = *now;
        result.reset();
      }
    }
    return *(result = result ? result : work_out());
  }

  Number work_out() {
    const Number::Wide from = first().whole();
    const Number::Wide to = end().whole();
    if (to <= from) {
      return of_nothing();
    }
    if (static_cast<double>(to) - static_cast<double>(from) + static_cast<double>(*terms) >
        most_terms) {
      throw TooManyTerms();
    }
    *terms += static_cast<std::uint64_t>(to - from);
    Number so_far;
    for (Number::Wide k = from; k < to; ++k) {
      counter = Number::integer(k);
      so_far = k == from ? term() : function->apply(so_far, term(), {});
    }
    return so_far;
  }

  Number of_nothing() const {
    if (function->name == "min" || function->name == "max") {
      return function->name == "min" ? HUGE_VAL : -HUGE_VAL;
    }
    return truth(function->name == "product");
  }
};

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
            no = nested([&] { return conditional(); })] { return test().is_true() ? yes() : no(); };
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
    if (take("~")) {
      return [inner = binary(sign_precedence)] { return inner().exclusive_or(-truth(true)); };
    }
    if (take("!")) {
      return [inner = binary(sign_precedence)] { return truth(!inner().is_true()); };
    }
    const std::string name = take_name();
    if (name.empty()) {
      return number();
    }
    return take("(") ? call(name) : variable(name);
  }

  std::string take_name() {
    rest_ = trim(rest_);
    const std::string name(rest_.begin(), std::ranges::find_if_not(rest_, is_identifier_letter));
    rest_.remove_prefix(is_identifier(name) ? name.size() : 0);
    return is_identifier(name) ? name : "";
  }

  // Takes a name with any fields, and adds its indices: p[i].v[k] is p.v[i, k].
  std::string with_fields(std::string name, std::vector<Expression>& indices) {
    for (;;) {
      if (take("[")) {
        std::ranges::move(list_until("]"), std::back_inserter(indices));
      } else if (take(".")) {
        name += "." + take_name();
      } else {
        return name;
      }
    }
  }

  Expression variable(const std::string& first) {
    std::vector<Expression> indices;
    const std::string name = with_fields(first, indices);
    if (!indices.empty()) {
      return names_.element(name, std::move(indices));
    }
    const auto owner = std::find_if(open_.rbegin(), open_.rend(),
                                    [&](const Reduction* one) { return one->name == name; });
    const Number* value = owner != open_.rend() ? &(*owner)->counter : names_.value(name);
    for (auto inner = open_.rbegin(); inner != owner; ++inner) {
      (*inner)->inputs.emplace_back(value, *value);
    }
    return [value] { return *value; };
  }

  Expression call(const std::string& name) {
    if (name == "size") {
      return size();
    }
    const Function* function = find_named(functions, name);
    if (function == nullptr) {
      throw std::invalid_argument(unknown_name("function", name, names_of(functions)));
    }
    const std::string_view arguments = rest_;
    if (const std::string counter = take_name();
        function->arity == 0 && !counter.empty() && take_name() == "in") {
      return reduction(*function, counter);
    }
    rest_ = arguments;
    return call_of(*function, list_until(")"));
  }

  Expression reduction(const Function& function, const std::string& counter) {
    const auto state = std::make_shared<Reduction>(Reduction{&function, names_.terms});
    open_.push_back(state.get());
    state->first = conditional();
    require(":");
    state->end = conditional();
    require(",");
    state->name = counter;
    state->term = conditional();
    require(")");
    open_.pop_back();
    return [state] { return (*state)(); };
  }

  // size(x) counts the elements of an array, and size(x, 0) those of one dimension.
  Expression size() {
    const Extents extents = names_.extents(take_name());
    const Expression axis = take(",") ? conditional() : Expression();
    require(")");
    return [=] {
      if (!axis) {
        return Number::integer(product(extents));
      }
      const Number::Wide wanted = axis().whole();
      if (wanted < 0 || wanted > 2) {
        throw std::domain_error("size counts dimensions from 0 to 2");
      }
      const auto place = static_cast<std::size_t>(wanted);
      return Number::integer(place < extents.size() ? extents[place] : 1);
    };
  }

  Expression number() {
    if (rest_.empty() || !contains(std::string_view("0123456789."), rest_.front())) {
      throw unexpected();
    }
    // The view lies in a string, so strtod stops at its end or at white space before that.
    char* last = nullptr;
    const Number value = Number::parse(rest_.data(), &last);
    if (last == rest_.data() || !std::isfinite(value.real())) {
      throw std::invalid_argument("a number in it is malformed or too large");
    }
    // As in C, and with the f, u or l that a kernel's author is used to.
    const bool is_float = *last == 'f';
    rest_.remove_prefix(last - rest_.data() + (is_float ? 1 : 0));
    if (value.is_integer() && !is_float) {
      rest_.remove_prefix(
          std::min({rest_.find_first_not_of("uUlL"), rest_.size(), std::size_t{3}}));
    }
    return [rounded = is_float ? value.cast(scalar::f32) : value] { return rounded; };
  }

  std::string_view rest_;
  const Names& names_;
  int level_ = 0;
  std::vector<Reduction*> open_;  // those that enclose what is being parsed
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
