#include "suites/user/kernel.hpp"

#include "platform/system.hpp"
#include "record/patterns.hpp"
#include "suites/user/build.hpp"
#include "suites/user/captured.hpp"
#include "suites/user/layout.hpp"
#include "suites/user/source.hpp"
#include "suites/user/storage.hpp"
#include "suites/user/svm.hpp"
#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet::user_suite {
namespace {

constexpr Bound build_bound = {Basis::spec, "OpenCL C: a valid program builds"};

void require_image(const Device& device, const Slot& slot) {
  if (device.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) {
    throw Skip("the device has no images");
  }
  const auto limit = [&](cl_device_info key) { return device.info<std::size_t>(key); };
  const cl_image_desc image = describe_image(slot.image->type, slot.extents);
  const bool is_3d = image.image_type == CL_MEM_OBJECT_IMAGE3D;
  const cl_device_info flat_width = image.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER
                                        ? CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
                                        : CL_DEVICE_IMAGE2D_MAX_WIDTH;
  if (image.image_width > limit(is_3d ? CL_DEVICE_IMAGE3D_MAX_WIDTH : flat_width) ||
      image.image_height >
          limit(is_3d ? CL_DEVICE_IMAGE3D_MAX_HEIGHT : CL_DEVICE_IMAGE2D_MAX_HEIGHT) ||
      (is_3d && image.image_depth > limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)) ||
      image.image_array_size > limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)) {
    throw Skip(fmt::format("{} is beyond the device's largest image", slot.name()));
  }
  constexpr cl_uint most_formats = 1024;
  std::vector<cl_image_format> formats(most_formats);
  cl::check(clGetSupportedImageFormats(device.context(), CL_MEM_READ_WRITE, image.image_type,
                                       most_formats, formats.data(), nullptr),
            "clGetSupportedImageFormats");
  if (std::ranges::none_of(formats, [&](const cl_image_format& format) {
        return std::memcmp(&format, &slot.image->format, sizeof format) == 0;
      })) {
    throw Skip(fmt::format("the device lacks the format of {}", slot.name()));
  }
}

Failure failure_of(const OpenclError& error, const KernelLaunch& call) {
  constexpr std::size_t most_lines = 30;
  Strings lines = split(trim(error.what()), '\n');
  if (lines.size() > 1) {
    lines.erase(lines.begin());
  }
  lines.resize(std::min(lines.size(), most_lines));
  return {build_bound,
          fmt::format("the program of {} does not build", call.kernel),
          call.options.empty() ? "no options" : "the options " + call.options,
          join(lines, "\n"),
          "a program that builds",
          patterns::no_build};
}

bool has_sub_groups(const Device& device) {
  return device.has_extension("cl_khr_subgroups") || device.has_extension("cl_intel_subgroups") ||
         (device.version() >= 210 && device.info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0);
}

// A program need not build without sub-groups, or an extension that it enables. Throws Skip if the
// compiler's first error is about one that the device lacks.
void require_extensions(const Device& device, const Sources& sources, const std::string& error) {
  const Strings said = words_in(error);
  const auto is_of_sub_groups = [&](const std::string& word) {
    return word.find("sub_group") != std::string::npos &&
           error.find("'" + word + "'") != std::string::npos;
  };
  if (std::ranges::any_of(said, is_of_sub_groups) && !has_sub_groups(device)) {
    throw Skip("the device lacks sub-groups, which the program needs");
  }
  for (const SourceFile& file : sources.files) {
    for (const std::string& line : split(file.text, '\n')) {
      const Strings words = trim(line).starts_with('#') ? words_in(line) : Strings();
      if (words.size() < 5 || words[2] != "EXTENSION" || words[4] != "enable" ||
          device.has_extension(words[3])) {
        continue;
      }
      const bool is_about_halves =
          words[3] == "cl_khr_fp16" && std::ranges::any_of(said, [](const std::string& word) {
            return word.starts_with("half") || word.starts_with("convert_half");
          });
      if (is_about_halves || contains(said, words[3])) {
        throw Skip(fmt::format("the device lacks {}, which the program needs", words[3]));
      }
    }
  }
}

