// A user's test file as it was written. Nothing in it is evaluated yet.
#pragma once

#include <array>
#include <map>
#include <memory>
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

// What of a result is judged.
enum class Compare { values, bits, sum, any_order, any_type };

// A field of a structure that is not a structure itself.
struct Field {
  std::size_t owner;  // the argument that is the structure
  // As in C, after the structure's name. Within an array of structures it has several: ".p[0].x".
  Strings designators = {};
};

// One of the kernels' arguments, or a field of one.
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

  bool is_structure = false;  // it has no values but those of its fields
  std::optional<Field> field;
  std::optional<std::size_t> alias;  // the argument whose memory it shares
  Text offset;                       // in that, in bytes
  Text null_if;
  Text svm_address;
  std::vector<std::array<Text, 2>> undefined;  // ranges of elements that hold the prefill
  Compare compare = Compare::values;
  std::string compare_where;
  Text length;                   // how many of its elements are judged
  bool depends_on_loop = false;  // it is a scalar whose value each launch works out anew

  bool is_judged() const { return is_result(kind) && !is_structure; }
};

// How one kernel is built and launched.
struct Invocation {
  Text kernel;
  std::shared_ptr<const Sources> sources;
  Text options;
  Texts global;
  Texts local;
  Texts offset;
  std::vector<std::size_t> arguments;  // which of the file's it takes
};

struct Loop {
  Text counter;  // empty for `repeat`
  Text first;
  Text end;
};

// Two arguments that exchange their buffers.
struct Swap {
  std::size_t one;
  std::size_t other;
  Text written;
};

// One launch or a list of steps, within any loops.
struct Step {
  std::string number;  // "2", "2.1"
  std::vector<Loop> loops;
  std::vector<Swap> swaps;                // after each round
  std::optional<std::size_t> invocation;  // its place in the pipeline's
  std::vector<Step> steps;
};

// The launches of a file, which most often are one.
struct Pipeline {
  std::vector<Invocation> invocations;
  Step top;

  bool is_one_launch() const { return top.invocation && top.loops.empty(); }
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

// An earlier launch that could write an argument's memory.
struct EarlierLaunch {
  Text file;
  Text argument;
  Text offset;  // of its argument from ours, in bytes
};

// Bytes of an argument that the program had not written, unless its earlier launches did.
struct PossiblyUnwritten {
  std::size_t argument;
  std::vector<std::array<Text, 2>> bytes;
  std::vector<EarlierLaunch> unless_by = {};
};

// Where a captured launch comes from.
struct Capture {
  std::size_t launch;
  std::string device;
  std::string driver;
  std::vector<PossiblyUnwritten> unwritten = {};
};

struct TestFile {
  std::string path;
  std::string name;
  std::string hash;
  std::vector<Parameter> parameters;
  Text where;
  std::vector<Argument> arguments;
  Pipeline subject;
  std::optional<Pipeline> reference_kernel;
  Text reference_device;
  bool is_against = false;  // --against has set that device, and no other reference counts
  Texts reference_program;  // the words of its command
  Texts skipped_checks;
  BenchTexts bench;
  std::optional<Capture> capture;
  // What first_variant has found: the number of that variant, by the values of the other axes.
  mutable std::map<Strings, std::size_t> first_variants;
  // The sizes that data files have given, by the argument, its type and the file.
  mutable std::map<Strings, std::vector<std::size_t>> sizes_from_files;

  bool skips(std::string_view promise) const {
    return std::ranges::count(skipped_checks, promise, &Text::text) > 0;
  }
};

// The key that says which promise a case tests.
constexpr std::string_view promise_key = "check";
// The promise that is checked on Oclgrind.
constexpr std::string_view simulator_promise = "simulator";

// The promise that no result depends on memory that nothing wrote.
constexpr std::string_view reads_promise = "reads";
// The promise that a captured launch gives the same results without optimisation.
constexpr std::string_view optimizer_promise = "optimizer";

// The key of the extra case that only says which results have no reference.
constexpr std::string_view unjudged_key = "unjudged";

// The name of the test in a file that gives none.
std::string name_for(const std::string& path);

// Tells a test file from a folder's other TOML files. Both throw UsageError.
bool is_test_file(const std::string& path);
// `against` is the value of --against, or empty.
TestFile read_test_file(const std::string& path, const std::string& against = "");

// The words of the reference program's command that name files.
Strings program_files(const TestFile& file);

}  // namespace clvet::user_suite
