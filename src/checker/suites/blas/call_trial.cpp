#include "suites/blas/call_trial.hpp"

#include <CL/cl_ext.h>

#include "harness/c_text.hpp"
#include "suites/blas/reproducer.hpp"
#include "suites/blas/values.hpp"
#include "suites/blas/variants.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Bound event_bound = {Basis::spec, "the library's interface: the event marks completion"};

// Directed rounding errs by a whole ulp, where rounding to nearest errs by half.
double unit_roundoff(const Type& type, const Device* device) {
  const bool is_half = type.part.size == 2;
  bool to_nearest = true;
  if (device != nullptr && type.part.size < 8 &&
      (!is_half || device->has_extension("cl_khr_fp16"))) {
    to_nearest = (device->info<cl_device_fp_config>(is_half ? CL_DEVICE_HALF_FP_CONFIG
                                                            : CL_DEVICE_SINGLE_FP_CONFIG) &
                  CL_FP_ROUND_TO_NEAREST) != 0;
  }
  return type.part.format().unit_roundoff() * (to_nearest ? 1 : 2);
}

std::size_t longest_sum(const Routine& routine, const View& view) {
  const auto* formulas = std::get_if<Formulas (*)(const View&)>(&routine.oracle);
  return std::max<std::size_t>(
      formulas != nullptr ? blas_oracle::longest_sum((*formulas)(view).front()) : view[0].rows, 1);
}

}  // namespace

CallTrial::CallTrial(Case& context, const BlasProblem& problem)
    : context_(context),
      library_(context.subject<Library>()),
      conventions_(library_.conventions()),
      problem_(problem) {
  const Routine& routine = *problem.routine;
  const Device* memory = library_.readback_queue() != nullptr ? &context.device : nullptr;
  arithmetic_ = {problem.type, unit_roundoff(*problem.type, memory)};
  if (problem.inputs == Inputs::long_sum) {
    arithmetic_.most_roundings = blas_oracle::long_sum_roundings(*problem.type);
  }
  for (std::size_t i = 0; i < routine.operands.size(); ++i) {
    Slot& slot = slots_.emplace_back(problem, i, conventions_);
    slot.operand =
        &add({slot.spec->name, slot.spec->role, slot.shape, memory, poison(problem, *slot.type)});
    if (auto mirror = library_.mirror(slot.buffer_size())) {
      mirrors_.push_back(std::move(mirror));
    }
  }
  const std::size_t length = problem.scalars.batches > 0 ? longest_sum(routine, view(0)) : 1;
  Filling filling = fill_operands(problem, slots_, length, context.random);
  arithmetic_.quantum = filling.quantum;
  notes_ = std::move(filling.notes);
}

std::string CallTrial::describe() const {
  Strings parts = {describe_scalars(*problem_.routine, *problem_.type, problem_.scalars)};
  for (const Slot& slot : slots_) {
    parts.push_back(slot.describe());
  }
  return std::string(trim(join(parts, " "))) + (notes_.empty() ? "" : "; " + notes_);
}

View CallTrial::view(std::size_t batch) const {
  const Scalars& scalars = problem_.scalars;
  View view = {scalars, scalars.alphas[batch], scalars.betas[batch], {},
               {},      arithmetic_,           conventions_.any_tie};
  for (const Slot& slot : slots_) {
    view.before.push_back(slot.read(slot.operand->initial(0), batch));
    view.after.push_back(launch_ ? slot.inspect(slot.operand->result(0), batch)
                                 : view.before.back());
    // With no elements, every library answers 0.
    if (slot.spec->form == Form::index_result && scalars.n > 0) {
      const Number index = view.after.back().at(0) - static_cast<double>(conventions_.first_index);
      view.after.back().element = [index](std::size_t, std::size_t) { return index; };
    }
  }
  return view;
}

