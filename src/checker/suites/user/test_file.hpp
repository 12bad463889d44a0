// A user's test file as it was written. Nothing in it is evaluated yet.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "suites/user/includes.hpp"
#include "text/strings.hpp"

namespace clvet::user_suite {

// A value of the file, with its place. A number is kept as its digits.
struct Text {
  std::string text;
  std::string where;  // "FILE:LINE: KEY"; empty if the file lacks the key

  explicit operator bool() const { return !where.empty(); }
  // Throws UsageError.
  [[noreturn]] void refuse(std::string_view cause) const;
};

using Texts = std::vector<Text>;

enum class Kind { input, output, in_out, scratch, local, scalar, sampler };

constexpr bool is_memory(Kind kind) {
  return kind <= Kind::scratch;
}

constexpr bool is_result(Kind kind) {
  return kind == Kind::output || kind == Kind::in_out;
}

// Where an array's values come from.
struct Values {
  enum class From { nothing, formula, list, range, random, edges, file };

  From from = From::nothing;
  Texts terms;
};

struct ToleranceTexts {
  Text ulps;
  Text absolute;
  Text relative;
  std::string rule;  // "FILE:LINE, the tolerance"
};

struct Argument {
  Text name;
  Kind kind;
  Text type;  // or a kind of image, or a sampler's filter
  Texts size;
  Values fill;
  Values expected;
  bool has_own_reference;  // `expected` or a reference kernel says what it must hold
  bool has_raw_files;      // its files hold raw bytes, whatever they look like
  std::optional<ToleranceTexts> tolerance;
  Text order;  // these two are an image's
  Text channel_type;
  Text address;  // these two are a sampler's
  Text coord;
};

// How one kernel is built and launched.
struct Invocation {
  Text kernel;
  Sources sources;
  Text options;
  Texts global;
  Texts local;
  std::vector<std::size_t> arguments;  // which of the file's it takes
};

struct Parameter {
  Text name;
  Texts values;
  bool is_variant;                                         // it must not change the results
  std::map<std::string, std::size_t, std::less<>> places;  // of its values, in lower case
};

struct BenchTexts {
  Texts axes;
  Texts sizes;
  Text bytes;
  Text flops;
};

struct TestFile {
  std::string path;
  std::string name;
  std::string hash;
  std::vector<Parameter> parameters;
  Text where;
  std::vector<Argument> arguments;
  Invocation subject;
  std::optional<Invocation> reference_kernel;
  Text reference_device;
  BenchTexts bench;
  // What first_variant has found: the number of that variant, by the values of the other axes.
  mutable std::map<Strings, std::size_t> first_variants;
};

// The key that says which promise a case tests.
constexpr std::string_view promise_key = "check";

// The key of the extra case that only says which results have no reference.
constexpr std::string_view unjudged_key = "unjudged";

// The name of the test in a file that gives none.
std::string name_for(const std::string& path);

// Throws UsageError.
TestFile read_test_file(const std::string& path);

}  // namespace clvet::user_suite
