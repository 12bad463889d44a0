#include "suites/user/data_file.hpp"

#include <png.h>

#include <bit>
#include <filesystem>

#include "suites/user/file_format.hpp"
#include "suites/user/npy.hpp"
#include "suites/user/paths.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

std::string describe_slot(const Slot& slot) {
  return fmt::format("{} is {} of {}", slot.name(), describe(slot.extents), slot.type.full_name());
}

// libpng's simple interface would correct for gamma, and a test wants the samples as they are.
class Png {
 public:
  explicit Png(std::string_view file)
      : rest_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](auto, auto) {})),
        info_(png_create_info_struct(png_)) {
    png_set_read_fn(png_, this, read);
  }
  Png(const Png&) = delete;
  Png& operator=(const Png&) = delete;
  ~Png() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Extents read_extents() {
    guarded([&] { png_read_info(png_, info_); });
    return {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
  }

  // As read_pixels will give them.
  std::size_t channels() const {
    const bool has_palette = png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE;
    const bool gains_alpha = png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    return (has_palette ? 3U : png_get_channels(png_, info_)) + (gains_alpha ? 1U : 0U);
  }

  // Gray or RGB, each with or without alpha.
  Array read_pixels(const Extents& extents) {
    guarded([&] {
      png_set_expand(png_);
      png_set_interlace_handling(png_);
      if (std::endian::native == std::endian::little) {
        png_set_swap(png_);
      }
      png_read_update_info(png_, info_);
    });
    const ScalarType& sample = *scalar::find('u', png_get_bit_depth(png_, info_) / 8U);
    const ElementType type(sample, png_get_channels(png_, info_), sample.range().high);
    Array pixels(type, extents);
    std::vector<png_bytep> rows;
    for (std::size_t y = 0; y < extents[1]; ++y) {
      rows.push_back(reinterpret_cast<png_bytep>(pixels.at(y * extents[0] * type.lanes)));
    }
    guarded([&] { png_read_image(png_, rows.data()); });
    return pixels;
  }

 private:
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      throw UsageError("it cannot be read as a PNG: " + error_);
    }
    calls();
  }

  static void fail(png_structp png, png_const_charp message) {
    static_cast<Png*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  static void read(png_structp png, png_bytep bytes, std::size_t size) {
    std::string_view& rest = static_cast<Png*>(png_get_io_ptr(png))->rest_;
    if (rest.copy(reinterpret_cast<char*>(bytes), size) < size) {
      png_error(png, "it is cut short");
    }
    rest.remove_prefix(size);
  }

  std::string_view rest_;
  std::string error_;
  png_structp png_;
  png_infop info_;
};

// Gives each lane the channel that `layout` names. Gray stands for any colour, and no alpha for 1.
Array arrange(const Array& pixels, std::string_view layout) {
  const std::size_t channels = pixels.type.lanes;
  const bool is_gray = channels < 3;
  if (!is_gray && layout.size() < 3) {
    throw UsageError(
        fmt::format("it is in colour, and the argument has {}", counted(layout.size(), "channel")));
  }
  const ElementType type(pixels.type.lane(), layout.size(), pixels.type.scale);
  Array arranged(type, pixels.extents);
  for (std::size_t i = 0; i < arranged.count(); ++i) {
    const char letter = layout[i % type.lanes];
    const bool is_alpha = letter == 'a' && type.lanes > 1;
    const std::size_t channel =
        is_alpha ? channels - 1 : (is_gray ? 0 : std::string_view("rgb").find(letter));
    type.store(arranged.at(i), is_alpha && channels % 2 == 1
                                   ? type.scale
                                   : pixels.number(i / type.lanes * channels + channel));
  }
  return arranged;
}

Array parse_png(std::string_view file, const Slot& slot) {
  Png png(file);
  const Extents extents = png.read_extents();
  // The size is checked before any memory is allocated for what the file claims.
  const double lanes = static_cast<double>(product(slot.extents) * slot.type.lanes) /
                       static_cast<double>(extents[0]) / static_cast<double>(extents[1]);
  if (!contains(std::array{1.0, 2.0, 3.0, 4.0}, lanes) ||
      (slot.type.lanes > 1 && lanes != static_cast<double>(slot.type.lanes)) ||
      (slot.extents.size() == 2 && slot.extents[1] != extents[1])) {
    throw UsageError(fmt::format("it is {}, and {}", describe(extents), describe_slot(slot)));
  }
  const auto count = static_cast<std::size_t>(lanes);
  return arrange(png.read_pixels(extents),
                 slot.image ? slot.layout : (count == 2 ? "ra" : slot.layout.substr(0, count)));
}

