#include "suites/image/calls.hpp"

#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

// Writes the symbol of an extension as a number, since not every cl.h defines it.
template <class Table>
std::string symbol_for(const Table& table, cl_uint code) {
  const auto row = std::ranges::find(table, code, &Table::value_type::code);
  if (row == table.end()) {
    return fmt::format("{:#x}", code);
  }
  return row->symbol.ends_with("_EXT") ? fmt::format("{:#x} /* {} */", code, row->symbol)
                                       : row->symbol;
}

}  // namespace

Pitches padded_pitches(const Image& image, Random& random) {
  Pitches pitches = {(image.size[0] + random.between(1, 3)) * image.format.pixel_size};
  if (image.dim->is_array || image.dim->axes == 3) {
    pitches.slice = pitches.row * ((image.dim->has_rows() ? image.size[1] : 1) + 1);
  }
  return pitches;
}

Pitches resolved(const Image& image, Pitches pitches) {
  pitches.row = pitches.row != 0 ? pitches.row : image.size[0] * image.format.pixel_size;
  if (pitches.slice == 0) {
    pitches.slice = pitches.row * (image.dim->has_rows() ? image.size[1] : 1);
  }
  return pitches;
}

std::size_t pitched_offset(const Image& image, const Pitches& pitches, const Triple& at) {
  return at[0] * image.format.pixel_size +
         at[1] * (image.dim->has_rows() ? pitches.row : pitches.slice) + at[2] * pitches.slice;
}

Bytes laid_out(const Image& image, const Pitches& pitches) {
  constexpr std::size_t guard = 16;
  const Pitches actual = resolved(image, pitches);
  Bytes bytes(actual.slice * image.size[image.dim->has_rows() ? 2 : 1] + guard, poison);
  for (std::size_t z = 0; z < image.size[2]; ++z) {
    for (std::size_t y = 0; y < image.size[1]; ++y) {
      std::copy_n(image.pixel({0, y, z}), image.size[0] * image.format.pixel_size,
                  &bytes[pitched_offset(image, actual, {0, y, z})]);
    }
  }
  return bytes;
}

Block& pixel_block(Script& script, const std::string& name, const Format& format, Bytes bytes) {
  return script.block(name, format.type->word, std::move(bytes));
}

Term triple(Script& script, const std::string& name, const Triple& values) {
  return script.block(name, scalar::size, bytes_of(values)).pointer();
}

ImageDescription description_of(const Image& image, Term flags) {
  return {
      image.dim, {image.format.order->code, image.format.type->code}, image.size, std::move(flags)};
}

Term format_argument(Script& script, const cl_image_format& format) {
  return script.structure("cl_image_format", "format",
                          symbol_for(oracle::channel_orders(), format.image_channel_order) + ", " +
                              symbol_for(oracle::channel_types(), format.image_channel_data_type),
                          sizeof format, [=](std::byte* bytes) { store(bytes, format); });
}

Term descriptor_argument(Script& script, const ImageDescription& description) {
  const Dim& dim = *description.dim;
  const cl_image_desc sizes = {dim.code,
                               description.size[0],
                               dim.axes > 1 ? description.size[1] : 0,
                               dim.axes > 2 ? description.size[2] : 0,
                               dim.is_array ? description.size[dim.axes] : 0,
                               description.pitches.row,
                               description.pitches.slice};
  return script.structure(
      "cl_image_desc", "descriptor",
      fmt::format("{}, {}, {}, {}, {}, {}, {}, 0, 0, {{{}}}", dim.symbol, sizes.image_width,
                  sizes.image_height, sizes.image_depth, sizes.image_array_size,
                  sizes.image_row_pitch, sizes.image_slice_pitch, description.buffer.text()),
      sizeof sizes, [sizes, buffer = description.buffer](std::byte* bytes) {
        cl_image_desc descriptor = sizes;
        descriptor.buffer = reinterpret_cast<cl_mem>(buffer.value());
        store(bytes, descriptor);
      });
}

Term create_image(Script& script, const std::string& name, const ImageDescription& description) {
  return script.create(
      "cl_mem", name, API(clCreateImage),
      {script.context(), description.flags, format_argument(script, description.format),
       descriptor_argument(script, description), description.host});
}

