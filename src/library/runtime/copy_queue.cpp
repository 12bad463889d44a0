#include "runtime/copy_queue.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

namespace clvet {

void CopyQueue::push(const RowCopy& copy, Pending& pending) {
  const bool has_gaps = copy.to_step != copy.row_bytes || copy.from_step != copy.row_bytes;
  const std::size_t rows = has_gaps ? copy.rows : 1;
  const std::size_t row_bytes = has_gaps ? copy.row_bytes : copy.rows * copy.row_bytes;
  const std::size_t piece_rows = std::max<std::size_t>(piece_bytes / row_bytes, 1);
  const std::scoped_lock lock(mutex_);
  for (std::size_t row = 0; row < rows; row += piece_rows) {
    for (std::size_t byte = 0; byte < row_bytes; byte += piece_bytes) {
      pieces_.push_back(
          {{copy.to + row * copy.to_step + byte, copy.to_step,
            copy.from + row * copy.from_step + byte, copy.from_step,
            std::min(piece_bytes, row_bytes - byte), std::min(piece_rows, rows - row)},
           &pending});
      ++pending;
    }
  }
  has_pieces_ = !pieces_.empty();
}

bool CopyQueue::copy_a_piece() {
  std::unique_lock lock(mutex_, std::defer_lock);
  if (!has_pieces_ || !lock.try_lock() || pieces_.empty()) {
    return false;
  }
  const auto [copy, pending] = pieces_.front();
  pieces_.pop_front();
  has_pieces_ = !pieces_.empty();
  lock.unlock();
  for (std::size_t row = 0; row < copy.rows; ++row) {
    std::memcpy(copy.to + row * copy.to_step, copy.from + row * copy.from_step, copy.row_bytes);
  }
  --*pending;
  return true;
}

void CopyQueue::finish(const Pending& pending) {
  while (pending != 0) {
    if (!copy_a_piece()) {
      std::this_thread::yield();
    }
  }
}

void CopyQueue::help() {
  using Clock = std::chrono::steady_clock;
  // A longer pause means that the device is building a program, or is busy with other work.
  constexpr std::chrono::milliseconds longest_spin(1);
  for (auto last_work = Clock::now(); !is_closed_;) {
    if (copy_a_piece()) {
      last_work = Clock::now();
    } else if (Clock::now() - last_work < longest_spin) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }
}

}  // namespace clvet
