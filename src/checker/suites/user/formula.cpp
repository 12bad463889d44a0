#include "suites/user/formula.hpp"

#include <muParserDLL.h>
#include <muParserDef.h>

#include <deque>
#include <functional>
#include <numbers>

#include "platform/shared_library.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet::user_suite {
namespace {

// muparser brings the system's C++ runtime, so it is loaded only once a worker has its driver.
const SharedLibrary& muparser() {
  try {
    static const SharedLibrary library("", {"libmuparser.so.2"});
    return library;
  } catch (const Skip& missing) {
    throw std::runtime_error(std::string("test files need muparser: ") + missing.what());
  }
}

#define MUPARSER(function) muparser().get<decltype(function)>(#function)

template <class Function>
struct Named {
  const char* name;
  Function function;
};

constexpr std::array<Named<muFun1_t>, 7> unary = {{
    {"floor", [](double x) { return std::floor(x); }},
    {"ceil", [](double x) { return std::ceil(x); }},
    {"trunc", [](double x) { return std::trunc(x); }},
    {"round", [](double x) { return std::round(x); }},
    // muparser's own rounds halves up.
    {"rint", [](double x) { return std::nearbyint(x); }},
    {"erf", [](double x) { return std::erf(x); }},
    {"float", [](double x) -> double { return static_cast<float>(x); }},
}};

constexpr std::array<Named<muFun2_t>, 3> binary = {{
    {"pow", [](double x, double y) { return std::pow(x, y); }},
    {"div_up", [](double x, double unit) { return std::ceil(x / unit); }},
    {"round_up", [](double x, double unit) { return std::ceil(x / unit) * unit; }},
}};

Strings function_names() {
  Strings names = split(
      "abs sign min max clamp sqrt exp log log2 log10 sin cos tan asin acos atan "
      "atan2 sinh cosh tanh",
      ' ');
  for (const Strings& more : {names_of(unary), names_of(binary)}) {
    names.insert(names.end(), more.begin(), more.end());
  }
  return names;
}

// One expression. The user's names get a prefix, so that none collides with one of muparser's.
class Parser {
 public:
  Parser(const Text& text, const Scope& scope)
      : text_(text),
        scope_(scope),
        handle_(MUPARSER(mupCreate)(muBASETYPE_FLOAT), MUPARSER(mupRelease)) {
    for (const auto& [name, function] : unary) {
      MUPARSER(mupDefineFun1)(handle_.get(), name, function, 1);
    }
    for (const auto& [name, function] : binary) {
      MUPARSER(mupDefineFun2)(handle_.get(), name, function, 1);
    }
    const muFun3_t clamp = [](double x, double low, double high) {
      return std::min(std::max(x, low), high);
    };
    const muFun2_t remainder = [](double x, double y) { return std::fmod(x, y); };
    MUPARSER(mupDefineFun3)(handle_.get(), "clamp", clamp, 1);
    MUPARSER(mupDefineOprt)(handle_.get(), "%", remainder, mu::prMUL_DIV, muOPRT_ASCT_LEFT, 1);
    for (const auto& [name, value] :
         {std::pair("pi", std::numbers::pi), {"inf", HUGE_VAL}, {"nan", NAN}}) {
      if (double* variable = add_variable(name)) {
        *variable = value;
      }
    }
  }

  // Null if the user has taken the name.
  double* add_variable(const std::string& name) {
    return scope_.numbers.contains(name) ? nullptr : &values_[name];
  }

  // `bind` makes the first argument of `index`, for each array that the expression names. `arrays`
  // must last until it is compiled.
  using Bind = std::function<void*(const std::string& name, const Array* array)>;
  void offer_arrays(const Arrays& arrays, muMultFunUserData_t index, Bind bind) {
    arrays_ = &arrays;
    index_ = index;
    bind_ = std::move(bind);
  }

  // Once the names are added.
  void compile() {
    MUPARSER(mupSetExpr)(handle_.get(), translate().c_str());
    require_no_error();
    run();
    require_no_error();
  }

  double run() const { return evaluate_(handle_.get()); }

 private:
  void require_no_error() const {
    if (MUPARSER(mupError)(handle_.get()) != 0) {
      // Its positions are in the translated text.
      const std::string message = MUPARSER(mupGetErrorMsg)(handle_.get());
      refuse(lowercase(message.substr(0, std::min(message.find(" at "), message.find(" found")))));
    }
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    text_.refuse(fmt::format("in '{}': {}", text_.text.substr(0, 200), cause));
  }

