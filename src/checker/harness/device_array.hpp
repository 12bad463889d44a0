#pragma once

#include "harness/guarded_array.hpp"
#include "harness/script.hpp"

namespace clvet {

struct ImageForm {
  cl_mem_object_type type;
  cl_image_format format;
};

// Where an image has no such dimension, a size in a cl_image_desc is ignored.
cl_image_desc describe_image(cl_mem_object_type type, const Extents& extents);

// A GuardedArray that a script puts on its device: a sub-buffer between two guard zones, or else an
// image or a simulator's buffer, which have none. It must stay where it is while the script lives.
// With the form of a 1D buffer image, it is a buffer with no guard zones for `create_image`.
class DeviceArray : public GuardedArray {
 public:
  // Adds the steps that create it.
  DeviceArray(Script& script, const std::string& name, const ElementType& its_type,
              const Extents& its_extents, const Array* contents, Prefill kind,
              const std::optional<ImageForm>& image = {});

  operator KernelArgument() const { return argument_; }

  // Adds the steps that make a sub-buffer of these bytes, unless they are the whole array.
  Term region(std::size_t offset, std::size_t bytes);
  // Adds those that make an image, whose pixels are in `buffer` if it is a 1D buffer image.
  Term create_image(const ImageForm& image, const Extents& sizes, const Term& buffer = nullptr);

  // Each adds a step that blocks. Without the guard zones, they move only what a user would.
  void upload(bool with_guards = true);
  void download(bool with_guards = true);

  // In C, the value that came back in a lane of the stored layout.
  std::string c_lane(const std::string& index) const;
  // A char pointer to its first element, as it came back or as it was before.
  std::string c_bytes(bool before_launch = false) const;
  // The verdicts of find_overrun and find_change.
  std::string c_verdict_on_overrun() const;
  std::string c_verdict_on_change() const;
  // The condition that these bytes of the elements are as they were.
  std::string c_unchanged(std::size_t first, std::size_t bytes) const;

 private:
  Term create_region(std::size_t offset, std::size_t bytes);
  void transfer(const Api& of_buffer, const Api& of_image, const Term& host, bool with_guards);

  Script& script_;
  std::string c_name_;  // of the array that is read back; the one that is written adds "_before"
  Term whole_;
  Term argument_;
  Terms image_region_;  // the origin and the size; empty for a buffer
};

}  // namespace clvet
