// Pieces of the stand-alone programs that `clvet repro` writes. All of it is both C99 and C++.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/device.hpp"
#include "numeric/allowed.hpp"

namespace clvet {

enum class CType { u8, u16, u32, u64, i32, f32, size };

std::string_view c_name(CType type);
std::size_t size_of(CType type);

// A literal for exactly `text`, with a line of source for each of its lines.
std::string c_string(std::string_view text);
std::string c_number(double value);

// Statements that define an aligned array `name` which holds `bytes`.
std::string c_array(CType type, const std::string& name, std::span<const std::byte> bytes);

// Statements that print the values of `expressions` and what was expected, and return 0 if the
// values are those of one of the alternatives, or else 1.
std::string c_verdict(const Strings& expressions,
                      const std::vector<std::vector<Allowed>>& alternatives);

// "(1, [0.5, 0.6]) or (0, 0)".
std::string describe_alternatives(const std::vector<std::vector<Allowed>>& alternatives);

// Formats of statements that copy the array {0} to a new cl_mem {0}_buffer, and back.
constexpr std::string_view c_upload =
    "cl_mem {0}_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof {0}, {0}, &status);\n"
    "CHECK(status);\n";
constexpr std::string_view c_download =
    "CHECK(clEnqueueReadBuffer(queue, {0}_buffer, CL_TRUE, 0, sizeof {0}, {0}, 0, NULL, NULL));\n";

// Statements that load a shared library as `library`.
std::string c_load(const std::string& path);

struct Reproducer {
  std::string id;
  std::string problem;      // what the calls do
  std::string definitions;  // at file scope
  // The body of a function that has `device`, `context`, `queue`, `status` and CHECK(call).
  std::string statements;
  // From c_verdict. Without one, the defect is that a call fails, crashes or hangs.
  std::string verdict;
};

std::string c_program(const Device& device, const Reproducer& reproducer);

}  // namespace clvet
