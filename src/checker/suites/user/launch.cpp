#include "suites/user/launch.hpp"

namespace clvet::user_suite {

Launch::Launch(Device& device, const Run& run, const Contents& contents)
    : device_(device), run_(run) {
  for (const std::size_t index : run.call->written->arguments) {
    const Slot& slot = run.problem->slots[index];
    if (is_memory(slot.kind())) {
      arrays_.try_emplace(index, device.queue(), slot.name(), slot.type, slot.extents,
                          contents[index] ? &*contents[index] : nullptr, run.prefill,
                          guard_size(device, slot.size()), slot.image);
    }
  }
}

void Launch::bind() {
  cl::Kernel kernel = build_kernel(device_, *run_.problem, *run_.call);
  if (run_.local.empty()) {
    run_.local = required_group(device_, kernel.get(), run_.call->global.size());
  }
  cl_uint position = 0;
  for (const std::size_t index : run_.call->written->arguments) {
    const Slot& slot = run_.problem->slots[index];
    const auto set = [&](std::size_t size, const void* value) {
      const cl_int status = clSetKernelArg(kernel.get(), position++, size, value);
      if (status == CL_INVALID_ARG_SIZE) {
        slot.written->type.refuse("it is not of the size that " + run_.call->kernel + " takes");
      }
      cl::check(status, "clSetKernelArg");
    };
    if (is_memory(slot.kind())) {
      set(sizeof(cl_mem), &arrays_.at(index).memory());
    } else if (slot.kind() == Kind::local) {
      set(slot.size(), nullptr);
    } else if (slot.kind() == Kind::scalar) {
      set(slot.value.size(), slot.value.data());
    } else {
      const auto& [normalized, address, filter] = slot.sampler;
      samplers_.push_back(cl::create<cl::Sampler>("clCreateSampler", clCreateSampler,
                                                  device_.context(), normalized, address, filter));
      cl_sampler sampler = samplers_.back().get();
      set(sizeof(cl_sampler), &sampler);
    }
  }
  kernel_ = std::move(kernel);
}

void Launch::upload() {
  for (auto& [index, array] : arrays_) {
    array.upload();
  }
}

void Launch::launch() {
  if (!kernel_) {
    bind();
  }
  enqueue(device_, kernel_.get(), run_.call->global, run_.local);
  device_.finish();
}

void Launch::download() {
  for (auto& [index, array] : arrays_) {
    array.download();
  }
}

void Launch::round_trip() {
  for (auto& [index, array] : arrays_) {
    if (const Kind kind = run_.problem->slots[index].kind();
        kind == Kind::input || kind == Kind::in_out) {
      array.send();
    }
  }
  launch();
  for (auto& [index, array] : arrays_) {
    if (is_result(run_.problem->slots[index].kind())) {
      array.receive();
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
