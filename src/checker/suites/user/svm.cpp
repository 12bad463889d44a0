#include "suites/user/svm.hpp"

#include "platform/shared_library.hpp"
#include "suites/user/storage.hpp"
#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet::user_suite {
namespace {

// The same as `moved`, for a reproducer.
constexpr std::string_view move_pointers_definition = R"(
static void move_pointers(void* bytes, size_t size, const cl_ulong* from, const cl_ulong* to,
                          const cl_ulong* sizes, size_t count) {
  for (size_t at = 0; at + 8 <= size; at += 8) {
    cl_ulong word;
    memcpy(&word, (char*)bytes + at, 8);
    for (size_t i = 0; i < count; ++i) {
      const cl_ulong offset = word - from[i], moved = to[i] + offset;
      if (offset <= sizes[i]) {
        memcpy((char*)bytes + at, &moved, 8);
      }
      if (offset < sizes[i]) {
        break;
      }
    }
  }
}
)";

constexpr std::size_t pointer_size = sizeof(std::uint64_t);

// These are not linked, so that clvet still starts with a loader of OpenCL 1.2.
template <class Function>
Function* loader_function(const char* name) {
  return SharedLibrary("", {"libOpenCL.so.1"}).get<Function>(name);
}

#define SVM_API(function) Api(#function, loader_function<decltype(function)>(#function))

std::vector<std::size_t> slots_with_addresses(const FileProblem& problem) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < problem.slots.size(); ++i) {
    if (problem.slots[i].svm_address != 0) {
      found.push_back(i);
    }
  }
  return found;
}

Block& table_of(Script& script, const std::string& name, const std::vector<std::size_t>& slots,
                const std::function<std::uint64_t(std::size_t)>& value_of) {
  Bytes bytes(slots.size() * pointer_size);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    store(&bytes[i * pointer_size], value_of(slots[i]));
  }
  return script.block(name, scalar::u64, bytes);
}

// A pointer may be just past the end of an allocation, unless another begins there.
std::uint64_t moved(std::uint64_t word, const Block& from, const Block& to, const Block& sizes) {
  std::uint64_t result = word;
  for (std::size_t at = 0; at < sizes.bytes.size(); at += pointer_size) {
    const std::uint64_t offset = word - load<std::uint64_t>(&from.bytes[at]);
    const auto size = load<std::uint64_t>(&sizes.bytes[at]);
    if (offset <= size) {
      result = load<std::uint64_t>(&to.bytes[at]) + offset;
    }
    if (offset < size) {
      break;
    }
  }
  return result;
}

// The array that comes back from the device, with its guard zones.
Term host_copy(DeviceArray& array) {
  return {fmt::format("(char*){} - {}", array.c_bytes(), array.guard), array.after()};
}

}  // namespace

bool runs_in_svm(const Device& device, const FileProblem& problem) {
  if (slots_with_addresses(problem).empty() || device.is_simulator()) {
    return false;
  }
  if (device.version() < 200 ||
      device.info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) == 0) {
    throw Skip("the device has no shared virtual memory");
  }
  return true;
}

void require_no_pointers(const FileProblem& problem, const Bytes& bytes) {
  for (const std::size_t index : slots_with_addresses(problem)) {
    const Slot& slot = problem.slots[index];
    const std::size_t size = storage_size(problem, index);
    for (std::size_t at = 0; at + pointer_size <= bytes.size(); at += pointer_size) {
      if (load<std::uint64_t>(&bytes[at]) - slot.svm_address <= size) {
        throw Skip("the simulator cannot follow pointers in shared virtual memory");
      }
    }
  }
}

SvmAllocations::SvmAllocations(Script& script, const FileProblem& problem)
    : script_(script),
      targets_(slots_with_addresses(problem)),
      file_addresses_(table_of(script, "file_addresses", targets_,
                               [&](std::size_t slot) { return problem.slots[slot].svm_address; })),
      sizes_(table_of(script, "svm_sizes", targets_,
                      [&](std::size_t slot) { return storage_size(problem, slot); })),
      device_addresses_(
          table_of(script, "device_addresses", targets_, [](std::size_t /*slot*/) { return 0; })) {
  script.define(move_pointers_definition);
}

