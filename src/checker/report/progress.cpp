#include "report/progress.hpp"

#include <cmath>

#include "platform/system.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr const char* clear_line = "\r\033[K";

}  // namespace

Progress::Progress(std::FILE* stream, std::size_t total)
    : stream_(stream), on_terminal_(is_terminal(stream)), total_(total) {
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    const std::chrono::milliseconds interval(on_terminal_ ? 100 : 10'000);
    std::unique_lock lock(mutex_);
    do {
      draw();
    } while (!wake_.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); }));
  });
}

Progress::~Progress() {
  ticker_ = {};
  if (on_terminal_) {
    std::fputs(clear_line, stream_);
  }
}

void Progress::add(const Record& record) {
  const std::scoped_lock lock(mutex_);
  ++done_;
  shares_.erase(record.id.str());
  findings_ += record.is_as_expected() ? 0 : 1;
}

void Progress::advance(const CaseId& id, double share) {
  const std::scoped_lock lock(mutex_);
  shares_[id.str()] = share;
}

void Progress::announce(const std::string& stage) {
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
  draw();
}

void Progress::draw() const {
  auto done = static_cast<double>(done_);
  const auto total = static_cast<double>(std::max<std::size_t>(total_, 1));
  std::string text = fmt::format("{} of {} done, {} not as expected", done_, total_, findings_);
  for (const auto& [id, share] : shares_) {
    text += fmt::format(", {:.0f}% of another", 100 * share);
    done = std::min(done + share, total);
  }
  if (!stage_.empty()) {
    text += "; " + stage_;
  } else if (done > 0) {
    const std::chrono::duration<double> left =
        (std::chrono::steady_clock::now() - start_) / done * (total - done);
    text += left.count() < 100 ? fmt::format(", about {:.0f} s left", std::ceil(left.count()))
                               : fmt::format(", about {:.0f} min left", left.count() / 60);
  }
  if (on_terminal_) {
    constexpr std::size_t cells = 24;
    const auto filled = static_cast<std::size_t>(cells * done / total);
    text = fmt::format("[{:<{}}] {}", std::string(filled, '#'), cells, text);
    text = clear_line + text.substr(0, terminal_width(stream_) - 1);
  } else {
    text += "\n";
  }
  std::fputs(text.c_str(), stream_);
}

}  // namespace clvet
