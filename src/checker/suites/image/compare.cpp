#include "suites/image/compare.hpp"

#include "numeric/floats.hpp"
#include "record/patterns.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

using oracle::Encoding;
using oracle::Field;

constexpr Bound untouched_bound = {Basis::spec,
                                   "a write or a fill changes only the pixels that it names"};

std::string field_bits_in_c(const Block& block, std::size_t pixel, const Format& format,
                            const Field& field) {
  const std::string word = block.element(pixel + field.offset);
  return field.width == 8 * format.type->word_size
             ? word
             : fmt::format("({} >> {} & {:#x})", word, field.shift, field.mask());
}

// The C for oracle::stored_number.
std::string stored_number_in_c(const Block& block, std::size_t pixel, const Format& format,
                               const Field& field) {
  std::string bits = field_bits_in_c(block, pixel, format, field);
  switch (format.type->encoding) {
    case Encoding::single:
      return "as_float(" + bits + ")";
    case Encoding::half:
      return "cl_half_to_float(" + bits + ")";
    case Encoding::snorm:
    case Encoding::sint:
      return fmt::format("(int{}_t){}", field.width, bits);
    default:
      return bits;
  }
}

bool same_bits(const std::byte* a, const std::byte* b, const Bytes& used) {
  std::byte differences{};
  for (std::size_t byte = 0; byte < used.size(); ++byte) {
    differences |= (a[byte] ^ b[byte]) & used[byte];
  }
  return differences == std::byte{};
}

// `before` is what the image held before the call, if that is known.
void explain_bits(Mismatch& mismatch, const std::byte* got, const Image& expected, const Triple& at,
                  const Image* before) {
  const Bytes used = expected.format.used_bits();
  if (before != nullptr && same_bits(got, before->pixel(at), used)) {
    mismatch.note = "not written";
  }
  if (!mismatch.note.empty()) {
    mismatch.patterns.emplace_back(patterns::not_written);
  } else if (before != nullptr && same_bits(expected.pixel(at), before->pixel(at), used)) {
    mismatch.patterns.emplace_back(patterns::stray_write);
  }
  explain_offset(
      mismatch.patterns, expected.dim->axes, expected.dim->rank(), [&](std::size_t axis, int step) {
        Triple other = at;
        other[axis] += step;
        return other[axis] < expected.size[axis] && same_bits(got, expected.pixel(other), used);
      });
  explain_pixel(mismatch.patterns, mismatch.got, mismatch.alternatives);
}

Mismatch wrong_pixel(const Bound& bound, const Block& got, std::size_t offset,
                     const Image& expected, const Triple& at, const Image* before) {
  const Format& format = expected.format;
  Mismatch mismatch = {
      bound, "the bits of pixel " + describe_position(*expected.dim, at), {}, {}, {{}}};
  for (const Field& field : format.fields) {
    mismatch.expressions.push_back(field_bits_in_c(got, offset, format, field));
    mismatch.got.push_back(format.get(&got.bytes[offset], field));
    mismatch.alternatives[0].push_back(Allowed::exactly(format.get(expected.pixel(at), field)));
  }
  const auto pixel = std::span(got.bytes).subspan(offset, format.pixel_size);
  if (std::all_of(pixel.begin(), pixel.end(), [](std::byte byte) { return byte == poison; })) {
    mismatch.note = "not written";
  }
  explain_bits(mismatch, pixel.data(), expected, at, before);
  return mismatch;
}

void look_at_pixels(Mismatches& mismatches, const Bound& bound, const Block& got,
                    const Image& expected, const Pitches& pitches, const Image* before) {
  const Format& format = expected.format;
  const Bytes used = format.used_bits();
  for (std::size_t i = 0; i < oracle::volume(expected.size); ++i) {
    const Triple at = oracle::position_at(i, expected.size);
    const std::size_t offset = pitched_offset(expected, pitches, at);
    mismatches.note(same_bits(&got.bytes[offset], expected.pixel(at), used),
                    [&] { return wrong_pixel(bound, got, offset, expected, at, before); });
  }
  mismatches.illustrate("pixel", expected.size[0], [&](std::size_t i) {
    const Triple at = oracle::position_at(i, expected.size);
    const std::byte* pixel = &got.bytes[pitched_offset(expected, pitches, at)];
    MapPixel map_pixel = {same_bits(pixel, expected.pixel(at), used)};
    for (const Field& field : format.fields) {
      map_pixel.got.push_back(format.get(pixel, field));
      map_pixel.allowed.push_back(Allowed::exactly(format.get(expected.pixel(at), field)));
    }
    return map_pixel;
  });
}

void look_at_padding(Mismatches& mismatches, const Bound& bound, const Block& got,
                     const Image& image, const Pitches& pitches) {
  const Bytes before(std::min(laid_out(image, pitches).size(), got.bytes.size()), poison);
  const auto byte = first_changed_byte(before, got.bytes.data(), [&](const auto& visit) {
    for (std::size_t row = 0; row < image.size[1] * image.size[2]; ++row) {
      visit(pitched_offset(image, pitches, {0, row % image.size[1], row / image.size[1]}),
            image.size[0] * image.format.pixel_size);
    }
  });
  mismatches.note(!byte, [&] {
    return Mismatch{bound,
                    fmt::format("byte {} of the host's memory, which is no part of a pixel", *byte),
                    {fmt::format("((const cl_uchar*){})[{}]", got.name, *byte)},
                    {std::to_integer<int>(got.bytes[*byte]) * 1.0},
                    {{Allowed::exactly(std::to_integer<int>(poison))}},
                    {},
                    {patterns::stray_write}};
  });
}

