#include "suites/image/kernels.hpp"

#include <cmath>

#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

using oracle::Coord;
using oracle::Encoding;

constexpr std::string_view read_source =
#include "read.cl.inc"
    ;
constexpr std::string_view write_source =
#include "write.cl.inc"
    ;
constexpr std::string_view usage_source =
#include "usage.cl.inc"
    ;

constexpr Bound blended_border_bound = {Basis::policy,
                                        "OpenCL C, \"Determining the Border Color or Value\", "
                                        "within docs/image-bounds.md, \"Linear filtering\""};

constexpr std::array<Builtin, 4> builtins = {{
    {"float", "f", "float4", scalar::f32},
    {"half", "h", "float4", scalar::f32},
    {"int", "i", "int4", scalar::i32},
    {"uint", "ui", "uint4", scalar::u32},
}};

std::string access_options(const Image& image, const Builtin& builtin) {
  constexpr std::array<std::string_view, 3> swizzles = {"x", "xy", "xyzw"};
  return fmt::format("{0} -DAXES={1} -DCOLOR_TYPE={2} -DREAD_IMAGE=read_image{3}{4}",
                     type_options(*image.dim, image.format), swizzles.at(image.dim->rank() - 1),
                     builtin.color, builtin.suffix, builtin.is_half() ? " -DWITH_HALF" : "");
}

// OpenCL 3.0 makes the work-item scope of a fence optional. A barrier orders the same accesses.
std::string read_write_options(const Device& device) {
  if (device.version() < 300) {
    return " -DWITH_READ_WRITE -cl-std=CL2.0";
  }
  const bool has_scope = (device.info<cl_bitfield>(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES) &
                          CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM) != 0;
  return fmt::format(" -DWITH_READ_WRITE{} -cl-std=CL3.0", has_scope ? "" : " -DWITH_BARRIER");
}

template <class Row>
Term upload_vectors(Script& script, const std::string& name, ScalarType type,
                    const std::vector<Row>& rows) {
  return upload_buffer(script, name + "_buffer", vector_block(script, name, type, rows));
}

// Returns the bit that selects this sampler in the kernels that have constant samplers.
std::size_t constant_bit(const oracle::Sampler& sampler) {
  const std::size_t run =
      sampler.coord == Coord::integer ? 2 : static_cast<std::size_t>(sampler.filter);
  return 5 * run + static_cast<std::size_t>(sampler.address);
}

std::string kernel_name(const Reading& reading) {
  if (reading.form == SamplerForm::constant) {
    return reading.sampler.coord == Coord::normalized ? "read_normalized" : "read_unnormalized";
  }
  return reading.form == SamplerForm::argument ? "read_argument" : "read_samplerless";
}

oracle::Color color_in(const Block& block, std::size_t index) {
  return {block.number(4 * index), block.number(4 * index + 1), block.number(4 * index + 2),
          block.number(4 * index + 3)};
}

bool is_permitted(const oracle::Color& got, std::span<const oracle::AllowedColor> colors) {
  return std::ranges::any_of(colors, [&](const oracle::AllowedColor& color) {
    return color[0].contains(got[0]) && color[1].contains(got[1]) && color[2].contains(got[2]) &&
           color[3].contains(got[3]);
  });
}

// Adds a pattern if `got` would be right for a read at a nearby texel or in another layer.
void explain_place(Strings& found, const oracle::Color& got, const Image& image,
                   const oracle::Sampler& sampler, const oracle::Precision& precision,
                   const oracle::Coordinate& at) {
  std::vector<oracle::AllowedColor> colors;
  const auto fits = [&](std::size_t axis, double value) {
    oracle::Coordinate other = at;
    other[axis] = static_cast<float>(value);
    if (!oracle::is_defined(image, sampler, other)) {
      return false;
    }
    oracle::sample(image, sampler, other, precision, colors);
    return is_permitted(got, colors);
  };
  explain_offset(found, image.dim->axes, image.dim->rank(), [&](std::size_t axis, int step) {
    const auto extent = static_cast<double>(image.size[axis]);
    if (axis < image.dim->axes) {
      return fits(axis, at[axis] + step / (sampler.coord == Coord::normalized ? extent : 1));
    }
    // Any other layer will do, so one search serves both steps.
    constexpr std::size_t most_layers = 64;
    bool in_some_layer = false;
    for (std::size_t layer = 0; step > 0 && layer < std::min(image.size[axis], most_layers);
         ++layer) {
      in_some_layer = in_some_layer || fits(axis, static_cast<double>(layer));
    }
    return in_some_layer;
  });
}