BlasCall CallTrial::make_call() const {
  BlasCall call = {*problem_.routine, *problem_.type, problem_.scalars};
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = slots_[i];
    Argument& argument = call.arguments.emplace_back(Argument{
        slot.operand->buffer(), mirrors_.empty() ? slot.operand->host() : mirrors_[i]->address(),
        slot.shape.element_size, slot.starts, slot.stride(), slot.batch_stride});
    argument.offsets.resize(std::max<std::size_t>(slot.starts.size(), 1));
    for (std::size_t& offset : argument.offsets) {
      offset += slot.shape.offset;
    }
  }
  amend(call);
  return call;
}

std::string CallTrial::program_with(const std::string& verdict) const {
  const std::string call = library_.transcribe(make_call());
  if (call.empty() || verdict.empty()) {
    return "";
  }
  std::vector<ScalarType> types(slots_.size());
  std::ranges::transform(slots_, types.begin(), [](const Slot& slot) { return slot.type->part; });
  return c_program_of(
      context_.device, context_.id,
      {.definitions = library_.c_includes(), .statements = call, .verdict = verdict}, types);
}

void CallTrial::upload() {
  OperandTrial::upload();
  for (std::size_t i = 0; i < mirrors_.size(); ++i) {
    mirrors_[i]->write(slots_[i].initial_buffer());
  }
  launch_ = library_.bind(make_call());
}

void CallTrial::launch() {
  const Answer answer = launch_();
  status_ = answer.status;
  has_event_ = answer.event != nullptr;
  // A benchmark times the launch, so it does not stop to look.
  if (has_event_ && status_ == success && !context_.is_benchmark()) {
    cl_event event = answer.event.get();
    cl::check(clWaitForEvents(1, &event), "clWaitForEvents, on the library's event");
    look_at_outputs();
  }
  library_.finish();
}

void CallTrial::look_at_outputs() {
  at_event_.clear();
  for (const Slot& slot : slots_) {
    const std::size_t size = slot.shape.element_size;
    Bytes& bytes =
        at_event_.emplace_back(slot.spec->role == Role::input ? 0 : slot.shape.count() * size);
    if (!bytes.empty()) {
      cl::check(clEnqueueReadBuffer(library_.readback_queue(), slot.operand->buffer(), CL_TRUE,
                                    slot.shape.offset * size, bytes.size(), bytes.data(), 0,
                                    nullptr, nullptr),
                "clEnqueueReadBuffer");
    }
  }
}

void CallTrial::download() {
  OperandTrial::download();
  for (std::size_t i = 0; i < mirrors_.size(); ++i) {
    mirrors_[i]->read(slots_[i].operand->host());
  }
}

void CallTrial::round_trip() {
  for (std::size_t i = 0; i < mirrors_.size(); ++i) {
    if (slots_[i].spec->role != Role::output) {
      mirrors_[i]->write(slots_[i].initial_buffer());
    }
  }
  OperandTrial::round_trip();
  for (std::size_t i = 0; i < mirrors_.size(); ++i) {
    if (slots_[i].spec->role != Role::input) {
      mirrors_[i]->read(slots_[i].operand->host());
    }
  }
}

Verdict CallTrial::judge_unchanged(const Bound& bound) const {
  for (const Slot& slot : slots_) {
    if (slot.first_change(false)) {
      return Failure(bound, "a call that should do nothing changed " + slot.spec->name, "",
                     "other bytes", "no change");
    }
  }
  return std::nullopt;
}

Verdict CallTrial::judge_event() const {
  if (library_.readback_queue() != nullptr && !has_event_) {
    return Failure(event_bound, "the call succeeded and returned no event", "", "null", "an event");
  }
  for (std::size_t i = 0; i < at_event_.size(); ++i) {
    if (!std::equal(at_event_[i].begin(), at_event_[i].end(), slots_[i].operand->result(0))) {
      return Failure(event_bound, "the event was complete before the work", "",
                     fmt::format("{} changed after it", slots_[i].spec->name), "no later change");
    }
  }
  return std::nullopt;
}

}  // namespace clvet::blas_suite
