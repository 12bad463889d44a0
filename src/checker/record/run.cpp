#include "record/run.hpp"

#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

std::string or_none(const Strings& words) {
  return words.empty() ? "none" : join(words, " and ");
}

std::vector<std::pair<const char*, std::string>> identity_of(const RunHeader& header) {
  Strings libraries;
  for (const Participant& part : header.libraries) {
    add_unique(libraries, trim(fmt::format("{}{} {}", part.is_reference ? "the reference " : "",
                                           part.spec.label, part.library.version)));
  }
  Strings settings;
  for (const Setting& setting : header.settings) {
    settings.push_back(fmt::format("--{} {}", setting.name, split(setting.value, '/').back()));
  }
  Strings files;
  for (const TestFileInfo& file : header.test_files) {
    files.push_back(file.name + " " + file.hash);
  }
  std::ranges::sort(files);
  return {{"command", header.mode},
          {"device", describe_device(header.device)},
          {"seed", std::to_string(header.seed)},
          {"sweep", header.full ? "full" : "default"},
          {"set of libraries", or_none(libraries)},
          {"set of options", or_none(settings)},
          {"text of test files or kernels", or_none(files)},
          {"clvet", header.version},
          {"selection of cases", header.selection.empty() ? "unknown" : header.selection}};
}

}  // namespace

ImplSpec ImplSpec::parse(std::string_view text) {
  ImplSpec spec;
  // The path is cut off first, since it may hold '=' and ':' of its own.
  const std::size_t colon = text.find(':');
  const Strings head = split(text.substr(0, colon), '=');
  if (colon != std::string_view::npos) {
    spec.path = text.substr(colon + 1);
  }
  spec.name = lowercase(trim(head.back()));
  spec.label = head.size() > 1 ? std::string(trim(head.front())) : spec.name;
  if (head.size() > 2 || spec.name.empty() || (colon != std::string::npos && spec.path.empty())) {
    throw UsageError(fmt::format("'{}' is not of the form [LABEL=]NAME[:PATH]", text));
  }
  const bool plain = std::ranges::all_of(spec.label, [](unsigned char letter) {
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

Shard Shard::parse(std::string_view text) {
  const Strings parts = split(text, '/');
  const Shard shard = {parse_unsigned(trim(parts.front())).value_or(0),
                       parse_unsigned(trim(parts.back())).value_or(0)};
  if (parts.size() != 2 || !shard.is_valid()) {
    throw UsageError(
        fmt::format("--shard: '{}' is not K/N, with K from 1 to N and N up to {}", text, most));
  }
  return shard;
}

std::string Shard::str() const {
  return fmt::format("{}/{}", index, count);
}

bool is_simulator_case(const CaseId& id) {
  return id.suite() == user_suite_name && id.str().ends_with("/check=simulator");
}

const TestFileInfo* RunHeader::test_file_of(const CaseId& id) const {
  return id.suite() == user_suite_name ? find_named(test_files, id.test()) : nullptr;
}

bool RunHeader::has_libraries(std::string_view suite) const {
  return std::ranges::count(libraries, suite, &Participant::suite) > 0;
}

std::string describe_device(const DeviceInfo& device) {
  return fmt::format("{} ({} {})", device.name, device.platform, device.driver_version);
}

Strings differences(const RunHeader& header, const RunHeader& wanted) {
  const auto ours = identity_of(header);
  const auto theirs = identity_of(wanted);
  Strings found;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (ours[i].second != theirs[i].second) {
      found.push_back(
          fmt::format("another {} ({}, not {})", ours[i].first, ours[i].second, theirs[i].second));
    }
  }
  return found;
}

}  // namespace clvet
