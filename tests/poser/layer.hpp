// A test-only OpenCL layer that reports another device's limits and enforces them. See
// docs/small-devices.md.
//
//   CLVET_POSE=NAME                      a profile of profiles.hpp
//   CLVET_POSE_LIMITS="KEY=VALUE ..."    single fields, over the profile's or the driver's own
//   CLVET_POSE_LOG=FILE                  gets a line for each distinct launch
#pragma once

#include <CL/cl_layer.h>

#include <algorithm>
#include <string>
#include <vector>

#include "poser/profiles.hpp"

namespace posed {

// The calls of the driver beneath the layer.
const cl_icd_dispatch& driver();
const Profile& profile();
// Empty if it is not set.
std::string variable(const char* name);

// Each replaces some of the calls that the program will make.
void pose_queries(cl_icd_dispatch& calls);
void pose_resources(cl_icd_dispatch& calls);
void pose_builds(cl_icd_dispatch& calls);
void pose_launches(cl_icd_dispatch& calls);

inline bool lacks(Field feature) {
  return feature == 0;
}

inline bool exceeds(std::uint64_t value, Field limit) {
  return limit && value > *limit;
}

inline std::uint64_t at_most(std::uint64_t value, Field limit) {
  return std::min(value, limit.value_or(value));
}

// What a clCreate* function returns when it fails.
inline std::nullptr_t refuse(cl_int code, cl_int* status) {
  if (status != nullptr) {
    *status = code;
  }
  return nullptr;
}

// Where a clGet*Info function puts its answer.
struct Reply {
  std::size_t room;
  void* value;
  std::size_t* size;

  cl_int bytes(const void* answer, std::size_t count) const;
  cl_int text(const std::string& answer) const { return bytes(answer.c_str(), answer.size() + 1); }
  template <class Value>
  cl_int number(std::uint64_t answer) const {
    const auto typed = static_cast<Value>(answer);
    return bytes(&typed, sizeof typed);
  }
  template <class Value>
  cl_int list(const std::vector<Value>& answer) const {
    return bytes(answer.data(), answer.size() * sizeof(Value));
  }
};

// These ask the driver, and give zero or nothing where it has no answer.
template <class Value, class Function, class... Keys>
Value ask(Function function, Keys... keys) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle's own size is meant
  function(keys..., sizeof value, &value, nullptr);
  return value;
}

template <class Value, class Function, class... Keys>
std::vector<Value> ask_list(Function function, Keys... keys) {
  std::size_t size = 0;
  function(keys..., 0, nullptr, &size);
  std::vector<Value> values(size / sizeof(Value));
  function(keys..., size, values.data(), nullptr);
  return values;
}

template <class Function, class... Keys>
std::string ask_text(Function function, Keys... keys) {
  std::vector<char> text = ask_list<char>(function, keys...);
  text.push_back('\0');
  return text.data();
}

}  // namespace posed

// For a test in the same process: from now on, the thread that starts a build first calls
// `observer`, which may block. Null ends that.
extern "C" void clvet_pose_observe_builds(void (*observer)());
