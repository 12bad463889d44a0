#include "record/case_id.hpp"

#include <stdexcept>

namespace clvet {
namespace {

std::string_view first_part(std::string_view text) {
  return text.substr(0, text.find('/'));
}

}  // namespace

CaseId::CaseId(std::string_view suite, std::string_view test) : text_(suite) {
  text_.append("/").append(test);
}

CaseId CaseId::with(std::string_view key, std::string_view value) const {
  CaseId longer = *this;
  longer.text_.append("/").append(key).append("=").append(value);
  return longer;
}

std::string_view CaseId::suite() const {
  return first_part(text_);
}

std::string_view CaseId::test() const {
  return first_part(std::string_view(text_).substr(text_.find('/') + 1));
}

std::vector<std::pair<std::string_view, std::string_view>> CaseId::pairs() const {
  std::vector<std::pair<std::string_view, std::string_view>> found;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view part = first_part(rest);
    if (const std::size_t equals = part.find('='); equals != std::string_view::npos) {
      found.emplace_back(part.substr(0, equals), part.substr(equals + 1));
    }
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  }
  return found;
}

std::optional<std::string_view> CaseId::find(std::string_view key) const {
  const std::string_view text = text_;
  for (std::size_t slash = text.find('/'); slash != std::string_view::npos;
       slash = text.find('/', slash + 1)) {
    const std::string_view rest = text.substr(slash + 1);
    if (rest.starts_with(key) && rest.substr(key.size()).starts_with('=')) {
      return first_part(rest.substr(key.size() + 1));
    }
  }
  return std::nullopt;
}

std::string_view CaseId::at(std::string_view key) const {
  if (const auto value = find(key)) {
    return *value;
  }
  throw std::logic_error(text_ + " has no key " + std::string(key));
}

std::vector<CaseId> combinations(const CaseId& stem, const std::vector<Axis>& axes) {
  std::vector<CaseId> ids = {stem};
  for (const Axis& axis : axes) {
    std::vector<CaseId> longer;
    for (const CaseId& id : ids) {
      for (const std::string& value : axis.values) {
        longer.push_back(id.with(axis.key, value));
      }
    }
    ids = std::move(longer);
  }
  return ids;
}

}  // namespace clvet
