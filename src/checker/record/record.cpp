#include "record/record.hpp"

namespace clvet {

Failure::Failure(const Bound& bound, std::string what_is_wrong, std::string the_input,
                 std::string what_came_back, std::string what_is_allowed, std::string its_pattern)
    : what(std::move(what_is_wrong)),
      input(std::move(the_input)),
      got(std::move(what_came_back)),
      allowed(std::move(what_is_allowed)),
      basis(bound.basis),
      rule(bound.rule),
      pattern(std::move(its_pattern)) {}

bool Record::is_as_expected() const {
  if (status == Status::skip || status == Status::error) {
    return status == Status::skip && known.empty();
  }
  // A flaky case may pass, and may fail twice.
  return known.empty() ? status == Status::pass
                       : contains(known, status) || contains(known, Status::flaky);
}

}  // namespace clvet
