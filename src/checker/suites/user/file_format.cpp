#include "suites/user/file_format.hpp"

#include <array>
#include <cstdlib>
#include <set>

#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace clvet::user_suite {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view name;
  std::string_view bytes;
  std::size_t offset = 0;
  // More evidence, where the signature is so short that pixels or integers might begin with it.
  bool (*confirms)(std::string_view file) = [](std::string_view) { return true; };
};

bool has_own_size_at_2(std::string_view file) {
  std::size_t size = 0;
  for (std::size_t i = 6; file.size() > 26 && i-- > 2;) {
    size = size << 8 | static_cast<unsigned char>(file[i]);
  }
  return size == file.size();
}

bool has_netpbm_header(std::string_view file) {
  return file.size() > 8 && contains("1234567Ff"sv, file[1]) && contains(" \r\n"sv, file[2]) &&
         contains("#123456789W\n"sv, file[3]) && contains(file.substr(4, 256), '\n');
}

bool ends_as_jpeg(std::string_view file) {
  return file.size() > 100 && file.find("\xFF\xD9") != std::string_view::npos &&
         file.find("\xFF\xDA\0"sv) != std::string_view::npos;
}

bool ends_as_pickle(std::string_view file) {
  return file.size() > 8 && file[1] >= 2 && file[1] <= 5 && file.ends_with('.') &&
         (file[1] >= 4 ? file[2] == '\x95' : file.substr(0, 64).find("q\0"sv) < 64);
}

constexpr std::array<Signature, 35> signatures = {{
    {"a ZIP archive, as .npz, .xlsx and PyTorch's files are", "PK\3\4"},
    {"compressed with gzip", "\x1F\x8B\x08", 0,
     [](std::string_view file) { return file.size() >= 20 && (file[3] & 0xE0) == 0; }},
    {"compressed with bzip2", "1AY&SY", 4},
    {"compressed with xz", "\xFD\x37zXZ"},
    {"compressed with Zstandard", "\x28\xB5\x2F\xFD"},
    {"compressed with LZ4", "\x04\x22\x4D\x18"},
    {"a 7-Zip archive", "7z\xBC\xAF\x27\x1C"},
    {"a tar archive", "ustar", 257},
    {"an HDF5 file", "\x89HDF\r\n"},
    {"a MATLAB file", "MATLAB "},
    {"a netCDF file", "CDF\1"},
    {"a netCDF file", "CDF\2"},
    {"a FITS file", "SIMPLE  ="},
    {"a Parquet file", "PAR1"},
    {"an Arrow file", "ARROW1"},
    {"an SQLite database", "SQLite format"},
    {"a GGUF file", "GGUF"},
    {"a safetensors file", "\0\0\0\0{\""sv, 4},
    {"a Python pickle", "\x80", 0, ends_as_pickle},
    {"an Excel workbook", "\xD0\xCF\x11\xE0\xA1\xB1"},
    {"a JPEG picture", "\xFF\xD8\xFF", 0, ends_as_jpeg},
    {"a TIFF picture", "II*\0"sv},
    {"a TIFF picture", "MM\0*"sv},
    {"a GIF picture", "GIF87a"},
    {"a GIF picture", "GIF89a"},
    {"a BMP picture", "BM", 0, has_own_size_at_2},
    {"a Netpbm picture", "P", 0, has_netpbm_header},
    {"an OpenEXR picture", "v/1\1"},
    {"a Radiance picture", "#?RADIANCE"},
    {"a DICOM file", "DICM", 128},
    {"a NIfTI file", "n+1\0"sv, 344},
    {"a RIFF file, as WAV and WebP are", "RIFF"},
    {"a FLAC file", "fLaC"},
    {"a PDF document", "%PDF-"},
    {"a Git LFS pointer, for which `git lfs pull` gets the data", "version https://git-lfs"},
}};

bool is_text_letter(unsigned char letter) {
  return (letter >= ' ' && letter < 0x7F) || contains("\t\r\n"sv, letter);
}

// Turns UTF-16 into one byte for each character, 0xFF if it is wider. Other text loses its BOM.
std::string narrowed(std::string_view bytes) {
  const bool has_mark = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  if (!has_mark || bytes.size() % 2 != 0) {
    return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  }
  const std::size_t low = bytes.front() == '\xFF' ? 0 : 1;
  std::string text;
  for (std::size_t i = 2; i < bytes.size(); i += 2) {
    text += bytes[i + 1 - low] == '\0' ? bytes[i + low] : '\xFF';
  }
  return text;
}

bool is_text(std::string_view text) {
  std::size_t foreign = 0;
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t length = first_character(text.substr(i)).length;
    if (length == 1 && !is_text_letter(text[i])) {
      return false;
    }
    foreign += length == 0 ? 1 : 0;
    i += std::max<std::size_t>(length, 1);
  }
  // A few letters of Latin-1 may be in a heading.
  return !text.empty() && foreign <= text.size() / 16;
}

bool is_mostly_numbers(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return contains(",;|\t\r\n[]{}()\"'"sv, letter); }, ' ');
  Strings fields = split(text, ' ');
  const bool is_divided = fields.size() > 1;
  std::erase(fields, "");
  const std::size_t numbers = std::ranges::count_if(fields, [](const std::string& field) {
    char* end = nullptr;
    std::strtod(field.c_str(), &end);
    return *end == '\0';
  });
  return is_divided && text.size() >= 4 && numbers > 0 && 2 * numbers > fields.size();
}

// Text varies in every fourth byte, where binary numbers of similar size have equal high bytes.
bool is_varied(std::string_view text) {
  std::set<char> high_bytes;
  for (std::size_t i = 3; i < text.size(); i += 4) {
    high_bytes.insert(text[i]);
  }
  return text.size() >= 24 && high_bytes.size() >= 4 && text.find_first_of(" \n") < text.size();
}

}  // namespace

std::string_view other_format(std::string_view bytes, std::string_view extension,
                              bool may_hold_text) {
  for (const Signature& signature : signatures) {
    if (bytes.substr(std::min(signature.offset, bytes.size())).starts_with(signature.bytes) &&
        signature.confirms(bytes)) {
      return signature.name;
    }
  }
  constexpr std::size_t sample_size = 1 << 16;
  const std::string text = narrowed(bytes.substr(0, sample_size));
  if (!is_text(text)) {
    return {};
  }
  if (is_mostly_numbers(text) || contains(std::array{".csv", ".tsv"}, extension)) {
    return "text, and clvet does not read numbers from CSV or other text";
  }
  const bool is_lines = text.size() >= 8 && text.ends_with('\n') && !trim(text).empty();
  // Binary numbers may well look like a short or uniform text, so there the extension decides.
  const bool is_prose = is_lines || is_varied(text) ||
                        contains(std::array{".txt", ".json", ".xml", ".yaml", ".hex"}, extension);
  return is_prose && !may_hold_text ? "text, and clvet does not read numbers from text" : "";
}

}  // namespace clvet::user_suite
