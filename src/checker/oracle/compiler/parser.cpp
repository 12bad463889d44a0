// Reads a kernel's text. It knows the grammar alone: check_types knows what is legal.
#include <cctype>

#include "oracle/compiler/syntax.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

constexpr std::string_view launch_comment = "// launch:";
constexpr std::string_view argument_comment = "// argument:";

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

// The length of the token at the start of `text`.
std::size_t token_length(std::string_view text) {
  if (is_word_letter(text.front())) {
    const auto ends_word = [&](char letter) {
      return !is_word_letter(letter) && !(letter == '.' && is_digit(text.front()));
    };
    return std::ranges::find_if(text, ends_word) - text.begin();
  }
  constexpr auto long_tokens = std::to_array<std::string_view>({launch_comment,
                                                                argument_comment,
                                                                "<<=",
                                                                ">>=",
                                                                "<<",
                                                                ">>",
                                                                "<=",
                                                                ">=",
                                                                "==",
                                                                "!=",
                                                                "&&",
                                                                "||",
                                                                "++",
                                                                "--",
                                                                "->",
                                                                "+=",
                                                                "-=",
                                                                "*=",
                                                                "/=",
                                                                "%=",
                                                                "&=",
                                                                "|=",
                                                                "^="});
  const auto* found = std::ranges::find_if(
      long_tokens, [&](std::string_view token) { return text.starts_with(token); });
  return found != long_tokens.end() ? found->size() : 1;
}

// Leaves out directives and ordinary comments. The last token is empty.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!(text = trim(text)).empty()) {
    std::size_t length = token_length(text);
    if (length == 1 && (text.starts_with("//") || text.starts_with('#'))) {
      length = std::min(text.find('\n'), text.size());
    } else {
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  tokens.emplace_back();
  return tokens;
}

// An initializer list would copy the children, and with them their whole trees.
template <class... Children>
Node make_node(Kind kind, std::string_view text, Children... children) {
  Node node = {kind, std::string(text)};
  (node.children.push_back(std::move(children)), ...);
  return node;
}

