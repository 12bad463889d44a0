#include "suites/compiler/trial.hpp"

#include "cl/program.hpp"
#include "harness/build_only.hpp"
#include "harness/script_trial.hpp"
#include "suites/compiler/layout.hpp"
#include "text/format.hpp"

namespace clvet::compiler {
namespace {

constexpr Bound defined_bound = {Basis::spec,
                                 "OpenCL C defines every step of the kernel; docs/compiler.md"};
constexpr Bound disputed_bound = {Basis::policy, "docs/compiler.md, \"Disputed barriers\""};

bool has_sub_groups(const Device& device) {
  return device.has_extension("cl_khr_subgroups") ||
         (device.version() >= 300 && device.info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0);
}

// A compiler chooses how to lay these out, so each object is given room for any padding before it.
void require_room(const Device& device, const Program& program) {
  constexpr std::size_t largest_alignment = 128;
  constexpr std::size_t pointer_size = 8;
  std::size_t parameters = 0;
  std::size_t local = 0;
  const auto add_if_local = [&](const Node& node) {
    if (node.kind == Kind::declaration && node.type.space == Space::local &&
        !node.type.is_pointer) {
      local += stored_size(program, node.type) + largest_alignment;
    }
  };
  for (const Node& argument : program.arguments.children) {
    const std::size_t size =
        argument.type.is_array() ? pointer_size : stored_size(program, argument.type);
    parameters += size + std::min(size, largest_alignment);
    add_if_local(argument);
  }
  for_each_node(program.kernel(), add_if_local);
  if (parameters > device.info<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE)) {
    throw Skip("the arguments are larger than the device allows");
  }
  if (local > device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE)) {
    throw Skip("the device has too little local memory");
  }
}

void require_support(const Device& device, const Program& program) {
  if (device.info<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) {
    throw Skip("the device has no compiler");
  }
  if (program.uses(scalar::f64) && !device.has_extension("cl_khr_fp64")) {
    throw Skip("the device has no double");
  }
  if ((program.uses(scalar::i64) || program.uses(scalar::u64)) && device.is_embedded() &&
      !device.has_extension("cles_khr_int64")) {
    throw Skip("the device has no 64-bit integers");
  }
  if (program.uses_sub_groups() && !has_sub_groups(device)) {
    throw Skip("the device has no sub-groups");
  }
  const Extents& local = program.launch.local;
  const auto limits =
      cl::query_list<std::size_t>(clGetDeviceInfo, device.id(), CL_DEVICE_MAX_WORK_ITEM_SIZES);
  if (product(local) > device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE) ||
      !std::equal(local.begin(), local.end(), limits.begin(), std::less_equal())) {
    throw Skip("the work-group is larger than the device allows");
  }
}

// With no -cl-std a kernel is OpenCL C 1.x, which has no sub-groups.
std::string build_options(const Device& device, const Program& program, bool optimizes) {
  Strings options;
  if (program.uses_sub_groups()) {
    options.emplace_back(device.version() >= 300 ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
  }
  if (!optimizes) {
    options.emplace_back("-cl-opt-disable");
  }
  return join(options, " ");
}

// A device may give one kernel less than its general limits, and says so only once it is built.
void skip_if_beyond_limits(const Device& device, const Term& kernel, std::size_t group_size) {
  auto* built = reinterpret_cast<cl_kernel>(kernel.value());
  if (group_size > cl::query<std::size_t>(clGetKernelWorkGroupInfo, built, device.id(),
                                          CL_KERNEL_WORK_GROUP_SIZE)) {
    throw Skip("the work-group is larger than the device allows");
  }
}

Array as_bytes_array(Bytes bytes) {
  Array array(scalar::u8, {bytes.size()});
  array.bytes = std::move(bytes);
  return array;
}

Array array_of(const Program& program, const Type& type, const Value& value) {
  if (!type.structure.empty()) {
    return as_bytes_array(stored_bytes(program, type, value));
  }
  Array array({type.scalar, type.lanes}, type.extents);
  array.take_padded(stored_bytes(program, type, value).data());
  return array;
}

const DeviceArray& add_output(ScriptTrial& trial, const Program& program, const Node& argument,
                              const ArgumentValues& values, const Bound& bound) {
  const Array before = array_of(program, argument.type, values.before);
  DeviceArray& array = trial.arrays.emplace_back(trial.script, argument.text, before.type,
                                                 before.extents, &before, Prefill::negative);
  array.upload();
  const Array after = array_of(program, argument.type, values.after);
  trial.expect_values(
      array, bound,
      [after](std::size_t i) {
        return after.type.is_wide_integer() ? Allowed::near_integer(after.exact(i), 0)
                                            : Allowed::exactly(after.number(i));
      },
      [after, name = argument.text](std::size_t i) { return after.describe_place(name, i); });
  return array;
}

void set_arguments(ScriptTrial& trial, const Term& kernel, const Program& program,
                   const Execution& execution) {
  Script& script = trial.script;
  for (cl_uint i = 0; i < execution.arguments.size(); ++i) {
    const Node& argument = program.arguments.children[i];
    const Type& type = argument.type;
    const ArgumentValues& values = execution.arguments[i];
    if (type.space == Space::local) {
      script.call(API(clSetKernelArg), {kernel, i, stored_size(program, type), nullptr});
    } else if (type.space == Space::private_memory) {
      script.set_argument(
          kernel, i,
          script.block(argument.text + "_value", type.is_numeric() ? type.scalar : scalar::u8,
                       stored_bytes(program, type, values.before)));
    } else if (type.is_read_only()) {
      script.set_argument(kernel, i,
                          trial.input(argument.text, array_of(program, type, values.before)));
    } else {
      script.set_argument(kernel, i,
                          add_output(trial, program, argument, values, bound_of(execution)));
    }
  }
}

}  // namespace

Bound bound_of(const Execution& execution) {
  return execution.is_disputed ? disputed_bound : defined_bound;
}

void add_kernel_trial(Trials& trials, Case& context, const std::string& source, bool optimizes) {
  add_script_trial(trials, context, [&context, source, optimizes](ScriptTrial& trial) {
    const Device& device = context.device;
    Program program = parse(source);
    const Execution execution = interpret(program);
    require_support(device, program);
    require_room(device, program);
    Script& script = trial.script;
    const std::string options = build_options(device, program, optimizes);
    if (is_build_only(context.id)) {
      cl::build_program(device.context(), device.id(), source, options);
      throw Skip("it was only to be built");
    }
    const Term kernel = script.single_use_kernel(source, options, program.kernel().text);
    set_arguments(trial, kernel, program, execution);
    const Launch& launch = program.launch;
    const Terms range = {kernel, launch.global.size(),
                         launch.offset.empty() ? nullptr : script.sizes("offset", launch.offset),
                         script.sizes("global", launch.global),
                         script.sizes("local", launch.local)};
    script.explain_next([&device, kernel, size = product(launch.local)](cl_int /*status*/) {
      skip_if_beyond_limits(device, kernel, size);
    });
    script.enqueue(API(clEnqueueNDRangeKernel), range);
    trial.description =
        fmt::format("{} work-items in groups of {}{}", describe(launch.global),
                    describe(launch.local), options.empty() ? "" : ", built with " + options);
  });
}

}  // namespace clvet::compiler
