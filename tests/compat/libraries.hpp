// Our two drop-in libraries, the ones that they stand in for, and programs that run on them.
#pragma once

#include <gmock/gmock.h>

#include "support/program.hpp"

namespace clvet::testing {

inline std::string our_clblast() {
  return built("compat/libclblast.so.1");
}

inline std::string our_cblas() {
  return built("compat/libclvet_cblas.so");
}

// A file in Debian's folder for this architecture.
inline std::string system_file(const std::string& name) {
  static const std::string folder = "/usr/lib/" + lines_of(shell("g++ -print-multiarch").out).at(0);
  return folder + "/" + name;
}

// Runs `command`, and expects the loader to have bound each symbol that matches `symbols`, and at
// least one, to `library`. Otherwise a function that we lack would fall through to the real
// library.
inline Outcome run_bound_to(const std::string& library, const std::string& symbols,
                            const std::string& command, const Variables& variables) {
  shell("rm -f bindings.*");
  Outcome run = shell("export LD_DEBUG=bindings LD_DEBUG_OUTPUT=bindings; " + command, variables);
  const std::string pattern =
      R"(s/.*binding file (\S+) \S+ to (\S+) .*symbol .()" + symbols + R"().*/\1 \2/p)";
  // The real library, where it is loaded too, has its own references to those names.
  const Outcome targets = shell("cat bindings.* | sed -nE " + shell_quote(pattern) +
                                " | grep -v '^\\S*/lib[^/ ]* ' | cut -d ' ' -f 2 | sort -u");
  EXPECT_THAT(lines_of(targets.out), ::testing::ElementsAre(library)) << command;
  return run;
}

}  // namespace clvet::testing
