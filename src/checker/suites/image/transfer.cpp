// image/transfer and image/map: pixels between an image and the host.

#include "suites/image/compare.hpp"
#include "suites/image/suite.hpp"
#include "suites/image/values.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound transfer_bound = {Basis::spec,
                                  "OpenCL API, \"Reading, Writing and Copying Image Objects\""};
constexpr Bound map_bound = {Basis::spec, "OpenCL API, \"Mapping Image Objects\""};

struct TransferProblem {
  Image image;
  Region region;
  Image part;  // what is to be read from the region, or written to it
  bool writes;
  bool is_alternate;  // a transfer does not block, and a mapped image uses the host's memory
};

// Returns a random region of an image of each size, and then a whole image of the last size.
std::vector<TransferProblem> problems(Case& context, const Kind& kind, bool writes) {
  std::vector<Triple> sizes = image_sizes(context);
  sizes.push_back(sizes.back());
  std::vector<TransferProblem> all;
  for (const Triple& size : sizes) {
    const Image image = random_image(kind, size, context.random);
    const Region region = all.size() + 1 < sizes.size() ? random_region(image.size, context.random)
                                                        : Region{{}, image.size};
    all.push_back({image, region,
                   writes ? random_image(kind, region.size, context.random) : image.crop(region),
                   writes, all.size() % 2 == 0});
  }
  return all;
}

void expect_outcome(ScriptTrial& trial, const Bound& bound, const Term& object,
                    const TransferProblem& problem, const Block& host, const Pitches& pitches) {
  expect_pixels(trial, bound, host, problem.part, pitches);
  Image after = problem.image;
  after.paste(problem.part, problem.region.origin);
  expect_image(trial, bound, object, std::move(after), problem.image);
}

Block& host_block(Script& script, const TransferProblem& problem, const Pitches& pitches) {
  Bytes bytes = laid_out(problem.part, pitches);
  if (!problem.writes) {
    std::ranges::fill(bytes, poison);
  }
  return pixel_block(script, "host", problem.part.format, std::move(bytes));
}

void build_transfer(ScriptTrial& trial, const TransferProblem& problem, const Pitches& pitches) {
  Script& script = trial.script;
  trial.description =
      fmt::format("{}, row pitch {}, slice pitch {}",
                  describe_region(problem.image, problem.region), pitches.row, pitches.slice);
  const Term object = upload_image(script, "image", problem.image, Access::host);
  const Block& host = host_block(script, problem, pitches);
  script.enqueue(
      problem.writes ? API(clEnqueueWriteImage) : API(clEnqueueReadImage),
      {object, problem.is_alternate ? SYMBOL(CL_FALSE) : SYMBOL(CL_TRUE),
       triple(script, "origin", problem.region.origin),
       triple(script, "region", problem.region.size), pitches.row, pitches.slice, host.pointer()});
  expect_outcome(trial, transfer_bound, object, problem, host, pitches);
}

Trials prepare_transfer(Case& context) {
  const Kind kind = require_kind(context, Access::host);
  Trials trials;
  for (const TransferProblem& problem :
       problems(context, kind, context.id.at("direction") == "write")) {
    Pitches pitches = context.id.at("pitch") == "padded"
                          ? padded_pitches(problem.part, context.random)
                          : Pitches{};
    // The specification can be read to put a 1D array's layers either pitch apart, so they agree.
    if (kind.dim->name == "1d_array") {
      pitches.slice = pitches.row;
    }
    add_script_trial(trials, context,
                     [=](ScriptTrial& trial) { build_transfer(trial, problem, pitches); });
  }
  return trials;
}

struct Mapping {
  Term object;
  Term address;
  const Block& row_pitch;
  const Block& slice_pitch;
  Term host;  // null unless the image uses the host's memory
};

Mapping map_region(ScriptTrial& trial, const TransferProblem& problem, const Term& flags) {
  Script& script = trial.script;
  const Image& image = problem.image;
  const bool uses_host = problem.is_alternate && !image.dim->is_buffer;
  trial.description =
      describe_region(image, problem.region) + (uses_host ? ", with CL_MEM_USE_HOST_PTR" : "");
  ImageDescription description =
      description_of(image, SYMBOL(CL_MEM_READ_ONLY) | SYMBOL(CL_MEM_USE_HOST_PTR));
  if (uses_host) {
    description.host = pixel_block(script, "pixels", image.format, image.bytes).pointer();
  }
  const Term object = uses_host ? create_image(script, "image", description)
                                : upload_image(script, "image", image, Access::host);
  const Block& row = script.block("row_pitch", scalar::size, bytes_of(std::size_t{0}));
  const Block& slice = script.block("slice_pitch", scalar::size, bytes_of(std::size_t{1}));
  const Term address = script.create("void*", "mapped", API(clEnqueueMapImage),
                                     {script.queue(), object, SYMBOL(CL_TRUE), flags,
                                      triple(script, "origin", problem.region.origin),
                                      triple(script, "region", problem.region.size), row.pointer(),
                                      slice.pointer(), 0, nullptr, nullptr});
  return {object, address, row, slice, description.host};
}

