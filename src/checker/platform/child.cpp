#include "platform/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <fstream>

#include "text/format.hpp"

namespace clvet {
namespace {

constexpr int worker_socket = 3;

}  // namespace

Strings environment_with(const Environment& overrides) {
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : overrides) {
    const std::string prefix = name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(prefix + value);
  }
  return entries;
}

std::vector<char*> pointers_to(Strings& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) {
    pointers.push_back(word.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

Channel become_worker() {
  prctl(PR_SET_NAME, "clvet");
  // Even a supervisor that is killed outright leaves no worker behind.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A bad driver crashes hundreds of times in a run. --in-process is the way to a core file.
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // A program that the driver starts must not keep the socket open after our death.
  check_system(fcntl(worker_socket, F_SETFD, FD_CLOEXEC), "this option is for clvet's own use");
  return Channel(Descriptor(worker_socket));
}

Child::Child(const Environment& overrides, const Strings& more_arguments)
    : output_(check_system(memfd_create("clvet-worker-output", MFD_CLOEXEC), "memfd_create")) {
  check_system(fcntl(output_.get(), F_SETFL, O_APPEND), "fcntl");
  std::array<int, 2> ends{};
  check_system(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  channel_.emplace(Descriptor(ends[0]));
  const Descriptor far_end(ends[1]);

  Strings arguments = {"clvet", worker_argument};
  arguments.insert(arguments.end(), more_arguments.begin(), more_arguments.end());
  Strings environment = environment_with(overrides);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output_.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output_.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, far_end.get(), worker_socket);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawn(&pid_, "/proc/self/exe", &files, &attributes,
                                pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start a worker");
  }
}

std::string last_output(const Descriptor& file) {
  constexpr off_t most_kept = 4000;
  const off_t size = lseek(file.get(), 0, SEEK_END);
  if (size <= 0) {
    return {};
  }
  std::string text(static_cast<std::size_t>(std::min(size, most_kept)), '\n');
  check_system(
      static_cast<int>(pread(file.get(), text.data(), text.size(), size - std::ssize(text))),
      "pread");
  return std::string(trim(text));
}

std::string Child::take_output() {
  std::string text = last_output(output_);
  check_system(ftruncate(output_.get(), 0), "ftruncate");
  return text;
}

bool Child::is_stopped() const {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid_)), line);
  // The state follows the program's name, which is in parentheses.
  const std::size_t name_end = line.rfind(") ");
  return name_end != std::string::npos && lowercase(line.substr(name_end + 2, 1)) == "t";
}

double Child::cpu_seconds() const {
  clockid_t clock = 0;
  timespec time = {};
  if (clock_getcpuclockid(pid_, &clock) == 0) {
    clock_gettime(clock, &time);
  }
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

Child::Ending Child::end() {
  if (pid_ == 0) {
    return {};
  }
  // One that is already dying keeps its own cause.
  kill(-pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  return ending_of(status);
}

Child::Ending ending_of(int status) {
  if (WIFSIGNALED(status)) {
    constexpr std::array faults = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
    const int signal = WTERMSIG(status);
    return {fmt::format("was killed by signal {} ({})", signal, strsignal(signal)),
            strsignal(signal), !contains(faults, signal)};
  }
  return {fmt::format("exited with status {}", WEXITSTATUS(status))};
}

}  // namespace clvet
