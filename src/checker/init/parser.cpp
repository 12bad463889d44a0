// Parses OpenCL C by recursive descent.
#include <array>
#include <map>
#include <utility>

#include "init/syntax.hpp"
#include "init/tokens.hpp"
#include "suites/user/source.hpp"

namespace clvet::user_suite::init {
namespace {

constexpr int most_nesting = 400;
constexpr double most_type_bytes = 0x1p31;

constexpr std::array qualifier_words = {
    "global",   "local",    "constant",  "private",    "generic",    "const",    "volatile",
    "restrict", "kernel",   "inline",    "static",     "extern",     "typedef",  "register",
    "signed",   "unsigned", "read_only", "write_only", "read_write", "extension"};

// The starts of the constants that OpenCL C defines, and of the compiler's own names.
constexpr std::array built_in_prefixes = {
    "CLK_",     "CL_",    "M_PI",    "M_E",           "M_LOG",         "M_LN",
    "M_1_",     "M_2_",   "M_SQRT",  "FLT_",          "DBL_",          "HALF_",
    "FP_",      "CHAR_",  "SCHAR_",  "UCHAR_",        "SHRT_",         "USHRT_",
    "INT_M",    "UINT_M", "LONG_M",  "ULONG_M",       "HUGE_",         "MAXFLOAT",
    "INFINITY", "NAN",    "ATOMIC_", "memory_order_", "memory_scope_", "__"};

// Of a sampler, only whether it keeps coordinates within the image matters here.
const std::map<std::string, double, std::less<>> known_constants = {
    {"true", 1},
    {"false", 0},
    {"NULL", 0},
    {"INT_MAX", INT32_MAX},
    {"UINT_MAX", UINT32_MAX},
    {"CLK_ADDRESS_NONE", 0},
    {"CLK_ADDRESS_CLAMP", 1},
    {"CLK_ADDRESS_CLAMP_TO_EDGE", 1},
    {"CLK_ADDRESS_REPEAT", 1},
    {"CLK_ADDRESS_MIRRORED_REPEAT", 1},
    {"CLK_FILTER_NEAREST", 0},
    {"CLK_FILTER_LINEAR", 0},
    {"CLK_NORMALIZED_COORDS_FALSE", 0},
    {"CLK_NORMALIZED_COORDS_TRUE", 0}};

const std::map<std::string, ScalarType, std::less<>> other_number_types = {
    {"bool", scalar::u8},
    {"size_t", scalar::u64},
    {"ptrdiff_t", scalar::i64},
    {"intptr_t", scalar::i64},
    {"uintptr_t", scalar::u64},
    {"atomic_int", scalar::i32},
    {"atomic_uint", scalar::u32},
    {"atomic_long", scalar::i64},
    {"atomic_ulong", scalar::u64},
    {"atomic_float", scalar::f32},
    {"atomic_double", scalar::f64},
    {"atomic_flag", scalar::i32},
    {"cl_mem_fence_flags", scalar::u32},
    {"memory_order", scalar::i32},
    {"memory_scope", scalar::i32}};

constexpr std::array opaque_types = {"void",        "event_t",   "queue_t",
                                     "clk_event_t", "ndrange_t", "reserve_id_t"};

// From the loosest to the tightest.
const std::vector<Strings> binary_signs = {
    {"||"},       {"&&"},     {"|"},          {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="},
    {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};

std::size_t precedence_of(const std::string& token) {
  const auto level = std::ranges::find_if(
      binary_signs, [&](const Strings& signs) { return contains(signs, token); });
  return level == binary_signs.end() ? 0 : level - binary_signs.begin() + 1;
}

// "__global" is "global", and "__restrict__" is "restrict".
std::string_view bare(std::string_view word) {
  word.remove_prefix(word.starts_with("__") ? 2 : 0);
  word.remove_suffix(word.ends_with("__") ? 2 : 0);
  return word;
}

Term constant_term(double number, const ScalarType& type = scalar::i32) {
  return {.number = number, .type = &number_type(type)};
}

Term term_of(Term::Form form, Term first, int sign = 0) {
  Term term = {.form = form, .sign = sign};
  term.operands.push_back(std::move(first));
  return term;
}

Term literal(const std::string& token) {
  if (token.front() == '"' || token.front() == '\'') {
    return constant_term(token.front() == '\'' && token.size() == 3 ? token[1] : double{NAN});
  }
  const std::string text = lowercase(token);
  if (text.find_first_of(text.starts_with("0x") ? ".p" : ".e") != std::string::npos) {
    return constant_term(std::strtod(text.c_str(), nullptr), scalar::f32);
  }
  const auto number = static_cast<double>(std::strtoull(text.c_str(), nullptr, 0));
  const bool is_long = contains(text, 'l') || number > UINT32_MAX;
  const bool is_unsigned = contains(text, 'u') || (!is_long && number > INT32_MAX);
  return constant_term(number, *scalar::find(is_unsigned ? 'u' : 'i', is_long ? 8 : 4));
}

// What stands before the names in a declaration.
struct Specifiers {
  const Type* type = nullptr;
  Strings qualifiers;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {
    while (!tokens_.is_at_end()) {
      required_group_.clear();
      program.globals.body.push_back(recovering([&] { return declaration(); }));
    }
  }

  Program program;

 private:
  // What a name stands for: a type, a variable, or else a constant.
  struct Meaning {
    const Type* type = nullptr;
    std::optional<std::size_t> variable = {};
    double number = NAN;
  };

  // Each makes the tree one level deeper while it lives.
  struct Nesting {
    explicit Nesting(int& its_depth) : depth(its_depth), before(depth) { deepen(); }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { depth = before; }
    void deepen() { depth = depth < most_nesting ? depth + 1 : throw SyntaxError(); }

    int& depth;
    int before;
  };

  const Meaning* find(const std::string& name) const {
    const auto innermost = std::find_if(scopes_.rbegin(), scopes_.rend(),
                                        [&](const auto& scope) { return scope.contains(name); });
    return innermost != scopes_.rend() ? &innermost->at(name) : nullptr;
  }

  // After an error it goes to the end of the statement. The names in that may have been declared.
  template <class Parse>
  Statement recovering(Parse parse) {
    const std::size_t start = tokens_.place;
    const std::size_t scopes = scopes_.size();
    try {
      return parse();
    } catch (const SyntaxError&) {
      scopes_.resize(scopes);
      for (tokens_.place = start; !tokens_.is_at_end();) {
        const std::string token = tokens_.peek();
        if (token == "}" && tokens_.place > start) {
          break;
        }
        if (is_identifier(token) && !starts_type() && !contains(program.undeclared, token)) {
          scopes_.back().try_emplace(token, find(token) != nullptr ? *find(token) : Meaning());
        }
        tokens_.skip();
        if (token == ";" || token == "{") {
          break;
        }
      }
      return {};
    }
  }

  double fold(const Term& term) const {
    const auto operand = [&](std::size_t place) { return fold(term.operands.at(place)); };
    switch (term.form) {
      case Term::Form::constant:
        return term.number;
      case Term::Form::variable:
        return program.variables[term.variable].constant;
      case Term::Form::cast:
        return operand(0);
      case Term::Form::prefix:
        return apply_binary(term.sign, 0, operand(0), true);
      case Term::Form::binary:
        return apply_binary(term.sign, operand(0), operand(1), true);
      case Term::Form::conditional:
        return operand(0) != 0 ? operand(1) : operand(2);
      default:
        return NAN;
    }
  }

  // Types

  const Type* built_in_type(const std::string& name) {
    if (const auto number = ElementType::named(name)) {
      return &number_type(*number, number->lanes);
    }
    if (const auto other = other_number_types.find(name); other != other_number_types.end()) {
      return &number_type(other->second);
    }
    const bool is_image = name.starts_with("image") && name.ends_with("_t");
    if (!is_image && name != "sampler_t" && !contains(opaque_types, name)) {
      return nullptr;
    }
    const Type::Form other = name == "sampler_t" ? Type::Form::sampler : Type::Form::unknown;
    const Type* type =
        &program.types.emplace_back(Type{is_image ? Type::Form::image : other, name, 4, 4});
    scopes_.front()[name] = {type};
    return type;
  }

  const Type* named_type(const std::string& name) {
    const Meaning* meaning = find(name);
    return meaning != nullptr ? meaning->type : built_in_type(name);
  }

  bool starts_type(std::size_t ahead = 0) {
    const std::string& word = tokens_.peek(ahead);
    return contains(qualifier_words, bare(word)) || word.starts_with("__attribute") ||
           word == "struct" || word == "union" || word == "enum" || named_type(word) != nullptr;
  }

  // As in `T x` or `T* x =`, where a macro that is missing would give T.
  bool starts_missing_type() {
    const auto& [first, second] = std::tie(tokens_.peek(), tokens_.peek(1));
    return is_identifier(first) && find(first) == nullptr &&
           (is_identifier(second) || (second == "*" && tokens_.peek(3) == "="));
  }

  void skip_attributes() {
    while (tokens_.peek().starts_with("__attribute")) {
      tokens_.next();
      const std::size_t start = tokens_.place;
      tokens_.skip();
      const std::size_t end = std::exchange(tokens_.place, start);
      while (tokens_.place < end) {
        if (bare(tokens_.next()) == "reqd_work_group_size" && tokens_.take("(")) {
          required_group_.clear();
          for (const Term& size : list_until(")")) {
            required_group_.push_back(
                static_cast<std::size_t>(std::fmin(std::fmax(fold(size), 1), 0x1p16)));
          }
        }
      }
    }
  }

  // Takes one word of the type, or returns false. `long int` is `long`.
  bool take_type_word(Specifiers& found) {
    const std::string word = tokens_.peek();
    const bool is_sized = found.type != nullptr && (word == "int" || word == "long");
    if (word == "struct" || word == "union" || word == "enum") {
      found.type = tagged_type();
    } else if (contains(qualifier_words, bare(word))) {
      found.qualifiers.emplace_back(bare(tokens_.next()));
    } else if (is_sized || (found.type == nullptr && named_type(word) != nullptr)) {
      found.type = is_sized && word == "int" ? found.type : named_type(word);
      tokens_.next();
    } else if (found.type == nullptr && is_identifier(word) &&
               !contains(found.qualifiers, "unsigned") && !contains(found.qualifiers, "signed")) {
      note_undeclared(tokens_.next());
      found.type = &program.types.emplace_back(Type{Type::Form::unknown, word, 4, 4});
    } else {
      return false;
    }
    return true;
  }

  Specifiers specifiers() {
    const Nesting nesting(depth_);
    Specifiers found;
    do {
      skip_attributes();
    } while (take_type_word(found));
    found.type = found.type != nullptr ? found.type : &number_type(scalar::i32);
    if (contains(found.qualifiers, "unsigned") && found.type->form == Type::Form::number) {
      found.type = &number_type(*scalar::find('u', found.type->number.size));
    }
    return found;
  }

  const Type* tagged_type() {
    const std::string keyword = tokens_.next();
    skip_attributes();
    const std::string tag = is_identifier(tokens_.peek()) ? keyword + " " + tokens_.next() : "";
    if (keyword == "enum") {
      enumerators();
      return &number_type(scalar::i32);
    }
    Type*& known = records_[tag];
    if (known == nullptr || tag.empty() || (tokens_.peek() == "{" && !known->members.empty())) {
      known = &program.types.emplace_back(Type{Type::Form::record, tag});
    }
    Type* record = known;
    if (tokens_.take("{")) {
      // It is filled in at the end, so that it cannot hold itself.
      Type whole = {.form = Type::Form::record, .name = tag, .size = 0};
      whole.is_plain_record = keyword == "struct";
      while (!tokens_.take("}")) {
        add_members(whole, keyword == "union");
      }
      whole.size = std::max<std::size_t>(aligned(whole.size, whole.alignment), 1);
      *record = std::move(whole);
      // A member with no tag may have taken its place, where a typedef will look for it.
      known = record;
    }
    return record;
  }

  static std::size_t aligned(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
  }

  void add_members(Type& record, bool is_union) {
    const Specifiers base = specifiers();
    do {
      const Variable member = declarator(base);
      const Type* innermost = member.type;
      while (innermost->form == Type::Form::array) {
        innermost = innermost->target;
      }
      if (innermost->form == Type::Form::record && innermost->members.empty()) {
        throw SyntaxError();
      }
      if (tokens_.take(":") || member.name.empty()) {
        record.is_plain_record = false;
        tokens_.place += tokens_.peek() == ";" ? 0 : 1;
      }
      const std::size_t offset = is_union ? 0 : aligned(record.size, member.type->alignment);
      record.members.push_back({member.name, member.type, offset});
      record.size = std::max(record.size, offset + member.type->size);
      record.alignment = std::max(record.alignment, member.type->alignment);
    } while (tokens_.take(","));
    tokens_.require(";");
    if (static_cast<double>(record.size) > most_type_bytes) {
      throw SyntaxError();
    }
  }

  void enumerators() {
    if (!tokens_.take("{")) {
      return;
    }
    for (double next = 0; !tokens_.take("}"); tokens_.take(",")) {
      const std::string name = tokens_.next();
      next = tokens_.take("=") ? fold(assignment()) : next;
      scopes_.back()[name] = {.number = next++};
    }
  }

  const Type* pointer_to(const Type* target) {
    return &program.types.emplace_back(
        Type{.form = Type::Form::pointer, .size = 8, .alignment = 8, .target = target});
  }

  const Type* with_brackets(const Type* element) {
    const Nesting nesting(depth_);
    if (!tokens_.take("[")) {
      return element;
    }
    const double count = tokens_.peek() == "]" ? NAN : fold(assignment());
    tokens_.require("]");
    const Type* target = with_brackets(element);
    const double bytes = count * static_cast<double>(target->size);
    // A length that is not known leaves room for any index.
    const double size = bytes >= 1 && bytes < most_type_bytes ? bytes : most_type_bytes;
    return &program.types.emplace_back(Type{.form = Type::Form::array,
                                            .size = static_cast<std::size_t>(size),
                                            .alignment = target->alignment,
                                            .target = target});
  }

  // Its name is empty in a cast.
  Variable declarator(const Specifiers& base) {
    Variable variable = {"", base.type, base.qualifiers};
    const bool is_in_brackets = tokens_.peek(1) == "*" && tokens_.take("(");
    std::size_t stars = 0;
    for (skip_attributes();
         tokens_.peek() == "*" || contains(qualifier_words, bare(tokens_.peek()));
         skip_attributes()) {
      stars += tokens_.next() == "*" ? 1 : 0;
    }
    variable.name = is_identifier(tokens_.peek()) ? tokens_.next() : "";
    if (is_in_brackets) {
      tokens_.require(")");
      variable.type = with_brackets(variable.type);
    }
    for (; stars > 0; --stars) {
      variable.type = pointer_to(variable.type);
    }
    variable.type = with_brackets(variable.type);
    skip_attributes();
    return variable;
  }

  // Declarations

  std::size_t declare(Variable variable) {
    scopes_.back()[variable.name] = {.variable = program.variables.size()};
    program.variables.push_back(std::move(variable));
    return program.variables.size() - 1;
  }

  void define_type(const Variable& declared) {
    // A test file names a structure as its kernel does.
    const bool is_record = declared.type->form == Type::Form::record;
    if (const auto record = records_.find(declared.type->name);
        is_record && record != records_.end() && record->second == declared.type) {
      record->second->name = declared.name;
    }
    typedef_qualifiers_[declared.type] =
        declared.type->form == Type::Form::pointer ? declared.qualifiers : Strings();
    scopes_.back()[declared.name] = {declared.type};
  }

  Statement declaration() {
    const Specifiers base = specifiers();
    Statement all;
    for (bool is_first = true; !tokens_.take(";"); is_first = false) {
      if (!is_first) {
        tokens_.require(",");
      }
      Variable declared = declarator(base);
      if (declared.name.empty()) {
        throw SyntaxError();
      }
      if (tokens_.take("(")) {
        function(declared);
        break;
      }
      if (declared.has("typedef")) {
        define_type(declared);
        continue;
      }
      Statement& one = all.body.emplace_back(
          Statement{.form = Statement::Form::declaration, .variable = declare(declared)});
      if (tokens_.take("=")) {
        one.term = initializer();
        const bool is_constant = declared.has("const") || declared.has("constant");
        program.variables[one.variable].constant = is_constant ? fold(*one.term) : NAN;
      }
    }
    return all;
  }

  void function(const Variable& head) {
    Function defined = {.name = head.name, .is_kernel = head.has("kernel"), .result = head.type};
    scopes_.back().try_emplace(head.name);
    scopes_.emplace_back();
    while (!tokens_.take(")")) {
      Variable parameter = declarator(specifiers());
      std::ranges::copy(typedef_qualifiers_[parameter.type],
                        std::back_inserter(parameter.qualifiers));
      if (parameter.type->form == Type::Form::array) {
        parameter.type = pointer_to(parameter.type->target);
      }
      if (!parameter.name.empty()) {
        defined.parameters.push_back(declare(parameter));
      }
      if (tokens_.peek() != ")") {
        tokens_.require(",");
      }
    }
    skip_attributes();
    defined.required_group = required_group_;
    if (tokens_.peek() == "{") {
      defined.body = statement();
      program.functions.push_back(std::move(defined));
    }
    scopes_.pop_back();
  }

  Term initializer() {
    const Nesting nesting(depth_);
    if (!tokens_.take("{")) {
      return assignment();
    }
    Term list = {.form = Term::Form::list};
    for (; !tokens_.take("}"); tokens_.take(",")) {
      // A designator is passed over, so the values are taken to be in order.
      tokens_.place += tokens_.peek() == "." && tokens_.peek(2) == "=" ? 3 : 0;
      list.operands.push_back(initializer());
    }
    return list;
  }

  // Statements

  Statement statement() {
    return recovering([&] {
      const Nesting nesting(depth_);
      skip_attributes();
      return bare_statement();
    });
  }

  Term condition() {
    tokens_.require("(");
    Term term = expression();
    tokens_.require(")");
    return term;
  }

  std::optional<Term> expression_until(std::string_view end) {
    std::optional<Term> term = tokens_.peek() == end ? std::nullopt : std::optional(expression());
    tokens_.require(end);
    return term;
  }

  Statement block() {
    Statement all;
    scopes_.emplace_back();
    while (!tokens_.is_at_end() && !tokens_.take("}")) {
      all.body.push_back(statement());
    }
    scopes_.pop_back();
    return all;
  }

  Statement for_loop() {
    Statement all;
    scopes_.emplace_back();
    tokens_.require("(");
    all.body.push_back(bare_statement());
    Statement loop = {Statement::Form::loop, expression_until(";")};
    Statement step = {Statement::Form::expression, expression_until(")")};
    loop.body.push_back(statement());
    loop.body.push_back(std::move(step));
    all.body.push_back(std::move(loop));
    scopes_.pop_back();
    return all;
  }

  Statement bare_statement() {
    using enum Statement::Form;
    const Nesting nesting(depth_);
    const std::string word = tokens_.next();
    Statement made;
    if (word == "{") {
      made = this->block();
    } else if (word == "for") {
      made = for_loop();
    } else if (word == "if" || word == "while" || word == "switch") {
      made = {word == "if" ? branch : (word == "while" ? loop : choice), condition()};
      made.body.push_back(statement());
      made.body.push_back(word == "if" && tokens_.take("else") ? statement() : Statement());
    } else if (word == "do") {
      made = {.form = loop, .tests_first = false};
      made.body.push_back(statement());
      made.body.emplace_back();
      tokens_.require("while");
      made.term = expression_until(";");
    } else if (word == "case" || word == "default") {
      made = {label, expression_until(":")};
    } else {
      made = simple_statement(word);
    }
    return made;
  }

  // A `goto` is taken to lead to the function's end.
  Statement simple_statement(const std::string& word) {
    if (word == "return" || word == "break" || word == "continue" || word == "goto") {
      tokens_.place += word == "goto" ? 1 : 0;
      const Exit other = word == "continue" ? Exit::next_round : Exit::function;
      return {.form = Statement::Form::leave,
              .term = expression_until(";"),
              .exit = word == "break" ? Exit::innermost : other};
    }
    if (is_identifier(word) && tokens_.take(":")) {
      return {};
    }
    --tokens_.place;
    if (bare(word) == "asm") {
      throw SyntaxError();
    }
    return starts_type() || starts_missing_type()
               ? declaration()
               : Statement{Statement::Form::expression, expression_until(";")};
  }

  // Expressions

  std::vector<Term> list_until(std::string_view end) {
    std::vector<Term> items;
    while (!tokens_.take(end)) {
      if (!items.empty()) {
        tokens_.require(",");
      }
      items.push_back(assignment());
    }
    return items;
  }

  Term expression() {
    Nesting nesting(depth_);
    Term left = assignment();
    for (; tokens_.take(","); nesting.deepen()) {
      left = term_of(Term::Form::binary, std::move(left), sign_of(","));
      left.operands.push_back(assignment());
    }
    return left;
  }

  Term assignment() {
    const Nesting nesting(depth_);
    Term left = binary(0);
    const std::string sign = tokens_.peek();
    if (tokens_.take("?")) {
      left = term_of(Term::Form::conditional, std::move(left));
      left.operands.push_back(expression());
      tokens_.require(":");
      left.operands.push_back(assignment());
    } else if (sign.ends_with('=')) {
      tokens_.next();
      left = term_of(Term::Form::assignment, std::move(left),
                     sign_of(sign.substr(0, sign.size() - 1)));
      left.operands.push_back(assignment());
    }
    return left;
  }

  // With the operators that bind more tightly than `floor`.
  Term binary(std::size_t floor) {
    Nesting nesting(depth_);
    Term left = unary();
    for (std::size_t level = 0; (level = precedence_of(tokens_.peek())) > floor; nesting.deepen()) {
      left = term_of(Term::Form::binary, std::move(left), sign_of(tokens_.next()));
      left.operands.push_back(binary(level));
    }
    return left;
  }

  const Type* type_in_brackets() {
    if (tokens_.peek() != "(" || !starts_type(1)) {
      return nullptr;
    }
    tokens_.next();
    const Type* type = declarator(specifiers()).type;
    tokens_.require(")");
    return type;
  }

  Term unary() {
    const Nesting nesting(depth_);
    const std::string word = tokens_.peek();
    if (contains(std::array{"+", "-", "!", "~", "*", "&", "++", "--"}, word)) {
      tokens_.next();
      return term_of(Term::Form::prefix, unary(), sign_of(word));
    }
    if (tokens_.take("sizeof")) {
      const Type* type = type_in_brackets();
      return type != nullptr ? constant_term(static_cast<double>(type->size), scalar::u64)
                             : term_of(Term::Form::size_of, unary());
    }
    const Type* type = type_in_brackets();
    if (type == nullptr) {
      return with_suffixes(primary());
    }
    Term made = {.form = Term::Form::list};
    if (tokens_.peek() == "{") {
      made = initializer();
    } else if (type->number.lanes > 1 && !starts_type(1) && tokens_.take("(")) {
      made.operands = list_until(")");
    } else {
      made = term_of(Term::Form::cast, unary());
    }
    made.type = type;
    return with_suffixes(std::move(made));
  }

  Term with_suffixes(Term term) {
    for (Nesting nesting(depth_);; nesting.deepen()) {
      const std::string sign = tokens_.peek();
      if (tokens_.take("[")) {
        term = term_of(Term::Form::index, std::move(term));
        term.operands.push_back(expression());
        tokens_.require("]");
      } else if (tokens_.take(".") || tokens_.take("->")) {
        term = term_of(Term::Form::member,
                       sign == "." ? std::move(term)
                                   : term_of(Term::Form::prefix, std::move(term), sign_of("*")));
        term.name = tokens_.next();
      } else if (tokens_.take("++") || tokens_.take("--")) {
        term = term_of(Term::Form::postfix, std::move(term), sign_of(sign));
      } else {
        return term;
      }
    }
  }

  void note_undeclared(const std::string& name) {
    if (std::ranges::none_of(built_in_prefixes,
                             [&](const char* prefix) { return name.starts_with(prefix); })) {
      add_unique(program.undeclared, name);
    }
  }

  Term primary() {
    if (tokens_.peek() == "(") {
      return condition();
    }
    const std::string word = tokens_.next();
    if (!is_identifier(word)) {
      const bool is_literal = contains(std::string_view("0123456789.\"'"), word.front());
      return is_literal ? literal(word) : throw SyntaxError();
    }
    const Meaning* meaning = find(word);
    if (tokens_.take("(")) {
      // No built-in function has a capital.
      if (meaning == nullptr && word != lowercase(word)) {
        note_undeclared(word);
      }
      return {.form = Term::Form::call, .operands = list_until(")"), .name = word};
    }
    if (meaning != nullptr) {
      return meaning->variable ? Term{.form = Term::Form::variable, .variable = *meaning->variable}
                               : constant_term(meaning->number);
    }
    const auto known = known_constants.find(word);
    if (known == known_constants.end() && !starts_type_at_previous()) {
      note_undeclared(word);
    }
    return constant_term(known != known_constants.end() ? known->second : NAN);
  }

  // As in vec_step(float4), or where the parser has lost its way.
  bool starts_type_at_previous() {
    --tokens_.place;
    const bool is_keyword = starts_type() || tokens_.peek() == "else";
    ++tokens_.place;
    return is_keyword;
  }

  TokenReader tokens_;
  std::vector<std::map<std::string, Meaning>> scopes_ = {{}};
  std::map<std::string, Type*> records_;  // by keyword and tag
  std::map<const Type*, Strings> typedef_qualifiers_;
  Extents required_group_;  // of the function that is being read
  int depth_ = 0;
};

}  // namespace

Program parse_program(std::string_view text) {
  return std::move(Parser(text).program);
}

}  // namespace clvet::user_suite::init
