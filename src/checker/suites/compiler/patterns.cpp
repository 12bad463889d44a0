#include "suites/compiler/patterns.hpp"

#include "text/strings.hpp"

namespace clvet::compiler {
namespace {

constexpr std::string_view barrier_patterns =
#include "patterns/barriers.cl.inc"
    ;
constexpr std::string_view control_flow_patterns =
#include "patterns/control_flow.cl.inc"
    ;
constexpr std::string_view aggregate_patterns =
#include "patterns/aggregates.cl.inc"
    ;
constexpr std::string_view arithmetic_patterns =
#include "patterns/arithmetic.cl.inc"
    ;

// Each pattern is a program of its own, which begins after a line "// pattern: NAME".
void add_patterns(std::vector<Pattern>& all, std::string_view topic, std::string_view file) {
  constexpr std::string_view heading = "// pattern: ";
  for (const std::string& line : split(file, '\n')) {
    if (line.starts_with(heading)) {
      all.push_back({line.substr(heading.size()), topic});
    } else if (!line.empty() && !all.empty() && all.back().topic == topic) {
      all.back().source += line + "\n";
    }
  }
}

}  // namespace

const std::vector<Pattern>& patterns() {
  static const std::vector<Pattern> all = [] {
    std::vector<Pattern> found;
    add_patterns(found, "barriers", barrier_patterns);
    add_patterns(found, "control_flow", control_flow_patterns);
    add_patterns(found, "aggregates", aggregate_patterns);
    add_patterns(found, "arithmetic", arithmetic_patterns);
    return found;
  }();
  return all;
}

}  // namespace clvet::compiler
