#include "suites/blas/tuning_file.hpp"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "text/format.hpp"
#include "text/strings.hpp"
#include "text/usage_error.hpp"

namespace clvet::blas_suite {
namespace {

using blas_oracle::Type;

struct Kernel {
  std::string_view name;
  std::string_view sizes;     // parameters that CLBlast divides by
  std::string_view switches;  // parameters that may be zero
};

constexpr std::string_view direct_sizes = "KWID MDIMAD MDIMCD NDIMBD NDIMCD VWMD VWND WGD";

constexpr std::array<Kernel, 16> kernels = {{
    {"Xaxpy", "VW WGS WPT", ""},
    {"Xdot", "WGS1 WGS2", ""},
    {"Xgemv", "WGS1 WPT1", ""},
    {"XgemvFast", "VW2 WGS2 WPT2", ""},
    {"XgemvFastRot", "VW3 WGS3 WPT3", ""},
    {"Xger", "WGS1 WGS2 WPT", ""},
    {"Xgemm", "KREG KWG KWI MDIMA MDIMC MWG NDIMB NDIMC NWG VWM VWN", "GEMMK SA SB STRM STRN"},
    {"XgemmDirect", direct_sizes, "PADA PADB"},
    {"Xconvgemm", direct_sizes, "PADA PADB"},
    {"Copy", "COPY_DIMX COPY_DIMY COPY_VW COPY_WPT", ""},
    {"Pad", "PAD_DIMX PAD_DIMY PAD_WPTX PAD_WPTY", ""},
    {"Transpose", "TRA_DIM TRA_WPT", "TRA_PAD TRA_SHUFFLE"},
    {"Padtranspose", "PADTRA_TILE PADTRA_WPT", "PADTRA_PAD"},
    {"Invert", "INTERNAL_BLOCK_SIZE TMMWGSX TMMWGSY", "LOCALPAD"},
    {"GemmRoutine", "", "XGEMM_MIN_INDIRECT_SIZE"},
    {"TrsvRoutine", "TRSV_BLOCK_SIZE", ""},
}};

Strings words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

Strings parameters_of(const Kernel& kernel) {
  return words_of(fmt::format("{} {}", kernel.sizes, kernel.switches));
}

// The tuner's family "xgemm_direct_2" is the kernel XgemmDirect.
std::string plain_name(std::string_view name) {
  std::string plain = lowercase(name);
  std::erase_if(plain, [](char c) { return c == '_' || (c >= '0' && c <= '9'); });
  return plain;
}

class Reader {
 public:
  Reader(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {}

  std::vector<KernelTuning> read() {
    if (contains(text_, '\0')) {
      refuse("this is not UTF-8 text; save it as UTF-8");
    }
    trim(text_).starts_with('{') ? read_json() : read_lines();
    if (sections_.empty()) {
      line_ = 1;
      refuse("there are no parameters; write them as 'Xgemm: NAME=VALUE ...'");
    }
    std::vector<KernelTuning> tunings;
    for (const auto& [tuning, line] : sections_) {
      Strings missing = parameters_of(row_named(kernels, tuning.kernel));
      for (const auto& [name, value] : tuning.values) {
        std::erase(missing, name);
      }
      if (!missing.empty()) {
        line_ = line;
        refuse(fmt::format("{} lacks {}; CLBlast takes a kernel's parameters all at once",
                           tuning.kernel, join(missing, ", ")));
      }
      tunings.insert(tuning.type == nullptr ? tunings.begin() : tunings.end(), tuning);
    }
    return tunings;
  }

 private:
  struct Section {
    KernelTuning tuning;
    std::size_t line;
  };

  [[noreturn]] void refuse(const std::string& cause) const {
    throw UsageError(fmt::format("{}, line {}: {}", path_, line_, printable(cause)));
  }

  void go_to(std::size_t byte) { line_ = 1 + std::ranges::count(text_.substr(0, byte), '\n'); }

  void read_lines() {
    for (const std::string& whole : split(text_, '\n')) {
      if (contains(trim(whole), '\r')) {
        refuse("lines end in a bare CR; save the file with LF or CRLF");
      }
      std::string line = whole.substr(0, whole.find('#'));
      if (const std::size_t colon = line.find(':'); colon != std::string::npos) {
        const Strings heading = words_of(line.substr(0, colon));
        if (heading.empty() || heading.size() > 2) {
          refuse("expected 'KERNEL:' or 'KERNEL TYPE:' before the parameters");
        }
        begin_section(heading[0], heading.size() == 2 ? heading[1] : "");
        line.erase(0, colon + 1);
      }
      add_parameters(line);
      ++line_;
    }
  }

  // The tuner writes a file for each stage of a kernel, and `cat` may join several.
  void read_json() {
    std::istringstream stream(text_);
    while (!(stream >> std::ws).eof()) {
      const auto start = static_cast<std::size_t>(stream.tellg());
      nlohmann::json document;
      try {
        stream >> document;
      } catch (const nlohmann::json::exception& error) {
        const auto* syntax = dynamic_cast<const nlohmann::json::parse_error*>(&error);
        go_to(start + (syntax != nullptr ? syntax->byte - 1 : 0));
        const std::string_view cause = error.what();
        refuse(fmt::format("bad JSON: {}", cause.substr(cause.find(": ") + 2)));
      }
      const auto field = [&](const std::string& key) {
        go_to(start);
        if (!document.contains(key)) {
          refuse(fmt::format("there is no \"{}\"; is this a file of CLBlast's tuner?", key));
        }
        go_to(text_.find('"' + key + '"', start));
        const nlohmann::json& value = document[key];
        return value.is_string() ? value.get<std::string>() : value.dump();
      };
      const std::string precision = field("precision");
      type_named(precision);
      begin_section(field("kernel_family"), precision);
      add_parameters(field("best_parameters"));
    }
  }

  const Type* type_named(const std::string& word) const {
    for (const Type& type : blas_oracle::types) {
      if (!type.is_mixed() &&
          (lowercase(word) == type.name || word == std::to_string(clblast_precision(type)))) {
        return &type;
      }
    }
    refuse(unknown_name("type", word, Strings{"f16", "f32", "f64", "c32", "c64"}));
  }

  void begin_section(const std::string& name, const std::string& type_word) {
    const auto* kernel = std::ranges::find_if(
        kernels, [&](const Kernel& row) { return plain_name(row.name) == plain_name(name); });
    if (kernel == kernels.end()) {
      refuse(unknown_name("kernel", name, names_of(kernels)));
    }
    const Type* type = type_word.empty() ? nullptr : type_named(type_word);
    for (current_ = 0; current_ < sections_.size(); ++current_) {
      const KernelTuning& known = sections_[current_].tuning;
      if (known.kernel == kernel->name && known.type == type) {
        return;
      }
    }
    sections_.push_back({{std::string(kernel->name), type}, line_});
  }

  void add_parameters(std::string text) {
    std::ranges::replace(text, ',', ' ');
    for (const std::string& word : words_of(text)) {
      const Strings sides = split(word, '=');
      if (sections_.empty() || sides.size() != 2 || sides[0].empty()) {
        refuse(fmt::format("expected {}NAME=VALUE, and found '{}'",
                           sections_.empty() ? "KERNEL: " : "", word));
      }
      // The tuner lists the precision among the parameters.
      if (sides[0] != "PRECISION") {
        add_parameter(sections_[current_].tuning, sides[0], sides[1]);
      }
    }
  }

  void add_parameter(KernelTuning& tuning, const std::string& name, const std::string& text) const {
    const Kernel& kernel = row_named(kernels, tuning.kernel);
    if (!contains(parameters_of(kernel), name)) {
      refuse(unknown_name(tuning.kernel + " parameter", name, parameters_of(kernel)));
    }
    constexpr std::uint64_t most = 1 << 20;
    const std::uint64_t least = contains(words_of(kernel.sizes), name) ? 1 : 0;
    const auto value = parse_unsigned(text);
    if (!value || *value < least || *value > most) {
      refuse(fmt::format("{} must be a whole number from {} to {}, not '{}'", name, least, most,
                         text));
    }
    const std::size_t earlier = tuning.values.emplace(name, *value).first->second;
    if (earlier != *value) {
      refuse(fmt::format("{} of {} is already {}; keep one set for each kernel and type", name,
                         tuning.kernel, earlier));
    }
  }

  std::string path_;
  std::string text_;
  std::size_t line_ = 1;
  std::vector<Section> sections_;
  std::size_t current_ = 0;
};

}  // namespace

int clblast_precision(const Type& type) {
  return static_cast<int>(type.part.size) * 8 * (type.is_complex ? 101 : 1);
}

std::vector<KernelTuning> read_tuning_file(const std::string& path) {
  // Each worker reads it again, which a pipe would not allow.
  std::error_code ignored;
  std::ifstream file;
  if (std::filesystem::is_regular_file(path, ignored)) {
    file.open(path, std::ios::binary);
  }
  if (!file.is_open()) {
    throw UsageError(fmt::format("--params: '{}' is not a file that can be read", path));
  }
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.starts_with("\xEF\xBB\xBF")) {
    text.erase(0, 3);
  }
  return Reader(path, std::move(text)).read();
}

}  // namespace clvet::blas_suite
