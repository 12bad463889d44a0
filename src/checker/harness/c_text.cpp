#include "harness/c_text.hpp"

#include <utility>

#include "numeric/bytes.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::string_view program_template =
#include "reproducer.c.in.inc"
    ;

constexpr std::size_t line_width = 96;

std::string c_float(float value) {
  if (!std::isfinite(value)) {
    return c_number(value);
  }
  const std::string digits = fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

template <class Value>
std::string decimal(const std::byte* element) {
  const auto value = load<Value>(element);
  return std::to_string(value) + (std::cmp_greater(value, INT32_MAX) ? "u" : "");
}

template <class Value>
std::string hexadecimal(const std::byte* element) {
  return fmt::format("{:#0{}x}", load<Value>(element), 2 + 2 * sizeof(Value));
}

struct TypeRow {
  std::string_view name;
  std::size_t size;
  std::string (*literal)(const std::byte* element);
};

const TypeRow& row_of(CType type) {
  static constexpr std::array<TypeRow, 7> rows = {{
      {"cl_uchar", 1, hexadecimal<std::uint8_t>},
      {"cl_ushort", 2, hexadecimal<std::uint16_t>},
      {"cl_uint", 4, hexadecimal<std::uint32_t>},
      {"cl_ulong", 8, hexadecimal<std::uint64_t>},
      {"cl_int", 4, decimal<std::int32_t>},
      {"cl_float", 4, [](const std::byte* element) { return c_float(load<float>(element)); }},
      {"size_t", sizeof(std::size_t), decimal<std::size_t>},
  }};
  return rows.at(static_cast<std::size_t>(type));
}

std::string c_condition(const std::string& name, const Allowed& allowed) {
  Strings choices;
  for (const auto& [low, high] : allowed.intervals()) {
    choices.push_back(low == high ? fmt::format("{} == {}", name, c_number(low))
                                  : fmt::format("({0} >= {1} && {0} <= {2})", name, c_number(low),
                                                c_number(high)));
  }
  if (allowed.is_signed_zero()) {
    choices = {fmt::format("({0} == 0 && {1}signbit({0}))", name,
                           std::signbit(allowed.hull().low) ? "" : "!")};
  }
  if (allowed.permits_nan()) {
    choices.push_back(fmt::format("isnan({})", name));
  }
  return choices.size() == 1 ? choices.front() : "(" + join(choices, " || ") + ")";
}

std::string indented(const std::string& text) {
  Strings lines = split(trim(text), '\n');
  for (std::string& line : lines) {
    line.insert(0, line.empty() ? 0 : 2, ' ');
  }
  return join(lines, "\n");
}

// In one pass, so that nothing that is put in is taken for a marker.
std::string fill_in(std::string_view text, const std::map<std::string, std::string>& values) {
  std::string filled;
  bool is_marker = false;
  for (const std::string& piece : split(text, '@')) {
    filled += is_marker ? values.at(piece) : piece;
    is_marker = !is_marker;
  }
  return filled;
}

}  // namespace

std::string_view c_name(CType type) {
  return row_of(type).name;
}

std::size_t size_of(CType type) {
  return row_of(type).size;
}

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto letter = static_cast<unsigned char>(text[i]);
    const bool starts_trigraph = letter == '?' && i > 0 && text[i - 1] == '?';
    if (letter == '\n') {
      literal += i + 1 < text.size() ? "\\n\"\n    \"" : "\\n";
    } else if (letter == '"' || letter == '\\' || starts_trigraph) {
      literal += {'\\', text[i]};
    } else {
      literal += letter >= ' ' && letter <= '~' ? std::string(1, text[i])
                                                : fmt::format("\\{:03o}", unsigned{letter});
    }
  }
  return literal + "\"";
}

std::string c_number(double value) {
  if (std::isnan(value)) {
    return "NAN";
  }
  if (std::isinf(value)) {
    return value < 0 ? "-INFINITY" : "INFINITY";
  }
  return fmt::format("{}", value);
}

