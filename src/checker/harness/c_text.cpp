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

std::string c_literal(const ScalarType& type, const std::byte* element) {
  if (type == scalar::f32 || type == scalar::f64) {
    return type.size == 4 ? c_float(load<float>(element)) : c_number(load<double>(element));
  }
  const std::uint64_t bits = type.load_bits(element);
  if (type == scalar::size) {
    return std::to_string(bits) + (bits > INT32_MAX ? "u" : "");
  }
  if (type.kind != 'i') {
    return fmt::format("{:#0{}x}", bits, 2 + 2 * type.size);
  }
  // C has no literal for the least 64-bit integer.
  return bits == std::uint64_t{1} << 63 ? "CL_LONG_MIN"
                                        : std::to_string(static_cast<std::int64_t>(bits));
}

// A NaN's literal would not keep its bits.
bool has_literals(const ScalarType& type, std::span<const std::byte> bytes) {
  for (std::size_t i = 0; type.is_real() && type.size > 2 && i < bytes.size(); i += type.size) {
    if (std::isnan(type.load(&bytes[i]))) {
      return false;
    }
  }
  return true;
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

std::string indented(const std::string& statements) {
  Strings lines = split(trim(statements), '\n');
  for (std::string& line : lines) {
    line.insert(0, line.empty() ? 0 : 2, ' ');
  }
  return join(lines, "\n");
}

std::string c_name(const ScalarType& type) {
  return (type == scalar::size ? "" : "cl_") + std::string(type.name);
}

std::string c_value(const ScalarType& type, const std::string& expression) {
  return type == scalar::f16 ? "cl_half_to_float(" + expression + ")" : expression;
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

std::string c_number(Exact value) {
  if (std::isnan(value)) {
    return "NAN";
  }
  if (std::isinf(value)) {
    return value < 0 ? "-INFINITY" : "INFINITY";
  }
  // Only a wide integer is no double. With a point, -0 keeps its sign and a large number is legal.
  const auto number = static_cast<double>(value);
  const std::string digits =
      number == value ? fmt::format("{}", number) : fmt::format("{:.1f}L", value);
  const bool needs_point = (digits == "-0" || std::abs(number) > INT32_MAX) &&
                           digits.find_first_of(".e") == std::string::npos;
  return needs_point ? digits + ".0" : digits;
}

std::string c_array(const ScalarType& type, const std::string& name,
                    std::span<const std::byte> bytes) {
  const std::size_t count = bytes.size() / type.size;
  // Sixteen bytes is the largest pixel.
  const std::string head =
      fmt::format("static {} {}[{}]{}", c_name(type), name, count,
                  type == scalar::size || count == 1 ? "" : " __attribute__((aligned(16)))");
  if (count >= 4 && std::equal(bytes.begin() + 1, bytes.end(), bytes.begin()) &&
      type != scalar::size) {
    return fmt::format("{0};\nmemset({1}, {2:#04x}, sizeof {1});\n", head, name,
                       std::to_integer<int>(bytes.front()));
  }
  if (!has_literals(type, bytes)) {
    return fmt::format("{0}{1};\nmemcpy({2}, {2}_bits, sizeof {2});\n",
                       c_array(*scalar::find('u', type.size), name + "_bits", bytes), head, name);
  }
  Strings lines = {head + " = {"};
  for (std::size_t i = 0; i < count; ++i) {
    const std::string item = c_literal(type, &bytes[i * type.size]) + (i + 1 < count ? "," : "};");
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
    text += fmt::format("const long double {} = {};\n", names.back(), expression);
  }
  // All the digits of a wide integer or a double, and enough of any other to tell floats apart.
  const auto [low, high] = alternatives.front().front().hull();
  const bool is_wide = std::abs(high) >= 0x1p32 ||
                       (static_cast<float>(high) != high && high - low < 1e-8 * std::abs(high));
  const std::string formats = join(Strings(names.size(), is_wide ? "%.20Lg" : "%.10Lg"), ", ");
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

std::string c_finding(const std::string& condition, const std::string& got,
                      const std::string& expected) {
  return fmt::format("if ({}) {{\n  puts({});\n  return 1;\n}}\nputs({});\nreturn 0;\n", condition,
                     c_string(fmt::format("got      {}\nexpected {}", got, expected)),
                     c_string(fmt::format("got      {0}\nexpected {0}", expected)));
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