bool lacks_alpha(const Format& format) {
  return !format.order->has('a') && !format.order->has('i');
}

// A filter blends the border's alpha with the texels', which hides a wrong border colour. If the
// format has no alpha, all those alphas must be 1, so the result does not depend on the weights.
bool blends_a_wrong_border(const Format& format, const oracle::Sampler& sampler,
                           const oracle::Color& got, const oracle::AllowedColor& allowed) {
  return sampler.filter == oracle::Filter::linear && sampler.address == oracle::Address::clamp &&
         lacks_alpha(format) && !allowed[3].contains(got[3]) && allowed[0].contains(got[0]) &&
         allowed[1].contains(got[1]) && allowed[2].contains(got[2]);
}

// These rules hold under every sampler, even one whose precision is only our policy.
void cite_rules_of_patterns(ScriptTrial& trial, const Format& format,
                            const oracle::Sampler& sampler) {
  trial.cite("the wrong layer",
             {Basis::spec, "OpenCL C, \"Selecting an Image From an Image Array\""});
  trial.cite("channels ", {Basis::spec, "OpenCL C, \"Mapping Image Channels\""});
  trial.cite(patterns::not_written, {Basis::spec, "a kernel's stores reach its output buffer"});
  if (lacks_alpha(format)) {
    trial.cite(
        "alpha ",
        {Basis::spec,
         sampler.address == oracle::Address::clamp
             ? "OpenCL C, \"Mapping Image Channels\" and \"Determining the Border Color or Value\""
             : "OpenCL C, \"Mapping Image Channels\""});
  }
  if (sampler.is_exact()) {
    trial.cite("an offset ", {Basis::spec, "OpenCL C, \"Addressing and Filter Modes\""});
  }
}

}  // namespace

Strings builtins_for(const Format& format) {
  if (format.type->is_integer()) {
    return {format.type->encoding == Encoding::sint ? "int" : "uint"};
  }
  // There is no half form for depth images, and none is defined on floats or for sRGB.
  const bool has_half_form = format.type->encoding != Encoding::single && !format.order->has('d') &&
                             !format.order->is_srgb;
  return has_half_form ? Strings{"float", "half"} : Strings{"float"};
}

std::vector<CaseId> builtin_cases(const CaseId& stem, const Kind& kind) {
  return combinations(stem, {{"builtin", builtins_for(kind.format)}});
}

const Builtin& require_builtin(const Device& device, std::string_view name) {
  const Builtin& builtin = row_named(builtins, name);
  if (builtin.is_half() && !device.has_extension("cl_khr_fp16")) {
    static constexpr std::array<std::string_view, 4> keys = {"dim", "order", "type", "builtin"};
    throw Skip("the device lacks cl_khr_fp16", keys);
  }
  return builtin;
}

std::string type_options(const Dim& dim, const Format& format) {
  const bool is_depth = format.order->has('d');
  return fmt::format("-DIMAGE_TYPE=image{}{}_t{}", dim.name, is_depth ? "_depth" : "",
                     is_depth ? " -DWITH_DEPTH" : "");
}

Term usage_kernel(Script& script, const std::string& name) {
  return script.kernel(usage_source, "-DKERNEL_" + name, name);
}

const Block& read_in_kernel(Script& script, const Term& object, const Image& like,
                            const Reading& reading, const std::vector<oracle::Coordinate>& at) {
  const Builtin& builtin = *reading.builtin;
  const bool by_int = reading.sampler.coord == Coord::integer;
  const Term kernel =
      script.kernel(read_source,
                    access_options(like, builtin) + (like.dim->is_buffer ? " -DOVER_BUFFER" : "") +
                        (builtin.scalar == scalar::f32 ? " -DMAY_FILTER" : ""),
                    kernel_name(reading));
  const std::size_t size = at.size() * sizeof(cl_int4);
  const Term coordinates = upload_vectors(script, "at", by_int ? scalar::i32 : scalar::f32, at);
  const Term output = output_buffer(script, size);
  std::vector<KernelArgument> arguments = {object, coordinates, output,
                                           uint_value(script, "count", at.size())};
  if (reading.form == SamplerForm::argument) {
    arguments.emplace_back(create_sampler(script, reading.sampler));
    arguments.emplace_back(uint_value(script, "by_int", by_int ? 1 : 0));
  } else if (reading.form == SamplerForm::constant) {
    arguments.emplace_back(uint_value(script, "chosen", 1U << constant_bit(reading.sampler)));
  }
  script.set_arguments(kernel, arguments);
  NdRange(script, at.size()).enqueue(kernel);
  return download_buffer(script, output, "colors_read", builtin.scalar, size);
}