bool fits(const DeclaredArgument& declared, const Slot& slot) {
  const bool is_pointer = !slot.image && (is_memory(slot.kind()) || slot.kind() == Kind::local);
  if (declared.is_pointer != is_pointer || declared.is_local != (slot.kind() == Kind::local)) {
    return false;
  }
  if (!is_pointer &&
      (slot.image || slot.kind() == Kind::sampler || declared.type.ends_with("_t"))) {
    const bool is_object =
        declared.type.find("image") != std::string::npos || declared.type == "sampler_t";
    // A typedef, such as int32_t, may stand for anything.
    return is_object ? declared.type.ends_with(slot.type_name) : !ElementType::named(declared.type);
  }
  // A typedef or a structure cannot be checked. A pointer to vectors may be given their scalars,
  // and one to bytes anything, as in C.
  const auto type = ElementType::named(declared.type);
  if (!type || (is_pointer && type->stored_size() == 1)) {
    return true;
  }
  return is_pointer ? type->name == slot.type.name
                    : declared.type == slot.type_name && type->stored_size() == slot.size();
}

void require_arguments(Device& device, cl_kernel kernel, const FileProblem& problem,
                       const KernelLaunch& call) {
  const std::vector<std::size_t>& given = call.written->arguments;
  const auto count = cl::query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  const std::vector<DeclaredArgument> declared = declared_arguments(kernel);
  const Strings names = names_of(declared);
  if (count != given.size()) {
    if (problem.file->capture && !is_capturing_device(device, *problem.file->capture)) {
      throw Skip(
          fmt::format("here {} takes other arguments than where it was captured", call.kernel));
    }
    call.written->kernel.refuse(fmt::format(
        "{} takes {}{}, and the file gives it {}", call.kernel, counted(count, "argument"),
        names.empty() ? "" : " (" + join(names, ", ") + ")", given.size()));
  }
  // The driver has taken a captured launch's arguments, whose types may not have been known.
  for (std::size_t i = 0; i < declared.size() && !problem.file->capture; ++i) {
    const Slot& slot = problem.slots[given[i]];
    // A later step may well pass one step's output as its input.
    if (call.step.empty() && names[i] != slot.name() && contains(names, slot.name())) {
      slot.written->name.refuse(
          fmt::format("it is out of order: {} takes {}", call.kernel, join(names, ", ")));
    }
    if (!fits(declared[i], slot)) {
      slot.written->type.refuse(fmt::format("it does not fit {}, whose argument {} is {}{}{}",
                                            call.kernel, names[i],
                                            declared[i].is_local ? "local " : "", declared[i].type,
                                            declared[i].is_pointer ? "*" : ""));
    }
    // Some drivers take a value of any size.
    if (slot.kind() == Kind::scalar && !slot.written->size.empty() &&
        !call.written->sources->is_binary &&
        size_of_type(device, *problem.file, call, declared[i].type).value_or(slot.size()) !=
            slot.size()) {
      refuse_size(device, problem, call, kernel, static_cast<cl_uint>(i));
    }
    if (slot.image && is_result(slot.kind()) && call.step.empty() &&
        declared[i].access == CL_KERNEL_ARG_ACCESS_READ_ONLY) {
      slot.written->type.refuse(fmt::format("{} can only read that image", call.kernel));
    }
  }
}

Extents largest_items(const Device& device) {
  return cl::query_list<std::size_t>(clGetDeviceInfo, device.id(), CL_DEVICE_MAX_WORK_ITEM_SIZES);
}

std::size_t largest_group(const Device& device, cl_kernel kernel) {
  return cl::query<std::size_t>(clGetKernelWorkGroupInfo, kernel, device.id(),
                                CL_KERNEL_WORK_GROUP_SIZE);
}

void require_group(const Device& device, const Extents& local) {
  const Extents items = largest_items(device);
  const auto most = device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  if (product(local) > most ||
      !std::equal(local.begin(), local.end(), items.begin(), std::less_equal())) {
    throw Skip(fmt::format("its work-group is beyond the device's limit of {} in all, and {}", most,
                           describe(items)));
  }
}

