// OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch".
#include "suites/builtin/features.hpp"
#include "suites/builtin/scripts.hpp"
#include "suites/builtin/suite.hpp"
#include "suites/builtin/values.hpp"
#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr std::string_view async_copies_source =
#include "async_copies.cl.inc"
    ;

constexpr Bound async_copy_bound = {
    Basis::spec,
    "OpenCL C, \"Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch\""};

struct AsyncCopy {
  ElementType type;
  bool is_to_local;
  std::size_t room;  // in local memory
  std::size_t count;
  std::size_t stride;  // 0 for the plain copy

  std::size_t step() const { return std::max<std::size_t>(stride, 1); }
  std::size_t span() const { return room * step(); }

  // The element of the inputs that must arrive at `element` of the result, if any.
  std::optional<std::size_t> source_of(std::size_t element) const {
    const std::size_t own = is_to_local ? room : span();
    const std::size_t target_step = is_to_local ? 1 : step();
    const std::size_t offset = element % own - 1;
    if (offset >= count * target_step || offset % target_step != 0) {
      return std::nullopt;
    }
    return element / own * span() + 1 + offset / target_step * (is_to_local ? step() : 1);
  }
};

void build_async_copy_trial(ScriptTrial& trial, Case& context, const AsyncCopy& copy) {
  constexpr std::size_t groups = 3;
  const ElementType& type = copy.type;
  Array inputs(type, {groups * copy.span()});
  for (std::size_t i = 0; i < inputs.count(); ++i) {
    type.store_bits(inputs.at(i), draw_value(type, context.random));
  }
  const DeviceArray& gathered = trial.output("gathered", type, {groups * copy.room});
  const DeviceArray& scattered = trial.output("scattered", type, inputs.extents);
  const std::string source = Features(context.device).pragmas() + macro("T", {type.full_name()}) +
                             macro("ROOM", {std::to_string(copy.room)}) +
                             std::string(async_copies_source);
  const std::size_t group = fitting_group_size(context.device, 16);
  trial.run_kernel(
      generated_kernel(trial, source, "", "async_copies"),
      {uint_argument(trial, "count", copy.count), uint_argument(trial, "stride", copy.stride),
       uint_argument(trial, "span", copy.span()), trial.input("inputs", inputs), gathered,
       scattered},
      {groups * group}, {group});
  trial.description =
      fmt::format("{} for each of {} work-groups{}", counted(copy.count, "element"), groups,
                  copy.stride > 0 ? fmt::format(", with a stride of {}", copy.stride) : "");

  const DeviceArray& result = copy.is_to_local ? gathered : scattered;
  Array expected(type, result.extents);
  expected.take_padded(&result.before().at(result.guard));
  for (std::size_t element = 0; element < product(result.extents); ++element) {
    if (const auto from = copy.source_of(element)) {
      std::copy_n(inputs.at(*from * type.lanes), type.lanes * type.size,
                  expected.at(element * type.lanes));
    }
  }
  trial.expect_values(
      result, async_copy_bound,
      [expected](std::size_t i) {
        return expected.type.is_real() ? Allowed::identically(expected.number(i))
                                       : Allowed::near_integer(expected.exact(i), 0);
      },
      [expected, name = result.name()](std::size_t i) { return expected.describe_place(name, i); });
}

Trials prepare_async_copy(Case& context, bool is_strided) {
  const CaseId& id = context.id;
  const ElementType type(row_named(scalar::all, id.at("type")),
                         parse_unsigned(id.at("width")).value());
  Features(context.device).require(type);
  constexpr std::size_t usual_room = 40;
  const std::size_t room = std::min<std::size_t>(
      usual_room, context.device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / type.stored_size());
  Trials trials;
  // Fewer elements than work-items, and then more, but not a multiple.
  for (const auto& [count, stride] : {std::pair<std::size_t, std::size_t>(3, 1), {room - 3, 3}}) {
    const AsyncCopy copy = {type, id.at("into") == "local", room, count, is_strided ? stride : 0};
    add_script_trial(trials, context, [&context, copy](ScriptTrial& trial) {
      build_async_copy_trial(trial, context, copy);
    });
  }
  return trials;
}

Test async_copy_test(const std::string& name, bool is_strided) {
  return {
      .name = name,
      .cases =
          [name] {
            return combinations({suite_name, name}, {{"type", names_of(scalar::all)},
                                                     {"width", {"1", "2", "3", "4", "8", "16"}},
                                                     {"into", {"local", "global"}}});
          },
      .group =
          [](const CaseId& id) {
            return fmt::format("async/{}/{}", id.at("type"), id.at("width"));
          },
      .prepare = [is_strided](Case& context) { return prepare_async_copy(context, is_strided); }};
}

}  // namespace

std::vector<Test> async_copy_tests() {
  return {async_copy_test("async_work_group_copy", false),
          async_copy_test("async_work_group_strided_copy", true)};
}

}  // namespace clvet::builtin_suite
