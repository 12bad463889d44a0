#pragma once

#include "harness/operand.hpp"
#include "testing/comparison.hpp"

namespace clvet {

// What guard zones and outputs hold before a launch. Nothing is known of the kernel, which may
// write just what was there; but it cannot do so for two of these.
enum class Prefill { positive, negative, not_a_number };

// The lanes that are repeated to make a prefill. Positive and negative differ in every one.
Array prefill_pattern(const std::string& name, const ElementType& type, Prefill prefill);

// The bytes of each guard zone of a buffer of `size` bytes.
std::size_t guard_size(std::size_t size);
// None on a simulator, which checks each access itself and would take a guard zone for the
// buffer's.
std::size_t guard_size(const Device& device, std::size_t size);

struct ImageForm {
  cl_mem_object_type type;
  cl_image_format format;
};

// An array on a device, for a kernel that takes no offset: a sub-buffer between two guard zones, or
// a buffer or an image with none.
class GuardedArray {
 public:
  // Without `contents` it holds the prefill. `guard` is the bytes of each guard zone.
  GuardedArray(cl_command_queue queue, const std::string& name, const ElementType& type,
               const Extents& extents, const Array* contents, Prefill prefill, std::size_t guard,
               const std::optional<ImageForm>& image = {});

  const cl_mem& memory() const { return memory_; }

  // These move the guard zones too. `upload` undoes any launch.
  void upload();
  void download();
  // These move only the elements, as a user would.
  void send() { transfer(true, false); }
  void receive() { transfer(false, false); }

  Array result() const;
  // For each value, whether it is as it was before the launch.
  std::vector<bool> untouched() const;
  std::optional<Failure> find_overrun() const;
  std::optional<Failure> find_change() const;

 private:
  void transfer(bool up, bool with_guards);
  Array unpack(const std::byte* stored) const;

  cl_command_queue queue_;
  ElementType type_;
  Extents extents_;
  std::optional<ImageForm> image_;
  std::size_t size_;   // in bytes, as is the next
  std::size_t guard_;  // 0 for an image
  Operand operand_;
  cl::Memory whole_;
  cl::Memory part_;
  cl_mem memory_ = nullptr;
};

// Where an image has no such dimension, a size in a cl_image_desc is ignored.
cl_image_desc describe_image(cl_mem_object_type type, const Extents& extents);
std::array<std::size_t, 3> region_of(const Extents& extents);

}  // namespace clvet
