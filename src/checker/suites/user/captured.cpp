#include "suites/user/captured.hpp"

#include "numeric/ranges.hpp"
#include "suites/user/arguments.hpp"
#include "suites/user/launch_set.hpp"
#include "suites/user/paths.hpp"

namespace clvet::user_suite {
namespace {

// `offset` is where the slot begins, among the bytes of `unwritten`.
void mark_undefined(Slot& slot, const Ranges& unwritten, std::ptrdiff_t offset) {
  for (const auto& [first, end] : unwritten.elements(offset, product(slot.extents), slot.stride)) {
    slot.undefined.push_back({first, end});
    slot.is_packed = true;
  }
}

// Takes the bytes that the earlier launch writes out of `unwritten`.
void remove_written(const Case& context, const TestFile& later, const EarlierLaunch& earlier,
                    Ranges& unwritten) {
  const TestFile file = read_test_file(locate(later, earlier.file.text));
  FileProblem problem = problem_on_device(context, file, {});
  const std::size_t index = find_argument(file.arguments, earlier.argument);
  const auto offset = static_cast<std::ptrdiff_t>(evaluate(earlier.offset, {}));
  Slot& slot = problem.slots[index];
  mark_undefined(slot, unwritten, offset);
  const Contents contents = make_contents(problem, 0);
  const auto untouched_under = [&](Prefill prefill) {
    Outcome outcome = launch_once(context, {&problem, &problem.subject, &contents, prefill},
                                  {"the earlier launch " + earlier.file.text, false});
    std::vector<bool> untouched =
        outcome.outputs.contains(index) ? outcome.outputs.at(index).untouched : std::vector<bool>();
    untouched.resize(product(slot.extents) * slot.type.lanes);
    return untouched;
  };
  const std::vector<bool> first = untouched_under(Prefill::positive);
  const std::vector<bool> second = untouched_under(Prefill::negative);
  const auto place = [&](std::size_t value) {
    const std::size_t byte = value < first.size() ? slot.byte_of(value) - slot.offset : slot.size();
    return static_cast<std::size_t>(
        std::max<std::ptrdiff_t>(offset + static_cast<std::ptrdiff_t>(byte), 0));
  };
  for (std::size_t value = 0, start = 0; value <= first.size(); ++value) {
    if (value == first.size() || (first[value] && second[value])) {
      unwritten.remove(place(start), place(value));
      start = value + 1;
    }
  }
}

}  // namespace

bool is_capturing_device(const Device& device, const Capture& capture) {
  const auto text = [&](cl_device_info key) {
    return std::string(trim(cl::query_text(clGetDeviceInfo, device.id(), key)));
  };
  return text(CL_DEVICE_NAME) == capture.device && text(CL_DRIVER_VERSION) == capture.driver;
}

void require_source_if_needed(const Case& context, const FileProblem& problem) {
  const std::optional<Capture>& capture = problem.file->capture;
  const bool is_binary =
      std::ranges::any_of(problem.file->subject.invocations,
                          [](const Invocation& one) { return one.sources->is_binary; });
  if (is_binary &&
      (is_simulator_case(context.id) || context.id.find(promise_key) == optimizer_promise ||
       (capture && !is_capturing_device(context.device, *capture)))) {
    throw Skip(
        "the program was built from a binary, which runs only as it is and on its own driver; for "
        "its source, empty the application's kernel cache or turn that off, and capture again");
  }
}

void drop_vendor_options(const Device& device, FileProblem& problem) {
  const std::string extensions = cl::query_text(clGetDeviceInfo, device.id(), CL_DEVICE_EXTENSIONS);
  const auto is_foreign = [&](const std::string& word) {
    return std::ranges::any_of(Strings{"nv", "intel", "arm", "qcom"},
                               [&](const std::string& vendor) {
                                 return word.starts_with("-cl-" + vendor + "-") &&
                                        extensions.find("cl_" + vendor + "_") == std::string::npos;
                               });
  };
  for (KernelLaunch& call : problem.subject.launches) {
    Strings kept;
    bool is_dropped = false;
    for (const std::string& word : split(call.options, ' ')) {
      // A word with no dash is the value of the option before it.
      is_dropped = word.starts_with('-') ? is_foreign(word) : is_dropped;
      if (!is_dropped) {
        kept.push_back(word);
      }
    }
    call.options = join(kept, " ");
  }
}

void add_unwritten_by_earlier_launches(const Case& context, FileProblem& problem) {
  for (const PossiblyUnwritten& entry : problem.file->capture->unwritten) {
    Ranges unwritten;
    for (const auto& [first, end] : entry.bytes) {
      unwritten.append(evaluate_count(first, problem.scope), evaluate_count(end, problem.scope));
    }
    try {
      for (const EarlierLaunch& earlier : entry.unless_by) {
        if (!unwritten.empty()) {
          remove_written(context, *problem.file, earlier, unwritten);
        }
      }
      mark_undefined(problem.slots[entry.argument], unwritten, 0);
    } catch (const std::exception&) {
      // The user may have removed the earlier file. Whatever else is wrong, its own cases report.
      context.report_stage({});
    }
  }
}

}  // namespace clvet::user_suite
