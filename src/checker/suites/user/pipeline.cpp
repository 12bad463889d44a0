#include "suites/user/pipeline.hpp"

#include <numeric>

#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// Devices of 32 bits count them in uint.
constexpr double most_work_items = 0x1p32 - 1;
constexpr std::size_t most_rounds = 10'000;

KernelLaunch resolve_call(const Invocation& written, const Scope& scope) {
  const auto extents = [&](const Texts& texts) {
    return evaluate_extents(texts, scope, most_work_items, "2^32 - 1 work-items");
  };
  KernelLaunch call = {&written, expand(written.kernel, scope), expand(written.options, scope),
                       extents(written.global), extents(written.local)};
  if (!is_identifier(call.kernel)) {
    written.kernel.refuse(fmt::format("'{}' is not the name of a function", call.kernel));
  }
  const bool may_be_ragged = call.options.find("-cl-std=CL2") != std::string::npos ||
                             call.options.find("-cl-std=CL3") != std::string::npos;
  for (std::size_t axis = 0; axis < call.local.size() && !may_be_ragged; ++axis) {
    if (call.global[axis] % call.local[axis] != 0) {
      written.global[axis].refuse(
          fmt::format("{} is not a multiple of the local size, {}; write \"round_up({}, {})\"",
                      call.global[axis], call.local[axis], written.global[axis].text,
                      written.local[axis].text));
    }
  }
  for (const Text& offset : written.offset) {
    call.offset.push_back(evaluate_count(offset, scope));
  }
  return call;
}

class Unroller {
 public:
  Unroller(const Pipeline& pipeline, const std::vector<Slot>& slots, Scope scope)
      : pipeline_(pipeline), slots_(slots), scope_(std::move(scope)) {
    list.holders.resize(slots.size());
    std::iota(list.holders.begin(), list.holders.end(), 0);
  }

  LaunchList list;

  // `depth` counts the step's loops that have been entered.
  void add(const Step& step, std::size_t depth = 0) {
    if (depth < step.loops.size()) {
      return add_rounds(step, depth);
    }
    if (step.invocation) {
      add_launch(step);
    }
    for (const Step& inner : step.steps) {
      add(inner);
    }
    for (const Swap& swap : step.swaps) {
      require_alike(swap);
      std::swap(list.holders[swap.one], list.holders[swap.other]);
    }
  }

 private:
  void add_rounds(const Step& step, std::size_t depth) {
    const Loop& loop = step.loops[depth];
    const std::string& name = loop.counter.text;
    const Scope outside = scope_;
    const std::size_t end = evaluate_count(loop.end, scope_);
    for (std::size_t count = evaluate_count(loop.first, scope_); count < end; ++count) {
      if (++rounds_ > most_rounds) {
        loop.end.refuse("the loops make more than 10,000 rounds in all");
      }
      if (loop.counter) {
        scope_.numbers[name] = Number::integer(count);
        scope_.words[name] = std::to_string(count);
      }
      counters_.push_back(loop.counter ? fmt::format("{} = {}", name, count)
                                       : fmt::format("round {}", count + 1));
      add(step, depth + 1);
      counters_.pop_back();
    }
    scope_ = outside;
  }

  void add_launch(const Step& step) {
    const Invocation& written = pipeline_.invocations[*step.invocation];
    Scope scope = scope_;
    std::map<std::size_t, Bytes> values;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const Argument& argument = *slots_[i].written;
      if (argument.depends_on_loop && !argument.is_structure &&
          contains(written.arguments, slots_[i].storage)) {
        values[i] = resolve_value(slots_[i], scope);
      }
    }
    KernelLaunch& call = list.launches.emplace_back(resolve_call(written, scope));
    call.values = std::move(values);
    for (const std::size_t index : written.arguments) {
      call.arguments.push_back(list.holders[index]);
    }
    if (!pipeline_.is_one_launch()) {
      call.step = fmt::format("step {} ({}{}{})", step.number.empty() ? "1" : step.number,
                              call.kernel, counters_.empty() ? "" : ", ", join(counters_, ", "));
    }
  }

  void require_alike(const Swap& swap) const {
    const auto is_shared = [&](std::size_t index) {
      return slots_[index].storage != index || std::ranges::any_of(slots_, [&](const Slot& slot) {
               return slot.written->alias == index;
             });
    };
    const auto& [one, other] = std::tie(slots_[swap.one], slots_[swap.other]);
    if (!one.is_object() || !other.is_object() || is_shared(swap.one) || is_shared(swap.other) ||
        one.type_name != other.type_name || one.extents != other.extents ||
        one.type.full_name() != other.type.full_name()) {
      swap.written.refuse(
          fmt::format("{} and {} must be buffers or images of one type and size, with no aliases",
                      one.name(), other.name()));
    }
  }

  const Pipeline& pipeline_;
  const std::vector<Slot>& slots_;
  Scope scope_;
  Strings counters_;
  std::size_t rounds_ = 0;
};

}  // namespace

LaunchList resolve_launches(const Pipeline& pipeline, const std::vector<Slot>& slots,
                            const Scope& scope) {
  Unroller unroller(pipeline, slots, scope);
  unroller.add(pipeline.top);
  if (unroller.list.launches.empty()) {
    pipeline.invocations.front().kernel.refuse(
        "the loops launch nothing; leave such sizes out with `where`");
  }
  return std::move(unroller.list);
}

}  // namespace clvet::user_suite
