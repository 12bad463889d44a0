#include "record/selector.hpp"

#include <set>

#include "suites/suites.hpp"
#include "support/property.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

// Else a rerun command or a baseline's line would stand for more than its own case.
TEST(CaseIds, AreShellSafeAndEachSelectsItselfAlone) {
  for (const Suite& suite : built_in_suites()) {
    for (const clvet::Test& test : suite.tests) {
      const std::vector<CaseId> cases = test.cases();
      std::set<std::string> distinct;
      std::map<Words, std::vector<const CaseId*>> by_keys;
      for (const CaseId& id : cases) {
        ASSERT_TRUE(distinct.insert(id.str()).second) << id.str();
        ASSERT_EQ(id.str().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_/=.-"),
                  std::string::npos)
            << id.str();
        Words keys;
        for (const auto& [key, value] : id.pairs()) {
          keys.emplace_back(key);
        }
        by_keys[keys].push_back(&id);
      }
      // An id is a subset of another just if the other, cut down to its keys, is a case too.
      for (const auto& [fewer, unused] : by_keys) {
        for (const auto& [more, ids] : by_keys) {
          for (const CaseId* id : fewer != more ? ids : std::vector<const CaseId*>{}) {
            CaseId cut(suite.name, test.name);
            for (const std::string& key : fewer) {
              cut = cut.with(key, id->find(key).value_or("?"));
            }
            ASSERT_FALSE(distinct.contains(cut.str())) << cut.str() << " selects " << id->str();
          }
        }
      }
    }
  }
}

TEST(Selector, NeedsTheWholeKeyAndTheWholeValue) {
  const CaseId id("blas/gemm/type=f32/subtype=x");
  EXPECT_TRUE(Selector::parse("blas/axpy,gemm/type=f16,f32").matches(id));
  EXPECT_FALSE(Selector::parse("blas/type=x").matches(id));
  EXPECT_FALSE(Selector::parse("blas/type=f3").matches(id));
  EXPECT_FALSE(Selector::parse("blas/layout=col").matches(id));
  EXPECT_FALSE(Selector::parse("blas/gem").matches(id));
}

TEST(Selector, AnyTextIsRefusedOrMatchesItsFirstAlternatives) {
  testing::expect_property([] {
    const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("abAB/=, ")));
    try {
      const Selector selector = Selector::parse(text.substr(0, 14));
      CaseId id(selector.suites.front(), selector.tests.empty() ? "t" : selector.tests.front());
      for (const Axis& constraint : selector.constraints) {
        id = id.with(constraint.key, constraint.values.front());
      }
      RC_ASSERT(selector.matches(id));
    } catch (const UsageError& error) {
      RC_ASSERT(std::string_view(error.what()).starts_with("selector '"));
    }
  });
}

}  // namespace
}  // namespace clvet
