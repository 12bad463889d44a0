#include "suites/user/npy.hpp"

#include <bit>

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

[[noreturn]] void refuse_header(std::string_view key) {
  throw UsageError(fmt::format("its header's '{}' is missing or damaged", key));
}

// The header is a Python dictionary. This is the text from the value of `key` on.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t name =
      std::min(header.find(fmt::format("'{}'", key)), header.find(fmt::format("\"{}\"", key)));
  const std::string_view rest =
      name == std::string_view::npos ? "" : trim(header.substr(name + key.size() + 2));
  if (!rest.starts_with(':') || rest.size() < 2) {
    refuse_header(key);
  }
  return trim(rest.substr(1));
}

// What stands between the first character of a value and `close`.
std::string_view enclosed(std::string_view value, char close, std::string_view key) {
  const std::size_t end = value.find(close, 1);
  if (end == std::string_view::npos) {
    refuse_header(key);
  }
  return value.substr(1, end - 1);
}

struct Description {
  ElementType type;
  bool is_complex;
  bool is_swapped;
};

Description parse_type(std::string_view value) {
  if (value.starts_with('[')) {
    throw UsageError("it holds records, and clvet reads arrays of numbers");
  }
  const std::string_view text = enclosed(value, value.front(), "descr");
  if (text.size() < 2 || !contains(std::string_view("<>|="), text.front())) {
    refuse_header("descr");
  }
  const bool is_complex = text[1] == 'c';
  const char kind = is_complex ? 'f' : (text[1] == 'b' ? 'u' : text[1]);
  const std::uint64_t size = parse_unsigned(text.substr(2)).value_or(0);
  const ScalarType* type = scalar::find(kind, size <= 16 ? size / (is_complex ? 2 : 1) : 0);
  if (!type) {
    throw UsageError(fmt::format("its type, '{}', is not one of OpenCL's", text.substr(0, 20)));
  }
  return {*type, is_complex, text.front() == (std::endian::native == std::endian::big ? '<' : '>')};
}

Extents parse_shape(std::string_view value) {
  constexpr std::size_t most_dimensions = 64;
  Strings pieces = split(enclosed(value, ')', "shape"), ',');
  if (trim(pieces.back()).empty()) {
    pieces.pop_back();
  }
  Extents shape;
  for (const std::string& piece : pieces) {
    // Python 2 wrote 3L.
    const auto extent = parse_unsigned(trim(piece.substr(0, piece.rfind('L'))));
    if (!extent || *extent > SIZE_MAX || pieces.size() > most_dimensions) {
      refuse_header("shape");
    }
    shape.push_back(*extent);
  }
  if (!value.starts_with('(')) {
    refuse_header("shape");
  }
  return shape;
}

// Leaves `file` at the data.
std::string_view take_header(std::string_view& file) {
  if (!file.starts_with(magic) || file.size() < magic.size() + 4) {
    throw UsageError(file.starts_with("PK") ? "it is an archive; write one array with numpy.save"
                                            : "it is not a .npy file");
  }
  const int version = static_cast<unsigned char>(file[magic.size()]);
  if (version < 1 || version > 3) {
    throw UsageError(fmt::format("it has version {}, and clvet reads 1 to 3", version));
  }
  file.remove_prefix(magic.size() + 2);
  const std::size_t digits = std::min<std::size_t>(version == 1 ? 2 : 4, file.size());
  std::size_t size = 0;
  for (std::size_t i = digits; i-- > 0;) {
    size = size << 8 | static_cast<unsigned char>(file[i]);
  }
  file.remove_prefix(digits);
  if (size > file.size()) {
    throw UsageError("its header is cut short");
  }
  const std::string_view header = file.substr(0, size);
  file.remove_prefix(size);
  return header;
}

// Where element `index` of a C array of this shape lies in a Fortran one.
std::size_t fortran_place(const Extents& shape, std::size_t index) {
  std::size_t place = 0;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    place = place * shape[axis] + index % shape[axis];
    index /= shape[axis];
  }
  return place;
}

}  // namespace

Array parse_npy(std::string_view file, bool may_be_empty) {
  const std::string_view header = take_header(file);
  const auto [type, is_complex, is_swapped] = parse_type(value_of(header, "descr"));
  const Extents shape = parse_shape(value_of(header, "shape"));
  const std::string_view order = value_of(header, "fortran_order");
  const bool is_fortran = order.starts_with("True");
  if (!is_fortran && !order.starts_with("False")) {
    refuse_header("fortran_order");
  }
  if (contains(shape, 0U) && !may_be_empty) {
    throw UsageError("it is empty");
  }
  // The size is computed in floating point, since a damaged shape may overflow any integer.
  const std::size_t item = type.size * (is_complex ? 2 : 1);
  auto promised = static_cast<double>(item);
  for (const std::size_t extent : shape) {
    promised *= static_cast<double>(extent);
  }
  if (promised != static_cast<double>(file.size())) {
    throw UsageError(fmt::format("its header promises {} byte{} of data, and it has {}", promised,
                                 promised == 1 ? "" : "s", file.size()));
  }

  Extents extents(is_complex ? 1 : 0, 2);
  extents.insert(extents.end(), shape.rbegin(), shape.rend());
  Array array(type, extents.empty() ? Extents{1} : extents);
  for (std::size_t i = 0; i < product(shape); ++i) {
    std::memcpy(&array.bytes[i * item], &file[(is_fortran ? fortran_place(shape, i) : i) * item],
                item);
  }
  for (std::size_t i = 0; is_swapped && i < array.count(); ++i) {
    std::reverse(array.at(i), array.at(i) + type.size);
  }
  return array;
}

std::string format_npy(const Array& array, bool is_one_value) {
  std::string shape = array.type.lanes > 1 ? fmt::format("{},", array.type.lanes) : "";
  for (const std::size_t extent : is_one_value ? Extents() : array.extents) {
    shape = fmt::format("{}, {}", extent, shape);
  }
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({})}}",
                                   std::endian::native == std::endian::big ? '>' : '<',
                                   array.type.kind, array.type.size, trim(shape));
  // The magic, the version and the length come first, and the data begins at a multiple of 64.
  constexpr std::size_t lead = magic.size() + 4;
  header.resize((lead + header.size()) / 64 * 64 + 63 - lead, ' ');
  header += '\n';
  std::string file = std::string(magic) + '\1' + '\0' + static_cast<char>(header.size() % 256) +
                     static_cast<char>(header.size() / 256) + header;
  return file.append(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
}

}  // namespace clvet::user_suite
