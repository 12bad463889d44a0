#include "platform/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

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
