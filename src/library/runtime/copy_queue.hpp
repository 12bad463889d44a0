#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <mutex>

namespace clvet {

// Rows of bytes to copy within host memory.
struct RowCopy {
  std::byte* to;
  std::size_t to_step;
  const std::byte* from;
  std::size_t from_step;
  std::size_t row_bytes;
  std::size_t rows;
};

// One thread's copies, cut into pieces that other threads may take. Waking a thread takes longer
// than a piece does, so helpers poll, and a queue should last no longer than one call.
class CopyQueue {
 public:
  static constexpr std::size_t piece_bytes = 128 << 10;

  // How many pieces of some copies are unfinished.
  using Pending = std::atomic<std::size_t>;

  void push(const RowCopy& copy, Pending& pending);
  // Copies pieces, its own or others, until `pending` is zero.
  void finish(const Pending& pending);

  // For a helper: copies pieces until the queue is closed.
  void help();
  void close() { is_closed_ = true; }

 private:
  struct Piece {
    RowCopy copy;
    Pending* pending;
  };

  // False if there is none, or another thread is taking one.
  bool copy_a_piece();

  std::mutex mutex_;
  std::deque<Piece> pieces_;
  std::atomic<bool> has_pieces_ = false;
  std::atomic<bool> is_closed_ = false;
};

}  // namespace clvet