// An array with the right count but another shape is refused as transposed, unless one is flat.
Array parse_numpy(std::string_view file, const Slot& slot, bool has_any_count) {
  Array array = parse_npy(file, has_any_count);
  if (has_any_count && array.count() % slot.type.lanes == 0) {
    return array;
  }
  Extents given = array.extents;
  Extents wanted = slot.extents;
  wanted.insert(wanted.begin(), slot.type.lanes);
  std::erase(given, 1U);
  std::erase(wanted, 1U);
  if (product(given) != product(wanted) || (given.size() == wanted.size() && given != wanted)) {
    throw UsageError(fmt::format("it is {}, with NumPy's last axis first, and {}",
                                 describe(array.extents), describe_slot(slot)));
  }
  return array;
}

Array parse_raw(std::string_view file, const Slot& slot) {
  const std::size_t size = product(slot.extents) * slot.type.stored_size();
  if (file.size() != size) {
    throw UsageError(
        fmt::format("it has {}, and {}, which is {}; it was read as raw bytes, not as text",
                    counted(file.size(), "byte"), describe_slot(slot), size));
  }
  Array array(slot.type, slot.extents);
  array.take_padded(reinterpret_cast<const std::byte*>(file.data()));
  return array;
}

enum class DataFormat { npy, png, raw };

DataFormat format_of(std::string_view file, const std::string& path, const Slot& slot) {
  const std::string extension = lowercase(std::filesystem::path(path).extension().string());
  if (slot.written->has_raw_files) {
    return DataFormat::raw;
  }
  if (file.starts_with("\x93NUMPY")) {
    return DataFormat::npy;
  }
  if (file.starts_with("\x89PNG\r\n") || extension == ".png") {
    return DataFormat::png;
  }
  // A buffer of bytes may well be meant to hold prose.
  const bool may_hold_text =
      slot.type.size == 1 && (slot.extents.empty() || file.size() == slot.size());
  const std::string_view format = other_format(file, extension, may_hold_text);
  if (!format.empty()) {
    throw UsageError(fmt::format(
        "it is {}; save the array with numpy.save or, if the file's very bytes are meant, add "
        "file_format = \"raw\"",
        format));
  }
  return extension == ".npy" || extension == ".npz" ? DataFormat::npy : DataFormat::raw;
}

std::size_t count_elements(std::size_t count, std::size_t each, const char* noun,
                           const Slot& slot) {
  if (count == 0 || count % each != 0) {
    throw UsageError(fmt::format("it has {}, which is no whole number of {} from 1",
                                 counted(count, noun), slot.type.full_name()));
  }
  return count / each;
}

// An array's last axis is its elements' lanes if it can be. Any axes before the last three are one.
Extents extents_in_numpy(const Array& array, const Slot& slot) {
  Extents extents = array.extents;
  if (slot.type.lanes > 1) {
    if (extents.size() == 1 || extents.front() != slot.type.lanes) {
      return {count_elements(array.count(), slot.type.lanes, "value", slot)};
    }
    extents.erase(extents.begin());
  }
  for (; extents.size() > 3; extents.pop_back()) {
    extents[extents.size() - 2] *= extents.back();
  }
  return extents;
}

Extents extents_in(std::string_view file, DataFormat format, const Slot& slot) {
  if (format == DataFormat::npy) {
    return extents_in_numpy(parse_npy(file), slot);
  }
  if (format == DataFormat::raw) {
    return {count_elements(file.size(), slot.type.stored_size(), "byte", slot)};
  }
  Png png(file);
  Extents extents = png.read_extents();
  extents.front() *= slot.image || slot.type.lanes > 1 ? 1 : png.channels();
  return extents;
}

// Gives `parse` the file's bytes and format, and puts the path before any complaint.
template <class Parse>
auto parse_file(const std::string& path, const Slot& slot, Parse parse) {
  // Doubles may stand for floats, so the file may be larger than its argument.
  const std::string file = read_bytes(path, 2 * most_array_mebibytes);
  try {
    return parse(file, format_of(file, path, slot));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("'{}': {}", path, error.what()));
  }
}

}  // namespace

Array read_array(const std::string& path, const Slot& slot, bool is_expected) {
  const bool has_any_count =
      is_expected && (slot.written->compare == Compare::sum || slot.written->length);
  return parse_file(path, slot, [&](std::string_view file, DataFormat format) {
    if (format == DataFormat::npy) {
      return parse_numpy(file, slot, has_any_count);
    }
    return format == DataFormat::png ? parse_png(file, slot) : parse_raw(file, slot);
  });
}

Array read_data(const TestFile& file, const Scope& scope, const Slot& slot, const Text& name,
                bool is_expected) {
  const std::string path = locate(file, expand(name, scope));
  try {
    return read_array(path, slot, is_expected);
  } catch (const UsageError& error) {
    name.refuse(error.what());
  }
}

Extents extents_in_file(const TestFile& file, const Scope& scope, const Slot& slot,
                        const Text& name) {
  const std::string path = locate(file, expand(name, scope));
  try {
    return parse_file(path, slot, [&](std::string_view bytes, DataFormat format) {
      return extents_in(bytes, format, slot);
    });
  } catch (const UsageError& error) {
    name.refuse(error.what());
  }
}

}  // namespace clvet::user_suite