// `bytes` are those that the kernel itself declares.
void require_local_memory(const Device& device, const FileProblem& problem,
                          const KernelLaunch& call, cl_ulong bytes) {
  for (const std::size_t index : call.written->arguments) {
    bytes += problem.slots[index].kind() == Kind::local ? problem.slots[index].size() : 0;
  }
  if (const auto most = device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE); bytes > most) {
    throw Skip(fmt::format("it needs more than the device's {} KiB of local memory", most >> 10));
  }
}

void require_aligned(const Device& device, const Slot& slot) {
  const std::size_t bytes = device.info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  if (slot.offset % bytes != 0) {
    throw Skip(fmt::format("on {} the offset of {} must be a multiple of {} bytes",
                           device.is_simulator() ? "the simulator" : "this device", slot.name(),
                           bytes));
  }
}

}  // namespace

std::vector<DeclaredArgument> declared_arguments(cl_kernel kernel) {
  const auto count = cl::query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  std::vector<DeclaredArgument> all;
  for (cl_uint i = 0; i < count; ++i) {
    cl_kernel_arg_address_qualifier space = 0;
    if (clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           nullptr) != CL_SUCCESS) {
      return {};
    }
    const std::string type = cl::query_text(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
    const auto access = cl::query<cl_kernel_arg_access_qualifier>(clGetKernelArgInfo, kernel, i,
                                                                  CL_KERNEL_ARG_ACCESS_QUALIFIER);
    // A typedef may hide the star.
    const bool is_pointer =
        contains(type, '*') || (space != CL_KERNEL_ARG_ADDRESS_PRIVATE &&
                                access == CL_KERNEL_ARG_ACCESS_NONE && !type.ends_with("_t"));
    all.push_back({cl::query_text(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME),
                   std::string(trim(type.substr(0, type.find('*')))), is_pointer,
                   space == CL_KERNEL_ARG_ADDRESS_LOCAL, access});
  }
  return all;
}

cl_program program_of(Device& device, const TestFile& file, const KernelLaunch& call,
                      const std::string& ending) {
  const Sources& sources = *call.written->sources;
  // Two test files may have one text, and include different files.
  std::string name = (sources.has_includes ? file.path : "") + call.beginning + ending;
  for (const SourceFile& root : sources.roots) {
    name += "\n" + root.path;
  }
  return device.kernels().program(name, call.options, [&] {
    const BuildOptions options = BuildOptions::parse(call.options);
    try {
      return build_sources(device, sources, locate_folders(file, options),
                           std::string(trim(options.rest + " -cl-kernel-arg-info")), call.beginning,
                           ending);
    } catch (const OpenclError& error) {
      require_extensions(device, sources, first_error(error.what()));
      // The program chose its text and its options for the device that it ran on.
      if (file.capture) {
        throw Skip("the captured program does not build here: " +
                   first_error(failure_of(error, call).got));
      }
      throw BuildError(failure_of(error, call));
    }
  });
}

std::string first_error(const std::string& log) {
  const Strings lines = split(trim(log), '\n');
  // NVIDIA's assembler calls an undefined function fatal.
  const auto found = std::ranges::find_if(lines, [](const std::string& line) {
    return line.find("error") != std::string::npos || line.starts_with("ptxas fatal");
  });
  return found != lines.end() ? *found : lines.front();
}

void refuse_size(Device& device, const FileProblem& problem, const KernelLaunch& call,
                 cl_kernel kernel, cl_uint position) {
  const Slot& slot = problem.slots[call.arguments[position]];
  const std::vector<DeclaredArgument> declared = declared_arguments(kernel);
  const auto size = declared.empty()
                        ? std::nullopt
                        : size_of_type(device, *problem.file, call, declared[position].type);
  slot.written->type.refuse(fmt::format(
      "it has {}, and {} takes {}; a structure's fields go in [structs]",
      counted(slot.size(), "byte"), call.kernel,
      size ? fmt::format("the {} of {}", *size, declared[position].type) : "another size"));
}

