#include "suites/blas/variants.hpp"

#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr std::string_view transpose_letters = "ntc";

// A key with two values.
struct BinaryKey {
  Parameter parameter;
  const char* key;
  const char* off;
  const char* on;
  bool Scalars::*field;  // null for the one that sets `window.flipped`
};

constexpr std::array<BinaryKey, 5> binary_keys = {{
    {Parameter::layout, "layout", "col", "row", &Scalars::row_major},
    {Parameter::side, "side", "left", "right", &Scalars::on_right},
    {Parameter::triangle, "uplo", "upper", "lower", &Scalars::lower},
    {Parameter::diagonal, "diag", "nonunit", "unit", &Scalars::unit_diagonal},
    {Parameter::window, "mode", "correlation", "convolution", nullptr},
}};

Strings transpose_values(std::string_view letters, std::size_t count) {
  Strings values;
  for (const char first : letters) {
    for (const char second : count == 2 ? letters : letters.substr(0, 1)) {
      values.push_back(std::string{first, second}.substr(0, count));
    }
  }
  return values;
}

std::string describe_window(const blas_oracle::Window& window) {
  const auto& [channels, down, across, flipped] = window;
  return fmt::format("channels={} image={}x{} kernel={}x{} pad={}x{} stride={}x{} dilation={}x{}",
                     channels, down.pixels, across.pixels, down.taps, across.taps, down.padding,
                     across.padding, down.stride, across.stride, down.dilation, across.dilation);
}

std::string describe_value(const NumberParameter& number, const Scalars& s, bool is_complex) {
  if (number.size != nullptr) {
    return std::to_string(s.*number.size);
  }
  Strings parts;
  for (std::size_t i = 0; i < (number.is_array() ? (s.*number.values).size() : 1); ++i) {
    parts.push_back(blas_oracle::describe((s.*number.values)[i], is_complex));
  }
  return join(parts, ",");
}

}  // namespace

std::vector<Axis> variant_axes(const Routine& routine, bool is_complex) {
  std::vector<Axis> axes;
  for (const BinaryKey& row : binary_keys) {
    if (row.parameter == Parameter::diagonal && routine.has(Parameter::transpose)) {
      axes.push_back({"trans", transpose_values(is_complex ? routine.complex_transposes : "nt",
                                                routine.count(Parameter::transpose))});
    }
    if (routine.has(row.parameter)) {
      axes.push_back({row.key, {row.off, row.on}});
    }
  }
  return axes;
}

Scalars variant_of(const CaseId& id) {
  Scalars scalars;
  for (const BinaryKey& row : binary_keys) {
    (row.field != nullptr ? scalars.*row.field : scalars.window.flipped) =
        id.find(row.key) == row.on;
  }
  const std::string_view letters = id.find("trans").value_or("");
  for (std::size_t i = 0; i < letters.size(); ++i) {
    scalars.transposes.at(i) = static_cast<Transpose>(transpose_letters.find(letters[i]));
  }
  return scalars;
}

std::string describe_scalars(const Routine& routine, const Type& type, const Scalars& scalars) {
  Strings parts;
  for (const BinaryKey& row : binary_keys) {
    if (routine.has(row.parameter)) {
      const bool is_on = row.field != nullptr ? scalars.*row.field : scalars.window.flipped;
      parts.push_back(fmt::format("{}={}", row.key, is_on ? row.on : row.off));
    }
  }
  for (std::size_t i = 0; i < routine.count(Parameter::transpose); ++i) {
    (i == 0 ? parts.emplace_back("trans=") : parts.back()) +=
        transpose_letters[static_cast<std::size_t>(scalars.transposes.at(i))];
  }
  for (const Parameter parameter : routine.parameters) {
    if (const NumberParameter* number = find_number(parameter)) {
      parts.push_back(number->name + ("=" + describe_value(*number, scalars, type.is_complex)));
    } else if (parameter == Parameter::window) {
      parts.push_back(describe_window(scalars.window));
    }
  }
  return join(parts, " ");
}

}  // namespace clvet::blas_suite
