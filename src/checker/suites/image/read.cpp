// image/read and image/samplerless.
#include "suites/image/kernels.hpp"
#include "suites/image/suite.hpp"
#include "suites/image/values.hpp"

namespace clvet::image_suite {
namespace {

using oracle::Address;
using oracle::Coord;
using oracle::Coordinate;
using oracle::Filter;
using oracle::Sampler;

// In the order of their enumerations.
constexpr std::array<std::string_view, 2> filter_names = {"nearest", "linear"};
constexpr std::array<std::string_view, 5> address_names = {"none", "clamp_to_edge", "clamp",
                                                           "repeat", "mirrored_repeat"};
constexpr std::array<std::string_view, 3> coord_names = {"int", "unnormalized", "normalized"};
constexpr std::array<std::string_view, 3> layer_names = {"inside", "tie", "outside"};

// Returns the first enumerator if the case lacks the key.
template <class Enum, class Names>
Enum value_of(const CaseId& id, std::string_view key, const Names& names) {
  return static_cast<Enum>(std::ranges::find(names, id.find(key).value_or(names[0])) -
                           names.begin());
}

Sampler sampler_of(const CaseId& id) {
  return {value_of<Filter>(id, "filter", filter_names),
          value_of<Address>(id, "address", address_names),
          value_of<Coord>(id, "coord", coord_names)};
}

// The choice of layer does not depend on the sampler, so one sampler tries its edge cases.
Strings layers_for(const Sampler& sampler) {
  if (!sampler.is_exact() || sampler.address != Address::clamp_to_edge) {
    return {"inside"};
  }
  return sampler.coord == Coord::integer ? Strings{"inside", "outside"}
                                         : Strings{"inside", "tie", "outside"};
}

// The ends of the ids, from "/filter=" on.
Strings sampler_suffixes(bool may_filter, bool is_array) {
  const auto axis = [](const char* key, const auto& names) {
    return Axis{key, Strings(names.begin(), names.end())};
  };
  Strings suffixes;
  for (const CaseId& id :
       combinations(CaseId(), {axis("filter", filter_names), axis("address", address_names),
                               axis("coord", coord_names)})) {
    const Sampler sampler = sampler_of(id);
    if (sampler.is_legal() && (may_filter || sampler.filter == Filter::nearest)) {
      for (const CaseId& whole :
           is_array ? combinations(id, {{"layer", layers_for(sampler)}}) : std::vector{id}) {
        suffixes.push_back(whole.str());
      }
    }
  }
  return suffixes;
}

std::vector<CaseId> read_cases(const CaseId& stem, const Kind& kind) {
  if (kind.dim->is_buffer) {
    return {};
  }
  const Strings suffixes = sampler_suffixes(!kind.format.type->is_integer(), kind.dim->is_array);
  std::vector<CaseId> cases;
  for (const CaseId& head : combinations(
           stem, {{"builtin", builtins_for(kind.format)}, {"sampler", {"argument", "constant"}}})) {
    for (const std::string& suffix : suffixes) {
      cases.emplace_back(head.str() + suffix);
    }
  }
  return cases;
}

struct ReadProblem {
  Image image;
  Reading reading;
  std::vector<Coordinate> at;
};

void add_reads(Trials& trials, Case& context, ReadProblem problem);

// Cuts half of the image away, and moves the coordinate so that it reads the same pixels.
ReadProblem cropped(const ReadProblem& problem, std::size_t axis, bool keep_far_half) {
  const std::size_t extent = problem.image.size[axis];
  Region region = {{}, problem.image.size};
  region.origin[axis] = keep_far_half ? extent / 2 : 0;
  region.size[axis] = (extent + 1) / 2;
  ReadProblem smaller = {problem.image.crop(region), problem.reading, problem.at};
  const bool normalized =
      problem.reading.sampler.coord == Coord::normalized && axis < problem.image.dim->axes;
  double& value = smaller.at.front()[axis];
  value = value * (normalized ? static_cast<double>(extent) : 1) -
          static_cast<double>(region.origin[axis]);
  if (problem.reading.sampler.coord != Coord::integer) {
    value = static_cast<float>(value / (normalized ? static_cast<double>(region.size[axis]) : 1));
  }
  return smaller;
}

// Shrinks to fewer reads until one is left, then to fewer pixels or a simpler coordinate.
Trials shrink(Case& context, const ReadProblem& problem) {
  Trials trials;
  if (problem.at.size() > 1) {
    const auto middle = problem.at.begin() + std::ssize(problem.at) / 2;
    add_reads(trials, context, {problem.image, problem.reading, {problem.at.begin(), middle}});
    add_reads(trials, context, {problem.image, problem.reading, {middle, problem.at.end()}});
    return trials;
  }
  for (std::size_t axis = 0; axis < problem.image.dim->rank(); ++axis) {
    for (const bool keep_far_half : {false, true}) {
      ReadProblem smaller = cropped(problem, axis, keep_far_half);
      if (problem.image.size[axis] > 1 &&
          is_defined(smaller.image, smaller.reading.sampler, smaller.at.front())) {
        add_reads(trials, context, std::move(smaller));
      }
    }
  }
  for (std::size_t axis = 0; axis < problem.image.dim->axes; ++axis) {
    ReadProblem plainer = problem;
    plainer.at.front()[axis] = problem.reading.sampler.coord == Coord::integer ? 0 : 0.5;
    if (plainer.at != problem.at &&
        is_defined(plainer.image, plainer.reading.sampler, plainer.at.front())) {
      add_reads(trials, context, std::move(plainer));
    }
  }
  return trials;
}

void add_reads(Trials& trials, Case& context, ReadProblem problem) {
  if (problem.at.empty()) {
    return;
  }
  const auto shared = std::make_shared<const ReadProblem>(std::move(problem));
  add_script_trial(trials, context, [&context, shared](ScriptTrial& trial) {
    const auto& [image, reading, at] = *shared;
    trial.description = describe_size(*image.dim, image.size) + " pixels";
    trial.shrink = [&context, shared] { return shrink(context, *shared); };
    expect_reads(trial, upload_image(trial.script, "image", image, Access::read), image, reading,
                 at, sampling_bound(image.format, reading.sampler));
  });
}

void require_sampler(const Device& device, const Format& format, const Reading& reading) {
  constexpr cl_uint samplers_in_our_kernel = 10;
  if (reading.form == SamplerForm::constant &&
      device.info<cl_uint>(CL_DEVICE_MAX_SAMPLERS) < samplers_in_our_kernel) {
    throw Skip("the device allows a kernel fewer than 10 samplers");
  }
  if (reading.sampler.filter == Filter::linear && !format.type->is_normalized() &&
      device.version() < 200 && device.is_embedded()) {
    throw Skip("the embedded profile need not filter floats");
  }
}

Trials prepare_read(Case& context) {
  const CaseId& id = context.id;
  const Kind kind = require_kind(context, Access::read);
  Reading reading = {&require_builtin(context.device, id.at("builtin")), SamplerForm::none,
                     sampler_of(id)};
  if (const auto form = id.find("sampler")) {
    reading.form = form == "argument" ? SamplerForm::argument : SamplerForm::constant;
  }
  require_sampler(context.device, kind.format, reading);
  const auto layers = value_of<Layers>(id, "layer", layer_names);

  Trials trials;
  for (const Triple& size : image_sizes(context)) {
    Image image = random_image(kind, size, context.random);
    auto at = probing_coordinates(image, reading.sampler, layers, context.full ? 4000 : 32,
                                  context.random);
    add_reads(trials, context, {std::move(image), reading, std::move(at)});
  }
  // Conversion does not depend on the sampler or the image's type, so few cases sweep the codes.
  if (reading.form == SamplerForm::none ||
      (reading.sampler.is_exact() && reading.sampler.address == Address::clamp_to_edge &&
       layers == Layers::inside)) {
    const bool exhaustive =
        context.full || (kind.dim->name == "2d" && reading.form != SamplerForm::constant &&
                         reading.sampler.coord == Coord::integer);
    for (Image& image : code_images(kind, exhaustive, context.random)) {
      auto at = every_pixel(image);
      add_reads(trials, context, {std::move(image), reading, std::move(at)});
    }
  }
  return trials;
}

// The two tests share their programs.
std::string read_group(const CaseId& id) {
  return std::string("read/").append(id.at("dim")).append("/").append(id.at("builtin"));
}

}  // namespace

Test read_test() {
  return {"read", CasesByKind{"read", read_cases}, read_group, prepare_read};
}

Test samplerless_test() {
  return {"samplerless", CasesByKind{"samplerless", builtin_cases}, read_group, prepare_read};
}

}  // namespace clvet::image_suite
