#include "suites/user/launch.hpp"

#include "suites/user/source_tree.hpp"
#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet::user_suite {

Launch::Launch(Script& script, const Run& run, const Contents& contents)
    : script_(script), run_(run) {
  if (run.call->written->sources.has_includes) {
    script.define(tree_definitions());
  }
  kernel_ = script.object(
      "cl_kernel", "kernel",
      [run](const std::string& name) { return c_kernel(*run.problem->file, *run.call, name); },
      [&script, run] { return build_kernel(script.device(), *run.problem, *run.call).release(); });
  cl_uint position = 0;
  for (const std::size_t index : run.call->written->arguments) {
    const Slot& slot = run.problem->slots[index];
    if (is_memory(slot.kind())) {
      arrays_.try_emplace(index, script, slot.name(), slot.type, slot.extents,
                          contents[index] ? &*contents[index] : nullptr, run.prefill, slot.image);
    }
    set_argument(position++, slot, index);
  }
  global_ = script.sizes("global", run.call->global);
  local_ = run.local.empty() ? choose_group() : script.sizes("local", run.local);
}

void Launch::set_argument(cl_uint position, const Slot& slot, std::size_t index) {
  std::optional<KernelArgument> argument;
  if (is_memory(slot.kind())) {
    argument = arrays_.at(index);
  } else if (slot.kind() == Kind::scalar) {
    argument = script_.block(slot.name() + "_value", slot.type, slot.value);
  } else if (slot.kind() == Kind::sampler) {
    const auto& [normalized, address, filter] = slot.sampler;
    argument = script_.create("cl_sampler", slot.name() + "_sampler", API(clCreateSampler),
                              {script_.context(), normalized, address, filter});
  }
  script_.explain_next([&slot, call = run_.call](cl_int status) {
    if (status == CL_INVALID_ARG_SIZE) {
      slot.written->type.refuse("it is not of the size that " + call->kernel + " takes");
    }
  });
  argument ? script_.set_argument(kernel_, position, *argument)
           : script_.call(API(clSetKernelArg), {kernel_, position, slot.size(), nullptr});
}

// The kernel's reqd_work_group_size if it has one, or else null for the driver's choice.
Term Launch::choose_group() {
  Block& required = script_.block("required", scalar::size, Bytes(3 * sizeof(std::size_t)));
  script_.call(API(clGetKernelWorkGroupInfo),
               {kernel_, script_.device_id(), SYMBOL(CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
                required.size(), required.pointer(), nullptr});
  return script_.object(
      "const size_t*", "local",
      [&required](const std::string& name) {
        return fmt::format("const size_t* {0} = {1}[0] > 0 ? {1} : NULL;\n", name, required.name);
      },
      [&required] { return required.number(0) > 0 ? required.bytes.data() : nullptr; });
}

void Launch::upload() {
  for (auto& entry : arrays_) {
    script_.step("", [&entry] { entry.second.reset(); });
    entry.second.upload();
  }
}

void Launch::enqueue() {
  // Asked only after a refusal, since some drivers run larger groups than they report.
  script_.explain_next([this](cl_int /*status*/) {
    require_kernel_group(script_.device(), reinterpret_cast<cl_kernel>(kernel_.value()), run_.local,
                         run_.call->global.size());
  });
  script_.enqueue(API(clEnqueueNDRangeKernel),
                  {kernel_, run_.call->global.size(), nullptr, global_, local_});
  script_.call(API(clFinish), {script_.queue()});
}

void Launch::download() {
  for (auto& [index, array] : arrays_) {
    array.download();
  }
}

void Launch::run() {
  upload();
  enqueue();
  download();
}

void Launch::round_trip() {
  for (auto& [index, array] : arrays_) {
    if (const Kind kind = run_.problem->slots[index].kind();
        kind == Kind::input || kind == Kind::in_out) {
      array.upload(false);
    }
  }
  enqueue();
  for (auto& [index, array] : arrays_) {
    if (is_result(run_.problem->slots[index].kind())) {
      array.download(false);
    }
  }
}

Outcome Launch::outcome() const {
  Outcome outcome;
  for (const auto& [index, array] : arrays_) {
    const Kind kind = run_.problem->slots[index].kind();
    if (const auto failure = outcome.overrun ? std::nullopt : array.find_overrun()) {
      outcome.overrun = {index, *failure};
    }
    if (const auto failure =
            outcome.changed_input || kind != Kind::input ? std::nullopt : array.find_change()) {
      outcome.changed_input = {index, *failure};
    }
    if (is_result(kind)) {
      outcome.outputs.emplace(
          index,
          Output{array.result(), kind == Kind::output ? array.untouched() : std::vector<bool>()});
    }
  }
  return outcome;
}

}  // namespace clvet::user_suite
