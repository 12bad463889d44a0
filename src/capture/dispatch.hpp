// Puts hooks into a driver's own dispatch table, through which every loader calls it.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <memory>
#include <mutex>
#include <unordered_map>

#include "capture/folder.hpp"
#include "cl/query.hpp"

namespace clvet::capture {

using Table = cl_icd_dispatch;

// The functions of the driver that made this object, without the hooks.
const Table& driver_of(const void* object);

// The one instance of a type. It is never destroyed, since a program may call OpenCL as it exits.
template <class State>
State& global() {
  static auto* const state = new State();
  return *state;
}

// Guards all that is known of the program's objects. No call of the driver is made under it.
inline std::unique_lock<std::mutex> lock_objects() {
  return std::unique_lock(global<std::mutex>());
}

// No exception of ours may reach the program.
template <class Action>
void contain_errors(const Action& action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    note_omission(error.what());
  }
}

// A hook that calls the driver, and after a success a Watcher with the result and the arguments.
template <auto entry, class Watcher, class Result, class First, class... Rest>
Result call_and_watch(First first, Rest... rest) {
  const Result result = (driver_of(first).*entry)(first, rest...);
  if (std::is_pointer_v<Result> == (result != Result())) {
    contain_errors([&] { Watcher()(result, first, rest...); });
  }
  return result;
}

// `table` is a copy of the driver's, in which the functions that it lacks are null.
template <auto entry, class Watcher>
void watch(Table& table, Watcher /*watcher*/) {
  table.*entry = call_and_watch<entry, Watcher>;
}

// What is known of the objects of one kind, for as long as the program holds a reference to each.
// `add` and `find` need lock_objects.
template <class Handle, class Value>
class Registry {
 public:
  static void add(Handle handle, Value value) {
    entries()[handle] = {std::move(value), 1};
    ++change_count;
  }

  static Value* find(Handle handle) {
    const auto found = entries().find(handle);
    return found != entries().end() ? &found->second.value : nullptr;
  }

  // For an object that the calling thread holds, so that its entry stays. A program sets one
  // kernel's arguments in a row, and only the first of those calls then takes the lock.
  static Value* find_held(Handle handle) {
    thread_local struct {
      Handle handle;
      std::uint64_t changes;
      Value* value;
    } last = {};
    if (last.handle != handle || last.changes != change_count) {
      const auto lock = lock_objects();
      last = {handle, change_count, find(handle)};
    }
    return last.value;
  }

  template <auto retain, auto release>
  static void count_references(Table& table) {
    table.*retain = count_and_call<retain, 1>;
    table.*release = count_and_call<release, -1>;
  }

 private:
  struct Entry {
    Value value;
    int references;
  };

  static inline std::atomic<std::uint64_t> change_count = 0;

  static auto& entries() { return global<std::unordered_map<Handle, Entry>>(); }

  // The count comes first: once an object is released, another thread may get its address.
  template <auto entry, int change>
  static cl_int count_and_call(Handle handle) {
    auto lock = lock_objects();
    if (const auto found = entries().find(handle);
        found != entries().end() && (found->second.references += change) == 0) {
      entries().erase(found);
      ++change_count;
    }
    lock.unlock();
    return (driver_of(handle).*entry)(handle);
  }
};

void hook_memory(Table& table);
void hook_programs(Table& table);
void hook_kernels(Table& table);
void hook_launches(Table& table);
void hook_command_buffers(Table& table);

}  // namespace clvet::capture
