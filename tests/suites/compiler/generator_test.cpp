// The generator, the patterns and the reducer, with no device.
#include "suites/compiler/generator/generator.hpp"

#include <gmock/gmock.h>

#include <set>

#include "numeric/random.hpp"
#include "oracle/compiler/interpreter.hpp"
#include "suites/compiler/constructs.hpp"
#include "suites/compiler/layout.hpp"
#include "suites/compiler/patterns.hpp"
#include "suites/compiler/reducer.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// It is legal, since constructs_of interprets it.
std::map<std::string, int> count_constructs(std::uint64_t first_seed, std::uint64_t count) {
  std::map<std::string, int> counts;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    const std::string source = generate_kernel(seed);
    SCOPED_TRACE(source);
    EXPECT_EQ(print(parse(source)), source);
    for (const std::string& construct : constructs_of(source)) {
      ++counts[construct];
    }
  }
  return counts;
}

TEST(Generator, MakesLegalKernelsThatEachHaveSomeOfTheConstructs) {
  constexpr int count = 150;
  std::map<std::string, int> counts = count_constructs(0, count);
  for (const std::string& construct :
       split("a barrier in a loop,a barrier in a branch,a barrier in a switch,a barrier in a "
             "helper,an early return,a divergent branch,a divergent loop,a divergent switch,break "
             "or continue,local memory,constant memory,a private array,a structure passed by "
             "value,a returned structure,a pointer to private memory,a structure as a kernel's "
             "argument,a vector as a kernel's argument,8- or 16-bit integers,64-bit integers,float,"
             "atomics,sub-groups,several dimensions,a global offset",
             ',')) {
    EXPECT_THAT(counts[construct], AllOf(::testing::Gt(0), ::testing::Lt(count * 9 / 10)))
        << construct;
  }
  EXPECT_LT(counts["a barrier in a divergent loop"], count / 20);
}

TEST(ReleaseGenerator, MakesThousandsOfLegalKernels) {
  EXPECT_GT(count_constructs(1000, 5000)["a barrier in a divergent loop"], 0);
}

// A change to the generator changes this hash, and with it the ids in docs/compiler-defects.md and
// in the tests. Any other change of it is a dependence on the host or its compiler.
TEST(Generator, GivesTheSameKernelsOnEveryHost) {
  std::uint64_t hash = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    hash = derive_seed(hash, generate_kernel(seed));
  }
  EXPECT_EQ(fmt::format("{:016x}", hash), "89b88554970cfbed");
}

TEST(CompilerPatterns, AreLegalAndChangeTheirOutput) {
  std::set<std::string> names;
  for (const Pattern& pattern : patterns()) {
    SCOPED_TRACE(pattern.name);
    EXPECT_TRUE(names.insert(pattern.name).second);
    Program program = parse(pattern.source);
    const Execution execution = interpret(program);
    EXPECT_TRUE(execution.arguments.front().after != execution.arguments.front().before);
    EXPECT_EQ(execution.is_disputed, pattern.source.find("`policy`") != std::string::npos);
  }
  EXPECT_GT(names.size(), 20);
}

TEST(CompilerLayout, AlignsMembersAndPadsVectorsOfThree) {
  Program program = parse(
      "// launch: global 1, local 1\n// argument: s = {1, (short3)(2, 3, 4), 5}\n"
      "typedef struct { char a; short3 b; uchar c; } S;\nkernel void test(S s) {}");
  const Value value = interpret(program).arguments.front().before;
  std::string digits;
  for (const std::byte byte : stored_bytes(program, program.arguments.children[0].type, value)) {
    digits += std::to_string(static_cast<int>(byte));
  }
  EXPECT_EQ(digits, "100000002030400050000000");
}

// Returns the last form that `fails` accepted. Every form that is offered must be legal and new.
std::string reduce_while(std::string source, const std::function<bool(const std::string&)>& fails) {
  std::set<std::string> offered;
  const bool was_disputed = contains(constructs_of(source), "a barrier in a divergent loop");
  reduce(std::string(source), [&](const std::string& form) {
    EXPECT_TRUE(offered.insert(form).second) << form;
    Program program = parse(form);
    EXPECT_TRUE(!interpret(program).is_disputed || was_disputed) << form;
    const bool is_accepted = fails(form);
    source = is_accepted ? form : source;
    return is_accepted;
  });
  return source;
}

TEST(Reducer, LeavesLittleButWhatTheFailureNeeds) {
  for (const std::string wanted : {"a barrier in a loop", "a structure passed by value"}) {
    const auto has_it = [&](const std::string& form) {
      return contains(constructs_of(form), wanted);
    };
    std::uint64_t seed = 0;
    while (!has_it(generate_kernel(seed))) {
      ++seed;
    }
    const std::string whole = generate_kernel(seed);
    const std::string reduced = reduce_while(whole, has_it);
    EXPECT_GT(split(whole, '\n').size(), 30);
    EXPECT_LT(split(reduced, '\n').size(), 12) << reduced;
  }
}

TEST(Reducer, KeepsTheBarrierThatPreventsARace) {
  const std::string reduced = reduce_while(
      "// launch: global 4, local 4\n// argument: out[4] = 7\n"
      "kernel void test(global int* out) { local int tile[4]; int unused = 3;"
      "tile[get_local_id(0)] = get_local_id(0); barrier(CLK_LOCAL_MEM_FENCE);"
      "out[get_local_id(0)] = tile[3 - get_local_id(0)]; }",
      [](const std::string& form) { return form.find("tile[3 - get") != std::string::npos; });
  EXPECT_THAT(reduced, AllOf(HasSubstr("barrier("), ::testing::Not(HasSubstr("unused"))));
}

// A driver's answers can be as good as random, and the reducer runs in the supervisor.
void reduce_at_random(std::uint64_t first_seed, std::uint64_t count) {
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    const std::string whole = generate_kernel(seed);
    const std::string reduced = reduce_while(
        whole, [&](const std::string& form) { return derive_seed(seed, form) % 6 == 0; });
    EXPECT_LT(reduced.size(), whole.size()) << seed;
  }
}

TEST(Reducer, EndsWhateverTheAnswers) {
  reduce_at_random(0, 5);
}

TEST(ReleaseReducer, EndsWhateverTheAnswers) {
  reduce_at_random(100, 150);
}

}  // namespace
}  // namespace clvet::compiler
