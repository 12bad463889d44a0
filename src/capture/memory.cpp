#include "capture/memory.hpp"

#include <set>
#include <utility>

#include "numeric/bytes.hpp"

namespace clvet::capture {
namespace {

using MemoryObjects = std::unordered_map<cl_mem, Memory>;
using SvmAllocations = std::map<const void*, Memory>;

struct MemoryHistory {
  std::atomic<std::uint64_t> objects_made = 0;
  bool has_unseen_writes = false;
};

// Beyond these, memory counts as written, which can hide a finding but never makes one.
constexpr std::size_t most_ranges = 16384;
constexpr std::size_t most_writers = 8;

ImageShape shape_of(cl_mem image, cl_mem_object_type type) {
  const auto ask = driver_of(image).clGetImageInfo;
  const auto extent = [&](cl_image_info key) { return cl::query<std::size_t>(ask, image, key); };
  ImageShape shape = {type,
                      cl::query<cl_image_format>(ask, image, CL_IMAGE_FORMAT),
                      {extent(CL_IMAGE_WIDTH), 1, 1},
                      extent(CL_IMAGE_ELEMENT_SIZE)};
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    shape.extents[1] = extent(CL_IMAGE_ARRAY_SIZE);
  } else if (type != CL_MEM_OBJECT_IMAGE1D && type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    shape.extents[1] = extent(CL_IMAGE_HEIGHT);
  }
  if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
    shape.extents[2] = extent(type == CL_MEM_OBJECT_IMAGE3D ? CL_IMAGE_DEPTH : CL_IMAGE_ARRAY_SIZE);
  }
  return shape;
}

void forget_memory(cl_mem object, void* /*data*/) {
  const auto lock = lock_objects();
  global<MemoryObjects>().erase(object);
}

