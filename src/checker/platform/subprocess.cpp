#include "platform/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "platform/child.hpp"
#include "platform/descriptor.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

Descriptor output_file() {
  return Descriptor(check_system(memfd_create("clvet-output", MFD_CLOEXEC), "memfd_create"));
}

ProgramEnd wait_for(pid_t pid, const Descriptor& output) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return {status == 0 ? "" : ending_of(status).text, last_output(output)};
}

}  // namespace

ProgramEnd run_program(Strings command, const std::string& folder) {
  const Descriptor output = output_file();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&files, folder.c_str());
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command.front().c_str(), &files, nullptr,
                                 pointers_to(command).data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    return {fmt::format("cannot be started: {}", std::strerror(error))};
  }
  return wait_for(pid, output);
}

ProgramEnd run_forked(unsigned seconds, const std::function<void()>& function) {
  const Descriptor output = output_file();
  std::fflush(nullptr);
  const pid_t pid = check_system(fork(), "fork");
  if (pid == 0) {
    dup2(output.get(), STDOUT_FILENO);
    dup2(output.get(), STDERR_FILENO);
    alarm(seconds);
    function();
    std::fflush(nullptr);
    _exit(0);
  }
  return wait_for(pid, output);
}

ForegroundEnd run_in_foreground(Strings command, const Environment& overrides) {
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) {
    sigaddset(&awaited, signal);
  }
  // If it is ignored, the system discards the status.
  std::signal(SIGCHLD, SIG_DFL);
  pthread_sigmask(SIG_BLOCK, &awaited, &before);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  Strings environment = environment_with(overrides);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command.front().c_str(), nullptr, &attributes,
                                 pointers_to(command).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  ForegroundEnd end = {};
  while (error == 0 && waitpid(pid, &end.status, WNOHANG) == 0) {
    siginfo_t info;
    const int signal = sigwaitinfo(&awaited, &info);
    end.is_terminated = end.is_terminated || signal == SIGTERM || signal == SIGHUP;
    // What a terminal sends has reached the command already.
    if (signal > 0 && signal != SIGCHLD && info.si_code != SI_KERNEL) {
      kill(pid, signal);
    }
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(),
                            fmt::format("cannot start '{}'", command.front()));
  }
  return end;
}

int exit_status_or_raise(int status) {
  if (WIFSIGNALED(status)) {
    // A core file of this process could replace the other's.
    prctl(PR_SET_DUMPABLE, 0);
    std::signal(WTERMSIG(status), SIG_DFL);
    std::raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
  }
  return WEXITSTATUS(status);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = absolute(std::filesystem::temp_directory_path()) / "clvet-XXXXXX";
  check_system(mkdtemp(name.data()) != nullptr ? 0 : -1, "cannot make a temporary folder");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace clvet
