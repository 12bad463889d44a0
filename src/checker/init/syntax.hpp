// A preprocessed program of OpenCL C as a tree, with as much as it takes to follow its indices.
#pragma once

#include <cmath>
#include <deque>
#include <optional>

#include "numeric/array.hpp"

namespace clvet::user_suite::init {

struct Type {
  // `unknown` is void, or a name that nothing declares.
  enum class Form { unknown, number, pointer, array, record, image, sampler };

  struct Member {
    std::string name;
    const Type* type;
    std::size_t offset;
  };

  Form form = Form::unknown;
  std::string name;  // as a program spells it: "float4", "struct point", "image2d_t"
  // As C lays it out, which serves for guesses. A test file's layouts come from the device.
  std::size_t size = 1;
  std::size_t alignment = 1;
  ElementType number = {};
  const Type* target = nullptr;  // of a pointer or an array
  std::vector<Member> members = {};
  bool is_plain_record = true;  // no union or bit-field makes its members overlap
};

const Type& number_type(const ScalarType& lane, std::size_t lanes = 1);

// An operator's one to three characters as a number.
constexpr int sign_of(std::string_view text) {
  int sign = 0;
  for (const char letter : text.substr(0, 3)) {
    sign = sign * 128 + (letter & 127);
  }
  return sign;
}

// A number that is not known is NaN, and so is the result of any operator on one.
double apply_binary(int sign, double a, double b, bool are_integers);

struct Term {
  enum class Form {
    constant,
    variable,
    prefix,
    postfix,
    binary,
    assignment,  // its sign is that of `+` for `+=`, and 0 for `=`
    conditional,
    call,
    cast,
    index,
    member,
    list,  // an initializer in braces, or with a type a vector or a compound literal
    size_of,
  };

  Form form = Form::constant;
  std::vector<Term> operands = {};
  int sign = 0;
  std::string name = {};  // of a function or a member
  double number = NAN;
  const Type* type = nullptr;
  std::size_t variable = 0;
};

// How far a statement leaves those around it: `continue`, `break` and `return`.
enum class Exit { none, next_round, innermost, function };

struct Statement {
  enum class Form { block, expression, declaration, branch, loop, choice, label, leave };

  Form form = Form::block;
  // An expression, an initial value, a condition, a case's value or a returned one.
  std::optional<Term> term = {};
  std::vector<Statement> body = {};  // of a branch its two arms; of a loop its body and its step
  std::size_t variable = 0;
  bool tests_first = true;
  Exit exit = Exit::none;
};

struct Variable {
  std::string name;
  const Type* type;
  Strings qualifiers = {};  // without their underscores; of a pointer, those of its target
  double constant = NAN;    // its value, if it is `const` and that is plain

  bool has(std::string_view qualifier) const { return contains(qualifiers, qualifier); }
};

struct Function {
  std::string name;
  bool is_kernel = false;
  Extents required_group = {};
  std::vector<std::size_t> parameters = {};
  const Type* result = nullptr;
  Statement body = {};
};

struct Program {
  std::deque<Type> types;
  // OpenCL C has no recursion, so each variable of each function needs just one place.
  std::deque<Variable> variables;
  Statement globals;
  std::vector<Function> functions;
  Strings undeclared;  // names that are used as if a macro gave them
};

// It passes over any statement or declaration that it cannot read.
Program parse_program(std::string_view text);

}  // namespace clvet::user_suite::init
