#pragma once

#include <gmock/gmock.h>

#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {

// Writes NAME.toml, a test of one of kernels.cl. Its own text begins on line 3.
inline void write_test(const std::string& name, const std::string& kernel,
                       const std::string& rest) {
  write_file("kernels.cl", read_file(source_file("tests/suites/user/kernels.cl")));
  write_file(name + ".toml",
             fmt::format("source = 'kernels.cl'\nkernel = '{}'\n{}\n", kernel, rest));
}

// For the kernels that should double their input, with `more` in the line of `out`.
inline std::string doubling(const std::string& more = "", const std::string& head = "global = 16") {
  return head +
         "\n[axes]\nn = [13]\n[arguments]\nin = { input = 'float', size = 'n' }\n"
         "out = { output = 'float', size = 'n'" +
         more + " }\nn = { scalar = 'int' }\n";
}

constexpr const char* expect_double = ", expect = '2 * in[i]'";

// The promises that the run found broken, sorted.
inline std::string broken(const Outcome& run) {
  Strings promises;
  for (const std::string& id : run.ids("fail")) {
    promises.push_back(split(id, '=').back());
  }
  return join(promises, " ");
}

// The exit status of the reproducer of `what`, after `edit`, a script of sed's, has changed it.
inline int reproduce(const std::string& what, const std::string& edit = "") {
  const Outcome written = clvet("repro " + what + " -o shown.c");
  EXPECT_EQ(written.status, 0) << written.text();
  const Outcome built =
      shell(fmt::format("sed -i {} shown.c && cc -std=c99 -Wall -Wextra -Werror shown.c -lOpenCL",
                        shell_quote(edit)));
  EXPECT_EQ(built.status, 0) << built.text();
  return shell("./a.out").status;
}

}  // namespace clvet::testing