  std::string translate_array(const std::string& name) {
    if (arrays_ == nullptr || arrays_->empty()) {
      refuse("only `expect` can index an input");
    }
    if (!arrays_->contains(name)) {
      Strings names;
      for (const auto& entry : *arrays_) {
        names.push_back(entry.first);
      }
      refuse(unknown_name("input", name, names));
    }
    std::string function = "array_" + name;
    MUPARSER(mupDefineMultFunUserData)
    (handle_.get(), function.c_str(), index_, bind_(name, arrays_->at(name)), 0);
    return function;
  }

  std::string translate_name(const std::string& name, char next) {
    if (next == '(') {
      return contains(function_names(), name)
                 ? name
                 : (refuse(unknown_name("function", name, function_names())), "");
    }
    if (next == '[') {
      return translate_array(name);
    }
    if (const auto given = scope_.numbers.find(name); given != scope_.numbers.end()) {
      values_.insert(*given);
    }
    if (const auto found = values_.find(name); found != values_.end()) {
      MUPARSER(mupDefineVar)(handle_.get(), ("value_" + name).c_str(), &found->second);
      return "value_" + name;
    }
    if (arrays_ != nullptr && arrays_->contains(name)) {
      refuse(fmt::format("{0} needs an index, as in {0}[i]", name));
    }
    if (scope_.words.contains(name)) {
      refuse(fmt::format("{} is '{}', which is not a number", name, scope_.words.at(name)));
    }
    values_.insert(scope_.numbers.begin(), scope_.numbers.end());
    Strings names;
    for (const auto& entry : values_) {
      names.push_back(entry.first);
    }
    refuse(unknown_name("name", name, names));
  }

  // muparser would take '=' as an assignment, and a comma at the top as a list.
  char translate_sign(std::size_t at, std::string& open) const {
    const std::string& text = text_.text;
    const char sign = text[at];
    const bool compares =
        (at > 0 && contains(std::string_view("<>=!"), text[at - 1])) || text[at + 1] == '=';
    if (sign == '=' && !compares) {
      refuse("write == to compare");
    }
    if (sign == ',' && open.empty()) {
      refuse("it has a comma; for several dimensions write a list, as in [\"a\", \"b\"]");
    }
    if (sign == '(' || sign == '[') {
      open += sign == '(' ? ')' : ']';
      return '(';
    }
    if (sign == ')' || sign == ']') {
      if (!open.ends_with(sign)) {
        refuse(fmt::format("'{}' closes nothing", sign));
      }
      open.pop_back();
      return ')';
    }
    return sign == '\n' || sign == '\t' ? ' ' : sign;
  }

  std::string translate() {
    const std::string& text = text_.text;
    std::string translated;
    std::string open;
    for (std::size_t at = 0; at < text.size();) {
      std::size_t end = at + 1;
      if (is_identifier(text.substr(at, 1))) {
        while (end < text.size() && is_identifier("_" + text.substr(end, 1))) {
          ++end;
        }
        const std::string name = text.substr(at, end - at);
        end = std::min(text.find_first_not_of(" \t\n", end), text.size());
        const bool is_call = text[end] == '(' || text[end] == '[';
        translated += translate_name(name, text[end]) + (is_call ? "" : " ");
      } else if (std::isdigit(static_cast<unsigned char>(text[at])) != 0 || text[at] == '.') {
        char* last = nullptr;
        const double number = std::strtod(&text[at], &last);
        if (last == &text[at] || !std::isfinite(number)) {
          refuse("a number in it is malformed or too large");
        }
        // As in C, and with the f that a kernel's author is used to.
        end = last - text.data() + (*last == 'f' ? 1 : 0);
        translated +=
            fmt::format("{} ", *last == 'f' ? double{static_cast<float>(number)} : number);
      } else {
        translated += translate_sign(at, open);
      }
      at = end;
    }
    return translated;
  }

  Text text_;
  const Scope& scope_;
  std::unique_ptr<void, decltype(&mupRelease)> handle_;
  decltype(&mupEval) evaluate_ = MUPARSER(mupEval);
  std::map<std::string, double> values_;
  const Arrays* arrays_ = nullptr;
  muMultFunUserData_t index_ = nullptr;
  Bind bind_;
};

struct Indexed {
  std::string name;
  const Array* array;
  std::string* complaint;  // nothing can be thrown through muparser