// `is_imported` says that another API may write it. It is `offset` bytes into `parent`, if any.
void add_memory(cl_mem object, bool is_imported, cl_mem parent = nullptr, std::size_t offset = 0) {
  const Table& driver = driver_of(object);
  const auto ask = driver.clGetMemObjectInfo;
  Memory memory = {.flags = cl::query<cl_mem_flags>(ask, object, CL_MEM_FLAGS)};
  if (const auto type = cl::query<cl_mem_object_type>(ask, object, CL_MEM_TYPE);
      type == CL_MEM_OBJECT_BUFFER) {
    memory.size = cl::query<std::size_t>(ask, object, CL_MEM_SIZE);
  } else {
    const ImageShape& shape = memory.image.emplace(shape_of(object, type));
    memory.size = shape.extents[0] * shape.extents[1] * shape.extents[2] * shape.pixel_size;
  }
  // The higher flags are vendors', and most of them import memory.
  const bool has_contents = is_imported || parent != nullptr ||
                            (memory.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0 ||
                            memory.flags >= CL_MEM_KERNEL_READ_AND_WRITE << 1;
  memory.storage = std::make_shared<Storage>(Storage{{0, has_contents ? 0 : memory.size}});
  cl::check(driver.clSetMemObjectDestructorCallback(object, forget_memory, nullptr),
            "clSetMemObjectDestructorCallback");
  const auto* host =
      (memory.flags & CL_MEM_USE_HOST_PTR) != 0 && !memory.image
          ? static_cast<const std::byte*>(cl::query<void*>(ask, object, CL_MEM_HOST_PTR))
          : nullptr;
  const auto lock = lock_objects();
  if (global<MemoryHistory>().has_unseen_writes) {
    memory.mark_written();
  }
  // A buffer that is made over shared virtual memory is that memory.
  if (const Memory* svm = find_svm(host)) {
    memory.storage = svm->storage;
    memory.offset = host - svm->svm;
    memory.svm = svm->svm;
  } else if (const Memory* owner = find_memory(parent)) {
    memory.storage = owner->storage;
    memory.offset = owner->offset + offset;
    // Its rows may have any pitch, so what it writes is not followed.
    if (memory.image) {
      memory.is_view = true;
      owner->mark_written();
    }
  }
  global<MemoryObjects>()[object] = std::move(memory);
  ++global<MemoryHistory>().objects_made;
}

// A box in a buffer, in the terms of clEnqueueWriteBufferRect.
void mark_box(const Memory& memory, const std::size_t* origin, const std::size_t* region,
              std::size_t row_pitch, std::size_t slice_pitch) {
  row_pitch = row_pitch != 0 ? row_pitch : region[0];
  slice_pitch = slice_pitch != 0 ? slice_pitch : region[1] * row_pitch;
  Ranges& unwritten = memory.storage->unwritten;
  for (std::size_t row = 0; row < region[1] * region[2] && !unwritten.empty(); ++row) {
    const std::size_t first = memory.offset + (origin[2] + row / region[1]) * slice_pitch +
                              (origin[1] + row % region[1]) * row_pitch + origin[0];
    unwritten.remove(first, first + region[0]);
    if (unwritten.size() > most_ranges) {
      unwritten = {};
    }
  }
}

void mark_rectangle(cl_mem buffer, const std::size_t* origin, const std::size_t* region,
                    std::size_t row_pitch, std::size_t slice_pitch) {
  const auto lock = lock_objects();
  if (const Memory* memory = find_memory(buffer)) {
    mark_box(*memory, origin, region, row_pitch, slice_pitch);
  }
}

void mark_bytes(cl_mem buffer, std::size_t offset, std::size_t size) {
  mark_rectangle(buffer, std::array<std::size_t, 3>{offset}.data(),
                 std::array<std::size_t, 3>{size, 1, 1}.data(), 0, 0);
}

void mark_pixels(cl_mem image, const std::size_t* origin, const std::size_t* region) {
  const auto lock = lock_objects();
  if (const Memory* memory = find_memory(image); memory != nullptr && !memory->is_view) {
    const std::size_t pixel = memory->image->pixel_size;
    const std::size_t row_pitch = memory->image->extents[0] * pixel;
    mark_box(*memory, std::array{origin[0] * pixel, origin[1], origin[2]}.data(),
             std::array{region[0] * pixel, region[1], region[2]}.data(), row_pitch,
             row_pitch * memory->image->extents[1]);
  }
}

template <class Property>
bool has_any(const Property* properties) {
  return properties != nullptr && *properties != 0;
}

void hook_creation(Table& table) {
  const auto plain = [](cl_mem made, auto...) { add_memory(made, false); };
  watch<&Table::clCreateBuffer>(table, plain);
  watch<&Table::clCreateImage2D>(table, plain);
  watch<&Table::clCreateImage3D>(table, plain);
  const auto imported = [](cl_mem made, auto...) { add_memory(made, true); };
  watch<&Table::clCreateFromGLBuffer>(table, imported);
  watch<&Table::clCreateFromGLRenderbuffer>(table, imported);
  watch<&Table::clCreateFromGLTexture>(table, imported);
  watch<&Table::clCreateSubBuffer>(
      table, [](cl_mem made, cl_mem parent, auto, auto, const void* region, auto) {
        add_memory(made, false, parent, static_cast<const cl_buffer_region*>(region)->origin);
      });
  watch<&Table::clCreateImage>(table, [](cl_mem made, auto, auto, auto, const cl_image_desc* form,
                                         auto...) { add_memory(made, false, form->buffer); });
  watch<&Table::clCreateBufferWithProperties>(
      table,
      [](cl_mem made, auto, auto properties, auto...) { add_memory(made, has_any(properties)); });
  watch<&Table::clCreateImageWithProperties>(
      table, [](cl_mem made, auto, auto properties, auto, auto, const cl_image_desc* form,
                auto...) { add_memory(made, has_any(properties), form->buffer); });
}

void hook_writes(Table& table) {
  watch<&Table::clEnqueueWriteBuffer>(table, [](auto, auto, cl_mem to, auto, auto offset, auto size,
                                                auto...) { mark_bytes(to, offset, size); });
  watch<&Table::clEnqueueCopyBuffer>(
      table, [](auto, auto, auto, cl_mem to, auto, auto offset, auto size, auto...) {
        mark_bytes(to, offset, size);
      });
  watch<&Table::clEnqueueFillBuffer>(
      table, [](auto, auto, cl_mem to, auto, auto, auto offset, auto size, auto...) {
        mark_bytes(to, offset, size);
      });
  // Programs do write through a mapping that they asked only to read, so any mapping counts.
  watch<&Table::clEnqueueMapBuffer>(
      table, [](auto, auto, cl_mem to, auto, auto, auto offset, auto size, auto...) {
        mark_bytes(to, offset, size);
      });
  watch<&Table::clEnqueueWriteBufferRect>(
      table, [](auto, auto, cl_mem to, auto, auto origin, auto, auto region, auto row, auto slice,
                auto...) { mark_rectangle(to, origin, region, row, slice); });
  watch<&Table::clEnqueueCopyBufferRect>(
      table, [](auto, auto, auto, cl_mem to, auto, auto origin, auto region, auto, auto, auto row,
                auto slice, auto...) { mark_rectangle(to, origin, region, row, slice); });
  watch<&Table::clEnqueueCopyImageToBuffer>(
      table, [](auto, auto, cl_mem from, cl_mem to, auto, auto region, auto offset, auto...) {
        const auto pixel =
            cl::query<std::size_t>(driver_of(from).clGetImageInfo, from, CL_IMAGE_ELEMENT_SIZE);
        mark_bytes(to, offset, pixel * region[0] * region[1] * region[2]);
      });
  const auto pixels = [](auto, auto, cl_mem to, auto, auto origin, auto region, auto...) {
    mark_pixels(to, origin, region);
  };
  watch<&Table::clEnqueueWriteImage>(table, pixels);
  watch<&Table::clEnqueueFillImage>(table, pixels);
  const auto copied = [](auto, auto, auto, cl_mem to, auto, auto origin, auto region, auto...) {
    mark_pixels(to, origin, region);
  };
  watch<&Table::clEnqueueCopyImage>(table, copied);
  watch<&Table::clEnqueueCopyBufferToImage>(table, copied);
  watch<&Table::clEnqueueMapImage>(
      table, [](auto, auto, cl_mem to, auto, auto, auto origin, auto region, auto...) {
        mark_pixels(to, origin, region);
      });
  watch<&Table::clEnqueueNativeKernel>(
      table, [](auto, auto, auto, auto, auto, cl_uint count, const cl_mem* objects, auto...) {
        note_omission("a native kernel, which is a function of the host's");
        const auto lock = lock_objects();
        for (cl_uint i = 0; i < count; ++i) {
          if (const Memory* memory = find_memory(objects[i])) {
            memory->mark_written();
          }
        }
      });
}

void free_svm(cl_context context, void* address) {
  auto lock = lock_objects();
  global<SvmAllocations>().erase(address);
  lock.unlock();
  driver_of(context).clSVMFree(context, address);
}

// The host may write shared virtual memory with no call at all, so it all counts as written.
void hook_svm(Table& table) {
  watch<&Table::clSVMAlloc>(table, [](void* made, auto, cl_mem_flags flags, auto size, auto) {
    const auto lock = lock_objects();
    // clEnqueueSVMFree frees later, so what it freed is forgotten when its place is taken.
    auto& all = global<SvmAllocations>();
    all.erase(all.lower_bound(made), all.lower_bound(static_cast<char*>(made) + size));
    all[made] = {.storage = std::make_shared<Storage>(),
                 .size = size,
                 .flags = flags,
                 .svm = static_cast<std::byte*>(made)};
  });
  table.clSVMFree = free_svm;
}

}  // namespace

