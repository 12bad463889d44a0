// Screens runs of consecutive floats, on the device if it has doubles and otherwise on the host.
#pragma once

#include "oracle/builtin/screen.hpp"
#include "suites/builtin/features.hpp"

namespace clvet::builtin_suite {

// Some runs of floats with consecutive bits.
struct Runs {
  std::uint32_t first;
  std::uint32_t count;  // a power of two
  std::uint32_t length;
  std::uint32_t spacing;  // from the beginning of one to that of the next
};

// These two are also in sweep.cl.
struct RunSummary {
  Bits result;          // for `input`, in the low bytes
  std::uint32_t input;  // that has the largest error, of those that are not special
  float error;
  std::uint16_t suspects;
  std::uint16_t special_suspects;
  std::uint32_t tried;
};

struct ScreenSample {
  double value;
  Bits input;
};

struct Screened {
  std::vector<RunSummary> runs;
  std::vector<ScreenSample> samples;
};

class Sweeper {
 public:
  Sweeper(Device& device, const Features& features, const Overload& overload);

  const Screen& screen() const { return screen_; }

  // `salt` chooses the inputs of the samples.
  Screened screen_runs(const Runs& runs, std::uint32_t salt);
  // Every result, run after run.
  Array raw_results(const Runs& runs);

 private:
  Screened screen_on_device(const Runs& runs, std::uint32_t salt);
  Screened screen_on_host(const Runs& runs, std::uint32_t salt);
  void launch(cl_kernel kernel, std::size_t items);

  Device& device_;
  ScalarType result_;
  Screen screen_;
  bool has_doubles_;
  std::string source_;
  std::string options_;
};

}  // namespace clvet::builtin_suite
