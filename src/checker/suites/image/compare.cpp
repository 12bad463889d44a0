#include "suites/image/compare.hpp"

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
  return field.width == 8 * format.type->word.size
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

MapPixel compare_bits(const Format& format, const std::byte* got, const std::byte* expected) {
  MapPixel pixel = {same_bits(got, expected, format.used_bits())};
  for (const Field& field : format.fields) {
    pixel.got.push_back(format.get(got, field));
    pixel.allowed.push_back(Allowed::exactly(format.get(expected, field)));
  }
  return pixel;
}

// `before` is what the image held before the call, or null if that is not known.
Mismatch wrong_pixel(const Bound& bound, const Block& block, std::size_t offset,
                     const Image& expected, const Triple& at, const Image* before) {
  const Format& format = expected.format;
  const Bytes used = format.used_bits();
  const std::byte* got = &block.bytes[offset];
  const MapPixel pixel = compare_bits(format, got, expected.pixel(at));
  Mismatch mismatch = {bound,
                       "the bits of pixel " + describe_position(*expected.dim, at),
                       {},
                       pixel.got,
                       {pixel.allowed}};
  for (const Field& field : format.fields) {
    mismatch.expressions.push_back(field_bits_in_c(block, offset, format, field));
  }
  if (is_poison({got, format.pixel_size}) ||
      (before != nullptr && same_bits(got, before->pixel(at), used))) {
    mismatch.note = "not written";
    mismatch.patterns = {patterns::not_written};
  } else if (before != nullptr && same_bits(expected.pixel(at), before->pixel(at), used)) {
    mismatch.patterns = {patterns::stray_write};
  }
  explain_offset(
      mismatch.patterns, expected.dim->axes, expected.dim->rank(), [&](std::size_t axis, int step) {
        Triple other = at;
        other[axis] += step;
        return other[axis] < expected.size[axis] && same_bits(got, expected.pixel(other), used);
      });
  explain_pixel(mismatch.patterns, mismatch.got, mismatch.alternatives);
  return mismatch;
}

void check_pixels(Mismatches& mismatches, const Bound& bound, const Block& got,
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
    return compare_bits(format, &got.bytes[pitched_offset(expected, pitches, at)],
                        expected.pixel(at));
  });
}

void check_padding(Mismatches& mismatches, const Bound& bound, const Block& got, const Image& image,
                   const Pitches& pitches) {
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

MapPixel compare_store(const Format& format, const std::byte* pixel, const oracle::Color& color) {
  MapPixel map_pixel = {true};
  map_pixel.allowed.reserve(format.fields.size());
  for (const Field& field : format.fields) {
    map_pixel.got.push_back(oracle::stored_number(format, field, format.get(pixel, field)));
    map_pixel.allowed.push_back(oracle::write_channel(format, field, color[field.channel]));
    map_pixel.right = map_pixel.right && map_pixel.allowed.back().contains(map_pixel.got.back());
  }
  return map_pixel;
}

Mismatch wrong_store(const Bound& bound, const Block& got, const Image& before, const Triple& at,
                     const oracle::Color& color) {
  const Format& format = before.format;
  const std::size_t offset = before.offset(at);
  const MapPixel pixel = compare_store(format, &got.bytes[offset], color);
  const std::string input =
      fmt::format("the color {} stored at {}, in memory order", describe_numbers(color),
                  describe_position(*before.dim, at));
  Mismatch mismatch = {bound, input, {}, pixel.got, {pixel.allowed}};
  bool is_unsaturated = false;
  for (std::size_t i = 0; i < format.fields.size(); ++i) {
    mismatch.expressions.push_back(stored_number_in_c(got, offset, format, format.fields[i]));
    const double value = color[format.fields[i].channel];
    const bool is_out_of_range = value < (format.type->is_signed() ? -1 : 0) || value > 1;
    is_unsaturated |= is_out_of_range && !pixel.allowed[i].contains(pixel.got[i]);
  }
  if (std::memcmp(&got.bytes[offset], before.pixel(at), format.pixel_size) == 0) {
    mismatch.note = "not written";
    mismatch.patterns = {patterns::not_written};
  }
  if (format.type->is_normalized() && is_unsaturated) {
    mismatch.patterns.emplace_back("no saturation of values out of range");
  }
  explain_pixel(mismatch.patterns, mismatch.got, mismatch.alternatives);
  return mismatch;
}

}  // namespace

void expect_pixels(ScriptTrial& trial, const Bound& bound, const Block& got, Image expected,
                   const Pitches& pitches, const std::optional<Image>& before) {
  const auto shared = std::make_shared<const Image>(std::move(expected));
  const Pitches actual = resolved(*shared, pitches);
  trial.expect("pixel", [=, &got](Mismatches& mismatches) {
    check_pixels(mismatches, bound, got, *shared, actual, before ? &*before : nullptr);
  });
  trial.expect("guard zone", [=, &got](Mismatches& mismatches) {
    check_padding(mismatches, bound, got, *shared, actual);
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
  // Stray writes are checked first, since they are the worse fault and have the firmer basis.
  trial.expect("pixel", [=, &got](Mismatches& mismatches) {
    Image expected = before;
    for (const Triple& at : shared->positions) {
      std::copy_n(&got.bytes[before.offset(at)], before.format.pixel_size, expected.pixel(at));
    }
    check_pixels(mismatches, untouched_bound, got, expected, resolved(expected, {}), &before);
  });
  trial.expect("stored pixel", [=, &got](Mismatches& mismatches) {
    const auto compare = [&](std::size_t i) {
      return compare_store(before.format, &got.bytes[before.offset(shared->positions[i])],
                           shared->colors[i]);
    };
    for (std::size_t i = 0; i < shared->positions.size(); ++i) {
      mismatches.note(compare(i).right, [&] {
        return wrong_store(bound, got, before, shared->positions[i], shared->colors[i]);
      });
    }
    mismatches.illustrate("store", std::min(before.size[0], shared->positions.size()), compare);
  });
}

void expect_equal(ScriptTrial& trial, const Bound& bound, const std::string& what, const Block& got,
                  std::uint64_t expected, std::size_t index) {
  trial.expect_number(bound, what, got, {Allowed::exactly(static_cast<double>(expected))}, index);
}

std::string describe_numbers(std::span<const double> numbers) {
  Strings parts(numbers.size());
  std::ranges::transform(numbers, parts.begin(), describe_number);
  return "(" + join(parts, ", ") + ")";
}

}  // namespace clvet::image_suite
