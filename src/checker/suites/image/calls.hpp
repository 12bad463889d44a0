// The OpenCL calls on images that most tests share, as steps of a script.
#pragma once

#include "harness/script_trial.hpp"
#include "oracle/image/sampling.hpp"
#include "suites/image/support.hpp"

namespace clvet::image_suite {

// The byte that prefills memory which a call must either fill or leave alone.
constexpr std::byte poison{0xA5};

inline bool is_poison(std::span<const std::byte> bytes) {
  return std::ranges::count(bytes, poison) == std::ssize(bytes);
}

// Bytes between rows and between slices, as the API takes them: 0 for no gaps.
struct Pitches {
  std::size_t row = 0;
  std::size_t slice = 0;
};

// Pitches with a few pixels after each row and a row after each slice.
Pitches padded_pitches(const Image& image, Random& random);
// Replaces each pitch of 0 with the pitch of tightly packed pixels.
Pitches resolved(const Image& image, Pitches pitches);
// Where a pixel lies under resolved pitches. A 1D array's layers are slices.
std::size_t pitched_offset(const Image& image, const Pitches& pitches, const Triple& at);
// The image's pixels at these pitches, with poison between them and for a little way after.
Bytes laid_out(const Image& image, const Pitches& pitches);

// A block whose elements are the format's words.
Block& pixel_block(Script& script, const std::string& name, const Format& format, Bytes bytes);
Term triple(Script& script, const std::string& name, const Triple& values);

// The arguments of clCreateImage.
struct ImageDescription {
  const Dim* dim;
  cl_image_format format;
  Triple size;
  Term flags;
  Pitches pitches = {};
  Term host = nullptr;
  Term buffer = nullptr;

  void add_flags(const Term& more) { flags = flags | more; }
};

ImageDescription description_of(const Image& image, Term flags);
Term format_argument(Script& script, const cl_image_format& format);
Term descriptor_argument(Script& script, const ImageDescription& description);
Term create_image(Script& script, const std::string& name, const ImageDescription& description);

Term access_flags(Access access);
// An image that holds these pixels. A 1D buffer image gets a buffer of its own.
Term upload_image(Script& script, const std::string& name, const Image& image, Access access);
Term upload_buffer(Script& script, const std::string& name, const Block& contents);
Term create_buffer(Script& script, const Term& flags, const Term& size, const Term& host = nullptr);
// A buffer full of poison, for a kernel's results.
Term output_buffer(Script& script, std::size_t size);

// The arguments of clCreateSampler: the context, and the coordinate, address and filter modes.
Terms sampler_arguments(Script& script, const oracle::Sampler& sampler);
Term create_sampler(Script& script, const oracle::Sampler& sampler);

// Both block, and return the block that was read into.
Block& download_image(Script& script, const Term& object, const Image& like);
Block& download_buffer(Script& script, const Term& buffer, const std::string& name, ScalarType type,
                       std::size_t size);

Block& uint_value(Script& script, const std::string& name, std::size_t value);

// Launches `items` or more work-items. The group size is fixed, as drivers may compile for each.
class NdRange {
 public:
  NdRange(Script& script, std::size_t items);

  // `user_event` is an event to wait for, or null.
  void enqueue(const Term& kernel, const Term* user_event = nullptr) const;

 private:
  Script& script_;
  Term global_;
  Term local_;
};

}  // namespace clvet::image_suite
