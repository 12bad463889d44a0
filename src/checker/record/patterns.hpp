// The names of the patterns that more than one part of clvet gives or treats specially. A pattern
// is a phrase that can follow "gives".
#pragma once

namespace clvet::patterns {

constexpr const char* not_written = "output not written";
constexpr const char* stray_write = "a write outside the region";
constexpr const char* changed_input = "a changed input";
constexpr const char* nan_kept = "NaN kept";
constexpr const char* no_build = "a build error";
constexpr const char* stray_read = "results that depend on memory that is not an input";
constexpr const char* varies_by_run = "results that vary between runs";
constexpr const char* varies_by_group = "results that vary with the work-group size or variant";
constexpr const char* varies_by_optimization = "other results without optimisation";
// These two are a status code that is wrong, and no data.
constexpr const char* accepted = "no error for a broken call";
constexpr const char* wrong_code = "the wrong error code";
// What a simulator reports of a kernel. The failure's `what` names the file and the line.
constexpr const char* data_race = "a data race";
constexpr const char* divergent_barrier = "a divergent barrier";
constexpr const char* invalid_read = "an invalid read";
constexpr const char* invalid_write = "an invalid write";
constexpr const char* uninitialized = "an uninitialized value";
constexpr const char* simulator_error = "a simulator error";

}  // namespace clvet::patterns
