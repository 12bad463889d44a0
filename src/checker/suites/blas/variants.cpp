#include "suites/blas/variants.hpp"

#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr std::string_view transpose_letters = "ntc";

// A key with two values.
struct Switch {
  Parameter parameter;
  const char* key;
  const char* off;
  const char* on;
  bool Scalars::*field;
};

constexpr std::array<Switch, 5> switches = {{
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

std::string describe_list(const char* name, const std::vector<Number>& values, bool is_complex) {
  Strings parts;
  parts.reserve(values.size());
  for (const Number value : values) {
    parts.push_back(blas_oracle::describe(value, is_complex));
  }
  return fmt::format("{}={}", name, join(parts, ","));
}

// Empty for a parameter that is described elsewhere.
std::string describe_number_parameter(Parameter parameter, const Scalars& s, bool is_complex) {
  using enum Parameter;
  switch (parameter) {
    case m:
      return fmt::format("m={}", s.m);
    case n:
      return fmt::format("n={}", s.n);
    case k:
    case bandwidth:
      return fmt::format("k={}", s.k);
    case kl:
      return fmt::format("kl={}", s.kl);
    case ku:
      return fmt::format("ku={}", s.ku);
    case window:
      return describe_window(s.window);
    case filters:
      return fmt::format("kernels={}", s.filters);
    case batches:
      return fmt::format("batches={}", s.batches);
    case alpha:
    case real_alpha:
    case factor:
    case cosine:
      return describe_list(parameter == cosine ? "c" : "alpha", {s.alphas.front()}, is_complex);
    case beta:
    case real_beta:
    case sine:
      return describe_list(parameter == sine ? "s" : "beta", {s.betas.front()}, is_complex);
    case alphas:
      return describe_list("alphas", s.alphas, is_complex);
    case betas:
      return describe_list("betas", s.betas, is_complex);
    default:
      return "";
  }
}

}  // namespace

std::vector<Axis> variant_axes(const Routine& routine, bool is_complex) {
  std::vector<Axis> axes;
  for (const Switch& row : switches) {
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
  for (const Switch& row : switches) {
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
  for (const Switch& row : switches) {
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
    parts.push_back(describe_number_parameter(parameter, scalars, type.is_complex));
  }
  std::erase(parts, "");
  return join(parts, " ");
}

}  // namespace clvet::blas_suite