  // One index counts values. More are coordinates, and then perhaps a lane.
  std::optional<std::size_t> place(std::span<const double> indices) const {
    const std::size_t rank = array->extents.size();
    const std::size_t lanes = array->type.lanes;
    const auto fits = [](double index, std::size_t extent) {
      return index >= 0 && index < static_cast<double>(extent) && std::trunc(index) == index;
    };
    if (indices.size() == 1) {
      return fits(indices[0], array->count()) ? std::optional(static_cast<std::size_t>(indices[0]))
                                              : std::nullopt;
    }
    if (indices.size() != rank + 1 && (indices.size() != rank || lanes > 1)) {
      return std::nullopt;
    }
    const double lane = indices.size() > rank ? indices[rank] : 0;
    std::size_t element = 0;
    for (std::size_t axis = rank; axis-- > 0;) {
      if (!fits(indices[axis], array->extents[axis])) {
        return std::nullopt;
      }
      element = element * array->extents[axis] + static_cast<std::size_t>(indices[axis]);
    }
    return fits(lane, lanes) ? std::optional(element * lanes + static_cast<std::size_t>(lane))
                             : std::nullopt;
  }

  double look_up(std::span<const double> indices) const {
    const std::optional<std::size_t> index = place(indices);
    const double number = index ? array->number(*index) : 0;
    if (index && (!array->type.is_wide_integer() || std::abs(number) < 0x1p53)) {
      const double value = number / array->type.scale;
      return array->type.is_normalized() ? std::max(value, -1.0) : value;
    }
    Strings words;
    for (const double one : indices) {
      words.push_back(fmt::format("{}", one + 0.0));
    }
    *complaint =
        fmt::format("{}[{}] is ", name, join(words, ", ")) +
        (index ? "beyond 2^53, where an expression is not exact; use a reference kernel"
               : fmt::format("not among its {} element{} of {}", describe(array->extents),
                             product(array->extents) == 1 ? "" : "s", array->type.full_name()));
    return 0;
  }
};

}  // namespace

double evaluate(const Text& text, const Scope& scope) {
  // Most are a plain number or name, and a file may have thousands of cases.
  if (const auto whole = parse_unsigned(text.text)) {
    return static_cast<double>(*whole);
  }
  if (const auto found = scope.numbers.find(text.text); found != scope.numbers.end()) {
    return found->second;
  }
  Parser parser(text, scope);
  parser.compile();
  return parser.run();
}

std::string expand(const Text& text, const Scope& scope) {
  std::string expanded;
  std::string_view rest = text.text;
  for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
    const std::size_t close = rest.find('}', open);
    if (close == std::string_view::npos) {
      text.refuse("a '{' is not closed");
    }
    const Text inner = {std::string(trim(rest.substr(open + 1, close - open - 1))), text.where};
    const auto word = scope.words.find(inner.text);
    expanded += rest.substr(0, open);
    // Adding zero turns -0 into 0.
    expanded +=
        word != scope.words.end() ? word->second : fmt::format("{}", evaluate(inner, scope) + 0.0);
    rest.remove_prefix(close + 1);
  }
  return expanded += rest;
}

struct ElementFormula::Parts {
  Text text;
  Parser parser;
  std::deque<Indexed> arrays = {};
  std::string complaint = {};
  double* index = parser.add_variable("i");
  double* lane = parser.add_variable("lane");
  std::array<double*, 3> coordinates = {parser.add_variable("column"), parser.add_variable("row"),
                                        parser.add_variable("layer")};
};

ElementFormula::ElementFormula(const Text& text, const Scope& scope, const Arrays& arrays)
    : parts_(new Parts{text, {text, scope}}) {
  const muMultFunUserData_t look_up = [](void* indexed, const double* indices, int count) {
    return static_cast<Indexed*>(indexed)->look_up({indices, static_cast<std::size_t>(count)});
  };
  parts_->parser.offer_arrays(arrays, look_up, [this](const std::string& name, const Array* array) {
    return &parts_->arrays.emplace_back(Indexed{name, array, &parts_->complaint});
  });
  parts_->parser.compile();
  parts_->complaint.clear();
}

ElementFormula::~ElementFormula() = default;

double ElementFormula::at(const Array& array, std::size_t index) {
  const auto set = [](double* variable, std::size_t value) {
    if (variable != nullptr) {
      *variable = static_cast<double>(value);
    }
  };
  set(parts_->index, index);
  set(parts_->lane, index % array.type.lanes);
  std::size_t rest = index / array.type.lanes;
  for (std::size_t axis = 0; axis < array.extents.size(); ++axis) {
    set(parts_->coordinates.at(axis), rest % array.extents[axis]);
    rest /= array.extents[axis];
  }
  const double value = parts_->parser.run();
  if (!parts_->complaint.empty()) {
    parts_->text.refuse(fmt::format("for i = {}, {}", index, parts_->complaint));
  }
  return value;
}

}  // namespace clvet::user_suite
