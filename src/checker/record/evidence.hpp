// What is wrong, as named fields.
#pragma once

#include "record/record.hpp"

namespace clvet {

using Fields = std::vector<std::pair<std::string, std::string>>;

// None is empty.
Fields evidence_of(const Record& record);

// "; it is right without optimisation". Empty if that is not known.
std::string describe_other_build(const Reduction& reduction);

// A field to a line.
std::string describe_fields(const Fields& fields);

}  // namespace clvet
