// image/copy: between images, within one, and to and from buffers.

#include "suites/image/compare.hpp"
#include "suites/image/suite.hpp"
#include "suites/image/values.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound image_copy_bound = {Basis::spec,
                                    "OpenCL API, \"Reading, Writing and Copying Image Objects\""};
constexpr Bound buffer_bound = {Basis::spec,
                                "OpenCL API, \"Copying Between Image and Buffer Objects\""};

constexpr std::string_view buffer = "buffer";
constexpr std::string_view self = "self";

std::vector<CaseId> list_copy_cases() {
  Strings sources = names_of(oracle::dims);
  sources.emplace_back(buffer);
  Strings targets = sources;
  targets.emplace_back(self);
  std::vector<CaseId> cases;
  for (const CaseId& stem : combinations({"image", "copy"}, {{"dim", sources}, {"to", targets}})) {
    const Dim* from = find_named(oracle::dims, stem.at("dim"));
    const Dim* to = find_named(oracle::dims, stem.at("to"));
    for (const Format& format : oracle::known_formats()) {
      if ((from != nullptr || to != nullptr) && (from == nullptr || go_together(*from, format)) &&
          (to == nullptr || go_together(*to, format))) {
        cases.push_back(stem.with("order", format.order->name).with("type", format.type->name));
      }
    }
  }
  return cases;
}

// `target` is empty for a copy within the source.
void build_between_images(ScriptTrial& trial, const Image& source, const Region& region,
                          const std::optional<Image>& target, const Triple& origin) {
  Script& script = trial.script;
  Image expected = target.value_or(source);
  trial.description = fmt::format("{} to {} of {}", describe_region(source, region),
                                  describe_position(*expected.dim, origin),
                                  target ? describe_size(*expected.dim, expected.size) : "itself");
  const Term from = upload_image(script, "source", source, Access::host);
  const Term to = target ? upload_image(script, "target", *target, Access::host) : from;
  script.enqueue(API(clEnqueueCopyImage),
                 {from, to, triple(script, "source_origin", region.origin),
                  triple(script, "target_origin", origin), triple(script, "region", region.size)});
  expected.paste(source.crop(region), origin);
  expect_image(trial, image_copy_bound, to, std::move(expected), target ? *target : source);
  if (target) {
    expect_image(trial, image_copy_bound, from, source);
  }
}

void add_between_images(Trials& trials, Case& context, const Kind& from, const Kind& to,
                        const Triple& size) {
  Random& random = context.random;
  const Image source = random_image(from, size, random);
  Region region = random_region(source.size, random);
  // The specification does not say that a 1D array's layers match another type's rows.
  const bool rows_match = from.dim->has_rows() == to.dim->has_rows();
  Triple origin = {};
  Triple target_size = {};
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    const bool in_target = axis < to.dim->rank();
    region.size[axis] = in_target && (axis == 0 || rows_match) ? region.size[axis] : 1;
    // The offsets differ, so that a driver which swaps two axes fails.
    origin[axis] = in_target && !trials.empty() ? 1 + (axis + trials.size()) % 3 : 0;
    target_size[axis] =
        origin[axis] + region.size[axis] + (trials.empty() ? 0 : random.between(0, 1));
  }
  const Image target = random_image(to, target_size, random);
  add_script_trial(trials, context, [=](ScriptTrial& trial) {
    build_between_images(trial, source, region, target, origin);
  });
}

// The two regions touch, along each axis in turn, but do not overlap.
void add_within_image(Trials& trials, Case& context, const Kind& kind, Triple size) {
  const std::size_t axis = trials.size() % kind.dim->rank();
  Region region = random_region(Image(*kind.dim, kind.format, size).size, context.random);
  Triple origin = region.origin;
  size[axis] += region.size[axis];
  (trials.size() % 2 == 0 ? origin : region.origin)[axis] += region.size[axis];
  add_script_trial(trials, context,
                   [=, image = random_image(kind, size, context.random)](ScriptTrial& trial) {
                     build_between_images(trial, image, region, std::nullopt, origin);
                   });
}

// To the oracle, the buffer is a row of pixels.
void build_with_buffer(ScriptTrial& trial, Image image, const Region& region, Image row,
                       std::size_t first, bool to_buffer) {
  Script& script = trial.script;
  const std::size_t offset = row.offset({first, 0, 0});
  trial.description =
      fmt::format("{}, and a buffer from byte {}", describe_region(image, region), offset);
  const Term object = upload_image(script, "image", image, Access::host);
  const Block& contents = pixel_block(script, "contents", row.format, row.bytes);
  const Term memory = upload_buffer(script, "buffer", contents);
  const Term origin = triple(script, "origin", region.origin);
  const Term size = triple(script, "region", region.size);
  Image part = image.crop(region);
  if (to_buffer) {
    script.enqueue(API(clEnqueueCopyImageToBuffer), {object, memory, origin, size, offset});
    std::ranges::copy(part.bytes, &row.bytes[offset]);
  } else {
    script.enqueue(API(clEnqueueCopyBufferToImage), {memory, object, offset, origin, size});
    std::copy_n(&row.bytes[offset], part.bytes.size(), part.bytes.begin());
    image.paste(part, region.origin);
  }
  const Block& after =
      download_buffer(script, memory, "buffer_after", contents.type, row.bytes.size());
  expect_pixels(trial, buffer_bound, after, std::move(row));
  expect_image(trial, buffer_bound, object, std::move(image));
}

void add_with_buffer(Trials& trials, Case& context, const Kind& kind, const Triple& size,
                     bool to_buffer) {
  const Image image = random_image(kind, size, context.random);
  const Region region = random_region(image.size, context.random);
  const std::size_t first = trials.size();
  const Image row = random_image({&dim_named("1d"), kind.format},
                                 {2 * first + oracle::volume(region.size), 1, 1}, context.random);
  add_script_trial(trials, context, [=](ScriptTrial& trial) {
    build_with_buffer(trial, image, region, row, first, to_buffer);
  });
}

Trials prepare_copy(Case& context) {
  const std::string_view from = context.id.at("dim");
  const std::string_view to = context.id.at("to");
  const Format& format = format_named(context.id.at("order"), context.id.at("type"));
  const auto kind_of = [&](std::string_view dim) {
    return require_kind(context.device, dim_named(dim), format, Access::host);
  };
  const Kind kind = kind_of(from == buffer ? to : from);
  Trials trials;
  for (const Triple& size : image_sizes(context)) {
    if (from == buffer || to == buffer) {
      add_with_buffer(trials, context, kind, size, to == buffer);
    } else if (to == self) {
      add_within_image(trials, context, kind, size);
    } else {
      add_between_images(trials, context, kind, kind_of(to), size);
    }
  }
  return trials;
}

}  // namespace

Test copy_test() {
  return {"copy", list_copy_cases, GroupBy{{"dim", "to"}}, prepare_copy};
}

}  // namespace clvet::image_suite
