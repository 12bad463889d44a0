// Tells a file that is an array's own bytes from one that only has the same length.
#pragma once

#include <string>
#include <string_view>

namespace clvet::user_suite {

// "a JPEG picture", by its signature. Empty if it has none that we know.
std::string_view container_of(std::string_view bytes);

enum class TextForm {
  none,
  possible,  // so short or so uniform that binary numbers may well look like it
  prose,
  numbers,  // written out, as in CSV or JSON
};

// In ASCII, UTF-8, Latin-1 or UTF-16.
TextForm text_form_of(std::string_view bytes);

}  // namespace clvet::user_suite