void require_room(const Device& device, const FileProblem& problem) {
  for (const KernelLaunch& call : problem.subject.launches) {
    require_group(device, call.local);
    require_local_memory(device, problem, call, 0);
  }
  // The host holds the contents, a launch's copies of them, and the results of several launches.
  constexpr double copies_on_host = 10;
  double total = 0;
  const bool has_sub_buffers = !runs_in_svm(device, problem);
  for (const Slot& slot : problem.slots) {
    if (slot.type.name == "double" &&
        device.info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) == 0) {
      throw Skip("the device has no double precision");
    }
    if (slot.image) {
      require_image(device, slot);
    }
    if (slot.offset > 0 && has_sub_buffers) {
      require_aligned(device, slot);
    }
    if (slot.is_object() && &slot == &problem.slots[slot.storage]) {
      const std::size_t bytes = storage_size(problem, slot.storage);
      const std::size_t size = bytes + (slot.image ? 0 : 2 * guard_size(device, bytes));
      device.require_allocation(size);
      total += static_cast<double>(size);
    }
  }
  const auto on_device = device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  if (total > static_cast<double>(on_device)) {
    throw Skip(fmt::format("its arguments are beyond the device's {} MiB", on_device >> 20));
  }
  if (total * copies_on_host > host_memory_bytes()) {
    throw Skip("its arguments are beyond a tenth of the host's memory");
  }
}

cl::Kernel build_kernel(Device& device, const FileProblem& problem, const KernelLaunch& call) {
  cl_program program = program_of(device, *problem.file, call);
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(clCreateKernel(program, call.kernel.c_str(), &status));
  if (status == CL_INVALID_KERNEL_NAME) {
    const Strings names =
        split(cl::query_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ';');
    if (!contains(names, call.kernel)) {
      call.written->kernel.refuse(unknown_name("kernel", call.kernel, names));
    }
    if (device.is_simulator()) {
      throw Skip(fmt::format("the simulator lacks a function that {} calls", call.kernel));
    }
  }
  cl::check(status, "clCreateKernel");
  require_arguments(device, kernel.get(), problem, call);

  const Extents required = required_group(device, kernel.get(), call.global.size());
  if (!required.empty() && !call.local.empty() && required != call.local) {
    call.written->local.front().refuse(fmt::format(
        "it is {}, and {} requires {}", describe(call.local), call.kernel, describe(required)));
  }
  for (std::size_t axis = 0; call.local.empty() && axis < required.size(); ++axis) {
    if (call.global[axis] % required[axis] != 0) {
      call.written->global[axis].refuse(fmt::format("{} is not a multiple of {}, which {} requires",
                                                    call.global[axis], required[axis],
                                                    call.kernel));
    }
  }
  require_local_memory(device, problem, call,
                       cl::query<cl_ulong>(clGetKernelWorkGroupInfo, kernel.get(), device.id(),
                                           CL_KERNEL_LOCAL_MEM_SIZE));
  return kernel;
}

Extents required_group(const Device& device, cl_kernel kernel, std::size_t rank) {
  const auto size = cl::query<std::array<std::size_t, 3>>(
      clGetKernelWorkGroupInfo, kernel, device.id(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  return {size.begin(), size.begin() + (size.front() == 0 ? 0 : rank)};
}

void require_kernel_group(const Device& device, cl_kernel kernel, const Extents& local,
                          std::size_t rank) {
  const std::size_t most = largest_group(device, kernel);
  if (product(local.empty() ? required_group(device, kernel, rank) : local) > most) {
    throw Skip(fmt::format("the device runs this kernel in groups of at most {}", most));
  }
}

Extents group_near(const Device& device, cl_kernel kernel, const Extents& global,
                   std::size_t wanted) {
  const Extents items = largest_items(device);
  std::size_t room = std::min(wanted, largest_group(device, kernel));
  Extents group;
  for (std::size_t axis = 0; axis < global.size(); ++axis) {
    // Taking a root leaves room in the group for the later dimensions.
    const double share = std::pow(room, 1.0 / static_cast<double>(global.size() - axis));
    std::size_t size = std::min({static_cast<std::size_t>(std::ceil(share)), room, items[axis]});
    while (global[axis] % size != 0) {
      --size;
    }
    room /= group.emplace_back(size);
  }
  return group;
}

}  // namespace clvet::user_suite
