#include "platform/system.hpp"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <array>
#include <filesystem>

#include "text/format.hpp"

namespace clvet {

double host_memory_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

std::size_t cores_up_to(std::size_t most) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? std::min<std::size_t>(CPU_COUNT(&cores), most)
             : most;
}

int process_id() {
  return getpid();
}

void set_variable(const std::string& name, const std::optional<std::string>& value) {
  value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

bool is_terminal(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_width(std::FILE* stream) {
  winsize size = {};
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string file_identity(const std::string& path) {
  struct stat file = {};
  return stat(path.c_str(), &file) == 0 ? fmt::format("{} {}", file.st_dev, file.st_ino) : "";
}

bool is_writable(const std::string& path) {
  int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0 && errno == ENOENT) {
    // The probe has a name of its own, since another run may be creating this file just now.
    std::string probe = std::filesystem::path(path).replace_filename(".clvet-XXXXXX");
    file = mkstemp(probe.data());
    if (file >= 0) {
      unlink(probe.c_str());
    }
  }
  return Descriptor(file).get() >= 0;
}

bool read_at(std::FILE* stream, std::size_t offset, std::span<char> bytes) {
  return pread(fileno(stream), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
         std::ssize(bytes);
}

Strings matching_paths(const std::string& pattern) {
  glob_t found = {};
  glob(pattern.c_str(), 0, nullptr, &found);
  Strings paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

Descriptor open_folder(const std::string& path) {
  const std::string complaint = "cannot open " + path;
  return Descriptor(check_system(open(path.c_str(), O_PATH | O_CLOEXEC), complaint.c_str()));
}

std::string path_of(const Descriptor& descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor.get());
}

Pipe::Pipe() {
  std::array<int, 2> ends = {};
  check_system(pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK), "pipe2");
  read_end_ = Descriptor(ends[0]);
  write_end_ = Descriptor(ends[1]);
}

void Pipe::wait_for_text(int milliseconds) const {
  pollfd waiting = {read_end_.get(), POLLIN, 0};
  poll(&waiting, 1, milliseconds);
}

std::string Pipe::read() const {
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(::read(read_end_.get(), text.data(), text.size()), 0));
  return text;
}

}  // namespace clvet
