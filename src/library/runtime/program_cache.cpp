#include "runtime/program_cache.hpp"

#include <cstdlib>
#include <random>

#include "cl/program.hpp"
#include "cl/query.hpp"

namespace clvet {
namespace {

// With its own cache off, PoCL unpacks a binary into the temporary folder that the binary names,
// and deletes that when the program is released. Any other program from the same binary, in any
// process, then aborts. So each program is given a folder of its own.
void rename_pocl_folder(std::string& binary) {
  constexpr std::string_view prefix = "_UNCACHED_";
  constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyz";
  constexpr std::size_t random_digits = 6;
  constexpr std::size_t header_bytes = 64;
  const std::size_t at = std::string_view(binary).substr(0, header_bytes).find(prefix);
  if (!binary.starts_with("poclbin") || at == std::string_view::npos) {
    return;
  }
  std::random_device random;
  for (std::size_t i = 0; i < random_digits; ++i) {
    binary.at(at + prefix.size() + i) = digits[random() % digits.size()];
  }
}

}  // namespace

std::string disk_cache_key(cl_device_id device, const Source& source, const std::string& options,
                           bool is_rewritten) {
  std::string key;
  // Each field has its length before it, so that no two lists of fields give the same text.
  const auto add = [&](const std::string& field) {
    key.append(std::to_string(field.size())).append(" ").append(field).append("\n");
  };
  auto* platform = cl::query<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  for (const cl_platform_info name : {CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION}) {
    add(cl::query_text(clGetPlatformInfo, platform, name));
  }
  for (const cl_device_info name : {CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION,
                                    CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS}) {
    add(cl::query_text(clGetDeviceInfo, device, name));
  }
  // Virtual machines that share a home folder may give one name to different processors.
  for (const cl_device_info name : {CL_DEVICE_ADDRESS_BITS, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,
                                    CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT}) {
    add(std::to_string(cl::query<cl_uint>(clGetDeviceInfo, device, name)));
  }
  // PoCL deletes the folder of a binary from its own cache too, if that cache is now off.
  const char* pocl_cache = std::getenv("POCL_KERNEL_CACHE");
  add(pocl_cache != nullptr ? pocl_cache : "");
  add(is_rewritten ? "rewritten" : "as compiled");
  add(options);
  add(source.text);
  return key;
}

ProgramCache::Entry& ProgramCache::entry(const Source& source, const std::string& options) {
  const std::scoped_lock lock(mutex_);
  return entries_[source.hash][options];
}

std::string ProgramCache::key_of(const Recipe& recipe) const {
  return disk_cache_key(device_, recipe.source, recipe.options, recipe.rewrite != nullptr);
}

cl::Program ProgramCache::load(const Recipe& recipe) const try {
  std::optional<std::string> binary = disk_ ? disk_->load(key_of(recipe)) : std::nullopt;
  if (!binary) {
    return nullptr;
  }
  rename_pocl_folder(*binary);
  // A binary may be intermediate code, such as PTX, whose translation the options still affect.
  return recipe.rewrite != nullptr ? cl::build_binary(context_, device_, recipe.rewrite(*binary))
                                   : cl::build_binary(context_, device_, *binary, recipe.options);
} catch (const std::runtime_error&) {
  return nullptr;
}

void ProgramCache::store(const std::string& key, cl_program program) const try {
  disk_->store(key, cl::binary_of(program, device_));
} catch (const std::exception&) {
  // The program works without its entry, and a launch may already have been enqueued.
}

void ProgramCache::build(Entry& entry, const Recipe& recipe) const {
  const auto start = std::chrono::steady_clock::now();
  cl::Program compiled = cl::build_program(context_, device_, recipe.source.text, recipe.options);
  const auto build_time = std::chrono::steady_clock::now() - start;
  cl_program original = compiled.get();
  entry.program =
      recipe.rewrite != nullptr
          ? cl::build_binary(context_, device_, recipe.rewrite(cl::binary_of(original, device_)))
          : std::move(compiled);
  entry.is_from_disk = false;
  if (!disk_) {
    return;
  }
  const std::string key = key_of(recipe);
  // Asking for a binary can cost as much as a build, so first see that it could be kept.
  if (!disk_->is_writable()) {
    DeferredStore::cancel(key);
  } else if (recipe.rewrite == nullptr && cl::is_cpu(device_)) {
    entry.deferred_store.emplace(
        key, [this, key, original] { store(key, original); }, build_time);
  } else {
    // The binary is stored as it was before the rewrite, which a later release may do differently.
    store(key, original);
  }
}

BuiltKernel& ProgramCache::add_kernel(Entry& entry, const char* name) const {
  auto handle = cl::create<cl::Kernel>("clCreateKernel", clCreateKernel, entry.program.get(), name);
  const auto max_group_size = cl::query<std::size_t>(clGetKernelWorkGroupInfo, handle.get(),
                                                     device_, CL_KERNEL_WORK_GROUP_SIZE);
  const auto local_bytes = cl::query<cl_ulong>(clGetKernelWorkGroupInfo, handle.get(), device_,
                                               CL_KERNEL_LOCAL_MEM_SIZE);
  BuiltKernel& kernel = entry.kernels[name];
  kernel.handle = std::move(handle);
  kernel.max_group_size = max_group_size;
  kernel.local_bytes = local_bytes;
  kernel.deferred_store = entry.deferred_store ? &*entry.deferred_store : nullptr;
  return kernel;
}

BuiltKernel& ProgramCache::kernel(const Source& source, const std::string& options,
                                  const char* name, BinaryRewrite rewrite) {
  Entry& found = entry(source, options);
  const std::scoped_lock lock(found.mutex);
  if (const auto kernel = found.kernels.find(name); kernel != found.kernels.end()) {
    return kernel->second;
  }
  const Recipe recipe = {source, options, rewrite};
  if (!found.program) {
    found.program = load(recipe);
    found.is_from_disk = found.program != nullptr;
  }
  if (found.is_from_disk) {
    try {
      BuiltKernel& kernel = add_kernel(found, name);
      DeferredStore::cancel(key_of(recipe));
      return kernel;
    } catch (const OpenclError&) {
      // A driver may accept a binary and then refuse its kernels.
      found.program.reset();
    }
  }
  if (!found.program) {
    build(found, recipe);
  }
  return add_kernel(found, name);
}

}  // namespace clvet
