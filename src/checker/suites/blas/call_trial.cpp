#include "suites/blas/call_trial.hpp"

#include <CL/cl_ext.h>

#include <tuple>

#include "suites/blas/values.hpp"
#include "suites/blas/variants.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Bound event_bound = {Basis::spec, "the library's interface: the event marks completion"};

// Directed rounding errs by a whole ulp, where rounding to nearest errs by half.
double unit_roundoff(const Type& type, const Device* device) {
  const bool is_half = type.part.size == 2;
  const cl_device_info key = is_half ? CL_DEVICE_HALF_FP_CONFIG : CL_DEVICE_SINGLE_FP_CONFIG;
  const bool to_nearest = device == nullptr || type.part.size == 8 ||
                          (is_half && !device->has_extension("cl_khr_fp16")) ||
                          (device->info<cl_device_fp_config>(key) & CL_FP_ROUND_TO_NEAREST) != 0;
  // Tensor cores truncate their sums of products of halves.
  const bool may_truncate = type.inputs == "HH";
  return type.part.format().unit_roundoff() * (to_nearest && !may_truncate ? 1 : 2);
}

std::size_t longest_sum(const Routine& routine, const View& view) {
  const auto* formulas = std::get_if<Formulas (*)(const View&)>(&routine.oracle);
  return std::max<std::size_t>(
      formulas != nullptr ? blas_oracle::longest_sum((*formulas)(view).front()) : view[0].rows, 1);
}

// Empty for an input.
Bytes read_output(cl_command_queue queue, const BlasArray& array) {
  const std::size_t size = array.shape.element_size;
  Bytes bytes(array.spec->role == Role::input ? 0 : array.shape.count() * size);
  if (!bytes.empty()) {
    cl::check(
        clEnqueueReadBuffer(queue, array.operand->buffer(), CL_TRUE, array.shape.offset * size,
                            bytes.size(), bytes.data(), 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
  }
  return bytes;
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
  // A copy that converts has one right result, which its oracle rounds.
  if (problem.type->inputs.size() == 1) {
    arithmetic_.most_roundings = 0;
  }
  for (std::size_t i = 0; i < routine.operands.size(); ++i) {
    BlasArray& array = arrays_.emplace_back(problem, i, conventions_);
    array.operand = &add(
        {array.spec->name, array.spec->role, array.shape, memory, poison(problem, *array.type)});
    if (auto device_copy = library_.device_copy(array.buffer_size())) {
      copies_.push_back(std::move(device_copy));
    }
  }
  const std::size_t length = problem.scalars.batches > 0 ? longest_sum(routine, view(0)) : 1;
  std::tie(arithmetic_.quantum, notes_) = fill_operands(problem, arrays_, length, context.random);
}

std::string CallTrial::describe() const {
  Strings parts = {describe_scalars(*problem_.routine, *problem_.type, problem_.scalars)};
  for (const BlasArray& array : arrays_) {
    parts.push_back(array.describe());
  }
  return std::string(trim(join(parts, " "))) + (notes_.empty() ? "" : "; " + notes_);
}

View CallTrial::view(std::size_t batch) const {
  const Scalars& scalars = problem_.scalars;
  View view = {scalars, scalars.alphas[batch], scalars.betas[batch], {},
               {},      arithmetic_,           conventions_.any_tie};
  for (const BlasArray& array : arrays_) {
    view.before.push_back(array.read(array.operand->initial(0), batch));
    view.after.push_back(launch_ ? array.inspect(array.operand->result(0), batch)
                                 : view.before.back());
    // With no elements, every library answers 0.
    if (array.spec->form == Form::index_result && scalars.n > 0) {
      const Number index = view.after.back().at(0) - static_cast<double>(conventions_.first_index);
      view.after.back().element = [index](std::size_t, std::size_t) { return index; };
    }
  }
  return view;
}

BlasCall CallTrial::make_call() const {
  BlasCall call = {*problem_.routine, *problem_.type, problem_.scalars};
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    const BlasArray& array = arrays_[i];
    Argument& argument = call.arguments.emplace_back(Argument{
        array.operand->buffer(), copies_.empty() ? array.operand->host() : copies_[i]->address(),
        array.shape.element_size, array.starts, array.stride(), array.batch_stride});
    argument.offsets.resize(std::max<std::size_t>(array.starts.size(), 1));
    for (std::size_t& offset : argument.offsets) {
      offset += array.shape.offset;
    }
  }
  adjust(call);
  return call;
}

std::string CallTrial::program_with(const std::string& verdict) const {
  const std::string call = library_.c_call(make_call());
  if (call.empty() || verdict.empty()) {
    return "";
  }
  std::vector<ScalarType> types(arrays_.size());
  std::ranges::transform(arrays_, types.begin(),
                         [](const BlasArray& array) { return array.type->part; });
  return c_program_of(
      context_.device, context_.id,
      {.definitions = library_.c_includes(), .statements = call, .verdict = verdict}, types);
}

std::string CallTrial::c_status_among(const std::vector<int>& statuses) {
  Allowed allowed;
  for (const int status : statuses) {
    allowed.or_exactly(status);
  }
  return c_verdict({"answer"}, {{allowed}});
}

std::string CallTrial::c_unchanged(bool outputs_may_change) const {
  for (const BlasArray& array : arrays_) {
    if (const auto byte = array.first_change(outputs_may_change)) {
      return array.operand->c_unchanged(*byte);
    }
  }
  return "";
}

void CallTrial::upload() {
  OperandTrial::upload();
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    copies_[i]->write(arrays_[i].initial_buffer());
  }
  launch_ = library_.bind(make_call());
}

