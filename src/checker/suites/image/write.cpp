// image/write and image/read_write.

#include "suites/image/kernels.hpp"
#include "suites/image/suite.hpp"
#include "suites/image/values.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound nonfinite_bound = {
    Basis::spec,
    "OpenCL C, \"Conversion Rules\" and \"Out-of-Range Behavior and Saturated Conversions\"; the "
    "SPIR-V environment leaves this open"};
constexpr Bound fence_bound = {Basis::spec,
                               "OpenCL C, \"Reading and Writing to the Same Image in a Kernel\""};

struct WriteProblem {
  Image before;
  const Builtin* builtin;
  Stores stores;
};

void add_writes(Trials& trials, Case& context, WriteProblem problem);

Stores part_of(const Stores& stores, std::ptrdiff_t first, std::ptrdiff_t last) {
  return {{stores.positions.begin() + first, stores.positions.begin() + last},
          {stores.colors.begin() + first, stores.colors.begin() + last}};
}

// Shrinks to fewer writes until one is left, then crops the image to that pixel or up to it.
Trials shrink(Case& context, const WriteProblem& problem) {
  const auto& [before, builtin, stores] = problem;
  Trials trials;
  if (const auto count = std::ssize(stores.positions); count > 1) {
    add_writes(trials, context, {before, builtin, part_of(stores, 0, count / 2)});
    add_writes(trials, context, {before, builtin, part_of(stores, count / 2, count)});
    return trials;
  }
  const Triple at = stores.positions.front();
  const Triple up_to = {at[0] + 1, at[1] + 1, at[2] + 1};
  if (oracle::volume(before.size) > 1) {
    add_writes(trials, context,
               {before.crop({at, {1, 1, 1}}), builtin, {{Triple{}}, stores.colors}});
  }
  if (before.size != up_to) {
    add_writes(trials, context, {before.crop({{}, up_to}), builtin, stores});
  }
  return trials;
}

// Each work-item must see the old pixel before its write, and after the fence what it stored.
void expect_seen(ScriptTrial& trial, const Block& seen, const Block& after,
                 const std::shared_ptr<const WriteProblem>& problem) {
  const oracle::Precision precision = problem->builtin->precision(trial.script.device());
  for (const bool after_fence : {false, true}) {
    trial.expect("read", [=, &seen, &after](Mismatches& mismatches) {
      const Image& before = problem->before;
      const Bytes& pixels = after_fence ? after.bytes : before.bytes;
      const Bound conversion = oracle::conversion_bound(before.format);
      const Bound bound = after_fence && conversion.basis == Basis::spec ? fence_bound : conversion;
      for (std::size_t i = 0; i < problem->stores.positions.size(); ++i) {
        const Triple& at = problem->stores.positions[i];
        const oracle::AllowedColor color =
            oracle::read_pixel(before.format, &pixels[before.offset(at)], precision);
        note_color(mismatches, bound, seen, 2 * i + (after_fence ? 1 : 0), {&color, 1}, [&] {
          return fmt::format("the read at {}, {}", describe_position(*before.dim, at),
                             after_fence ? "after the write and the fence" : "before the write");
        });
      }
    });
  }
}

void build_write(ScriptTrial& trial, Case& context,
                 const std::shared_ptr<const WriteProblem>& problem) {
  const auto& [before, builtin, stores] = *problem;
  const bool read_write = context.id.test() == "read_write";
  const std::string_view values = context.id.find("values").value_or("ordinary");
  Bound bound = oracle::conversion_bound(before.format);
  if (bound.basis == Basis::spec && before.format.type->is_normalized() &&
      (values == "nan" || values == "inf")) {
    bound = nonfinite_bound;
  }
  trial.description = describe_size(*before.dim, before.size) + " pixels";
  trial.shrink = [&context, problem] { return shrink(context, *problem); };
  const Term image =
      upload_image(trial.script, "image", before, read_write ? Access::read_write : Access::write);
  const Block* seen = write_in_kernel(trial.script, image, before, *builtin, stores, read_write);
  const Block& after = download_image(trial.script, image, before);
  expect_stores(trial, bound, after, before, stores);
  if (seen != nullptr) {
    expect_seen(trial, *seen, after, problem);
  }
}

void add_writes(Trials& trials, Case& context, WriteProblem problem) {
  const auto shared = std::make_shared<const WriteProblem>(std::move(problem));
  add_script_trial(trials, context,
                   [&context, shared](ScriptTrial& trial) { build_write(trial, context, shared); });
}

Trials prepare_write(Case& context) {
  const bool read_write = context.id.test() == "read_write";
  const Kind kind = require_kind(context, read_write ? Access::read_write : Access::write);
  const Builtin* builtin = &require_builtin(context.device, context.id.at("builtin"));
  const std::string_view values = context.id.find("values").value_or("ordinary");
  // Conversion does not depend on the image's type, so one type sweeps every code.
  const bool exhaustive = context.full || (kind.dim->name == "2d" && !read_write);
  const auto colors =
      directed_colors(kind.format, values, builtin->is_half(), exhaustive, context.random);

  Trials trials;
  // These trials test addressing: a quarter of the pixels are not written, and must not change.
  for (const Triple& size : values == "ordinary" ? image_sizes(context) : std::vector<Triple>{}) {
    WriteProblem problem = {random_image(kind, size, context.random), builtin};
    for (std::size_t i = 0; i < oracle::volume(problem.before.size); ++i) {
      if (i == 0 || context.random.bits() % 4 != 0) {
        problem.stores.positions.push_back(oracle::position_at(i, problem.before.size));
        problem.stores.colors.push_back(context.random.pick(colors));
      }
    }
    add_writes(trials, context, std::move(problem));
  }
  // These trials test conversion: they write every colour once.
  for (std::size_t next = 0; next < colors.size();) {
    WriteProblem problem = {
        random_image(kind, size_for(*kind.dim, colors.size() - next), context.random), builtin};
    for (std::size_t i = 0; i < oracle::volume(problem.before.size) && next < colors.size(); ++i) {
      problem.stores.positions.push_back(oracle::position_at(i, problem.before.size));
      problem.stores.colors.push_back(colors[next++]);
    }
    add_writes(trials, context, std::move(problem));
  }
  return trials;
}

std::vector<CaseId> write_cases(const CaseId& stem, const Kind& kind) {
  std::vector<CaseId> cases;
  for (const std::string& builtin : builtins_for(kind.format)) {
    for (const std::string& values : value_classes(kind.format, builtin == "half")) {
      cases.push_back(stem.with("builtin", builtin).with("values", values));
    }
  }
  return cases;
}

}  // namespace

Test write_test() {
  return {"write", CasesByKind{"write", write_cases}, GroupBy{{"dim", "builtin"}}, prepare_write};
}

Test read_write_test() {
  return {"read_write", CasesByKind{"read_write", builtin_cases}, GroupBy{{"dim", "builtin"}},
          prepare_write};
}

}  // namespace clvet::image_suite