class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokens_of(source)) {}

  Program program() {
    expect(launch_comment);
    expect("global");
    program_.launch.global = sizes();
    expect(",");
    expect("local");
    program_.launch.local = sizes();
    if (accept(",")) {
      expect("offset");
      program_.launch.offset = sizes();
    }
    while (accept(argument_comment)) {
      program_.arguments.children.push_back(declarator({}));
    }
    while (!accept("kernel")) {
      program_.definitions.children.push_back(definition());
    }
    required_size();
    program_.definitions.children.push_back(definition());
    expect("");
    return std::move(program_);
  }

  Node expression() {
    Node first = binary(1);
    if (!accept("?")) {
      return first;
    }
    Node if_true = expression();
    expect(":");
    return make_node(Kind::conditional, "", std::move(first), std::move(if_true), expression());
  }

 private:
  std::string_view peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  std::string_view take() {
    require(!peek().empty(), "the source ends too soon");
    return tokens_[next_++];
  }

  bool accept(std::string_view token) {
    const bool is_next = peek() == token;
    next_ += is_next ? 1 : 0;
    return is_next;
  }

  void expect(std::string_view token) {
    if (!accept(token)) {
      throw Illegal(fmt::format("'{}' stands where '{}' should", peek(), token));
    }
  }

  std::string_view identifier() {
    const std::string_view word = take();
    if (!is_word_letter(word.front()) || is_digit(word.front())) {
      throw Illegal(fmt::format("'{}' stands where a name should", word));
    }
    return word;
  }

  std::size_t size() {
    const auto number = parse_unsigned(take());
    require(number && *number <= 1 << 20, "a size is not a whole number up to 2^20");
    return *number;
  }

  // "12" or "(12, 2)".
  Extents sizes() {
    if (!accept("(")) {
      return {size()};
    }
    Extents all;
    do {
      all.push_back(size());
    } while (accept(","));
    expect(")");
    return all;
  }

  void required_size() {
    if (!accept("__attribute__")) {
      return;
    }
    for (const char* token : {"(", "(", "reqd_work_group_size"}) {
      expect(token);
    }
    Extents local = program_.launch.local;
    local.resize(3, 1);
    require(sizes() == local, "the required work-group size is not that of the launch");
    expect(")");
    expect(")");
    program_.launch.is_required = true;
  }

  bool begins_type(std::string_view word) const {
    return word == "const" || word == "volatile" || contains(space_names, word) ||
           contains(structures_, word) || numeric_type_named(word);
  }

  Type type() {
    Type result;
    for (;; ++next_) {
      const auto* space = std::ranges::find(space_names, peek());
      if (space != space_names.end()) {
        result.space = static_cast<Space>(space - space_names.begin());
      } else if (peek() == "const" || peek() == "volatile") {
        (peek() == "const" ? result.is_const : result.is_volatile) = true;
      } else {
        break;
      }
    }
    if (const auto numeric = numeric_type_named(peek())) {
      result.scalar = numeric->scalar;
      result.lanes = numeric->lanes;
      ++next_;
    } else if (!accept("void")) {
      result.structure = identifier();
    }
    result.is_pointer = accept("*");
    return result;
  }

  // What follows the type in a declaration.
  Node declarator(Type declared) {
    Node node = {Kind::declaration, std::string(identifier()), {}, std::move(declared)};
    while (accept("[")) {
      node.type.extents.push_back(size());
      expect("]");
    }
    if (accept("=")) {
      node.children.push_back(initializer());
    }
    return node;
  }

  Node initializer() {
    if (!accept("{")) {
      return expression();
    }
    Node list = {Kind::list};
    do {
      list.children.push_back(initializer());
    } while (accept(","));
    expect("}");
    return list;
  }

  Node structure() {
    expect("struct");
    expect("{");
    Node node = {Kind::structure};
    while (!accept("}")) {
      node.children.push_back(terminated(declarator(type())));
    }
    node.text = structures_.emplace_back(identifier());
    return terminated(std::move(node));
  }

  Node definition() {
    if (accept("typedef")) {
      return structure();
    }
    Node node = declarator(type());
    if (!accept("(")) {
      return terminated(std::move(node));
    }
    node.kind = Kind::function;
    if (!accept("void") && peek() != ")") {
      do {
        node.children.push_back(declarator(type()));
      } while (accept(","));
    }
    expect(")");
    node.children.push_back(body());
    return node;
  }

  Node terminated(Node node) {
    expect(";");
    return node;
  }

  Node parenthesized() {
    expect("(");
    Node inner = expression();
    expect(")");
    return inner;
  }

  // A block, whether or not it has braces.
  Node body() {
    if (!accept("{")) {
      return make_node(Kind::block, "", statement());
    }
    Node block;
    while (!accept("}")) {
      block.children.push_back(statement());
    }
    return block;
  }

  Node statement() {
    if (peek() == "{") {
      return body();
    }
    if (peek() == "case" || peek() == "default") {
      Node label = take() == "case" ? make_node(Kind::label, "", expression()) : Node{Kind::label};
      expect(":");
      return label;
    }
    if (accept("if")) {
      Node branch = headed(Kind::branch);
      branch.children.push_back(accept("else") ? body() : Node());
      return branch;
    }
    if (peek() == "while" || peek() == "switch") {
      return headed(take() == "while" ? Kind::while_loop : Kind::switch_on);
    }
    if (accept("do")) {
      Node repeated = body();
      expect("while");
      return terminated(make_node(Kind::do_loop, "", parenthesized(), std::move(repeated)));
    }
    return accept("for") ? for_loop() : terminated(simple_statement());
  }

  // "(EXPRESSION) BODY".
  Node headed(Kind kind) {
    Node head = parenthesized();
    return make_node(kind, "", std::move(head), body());
  }

  Node for_loop() {
    expect("(");
    Node loop = make_node(Kind::for_loop, "", terminated(declarator(type())));
    loop.children.push_back(terminated(expression()));
    loop.children.push_back(simple_statement());
    expect(")");
    loop.children.push_back(body());
    return loop;
  }

  Node barrier() {
    Node node = make_node(Kind::barrier, take());
    expect("(");
    do {
      node.children.push_back(make_node(Kind::name, identifier()));
    } while (accept("|"));
    expect(")");
    return node;
  }

  Node simple_statement() {
    if (peek() == "break" || peek() == "continue" || peek() == "return") {
      const std::string_view word = take();
      return peek() == ";" ? make_node(Kind::jump, word)
                           : make_node(Kind::jump, word, expression());
    }
    if (peek() == "barrier" || peek() == "sub_group_barrier") {
      return barrier();
    }
    if (begins_type(peek())) {
      return declarator(type());
    }
    Node target = unary();
    if (target.kind == Kind::call) {
      return target;
    }
    const std::string_view sign = take();
    const std::string_view operation = sign.substr(0, sign.size() - 1);
    if (sign == "++" || sign == "--") {
      require(target.kind != Kind::unary, "*p++ would step the pointer");
      return make_node(Kind::assignment, operation, std::move(target),
                       make_node(Kind::literal, "1"));
    }
    require(sign.ends_with('='), "a statement is neither a call nor an assignment");
    return make_node(Kind::assignment, operation, std::move(target), expression());
  }

  Node binary(int least_precedence) {
    Node left = unary();
    for (;;) {
      const Operation* operation = find_named(binary_operators(), peek());
      if (operation == nullptr || operation->precedence < least_precedence) {
        return left;
      }
      ++next_;
      left = make_node(Kind::binary, operation->name, std::move(left),
                       binary(operation->precedence + 1));
    }
  }

  Node unary() {
    if (peek() == "*" || peek() == "&" || find_named(unary_operators(), peek()) != nullptr) {
      const std::string_view sign = take();
      return make_node(Kind::unary, sign, unary());
    }
    if (peek() != "(" || !begins_type(peek(1))) {
      return postfix(primary());
    }
    ++next_;
    Node node = {Kind::cast, "", {}, type()};
    expect(")");
    if (node.type.is_vector()) {
      node.kind = Kind::vector;
      expect("(");
      node.children = arguments();
    } else {
      node.children.push_back(unary());
    }
    return node;
  }

  // Up to and with the closing parenthesis.
  std::vector<Node> arguments() {
    std::vector<Node> all;
    while (!accept(")")) {
      if (!all.empty()) {
        expect(",");
      }
      all.push_back(expression());
    }
    return all;
  }

  Node primary() {
    if (peek() == "(") {
      return parenthesized();
    }
    if (is_named_constant(peek()) || (!peek().empty() && is_digit(peek().front()))) {
      return make_node(Kind::literal, take());
    }
    Node node = make_node(Kind::name, identifier());
    if (accept("(")) {
      node.kind = Kind::call;
      node.children = arguments();
    }
    return node;
  }

  Node postfix(Node base) {
    for (;;) {
      if (accept("[")) {
        base = make_node(Kind::index, "", std::move(base), expression());
        expect("]");
      } else if (accept("->")) {
        base = make_node(Kind::member, identifier(), make_node(Kind::unary, "*", std::move(base)));
      } else if (accept(".")) {
        base = make_node(Kind::member, identifier(), std::move(base));
      } else {
        return base;
      }
    }
  }

  std::vector<std::string_view> tokens_;
  std::size_t next_ = 0;
  Strings structures_;
  Program program_;
};

}  // namespace

Program parse(std::string_view source) {
  return Parser(source).program();
}

Node parse_expression(std::string_view text) {
  return Parser(text).expression();
}

}  // namespace clvet::compiler
