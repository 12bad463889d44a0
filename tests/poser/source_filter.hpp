#pragma once

#include <string>
#include <string_view>

#include "poser/profiles.hpp"

namespace posed {

// `source` with an undeclared name in place of each type, function, macro and literal that needs
// what the device lacks: `long` becomes `no_64_bit_integers_for_long`. The compiler then refuses
// exactly those that survive preprocessing.
std::string without_absent_types(std::string_view source, const Profile& profile);

}  // namespace posed
