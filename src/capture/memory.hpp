// The program's buffers, images and shared virtual memory, and which of their bytes it has written.
#pragma once

#include <optional>

#include "capture/dispatch.hpp"
#include "numeric/ranges.hpp"

namespace clvet::capture {

// A kept launch that may have written these bytes. Only a replay of it can tell which it did.
struct Writer {
  std::shared_ptr<const std::string> test_file;  // empty until it is stored, and if it never is
  std::string argument;
  std::size_t offset;
  std::size_t size;
};

// One allocation, which several objects may share.
struct Storage {
  Ranges unwritten;  // by the host, and by any launch that is not among the writers
  std::vector<Writer> writers = {};
};

struct ImageShape {
  cl_mem_object_type type;
  cl_image_format format;
  std::array<std::size_t, 3> extents;  // as a region of the API has them
  std::size_t pixel_size;
};

struct Memory {
  std::shared_ptr<Storage> storage;
  std::size_t offset = 0;
  std::size_t size = 0;
  cl_mem_flags flags = 0;
  std::optional<ImageShape> image = {};
  bool is_view = false;  // an image whose pixels are those of another object
  const std::byte* svm = nullptr;

  // Both need lock_objects.
  void mark_written() const { storage->unwritten.remove(offset, offset + size); }
  void add_writer(const std::shared_ptr<const std::string>& test_file,
                  const std::string& argument) const;
};

// Both need lock_objects, and return null for what the program is not known to have.
const Memory* find_memory(cl_mem object);
const Memory* find_svm(const void* address);
// The allocations of shared virtual memory that words of these bytes point into.
std::vector<Memory> svm_pointed_to(std::string_view bytes);

std::uint64_t memory_objects_made();

// From now on no memory is known to be unwritten. Needs lock_objects.
void count_all_as_written();

}  // namespace clvet::capture