// Copies pixels between the mapping, which has the driver's pitches, and a tightly packed block.
void copy_rows(Script& script, const Mapping& mapping, const TransferProblem& problem,
               Block& host) {
  const Image& part = problem.part;
  const std::size_t row_size = part.size[0] * part.format.pixel_size;
  const std::string slice_pitch = mapping.slice_pitch.element(0);
  const std::string there =
      fmt::format("(char*){} + y * {} + z * {}", mapping.address.text(),
                  part.dim->has_rows() ? mapping.row_pitch.element(0) : slice_pitch, slice_pitch);
  const std::string here =
      fmt::format("(char*){} + (z * {} + y) * {}", host.name, part.size[1], row_size);
  script.step(
      fmt::format("for (size_t z = 0; z < {}; ++z) {{\n  for (size_t y = 0; y < {}; ++y) {{\n"
                  "    memcpy({},\n           {}, {});\n  }}\n}}",
                  part.size[2], part.size[1], problem.writes ? there : here,
                  problem.writes ? here : there, row_size),
      [=, &host, writes = problem.writes] {
        const Pitches pitches = {load<std::size_t>(mapping.row_pitch.bytes.data()),
                                 load<std::size_t>(mapping.slice_pitch.bytes.data())};
        for (std::size_t row = 0; row < part.size[1] * part.size[2]; ++row) {
          std::byte* mapped =
              reinterpret_cast<std::byte*>(mapping.address.value()) +
              pitched_offset(part, pitches, {0, row % part.size[1], row / part.size[1]});
          std::byte* packed = &host.bytes[row * row_size];
          std::memcpy(writes ? mapped : packed, writes ? packed : mapped, row_size);
        }
      });
}

void build_map(ScriptTrial& trial, const TransferProblem& problem, const Term& flags) {
  const Mapping mapping = map_region(trial, problem, flags);
  Block& host = host_block(trial.script, problem, {});
  copy_rows(trial.script, mapping, problem, host);
  trial.script.enqueue(API(clEnqueueUnmapMemObject), {mapping.object, mapping.address});
  expect_outcome(trial, map_bound, mapping.object, problem, host, {});
}

// Checks the address or the slice pitch that the call returns. Neither depends on the format.
void build_map_answer(ScriptTrial& trial, const TransferProblem& problem, std::string_view answer) {
  Script& script = trial.script;
  const Mapping mapping = map_region(trial, problem, SYMBOL(CL_MAP_READ));
  if (answer == "slice_pitch") {
    expect_equal(trial, map_bound, "image_slice_pitch", mapping.slice_pitch, 0);
  } else {
    Block& distance = script.block("distance", scalar::size, bytes_of(std::size_t{0}));
    script.step(fmt::format("{} = (size_t){} - (size_t){};", distance.element(0),
                            mapping.address.text(), mapping.host.text()),
                [=, &distance] {
                  store(distance.bytes.data(),
                        static_cast<std::size_t>(mapping.address.value() - mapping.host.value()));
                });
    expect_equal(trial, map_bound, "bytes from host_ptr to the mapping", distance,
                 problem.image.offset(problem.region.origin));
  }
  script.enqueue(API(clEnqueueUnmapMemObject), {mapping.object, mapping.address});
  script.call(API(clFinish), {script.queue()});
}

Trials prepare_map(Case& context) {
  Trials trials;
  if (const auto answer = context.id.find("answer")) {
    const Kind kind = require_kind(context.device, dim_named(context.id.at("dim")),
                                   format_named("rgba", "unorm_int8"), Access::host);
    for (TransferProblem& problem : problems(context, kind, false)) {
      problem.is_alternate = problem.is_alternate || answer == "address";
      add_script_trial(trials, context,
                       [=](ScriptTrial& trial) { build_map_answer(trial, problem, *answer); });
    }
    return trials;
  }
  const std::string_view access = context.id.at("access");
  const Term write_flags =
      access == "write" ? SYMBOL(CL_MAP_WRITE) : SYMBOL(CL_MAP_WRITE_INVALIDATE_REGION);
  const Term flags = access == "read" ? SYMBOL(CL_MAP_READ) : write_flags;
  for (const TransferProblem& problem :
       problems(context, require_kind(context, Access::host), access != "read")) {
    add_script_trial(trials, context,
                     [=](ScriptTrial& trial) { build_map(trial, problem, flags); });
  }
  return trials;
}

std::vector<CaseId> map_cases() {
  const auto accesses = [](const CaseId& stem, const Kind&) {
    return combinations(stem, {{"access", {"read", "write", "write_invalidate"}}});
  };
  std::vector<CaseId> cases = CasesByKind{"map", accesses}();
  for (const Dim& dim : oracle::dims) {
    const CaseId stem = CaseId("image", "map").with("dim", dim.name);
    if (!dim.is_buffer) {
      cases.push_back(stem.with("answer", "address"));
    }
    if (dim.name == "1d" || dim.name == "2d") {
      cases.push_back(stem.with("answer", "slice_pitch"));
    }
  }
  return cases;
}

}  // namespace

Test transfer_test() {
  const auto cases = [](const CaseId& stem, const Kind&) {
    return combinations(stem, {{"direction", {"read", "write"}}, {"pitch", {"tight", "padded"}}});
  };
  return {"transfer", CasesByKind{"transfer", cases}, GroupBy{{"dim"}}, prepare_transfer};
}

Test map_test() {
  return {"map", map_cases, GroupBy{{"dim"}}, prepare_map};
}

}  // namespace clvet::image_suite
