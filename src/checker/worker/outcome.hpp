// Runs and judges one trial, and turns whatever it throws into a record's status.
#pragma once

#include <exception>

#include "worker/session.hpp"

namespace clvet {

// Returns the seconds that the launch took.
double run(Trial& trial);
// The trial's verdict, with its description as part of the input.
Verdict judge(const Trial& trial, const Bytes* reference);

// Runs `step`, and returns what it threw if that makes a skip. Anything else is thrown on.
std::exception_ptr catch_skip(const std::function<void()>& step);
// To be called in a catch block.
void record_current_exception(const Session& session, Reply& reply);

}  // namespace clvet
