// What the patterns of image/usage share: RGBA images of 32-bit integers, where sums are exact.
#pragma once

#include <cstdint>
#include <functional>

#include "suites/image/calls.hpp"

namespace clvet::image_suite {

constexpr oracle::Sampler to_border = {.address = oracle::Address::clamp};
constexpr oracle::Sampler to_edge = {.address = oracle::Address::clamp_to_edge};

// A kernel of usage.cl, alone in its program. image/errors borrows one.
Term usage_kernel(Script& script, const std::string& name);

// One pattern's script.
class UsageTrial {
 public:
  static constexpr std::size_t width = 8;

  UsageTrial(ScriptTrial& a_trial, Case& a_context, const Bound& bound)
      : trial(a_trial), script(a_trial.script), context(a_context), bound_(bound) {}

  Image noise(std::size_t height = 4, std::string_view dim = "2d",
              std::string_view type = "unsigned_int32") const;
  Term input(const Image& image) const;
  // It may also be the input of a later launch.
  Term output(std::size_t height = 4) const;
  Term kernel(const std::string& name) const { return usage_kernel(script, name); }

  void launch(const Term& kernel, const std::vector<KernelArgument>& arguments,
              std::size_t height = 4, const Term* user_event = nullptr) const;

  // `value` gives each channel from its pixel's position.
  void expect(const Term& object,
              const std::function<std::uint32_t(const Triple&, std::size_t)>& value,
              std::size_t height = 4) const;
  void expect_plus(const Term& object, const Image& image, std::uint32_t addend) const;

  ScriptTrial& trial;
  Script& script;
  Case& context;

 private:
  Bound bound_;
};

std::uint32_t texel(const Image& image, const Triple& at, std::size_t channel);
// What a read one pixel to the right gives, with `to_border` or else with `to_edge`.
std::uint32_t right_of(const Image& image, const Triple& at, std::size_t channel, bool bordered);

}  // namespace clvet::image_suite
