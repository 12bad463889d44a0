// Reading the user's files, and the text of OpenCL C.
#pragma once

#include <string>

#include "text/strings.hpp"

namespace clvet::user_suite {

constexpr std::size_t most_text_mebibytes = 16;

// These throw a UsageError that names the file.
std::string read_bytes(const std::string& path, std::size_t most_mebibytes);
// Without a byte-order mark, and with every line ending in a line feed.
std::string read_text(const std::string& path);

bool has_control(std::string_view text);
bool names_a_drive(std::string_view path);
// For a path that leads nowhere: "; ..." if it was written for Windows, and else nothing.
std::string advice_on_path(std::string_view path);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
// How many letters, digits and underscores `text` begins with; and each run of those in it.
std::size_t word_length(std::string_view text);
Strings words_in(std::string_view text);

// The same text, with a space for each character of a comment.
std::string without_comments(std::string text);
// The text as directives are read from it: with its continued lines joined, and no comments.
std::string logical_lines(const std::string& text);

bool is_identifier_letter(char letter);
bool is_identifier(std::string_view text);

}  // namespace clvet::user_suite