Term access_flags(Access access) {
  if (access == Access::read) {
    return SYMBOL(CL_MEM_READ_ONLY);
  }
  return access == Access::write ? SYMBOL(CL_MEM_WRITE_ONLY) : SYMBOL(CL_MEM_READ_WRITE);
}

Term upload_buffer(Script& script, const std::string& name, const Block& contents) {
  return script.create(
      "cl_mem", name, API(clCreateBuffer),
      {script.context(), SYMBOL(CL_MEM_COPY_HOST_PTR), contents.size(), contents.pointer()});
}

Term create_buffer(Script& script, const Term& flags, const Term& size, const Term& host) {
  return script.create("cl_mem", "buffer", API(clCreateBuffer),
                       {script.context(), flags, size, host});
}

Term output_buffer(Script& script, std::size_t size) {
  return upload_buffer(script, "output", script.block("prefill", scalar::u8, Bytes(size, poison)));
}

Term upload_image(Script& script, const std::string& name, const Image& image, Access access) {
  const Block& pixels = pixel_block(script, name + "_pixels", image.format, image.bytes);
  ImageDescription description = description_of(image, access_flags(access));
  if (image.dim->is_buffer) {
    description.buffer = upload_buffer(script, name + "_buffer", pixels);
  } else {
    description.add_flags(SYMBOL(CL_MEM_COPY_HOST_PTR));
    description.host = pixels.pointer();
  }
  return create_image(script, name, description);
}

Terms sampler_arguments(Script& script, const oracle::Sampler& sampler) {
  const std::array addressing = {SYMBOL(CL_ADDRESS_NONE), SYMBOL(CL_ADDRESS_CLAMP_TO_EDGE),
                                 SYMBOL(CL_ADDRESS_CLAMP), SYMBOL(CL_ADDRESS_REPEAT),
                                 SYMBOL(CL_ADDRESS_MIRRORED_REPEAT)};
  return {script.context(),
          sampler.coord == oracle::Coord::normalized ? SYMBOL(CL_TRUE) : SYMBOL(CL_FALSE),
          addressing.at(static_cast<std::size_t>(sampler.address)),
          sampler.filter == oracle::Filter::linear ? SYMBOL(CL_FILTER_LINEAR)
                                                   : SYMBOL(CL_FILTER_NEAREST)};
}

Term create_sampler(Script& script, const oracle::Sampler& sampler) {
  return script.create("cl_sampler", "sampler", API(clCreateSampler),
                       sampler_arguments(script, sampler));
}

Block& download_image(Script& script, const Term& object, const Image& like) {
  Block& result =
      pixel_block(script, "result", like.format, Bytes(laid_out(like, {}).size(), poison));
  script.enqueue(API(clEnqueueReadImage),
                 {object, SYMBOL(CL_TRUE), triple(script, "start", {}),
                  triple(script, "whole", like.size), 0, 0, result.pointer()});
  return result;
}

Block& download_buffer(Script& script, const Term& buffer, const std::string& name, ScalarType type,
                       std::size_t size) {
  Block& result = script.block(name, type, Bytes(size, poison));
  script.enqueue(API(clEnqueueReadBuffer),
                 {buffer, SYMBOL(CL_TRUE), 0, result.size(), result.pointer()});
  return result;
}

Block& uint_value(Script& script, const std::string& name, std::size_t value) {
  return script.block(name, scalar::u32, bytes_of(static_cast<cl_uint>(value)));
}

NdRange::NdRange(Script& script, std::size_t items) : script_(script) {
  // Groups of 16 are large enough for a driver to run work-items in vector lanes.
  const std::size_t group =
      std::min<std::size_t>(16, script.device().info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  global_ = script.sizes("global", {cl::divide_up(items, group) * group});
  local_ = script.sizes("local", {group});
}

void NdRange::enqueue(const Term& kernel, const Term* user_event) const {
  script_.enqueue(API(clEnqueueNDRangeKernel), {kernel, 1, nullptr, global_, local_},
                  {.after = user_event});
}

}  // namespace clvet::image_suite