MapPixel map_pixel_of_store(const Format& format, const std::byte* pixel,
                            const oracle::Color& color) {
  MapPixel map_pixel = {true};
  for (const Field& field : format.fields) {
    map_pixel.got.push_back(oracle::stored_number(format, field, format.get(pixel, field)));
    map_pixel.allowed.push_back(oracle::write_channel(format, field, color[field.channel]));
    map_pixel.right = map_pixel.right && map_pixel.allowed.back().contains(map_pixel.got.back());
  }
  return map_pixel;
}

void look_at_store(Mismatches& mismatches, const Bound& bound, const Block& got,
                   const Image& before, const Triple& at, const oracle::Color& color) {
  const Format& format = before.format;
  const std::size_t offset = before.offset(at);
  const auto stored = [&](const Field& field) {
    return oracle::stored_number(format, field, format.get(&got.bytes[offset], field));
  };
  const auto allowed = [&](const Field& field) {
    return oracle::write_channel(format, field, color[field.channel]);
  };
  mismatches.note(
      std::all_of(format.fields.begin(), format.fields.end(),
                  [&](const Field& field) { return allowed(field).contains(stored(field)); }),
      [&] {
        Mismatch mismatch = {
            bound,
            fmt::format("the color {} stored at {}, in memory order", describe_numbers(color),
                        describe_position(*before.dim, at)),
            {},
            {},
            {{}}};
        for (const Field& field : format.fields) {
          mismatch.expressions.push_back(stored_number_in_c(got, offset, format, field));
          mismatch.got.push_back(stored(field));
          mismatch.alternatives[0].push_back(allowed(field));
        }
        if (std::equal(&got.bytes[offset], &got.bytes[offset] + format.pixel_size,
                       before.pixel(at))) {
          mismatch.note = "not written";
          mismatch.patterns = {patterns::not_written};
        }
        const auto is_unsaturated = [&](const Field& field) {
          const double value = color[field.channel];
          const double least = format.type->encoding == Encoding::snorm ? -1 : 0;
          return (value < least || value > 1) && !allowed(field).contains(stored(field));
        };
        if (format.type->is_normalized() &&
            std::any_of(format.fields.begin(), format.fields.end(), is_unsaturated)) {
          mismatch.patterns.emplace_back("no saturation of values out of range");
        }
        explain_pixel(mismatch.patterns, mismatch.got, mismatch.alternatives);
        return mismatch;
      });
}

}  // namespace

void expect_pixels(ScriptTrial& trial, const Bound& bound, const Block& got, Image expected,
                   const Pitches& pitches, const std::optional<Image>& before) {
  const auto shared = std::make_shared<const Image>(std::move(expected));
  const Pitches actual = resolved(*shared, pitches);
  trial.expect("pixel", [=, &got](Mismatches& mismatches) {
    look_at_pixels(mismatches, bound, got, *shared, actual, before ? &*before : nullptr);
  });
  trial.expect("guard zone", [=, &got](Mismatches& mismatches) {
    look_at_padding(mismatches, bound, got, *shared, actual);
  });
}

void expect_image(ScriptTrial& trial, const Bound& bound, const Term& object, Image expected,
                  const std::optional<Image>& before) {
  const Block& got = download_image(trial.script, object, expected);
  expect_pixels(trial, bound, got, std::move(expected), {}, before);
}

void expect_stores(ScriptTrial& trial, const Bound& bound, const Block& got, const Image& before,
                   Stores stores) {
  const auto shared = std::make_shared<const Stores>(std::move(stores));
  // First, since a stray write is the worse fault and has the firmer basis.
  trial.expect("pixel", [=, &got](Mismatches& mismatches) {
    Image expected = before;
    for (const Triple& at : shared->positions) {
      std::copy_n(&got.bytes[before.offset(at)], before.format.pixel_size, expected.pixel(at));
    }
    look_at_pixels(mismatches, untouched_bound, got, expected, resolved(expected, {}), &before);
  });
  trial.expect("stored pixel", [=, &got](Mismatches& mismatches) {
    for (std::size_t i = 0; i < shared->positions.size(); ++i) {
      look_at_store(mismatches, bound, got, before, shared->positions[i], shared->colors[i]);
    }
    mismatches.illustrate(
        "store", std::min(before.size[0], shared->positions.size()), [&](std::size_t i) {
          return map_pixel_of_store(before.format, &got.bytes[before.offset(shared->positions[i])],
                                    shared->colors[i]);
        });
  });
}

std::string describe_numbers(std::span<const double> numbers) {
  Strings parts(numbers.size());
  std::transform(numbers.begin(), numbers.end(), parts.begin(), describe_number);
  return "(" + join(parts, ", ") + ")";
}

}  // namespace clvet::image_suite
