#include "record/run.hpp"

#include <fmt/core.h>

#include "text/usage_error.hpp"

namespace clvet {

ImplSpec ImplSpec::parse(std::string_view text) {
  ImplSpec spec;
  // The path is cut off first, since it may hold '=' and ':' of its own.
  const std::size_t colon = text.find(':');
  const Words head = split(text.substr(0, colon), '=');
  if (colon != std::string_view::npos) {
    spec.path = text.substr(colon + 1);
  }
  spec.name = lowercase(trim(head.back()));
  spec.label = head.size() > 1 ? std::string(trim(head.front())) : spec.name;
  if (head.size() > 2 || spec.name.empty() || (colon != std::string::npos && spec.path.empty())) {
    throw UsageError(fmt::format("'{}' is not of the form [LABEL=]NAME[:PATH]", text));
  }
  const bool plain = std::all_of(spec.label.begin(), spec.label.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains(std::string_view("_-+."), letter);
  });
  if (head.size() > 1 && (spec.label.empty() || !plain)) {
    throw UsageError(fmt::format("the label in '{}' must be of letters, digits and _-+.", text));
  }
  return spec;
}

std::string ImplSpec::str() const {
  return (label == name ? "" : label + "=") + name + (path.empty() ? "" : ":" + path);
}

}  // namespace clvet
