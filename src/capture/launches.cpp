// Chooses the launches to keep, and holds each of those back until it is on disk.
#include <csignal>
#include <functional>
#include <thread>
#include <utility>

#include "capture/snapshot.hpp"
#include "text/format.hpp"

namespace clvet::capture {
namespace {

using namespace std::chrono_literals;

// Returns whether the condition came true in time.
bool wait_until(const std::function<bool()>& condition, std::chrono::milliseconds limit) {
  const auto end = std::chrono::steady_clock::now() + limit;
  while (!condition()) {
    if (std::chrono::steady_clock::now() >= end) {
      return false;
    }
    std::this_thread::sleep_for(50us);
  }
  return true;
}

// How many launches a thread of ours is still to store. Those threads call the driver, so they
// should end before it shuts down.
struct DeferredLaunches : std::atomic<int> {
  DeferredLaunches() {
    std::atexit([] {
      if (!wait_until([] { return global<DeferredLaunches>() == 0; }, 1s)) {
        note_omission("a launch that was still waiting when the program ended");
      }
    });
  }
};

// Needs lock_objects, as do shape_of and count_launch.
template <class Visit>
void for_each_object(const Kernel& kernel, const Visit& visit) {
  for (const SetArgument& argument : kernel.arguments) {
    if (void* handle = argument.as_pointer()) {
      if (const Memory* memory = find_memory(static_cast<cl_mem>(handle))) {
        visit(*memory);
      }
    }
  }
}

std::uint64_t combine(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ hash >> 29 ^ value) * 0x9E3779B97F4A7C15;
}

std::uint64_t hash_of_work_sizes(const EnqueueCall& call) {
  std::uint64_t hash = combine(0, call.rank);
  for (cl_uint axis = 0; axis < call.rank; ++axis) {
    hash = combine(combine(hash, call.global[axis]), call.local != nullptr ? call.local[axis] : 0);
  }
  return hash;
}

// A hash of the work sizes and the sizes of the buffers and images.
std::uint64_t shape_of(const EnqueueCall& call, const Kernel& kernel) {
  std::uint64_t hash = hash_of_work_sizes(call);
  for_each_object(kernel, [&](const Memory& memory) { hash = combine(hash, memory.size); });
  return hash;
}

// It is the same for launches with the same work sizes and objects. A new object may have the
// handle of one that was released, so it changes with each.
std::uint64_t repeat_key(const EnqueueCall& call, const Kernel& kernel) {
  std::uint64_t hash = combine(hash_of_work_sizes(call), memory_objects_made());
  for (const SetArgument& argument : kernel.arguments) {
    hash = combine(hash, reinterpret_cast<std::uintptr_t>(argument.as_pointer()));
  }
  return hash;
}

// Returns whether this process has not yet seen enough launches of the shape.
bool count_launch(const Kernel& kernel, std::uint64_t shape, std::uint64_t number) {
  const Limits& limits = session().limits;
  LaunchCounts& counts = *kernel.counts;
  if (!counts.is_wanted || number < limits.first_launch || number > limits.last_launch) {
    return false;
  }
  if (counts.by_shape.size() >= limits.shapes && !counts.by_shape.contains(shape)) {
    if (!std::exchange(counts.has_too_many_shapes, true)) {
      note_omission(fmt::format("{}: its shapes after the first {}; --shapes keeps more",
                                kernel.name, limits.shapes));
    }
    return false;
  }
  return ++counts.by_shape[shape] <= limits.per_shape;
}

// The other processes of the program count too.
bool claim_place(const Kernel& kernel, std::uint64_t shape) {
  for (std::uint64_t place = 0; place < session().limits.per_shape; ++place) {
    if (claim(fmt::format("{} {} {} {}", kernel.program->identity, kernel.name, shape, place))) {
      return true;
    }
  }
  return false;
}

// Returns null for a launch that is not kept. All but the first few launches end here.
std::shared_ptr<Snapshot> choose_launch(const EnqueueCall& call) {
  const std::uint64_t number = ++session().launches;
  const Kernel* kernel = Kernels::find_held(call.kernel);
  if (kernel == nullptr) {
    throw std::runtime_error("a kernel that was made through an extension");
  }
  const std::uint64_t key = repeat_key(call, *kernel);
  auto& passed_over = kernel->counts->passed_over;
  std::atomic<std::uint64_t>& earlier = passed_over[(key >> 32) % passed_over.size()];
  if (earlier == key) {
    return nullptr;
  }
  const auto lock = lock_objects();
  const std::uint64_t shape = shape_of(call, *kernel);
  if (count_launch(*kernel, shape, number) && claim_place(*kernel, shape)) {
    return std::make_shared<Snapshot>(Snapshot{number, *kernel});
  }
  for_each_object(*kernel, [](const Memory& memory) { memory.mark_written(); });
  if (number >= session().limits.first_launch) {
    earlier.store(key, std::memory_order_relaxed);
  }
  return nullptr;
}

// Runs a step of a launch's capture, and returns false if that failed.
bool attempt(const Snapshot& snapshot, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const std::exception& error) {
    note_omission(fmt::format("{}: {}", snapshot.kernel.name, error.what()));
    const auto lock = lock_objects();
    for_each_object(snapshot.kernel, [](const Memory& memory) { memory.mark_written(); });
    return false;
  }
}