void SvmAllocations::allocate(std::size_t storage, const DeviceArray& array) {
  const std::size_t size = array.before().size();
  // The script keeps its steps, and so this memory, until its queue has finished.
  const auto memory = std::make_shared<std::shared_ptr<void>>();
  const Term whole = script_.object(
      "char*", array.name() + "_svm",
      [size](const std::string& name) {
        return fmt::format(
            "char* {0} = (char*)clSVMAlloc(context, CL_MEM_READ_WRITE, {1}, 0);\n"
            "CHECK({0} != NULL ? CL_SUCCESS : CL_OUT_OF_RESOURCES);\n",
            name, size);
      },
      [memory, size, context = script_.device().context()] {
        *memory = {loader_function<decltype(clSVMAlloc)>("clSVMAlloc")(context, CL_MEM_READ_WRITE,
                                                                       size, 0),
                   std::bind_front(loader_function<decltype(clSVMFree)>("clSVMFree"), context)};
        cl::check(*memory ? CL_SUCCESS : CL_OUT_OF_RESOURCES, "clSVMAlloc");
        return memory->get();
      });
  allocations_[storage] = {whole, array.guard};
  // No kernel takes the array's own buffer, and a reproducer must compile without a warning.
  script_.step(fmt::format("(void){};", KernelArgument(array).object.text()), {});
  if (const auto target = std::ranges::find(targets_, storage); target != targets_.end()) {
    const auto at = static_cast<std::size_t>(target - targets_.begin()) * pointer_size;
    script_.step(fmt::format("{} = (size_t){} + {};", device_addresses_.element(at), whole.text(),
                             array.guard),
                 [address = &device_addresses_.bytes[at], whole, guard = array.guard] {
                   store(address, whole.value() + guard);
                 });
  }
}

void SvmAllocations::set_argument(const Term& kernel, cl_uint position, const Slot& slot) {
  const Allocation& allocation = allocations_.at(slot.storage);
  const std::size_t offset = allocation.guard + slot.offset;
  const Term pointer = script_.object(
      "char*", slot.name() + "_pointer",
      [whole = allocation.whole, offset](const std::string& name) {
        return fmt::format("char* {} = {} + {};\n", name, whole.text(), offset);
      },
      [whole = allocation.whole, offset] {
        return reinterpret_cast<char*>(whole.value()) + offset;
      });
  script_.call(SVM_API(clSetKernelArgSVMPointer), {kernel, position, pointer});
}

void SvmAllocations::share_with(const Term& kernel) {
  script_.call(SVM_API(clSetKernelExecInfo),
               {kernel, SYMBOL(CL_KERNEL_EXEC_INFO_SVM_PTRS), device_addresses_.size(),
                device_addresses_.pointer()});
}

void SvmAllocations::move_pointers(const std::string& c_bytes, std::span<std::byte> bytes,
                                   const Block& from, const Block& to) {
  script_.step(fmt::format("move_pointers({}, {}, {}, {}, {}, {});", c_bytes, bytes.size(),
                           from.name, to.name, sizes_.name, targets_.size()),
               [bytes, &from, &to, &sizes = sizes_] {
                 for (std::size_t at = 0; at + pointer_size <= bytes.size(); at += pointer_size) {
                   store(&bytes[at], moved(load<std::uint64_t>(&bytes[at]), from, to, sizes));
                 }
               });
}

void SvmAllocations::relocate(Block& value) {
  move_pointers(value.name, value.bytes, file_addresses_, device_addresses_);
}

void SvmAllocations::upload(std::size_t storage, DeviceArray& array) {
  const Term host = host_copy(array);
  const std::size_t size = array.before().size();
  script_.step(
      fmt::format("memcpy({}, {} - {}, {});", host.text(), array.c_bytes(true), array.guard, size),
      [&array] { array.reset(); });
  move_pointers("(char*)" + array.c_bytes(), {array.after() + array.guard, array.size},
                file_addresses_, device_addresses_);
  script_.enqueue(SVM_API(clEnqueueSVMMemcpy),
                  {SYMBOL(CL_TRUE), allocations_.at(storage).whole, host, size});
}

void SvmAllocations::download(std::size_t storage, DeviceArray& array) {
  script_.enqueue(
      SVM_API(clEnqueueSVMMemcpy),
      {SYMBOL(CL_TRUE), host_copy(array), allocations_.at(storage).whole, array.before().size()});
  move_pointers("(char*)" + array.c_bytes(), {array.after() + array.guard, array.size},
                device_addresses_, file_addresses_);
}

}  // namespace clvet::user_suite
