#include "record/selector.hpp"

#include <set>

#include "suites/suites.hpp"
#include "support/property.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

Strings keys_of(const CaseId& id) {
  Strings keys;
  for (const auto& [key, value] : id.pairs()) {
    keys.emplace_back(key);
  }
  return keys;
}

// An id selects another just if that one, cut down to its keys, is the same id.
void expect_none_selects_another(const std::vector<CaseId>& cases) {
  std::set<std::string> distinct;
  std::set<Strings> key_lists;
  for (const CaseId& id : cases) {
    ASSERT_TRUE(distinct.insert(id.str()).second) << id.str();
    key_lists.insert(keys_of(id));
  }
  for (const CaseId& id : cases) {
    ASSERT_EQ(id.str().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_/=.-"),
              std::string::npos)
        << id.str();
    for (const Strings& keys : key_lists) {
      CaseId cut(id.suite(), id.test());
      for (const std::string& key : keys) {
        cut = cut.with(key, id.find(key).value_or("?"));
      }
      ASSERT_TRUE(cut == id || !distinct.contains(cut.str()))
          << cut.str() << " selects " << id.str();
    }
  }
}

// Else a rerun command or a baseline's line would stand for more than its own case.
TEST(CaseIds, AreShellSafeAndEachSelectsItselfAlone) {
  for (const Suite& suite : built_in_suites()) {
    for (const clvet::Test& test : suite.tests) {
      // Kernel 1's number begins that of kernel 10.
      std::vector<CaseId> ids = test.numbering ? test.numbering->cases(1) : test.cases();
      if (test.numbering) {
        std::ranges::copy(test.numbering->cases(10), std::back_inserter(ids));
      }
      expect_none_selects_another(ids);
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

TEST(SelectorIndex, FindsJustTheSelectorsThatMatch) {
  const Strings parts = {"",           "/x=1",     "/x=2,1",   "/y=2",
                         "/y=1,3/x=3", "/x=1/y=2", "/y=2/x=1", "/z=1"};
  SelectorIndex index;
  std::vector<Selector> selectors;
  for (const std::string stem : {"a", "a,b", "a/t", "b/u,t"}) {
    for (const std::string& part : parts) {
      selectors.push_back(Selector::parse(stem + part));
      ASSERT_EQ(index.add(selectors.back()), selectors.size() - 1);
    }
  }
  EXPECT_EQ(index.add(selectors[5]), 5);
  for (const CaseId& stem : {CaseId("a/t"), CaseId("a/u"), CaseId("b/u"), CaseId("c/t")}) {
    for (const CaseId& id : combinations(stem, {{"x", {"1", "2", "3"}}, {"y", {"1", "2"}}})) {
      std::vector<std::size_t> expected;
      for (std::size_t i = 0; i < selectors.size(); ++i) {
        if (selectors[i].matches(id)) {
          expected.push_back(i);
        }
      }
      std::vector<std::size_t> found = index.matching(id);
      std::sort(found.begin(), found.end());
      EXPECT_EQ(found, expected) << id.str();
      EXPECT_TRUE(index.matching(id, "another scope").empty());
    }
  }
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
