#include "suites/user/launch.hpp"

#include <set>

#include "record/patterns.hpp"
#include "suites/user/source_tree.hpp"
#include "text/format.hpp"
#include "text/skip.hpp"

namespace clvet::user_suite {
namespace {

constexpr Bound kept_input_bound = {Basis::spec, "a kernel leaves its inputs as they are"};

// A length beyond the array is the fault of the result that gave it, which is judged by itself.
void set_lengths(const FileProblem& problem, std::map<std::size_t, Output>& outputs) {
  Arrays results;
  for (const auto& [index, output] : outputs) {
    results[problem.slots[index].name()] = &output.values;
  }
  for (auto& [index, output] : outputs) {
    if (const Text& text = problem.slots[index].written->length) {
      const double length = evaluate_exactly(text, problem.scope, results).real();
      output.length = static_cast<std::size_t>(
          std::fmin(std::fmax(length, 0), static_cast<double>(output.length)));
    }
  }
}

}  // namespace

Launch::Launch(Script& script, Run run) : script_(script), run_(std::move(run)) {
  if (runs_in_svm(script.device(), *run_.problem)) {
    svm_.emplace(script, *run_.problem);
  }
  const std::vector<KernelLaunch>& launches = run_.list->launches;
  for (const KernelLaunch& call : launches) {
    Prepared& prepared = prepared_.emplace_back(Prepared{kernel_of(call)});
    for (const std::size_t index : call.arguments) {
      prepared.arguments.push_back(argument_of(index, call));
    }
    const Extents& group = group_of(prepared_.size() - 1);
    prepared.offset = call.offset.empty() ? nullptr : script.sizes("offset", call.offset);
    prepared.global = script.sizes("global", call.global);
    prepared.local = group.empty() ? choose_group(prepared.kernel) : script.sizes("local", group);
  }
  // At some sizes the loops may leave out every step that takes a result.
  const bool is_subject = run_.list == &run_.problem->subject;
  for (std::size_t i = 0; i < run_.problem->slots.size(); ++i) {
    const auto takes_it = [&](const Invocation& one) { return contains(one.arguments, i); };
    const Slot& slot = run_.problem->slots[i];
    if (slot.is_object() && is_result(slot.kind()) &&
        (is_subject ||
         std::ranges::any_of(run_.problem->file->reference_kernel->invocations, takes_it))) {
      add_storage(run_.final_storage(i));
    }
    if (slot.svm_address != 0) {
      add_storage(i);
    }
  }
  finish_svm();
  if (launches.size() == 1) {
    set_arguments(0);
  }
}

const Extents& Launch::group_of(std::size_t number) const {
  return run_.groups.empty() ? run_.list->launches[number].local : run_.groups[number];
}

Term Launch::kernel_of(const KernelLaunch& call) {
  const FileProblem& problem = *run_.problem;
  Device& device = script_.device();
  const auto [program, is_new_program] =
      programs_.try_emplace({call.written->sources.get(), call.options});
  if (is_new_program) {
    if (call.written->sources->has_includes) {
      script_.define(tree_definitions());
    }
    program->second = script_.object(
        "cl_program", "program",
        [&](const std::string& name) { return c_user_program(*problem.file, call, name); },
        [&] { return program_of(device, *problem.file, call); });
  }
  const auto [kernel, is_new] = kernels_.try_emplace({call.written, call.options, call.kernel});
  if (is_new) {
    kernel->second = script_.object(
        "cl_kernel", "kernel",
        [&call, built = program->second.text()](const std::string& name) {
          return fmt::format("cl_kernel {} = clCreateKernel({}, {}, &status);\nCHECK(status);\n",
                             name, built, c_string(call.kernel));
        },
        [&] { return build_kernel(device, problem, call).release(); });
  }
  return kernel->second;
}

DeviceArray& Launch::add_array(std::size_t storage, const std::optional<ImageForm>& image) {
  const Slot& owner = run_.problem->slots[storage];
  if (!owner.is_packed) {
    const std::optional<Array>& contents = (*run_.contents)[storage];
    return arrays_
        .try_emplace(storage, script_, owner.name(), owner.type, owner.extents,
                     contents ? &*contents : nullptr, run_.prefill, image)
        .first->second;
  }
  const Array& memory =
      packed_.emplace(storage, pack_contents(*run_.problem, storage, *run_.contents, run_.prefill))
          .first->second.memory;
  return arrays_
      .try_emplace(storage, script_, owner.name(), memory.type, memory.extents, &memory,
                   run_.prefill, image)
      .first->second;
}

void Launch::add_storage(std::size_t storage) {
  if (arrays_.contains(storage)) {
    return;
  }
  std::optional<ImageForm> image;
  for (const Slot& slot : run_.problem->slots) {
    image = slot.storage == storage && slot.image ? slot.image : image;
  }
  const DeviceArray& array = add_array(storage, image);
  // Any buffer may hold pointers, so one with no address of its own goes there too.
  if (svm_ && !image) {
    svm_->allocate(storage, array);
  } else if (!image) {
    require_no_pointers(*run_.problem, array.before());
  } else if (run_.problem->slots[storage].svm_address != 0) {
    run_.problem->slots[storage].written->svm_address.refuse("an image cannot share its memory");
  }
}

void Launch::finish_svm() {
  for (const auto& [key, value] : values_) {
    svm_ ? svm_->relocate(*value) : require_no_pointers(*run_.problem, value->bytes);
  }
  if (svm_) {
    for (const auto& [key, kernel] : kernels_) {
      svm_->share_with(kernel);
    }
  }
}

// Arguments with the same bytes get the same buffer.
Term Launch::object_of(std::size_t index) {
  const Slot& slot = run_.problem->slots[index];
  if (slot.kind() == Kind::sampler) {
    const auto& [normalized, address, filter] = slot.sampler;
    return script_.create("cl_sampler", slot.name() + "_sampler", API(clCreateSampler),
                          {script_.context(), normalized, address, filter});
  }
  DeviceArray& array = arrays_.at(slot.storage);
  const auto [region, is_new] = regions_.try_emplace({slot.storage, slot.offset, slot.size()});
  if (is_new) {
    region->second = array.region(slot.offset, slot.size());
  }
  return slot.image && slot.image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER
             ? array.create_image(*slot.image, slot.extents, region->second)
             : region->second;
}

std::optional<KernelArgument> Launch::argument_of(std::size_t index, const KernelLaunch& call) {
  const Slot& slot = run_.problem->slots[index];
  if (slot.kind() == Kind::scalar) {
    Bytes bytes = pack_value(*run_.problem, index, call);
    Block*& block = values_[{index, bytes}];
    block = block != nullptr ? block : &script_.block(slot.name() + "_value", slot.type, bytes);
    return *block;
  }
  if (slot.kind() == Kind::local || slot.is_null) {
    return std::nullopt;
  }
  if (slot.is_object()) {
    add_storage(slot.storage);
  }
  if (is_in_svm(slot.storage)) {
    return std::nullopt;
  }
  if (!objects_.contains(index)) {
    objects_[index] = object_of(index);
  }
  return objects_.at(index);
}

void Launch::set_arguments(std::size_t number) {
  const KernelLaunch& call = run_.list->launches[number];
  const Prepared& prepared = prepared_[number];
  for (cl_uint position = 0; position < call.arguments.size(); ++position) {
    const Slot& slot = run_.problem->slots[call.arguments[position]];
    script_.explain_next([this, &call, &prepared, position](cl_int status) {
      if (status == CL_INVALID_ARG_SIZE) {
        refuse_size(script_.device(), *run_.problem, call,
                    reinterpret_cast<cl_kernel>(prepared.kernel.value()), position);
      }
    });
    if (const auto& argument = prepared.arguments[position]) {
      script_.set_argument(prepared.kernel, position, *argument);
    } else if (slot.is_object()) {
      svm_->set_argument(prepared.kernel, position, slot);
    } else {
      script_.call(API(clSetKernelArg),
                   {prepared.kernel, position,
                    slot.is_null ? SYMBOL(sizeof(cl_mem)) : Term(slot.size()), nullptr});
    }
  }
}

// The kernel's reqd_work_group_size if it has one, or else null for the driver's choice.
Term Launch::choose_group(const Term& kernel) {
  Block& required = script_.block("required", scalar::size, Bytes(3 * sizeof(std::size_t)));
  script_.call(API(clGetKernelWorkGroupInfo),
               {kernel, script_.device_id(), SYMBOL(CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
                required.size(), required.pointer(), nullptr});
  return script_.object(
      "const size_t*", "local",
      [&required](const std::string& name) {
        return fmt::format("const size_t* {0} = {1}[0] > 0 ? {1} : NULL;\n", name, required.name);
      },
      [&required] { return required.number(0) > 0 ? required.bytes.data() : nullptr; });
}

void Launch::upload(std::size_t storage, bool with_guards) {
  DeviceArray& array = arrays_.at(storage);
  is_in_svm(storage) ? svm_->upload(storage, array) : array.upload(with_guards);
}

void Launch::download(std::size_t storage, bool with_guards) {
  DeviceArray& array = arrays_.at(storage);
  is_in_svm(storage) ? svm_->download(storage, array) : array.download(with_guards);
}

void Launch::upload() {
  for (auto& entry : arrays_) {
    script_.step("", [&entry] { entry.second.reset(); });
    upload(entry.first, true);
  }
}

void Launch::submit(std::size_t number) {
  const KernelLaunch& call = run_.list->launches[number];
  const Prepared& prepared = prepared_[number];
  if (prepared_.size() > 1) {
    script_.step("// " + call.step, {});
    set_arguments(number);
  }
  // Asked only after a refusal, since some drivers run larger groups than they report.
  script_.explain_next([this, &call, &prepared, number](cl_int status) {
    require_kernel_group(script_.device(), reinterpret_cast<cl_kernel>(prepared.kernel.value()),
                         group_of(number), call.global.size());
    if (!call.step.empty()) {
      throw OpenclError(status, "clEnqueueNDRangeKernel of " + call.step);
    }
  });
  script_.enqueue(API(clEnqueueNDRangeKernel), {prepared.kernel, call.global.size(),
                                                prepared.offset, prepared.global, prepared.local});
}

void Launch::enqueue() {
  for (std::size_t number = 0; number + 1 < prepared_.size(); ++number) {
    submit(number);
  }
  enqueue(prepared_.size() - 1);
}

void Launch::enqueue(std::size_t number) {
  submit(number);
  script_.call(API(clFinish), {script_.queue()});
}

void Launch::download() {
  for (const auto& [storage, array] : arrays_) {
    download(storage, true);
  }
}

void Launch::run() {
  upload();
  enqueue();
  download();
}

void Launch::round_trip() {
  std::set<std::size_t> inputs;
  std::set<std::size_t> results;
  for (std::size_t i = 0; i < run_.problem->slots.size(); ++i) {
    const Slot& slot = run_.problem->slots[i];
    if (slot.kind() == Kind::input || slot.kind() == Kind::in_out) {
      inputs.insert(slot.storage);
    }
    if (is_result(slot.kind())) {
      results.insert(run_.final_storage(i));
    }
  }
  for (auto& [storage, array] : arrays_) {
    if (inputs.contains(storage)) {
      upload(storage, false);
    }
  }
  enqueue();
  for (auto& [storage, array] : arrays_) {
    if (results.contains(storage)) {
      download(storage, false);
    }
  }
}

Array Launch::values(std::size_t slot) const {
  const std::size_t storage = run_.final_storage(slot);
  Array memory = arrays_.at(storage).result();
  const Slot& wanted = run_.problem->slots[slot];
  return wanted.is_packed || packed_.contains(storage) ? gather(wanted, memory.padded()) : memory;
}

std::optional<Damage> Launch::find_change(std::size_t index) const {
  const Slot& slot = run_.problem->slots[index];
  const DeviceArray& array = arrays_.at(slot.storage);
  if (!slot.is_packed) {
    const auto failure = array.find_change();
    return failure ? std::optional(Damage{index, *failure}) : std::nullopt;
  }
  const Bytes& before = packed_.at(slot.storage).memory.bytes;
  const Bytes after = array.result().bytes;
  const auto changed = first_changed_value(*run_.problem, slot, before, after);
  if (!changed) {
    return std::nullopt;
  }
  const Array now = gather(slot, after);
  return {{index,
           {kept_input_bound, fmt::format("the input {} was changed", slot.name()),
            now.describe_place(slot.name(), *changed), now.describe_value(*changed),
            gather(slot, before).describe_value(*changed) + ", unchanged", patterns::changed_input},
           *changed}};
}

std::vector<bool> Launch::find_untouched(std::size_t index) const {
  const std::size_t storage = run_.final_storage(index);
  const auto packed = packed_.find(storage);
  if (packed == packed_.end()) {
    return (*run_.contents)[storage] ? std::vector<bool>() : arrays_.at(storage).untouched();
  }
  const Slot& slot = run_.problem->slots[index];
  const Array before = gather(slot, packed->second.memory.bytes);
  const Array now = values(index);
  std::vector<bool> untouched(now.count());
  for (std::size_t i = 0; i < untouched.size(); ++i) {
    untouched[i] = !packed->second.is_given[slot.byte_of(i)] && now.has_same_bits(before, i);
  }
  return untouched;
}

Outcome Launch::outcome() const {
  const std::vector<Slot>& slots = run_.problem->slots;
  Outcome outcome;
  for (const auto& [storage, array] : arrays_) {
    if (auto failure = outcome.overrun ? std::nullopt : array.find_overrun()) {
      if (array.type.stored_size() != slots[storage].stride) {
        failure->input += " of one byte each";
      }
      outcome.overrun = {storage, *failure};
    }
  }
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    if (slot.kind() == Kind::input && !slot.written->is_structure &&
        arrays_.contains(slot.storage) && !outcome.changed_input) {
      outcome.changed_input = find_change(i);
    }
    if (slot.written->is_judged() && arrays_.contains(run_.final_storage(i))) {
      outcome.outputs.emplace(i, Output{values(i), find_untouched(i), product(slot.extents)});
    }
  }
  // A reference kernel may lack the result that gives the length, so it takes the subject's.
  if (run_.list == &run_.problem->subject) {
    set_lengths(*run_.problem, outcome.outputs);
  }
  return outcome;
}

}  // namespace clvet::user_suite