const Block* write_in_kernel(Script& script, const Term& object, const Image& like,
                             const Builtin& builtin, const Stores& stores, bool read_write) {
  std::string options =
      fmt::format("{} -DWRITE_IMAGE=write_image{}{}", access_options(like, builtin), builtin.suffix,
                  like.dim->axes == 3 ? " -DWITH_VOLUME" : "");
  if (read_write) {
    options += read_write_options(script.device());
  }
  const Term kernel =
      script.kernel(write_source, options, read_write ? "read_write_pixels" : "write_pixels");
  const std::size_t count = stores.positions.size();
  const std::size_t seen_size = 2 * count * sizeof(cl_int4);
  std::vector<KernelArgument> arguments = {
      object, upload_vectors(script, "at", scalar::i32, stores.positions),
      upload_vectors(script, "colors", builtin.scalar, stores.colors),
      uint_value(script, "count", count)};
  if (read_write) {
    arguments.emplace_back(output_buffer(script, seen_size));
  }
  script.set_arguments(kernel, arguments);
  NdRange(script, count).enqueue(kernel);
  return read_write
             ? &download_buffer(script, arguments.back().object, "seen", builtin.scalar, seen_size)
             : nullptr;
}

void note_color(Mismatches& mismatches, const Bound& bound, const Block& block, std::size_t index,
                std::span<const oracle::AllowedColor> colors,
                const std::function<std::string()>& input,
                const std::function<void(Strings&)>& explain) {
  const oracle::Color got = color_in(block, index);
  // The prefill is a float so near zero that a filter's tolerance could take it for one.
  const auto bytes = std::span(block.bytes).subspan(index * sizeof(cl_int4), sizeof(cl_int4));
  const bool unwritten = block.type == scalar::f32 && is_poison(bytes);
  mismatches.note(!unwritten && is_permitted(got, colors), [&] {
    Mismatch mismatch = {
        bound, input(), {}, {got.begin(), got.end()}, {}, unwritten ? "not written" : ""};
    for (std::size_t channel = 0; channel < got.size(); ++channel) {
      mismatch.expressions.push_back(block.element((4 * index + channel) * sizeof(cl_int)));
    }
    for (const oracle::AllowedColor& color : colors) {
      mismatch.alternatives.emplace_back(color.begin(), color.end());
    }
    if (unwritten) {
      mismatch.patterns = {patterns::not_written};
    }
    if (explain) {
      explain(mismatch.patterns);
    }
    explain_pixel(mismatch.patterns, got, mismatch.alternatives);
    return mismatch;
  });
}

void expect_reads(ScriptTrial& trial, const Term& object, const Image& image,
                  const Reading& reading, const std::vector<oracle::Coordinate>& at,
                  const Bound& bound) {
  const Block& got = read_in_kernel(trial.script, object, image, reading, at);
  const oracle::Precision precision = reading.builtin->precision(trial.script.device());
  cite_rules_of_patterns(trial, image.format, reading.sampler);
  trial.expect("read", [=, &got](Mismatches& mismatches) {
    std::vector<oracle::AllowedColor> colors;
    for (std::size_t i = 0; i < at.size(); ++i) {
      oracle::sample(image, reading.sampler, at[i], precision, colors);
      const bool is_border =
          blends_a_wrong_border(image.format, reading.sampler, color_in(got, i), colors.front());
      note_color(
          mismatches, is_border ? blended_border_bound : bound, got, i, colors,
          [&] {
            return "the read at " + describe_numbers(std::span(at[i]).first(image.dim->rank()));
          },
          [&](Strings& found) {
            explain_place(found, color_in(got, i), image, reading.sampler, precision, at[i]);
          });
    }
    const auto square = static_cast<std::size_t>(std::ceil(std::sqrt(at.size())));
    const bool is_every_pixel = at.size() == oracle::volume(image.size);
    mismatches.illustrate("read", is_every_pixel ? image.size[0] : square, [&](std::size_t i) {
      oracle::sample(image, reading.sampler, at[i], precision, colors);
      const oracle::Color color = color_in(got, i);
      return MapPixel{is_permitted(color, colors),
                      {color.begin(), color.end()},
                      {colors.front().begin(), colors.front().end()}};
    });
  });
}

}  // namespace clvet::image_suite