// The reads may wait for something that the program does only after this call has returned, such as
// setting a user event or leaving a callback. So the wait has a limit.
bool reads_end_soon(const Table& driver, const Snapshot& snapshot) {
  const auto has_ended = [&](cl_event read) {
    cl_int status = CL_COMPLETE;
    driver.clGetEventInfo(read, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status <= CL_COMPLETE;
  };
  return wait_until([&] { return std::ranges::all_of(snapshot.reads, has_ended); },
                    global<DeferredLaunches>() > 0 ? 0ms : 250ms);
}

// Waits for the reads. Returns the name of the test file if it wrote a new one.
std::string finish_capture(const Table& driver, Snapshot& snapshot, bool is_wanted) {
  cl_int status = CL_SUCCESS;
  for (cl_event read : snapshot.reads) {
    status = std::min(status, driver.clWaitForEvents(1, &read));
  }
  StoredTest stored = {};
  if (is_wanted) {
    attempt(snapshot, [&] {
      cl::check(status, "a command before it");
      follow_pointers(snapshot);
      stored = store_snapshot(snapshot);
    });
  }
  // Until here they have kept the context alive.
  std::ranges::for_each(snapshot.reads, driver.clReleaseEvent);
  return stored.is_new ? stored.name : "";
}

cl_int pass_on(const EnqueueCall& call, cl_event* event) {
  return driver_of(call.queue)
      .clEnqueueNDRangeKernel(call.queue, call.kernel, call.rank, call.offset, call.global,
                              call.local, call.wait_count, call.waits, event);
}

void note_refusal(const Snapshot& snapshot, cl_int status) {
  note_omission(fmt::format("{}: the driver refused a launch with {}", snapshot.kernel.name,
                            cl::error_name(status)));
}

// The program's signals must go to its own threads.
void run_in_background(const std::function<void()>& task) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  // A CPU driver may run the kernel on this thread, and handle its faults.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    sigdelset(&all, fault);
  }
  pthread_sigmask(SIG_SETMASK, &all, &before);
  contain_errors([&] { std::thread(task).detach(); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// The launch also waits for a user event, which a thread sets once it has stored the snapshot.
cl_int enqueue_deferred(EnqueueCall call, cl_event* event,
                        const std::shared_ptr<Snapshot>& snapshot, bool is_wanted) {
  const Table& driver = driver_of(call.queue);
  cl_event stored = nullptr;
  std::vector<cl_event> waits(call.waits, call.waits + call.wait_count);
  is_wanted = is_wanted && attempt(*snapshot, [&] {
                cl_int status = CL_SUCCESS;
                stored = driver.clCreateUserEvent(snapshot->context, &status);
                cl::check(status, "clCreateUserEvent");
                waits.push_back(stored);
                ++call.wait_count;
                call.waits = waits.data();
              });
  const cl_int status = pass_on(call, event);
  if (status != CL_SUCCESS) {
    note_refusal(*snapshot, status);
  }
  ++global<DeferredLaunches>();
  run_in_background([=, &driver] {
    finish_capture(driver, *snapshot, is_wanted && status == CL_SUCCESS);
    if (stored != nullptr) {
      driver.clSetUserEventStatus(stored, CL_COMPLETE);
      driver.clReleaseEvent(stored);
    }
    --global<DeferredLaunches>();
  });
  return status;
}

cl_int enqueue_kept(const EnqueueCall& call, cl_event* event,
                    const std::shared_ptr<Snapshot>& snapshot) {
  const Table& driver = driver_of(call.queue);
  const bool is_wanted = attempt(*snapshot, [&] {
    describe_launch(call, *snapshot);
    enqueue_reads(call, *snapshot);
    const auto lock = lock_objects();
    for (CapturedArgument& argument : snapshot->arguments) {
      argument.is_writer = may_write_unwritten(argument);
      if (argument.is_writer) {
        argument.memory.add_writer(snapshot->test_file, argument.name);
      }
    }
  });
  driver.clFlush(call.queue);
  if (!reads_end_soon(driver, *snapshot)) {
    return enqueue_deferred(call, event, snapshot, is_wanted);
  }
  const std::string test_file = finish_capture(driver, *snapshot, is_wanted);
  const cl_int status = pass_on(call, event);
  if (status != CL_SUCCESS && !test_file.empty()) {
    note_refusal(*snapshot, status);
    contain_errors([&] { remove_test(test_file); });
  }
  return status;
}

cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                     const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                     cl_uint wait_count, const cl_event* waits, cl_event* event) {
  const EnqueueCall call = {queue, kernel, rank, offset, global, local, wait_count, waits};
  std::shared_ptr<Snapshot> snapshot;
  // Any other call runs nothing.
  if (kernel != nullptr && rank >= 1 && rank <= 3 && global != nullptr &&
      std::count(global, global + rank, 0) == 0 && (waits != nullptr) == (wait_count > 0)) {
    contain_errors([&] { snapshot = choose_launch(call); });
  }
  return snapshot ? enqueue_kept(call, event, snapshot) : pass_on(call, event);
}

cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                    const cl_event* waits, cl_event* event) {
  const std::size_t one = 1;
  return enqueue_range(queue, kernel, 1, nullptr, &one, &one, wait_count, waits, event);
}

}  // namespace

void hook_launches(Table& table) {
  table.clEnqueueNDRangeKernel = enqueue_range;
  table.clEnqueueTask = enqueue_task;
}

}  // namespace clvet::capture