void CallTrial::launch() {
  const Answer answer = launch_();
  status_ = answer.status;
  has_event_ = answer.event != nullptr;
  // A benchmark times the launch, so it does not read the outputs here.
  if (has_event_ && status_ == success && !context_.is_benchmark()) {
    cl_event event = answer.event.get();
    cl::check(clWaitForEvents(1, &event), "clWaitForEvents, on the library's event");
    at_event_.resize(arrays_.size());
    std::ranges::transform(arrays_, at_event_.begin(), [&](const BlasArray& array) {
      return read_output(library_.readback_queue(), array);
    });
  }
  library_.finish();
}

std::function<void(std::size_t)> CallTrial::burst() {
  BlasCall call = make_call();
  call.wants_event = false;
  return [this, launch = library_.bind(call)](std::size_t calls) {
    for (std::size_t i = 0; i < calls; ++i) {
      if (const int status = launch().status; status != success) {
        throw Refusal(problem_.routine->name, fmt::format("status {}", status));
      }
    }
    library_.finish();
  };
}

void CallTrial::download() {
  OperandTrial::download();
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    copies_[i]->read(arrays_[i].operand->host());
  }
}

void CallTrial::round_trip() {
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    if (arrays_[i].spec->role != Role::output) {
      copies_[i]->write(arrays_[i].initial_buffer());
    }
  }
  OperandTrial::round_trip();
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    if (arrays_[i].spec->role != Role::input) {
      copies_[i]->read(arrays_[i].operand->host());
    }
  }
}

Verdict CallTrial::judge_unchanged(const Bound& bound) const {
  for (const BlasArray& array : arrays_) {
    if (array.first_change(false)) {
      return Failure(bound, "a call that should do nothing changed " + array.spec->name, "",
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
    if (!std::equal(at_event_[i].begin(), at_event_[i].end(), arrays_[i].operand->result(0))) {
      return Failure(event_bound, "the event was complete before the work", "",
                     fmt::format("{} changed after it", arrays_[i].spec->name), "no later change");
    }
  }
  return std::nullopt;
}

}  // namespace clvet::blas_suite
