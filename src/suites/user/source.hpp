// Reading the user's files, and the text of OpenCL C.
#pragma once

#include <string>

#include "text/words.hpp"

namespace clvet::user_suite {

// These throw a UsageError that names the file.
std::string read_bytes(const std::string& path, std::size_t most_mebibytes);
// Without a byte-order mark, and with every line ending in a line feed.
std::string read_text(const std::string& path);

// A program's text with the files that it includes put in, so that it needs no path, a reproducer
// stands alone, and no driver's cache can be stale. #line keeps each file's own name and numbers in
// the compiler's log. What is not found beside its includer or in `folders` is left to the
// compiler.
std::string read_program(const std::string& path, const Words& folders, Words& files);

// The same text, with a space for each character of a comment but the line feeds.
std::string without_comments(std::string text);

bool is_identifier(std::string_view text);

}  // namespace clvet::user_suite