std::string c_array(CType type, const std::string& name, std::span<const std::byte> bytes) {
  const TypeRow& row = row_of(type);
  const std::size_t count = bytes.size() / row.size;
  // Sixteen bytes is the largest pixel.
  const std::string head =
      fmt::format("static {} {}[{}]{}", row.name, name, count,
                  type == CType::size || count == 1 ? "" : " __attribute__((aligned(16)))");
  if (count >= 4 && std::equal(bytes.begin() + 1, bytes.end(), bytes.begin()) &&
      type != CType::size) {
    return fmt::format("{0};\nmemset({1}, {2:#04x}, sizeof {1});\n", head, name,
                       std::to_integer<int>(bytes.front()));
  }
  Strings lines = {head + " = {"};
  for (std::size_t i = 0; i < count; ++i) {
    const std::string item = row.literal(&bytes[i * row.size]) + (i + 1 < count ? "," : "};");
    if (lines.back().size() + item.size() >= line_width || (i == 0 && count > 4)) {
      lines.emplace_back("   ");
    }
    lines.back() += (lines.back().back() == '{' ? "" : " ") + item;
  }
  return join(lines, "\n") + "\n";
}

std::string describe_alternatives(const std::vector<std::vector<Allowed>>& alternatives) {
  Strings texts;
  for (const std::vector<Allowed>& alternative : alternatives) {
    Strings parts;
    for (const Allowed& allowed : alternative) {
      parts.push_back(allowed.describe());
    }
    add_unique(texts, parts.size() == 1 ? parts.front() : "(" + join(parts, ", ") + ")");
  }
  return join(texts, " or ");
}

std::string c_verdict(const Strings& expressions,
                      const std::vector<std::vector<Allowed>>& alternatives) {
  std::string text;
  Strings names;
  for (const std::string& expression : expressions) {
    names.push_back(expressions.size() == 1 ? "got" : fmt::format("got{}", names.size()));
    text += fmt::format("const double {} = {};\n", names.back(), expression);
  }
  const std::string formats = join(Strings(names.size(), "%.10g"), ", ");
  text += fmt::format("printf(\"got      {}\\n\", {});\nputs({});\n",
                      names.size() == 1 ? formats : "(" + formats + ")", join(names, ", "),
                      c_string("expected " + describe_alternatives(alternatives)));
  Strings tests;
  for (const std::vector<Allowed>& alternative : alternatives) {
    Strings conditions;
    for (std::size_t i = 0; i < names.size(); ++i) {
      conditions.push_back(c_condition(names[i], alternative.at(i)));
    }
    add_unique(tests, fmt::format("if ({}) {{\n  return 0;\n}}\n", join(conditions, " &&\n    ")));
  }
  return text + join(tests, "") + "return 1;\n";
}

std::string c_load(const std::string& path) {
  return fmt::format(
      "void* library = dlopen({}, RTLD_NOW);\n"
      "if (library == NULL) {{\n  puts(dlerror());\n  return 2;\n}}\n",
      c_string(path));
}

std::string c_program(const Device& device, const Reproducer& reproducer) {
  const bool has_verdict = !reproducer.verdict.empty();
  const std::string ending =
      has_verdict ? reproducer.verdict : "puts(\"every call succeeded, as expected\");\nreturn 0;";
  return fill_in(
      program_template,
      {{"ID", reproducer.id},
       {"PROBLEM", reproducer.problem + "."},
       {"REFUSED", has_verdict ? "2" : "1"},
       {"DEFINITIONS", reproducer.definitions},
       {"STATEMENTS", indented(reproducer.statements + "\n" + ending)},
       {"DEVICE", c_string(cl::query_text(clGetDeviceInfo, device.id(), CL_DEVICE_NAME))}});
}

}  // namespace clvet