void Memory::add_writer(const std::shared_ptr<const std::string>& test_file,
                        const std::string& argument) const {
  if (storage->writers.size() == most_writers) {
    mark_written();
  } else if (!storage->unwritten.empty()) {
    storage->writers.push_back({test_file, argument, offset, size});
  }
}

const Memory* find_memory(cl_mem object) {
  const auto found = global<MemoryObjects>().find(object);
  return found != global<MemoryObjects>().end() ? &found->second : nullptr;
}

const Memory* find_svm(const void* address) {
  const auto after = global<SvmAllocations>().upper_bound(address);
  if (after == global<SvmAllocations>().begin()) {
    return nullptr;
  }
  const Memory& memory = std::prev(after)->second;
  return address < memory.svm + memory.size ? &memory : nullptr;
}

std::vector<Memory> svm_pointed_to(std::string_view bytes) {
  const auto lock = lock_objects();
  std::vector<Memory> found;
  std::set<const Memory*> seen = {nullptr};
  const std::size_t words = global<SvmAllocations>().empty() ? 0 : bytes.size() / sizeof(void*);
  for (std::size_t word = 0; word < words; ++word) {
    const Memory* memory =
        find_svm(load<void*>(std::as_bytes(std::span(bytes)).data() + word * sizeof(void*)));
    if (seen.insert(memory).second) {
      found.push_back(*memory);
    }
  }
  return found;
}

std::uint64_t memory_objects_made() {
  return global<MemoryHistory>().objects_made;
}

void count_all_as_written() {
  if (!std::exchange(global<MemoryHistory>().has_unseen_writes, true)) {
    for (const auto& [object, memory] : global<MemoryObjects>()) {
      memory.mark_written();
    }
  }
}

void hook_memory(Table& table) {
  hook_creation(table);
  hook_writes(table);
  hook_svm(table);
}

}  // namespace clvet::capture
