#include "testing/guarded_array.hpp"

#include "numeric/random.hpp"
#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr Bound input_bound = {Basis::spec, "a kernel leaves its inputs as they are"};

BufferLayout shape_of(const ElementType& type, std::size_t size, std::size_t guard) {
  return {.element_size = type.size,
          .offset = guard / type.size,
          .extents = {size / type.size, 1, 1},
          .tail = guard / type.size};
}

}  // namespace

Array prefill_pattern(const std::string& name, const ElementType& type, Prefill prefill) {
  // A prime, so that it does not repeat from row to row.
  constexpr std::size_t length = 61;
  Array pattern({type.name, type.kind, type.size}, {length});
  Random random(derive_seed(0, name));
  for (std::size_t i = 0; i < length; ++i) {
    // Neither so large that adding to one is lost, nor so small that reading one is.
    const double number = random.uniform(16, 32);
    const auto bits = static_cast<std::uint64_t>(random.between(16, 111));
    if (prefill == Prefill::not_a_number) {
      type.store_bits(pattern.at(i), ~std::uint64_t{0});
    } else if (type.is_real()) {
      type.store(pattern.at(i), prefill == Prefill::positive ? number : -3 * number);
    } else {
      const std::uint64_t in_each_byte = bits * 0x0101010101010101;
      type.store_bits(pattern.at(i), prefill == Prefill::positive ? in_each_byte : ~in_each_byte);
    }
  }
  return pattern;
}

std::size_t guard_size(std::size_t size) {
  // A multiple of any device's CL_DEVICE_MEM_BASE_ADDR_ALIGN, as a sub-buffer's origin must be.
  constexpr std::size_t unit = 64 << 10;
  constexpr std::size_t most_units = 64;
  return unit * std::clamp<std::size_t>(cl::divide_up(size, unit), 1, most_units);
}

std::size_t guard_size(const Device& device, std::size_t size) {
  return device.is_simulator() ? 0 : guard_size(size);
}

cl_image_desc describe_image(cl_mem_object_type type, const Extents& extents) {
  const auto [width, height, depth] = region_of(extents);
  const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return {.image_type = type,
          .image_width = width,
          .image_height = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : height,
          .image_depth = is_array ? 1 : depth,
          .image_array_size = is_array ? extents.back() : 0};
}

std::array<std::size_t, 3> region_of(const Extents& extents) {
  std::array<std::size_t, 3> region = {1, 1, 1};
  std::copy(extents.begin(), extents.end(), region.begin());
  return region;
}

GuardedArray::GuardedArray(cl_command_queue queue, const std::string& name, const ElementType& type,
                           const Extents& extents, const Array* contents, Prefill prefill,
                           std::size_t guard, const std::optional<ImageForm>& image)
    : queue_(queue),
      type_(type),
      extents_(extents),
      image_(image),
      size_(product(extents) * type.stored_size()),
      guard_(image ? 0 : guard),
      operand_(name, Role::in_out, shape_of(type, size_, guard_), nullptr,
               prefill_pattern(name, type, prefill).bytes) {
  if (contents != nullptr) {
    const Bytes stored = contents->padded();
    std::copy(stored.begin(), stored.end(), operand_.initial(0));
  }
  auto* context = cl::query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  const cl_mem_flags flags = CL_MEM_READ_WRITE;
  if (image) {
    const cl_image_desc description = describe_image(image->type, extents);
    whole_ = cl::create<cl::Memory>("clCreateImage", clCreateImage, context, flags, &image->format,
                                    &description, nullptr);
  } else {
    whole_ = cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, context, flags,
                                    size_ + 2 * guard_, nullptr);
  }
  if (guard_ > 0) {
    const cl_buffer_region region = {guard_, size_};
    part_ = cl::create<cl::Memory>("clCreateSubBuffer", clCreateSubBuffer, whole_.get(), flags,
                                   cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
  }
  memory_ = guard_ > 0 ? part_.get() : whole_.get();
}

void GuardedArray::upload() {
  operand_.upload();
  transfer(true, true);
}

void GuardedArray::download() {
  transfer(false, true);
}

void GuardedArray::transfer(bool up, bool with_guards) {
  const std::size_t offset = with_guards ? 0 : guard_;
  const std::size_t size = size_ + (with_guards ? 2 * guard_ : 0);
  const std::byte* from = operand_.initial_bytes().data() + offset;
  std::byte* to = operand_.host() + offset;
  const std::array<std::size_t, 3> origin = {};
  const std::array<std::size_t, 3> region = region_of(extents_);
  cl_mem whole = whole_.get();
  if (image_ && up) {
    cl::check(clEnqueueWriteImage(queue_, whole, CL_TRUE, origin.data(), region.data(), 0, 0, from,
                                  0, nullptr, nullptr),
              "clEnqueueWriteImage");
  } else if (image_) {
    cl::check(clEnqueueReadImage(queue_, whole, CL_TRUE, origin.data(), region.data(), 0, 0, to, 0,
                                 nullptr, nullptr),
              "clEnqueueReadImage");
  } else if (up) {
    cl::check(clEnqueueWriteBuffer(queue_, whole, CL_TRUE, offset, size, from, 0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
  } else {
    cl::check(clEnqueueReadBuffer(queue_, whole, CL_TRUE, offset, size, to, 0, nullptr, nullptr),
              "clEnqueueReadBuffer");
  }
}

Array GuardedArray::unpack(const std::byte* stored) const {
  Array array(type_, extents_);
  array.take_padded(stored);
  return array;
}

Array GuardedArray::result() const {
  return unpack(operand_.result(0));
}

std::vector<bool> GuardedArray::untouched() const {
  const Array before = unpack(operand_.initial(0));
  const Array after = result();
  std::vector<bool> same(after.count());
  for (std::size_t i = 0; i < same.size(); ++i) {
    same[i] = after.has_same_bits(before, i);
  }
  return same;
}

std::optional<Failure> GuardedArray::find_overrun() const {
  std::optional<Failure> failure = operand_.find_damage();
  if (failure) {
    // In the kernel's terms, which know nothing of the guard zone before the buffer.
    const double bytes_in =
        static_cast<double>(*operand_.first_damage()) - static_cast<double>(guard_);
    failure->input = fmt::format("{}[{:.0f}], where it has {}", operand_.name(),
                                 std::floor(bytes_in / static_cast<double>(type_.stored_size())),
                                 counted(product(extents_), "element"));
    failure->got = "a byte changed to " + failure->got;
    failure->judged = product(extents_);
  }
  return failure;
}

std::optional<Failure> GuardedArray::find_change() const {
  if (std::memcmp(operand_.initial(0), operand_.result(0), size_) == 0) {
    return std::nullopt;
  }
  const std::vector<bool> same = untouched();
  const auto index = static_cast<std::size_t>(std::ranges::find(same, false) - same.begin());
  if (index == same.size()) {
    return std::nullopt;
  }
  const Array after = result();
  Failure failure(input_bound, fmt::format("the input {} was changed", operand_.name()),
                  after.describe_place(operand_.name(), index), after.describe_value(index),
                  unpack(operand_.initial(0)).describe_value(index) + ", unchanged",
                  patterns::changed_input);
  failure.judged = same.size();
  return failure;
}

}  // namespace clvet
