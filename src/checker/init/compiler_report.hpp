// What the device's compiler says of a program. A worker asks it, and answers in text.
#pragma once

#include <functional>
#include <map>

#include "suites/user/kernel.hpp"

namespace clvet::user_suite::init {

// The program as the command line gives it.
struct ProgramRequest {
  Strings sources;
  std::string options;  // as in a test file, with any -D and -I
};

// Sends a question to a worker. Returns nothing if there is no device, or it gave no answer.
using AskWorker = std::function<std::optional<std::string>(const Strings& question)>;

// Those of `names` that the compiler defines by itself, as for -D.
std::optional<Strings> ask_for_macros(const AskWorker& ask, const ProgramRequest& request,
                                      const Strings& names);

struct KernelReport {
  std::string log;  // if the program does not build
  std::vector<DeclaredArgument> arguments;
  std::map<std::string, std::size_t> sizes;  // of those of their types that are not built in
  Extents required_group;
};

std::optional<KernelReport> ask_for_kernel(const AskWorker& ask, const ProgramRequest& request,
                                           const std::string& kernel);

// The names that a log of Clang's calls undeclared.
Strings undeclared_in(const std::string& log);

// The worker's side of both questions.
std::string answer_question(Device& device, const Strings& question);

}  // namespace clvet::user_suite::init
