#include "oracle/image/sampling.hpp"

#include "suites/image/support.hpp"
#include "suites/image/values.hpp"
#include "support/property.hpp"

namespace clvet::oracle {
namespace {

using image_suite::dim_named;
using image_suite::format_named;
using testing::any_between;
using testing::expect_property;

// Red is 1 + x, and so 0 only on the border; green is the row or the layer.
Image ramp(const char* dim, int width, int height = 1) {
  Image image(dim_named(dim), format_named("rg", "float"),
              {static_cast<std::size_t>(width), static_cast<std::size_t>(height), 1});
  for (std::size_t i = 0; i < volume(image.size); ++i) {
    const Triple at = position_at(i, image.size);
    store(image.pixel(at), std::array{static_cast<float>(1 + at[0]), static_cast<float>(at[1])});
  }
  return image;
}

bool permits(const Image& image, const Sampler& sampler, const Coordinate& at, double value,
             std::size_t channel = 0) {
  std::vector<AllowedColor> colors;
  sample(image, sampler, at, {}, colors);
  return std::any_of(colors.begin(), colors.end(),
                     [&](const AllowedColor& color) { return color[channel].contains(value); });
}

// The specification's own formulas, in float, on a ramp. They share nothing with the oracle.
float by_the_formulas(int width, const Sampler& sampler, float s) {
  const auto size = static_cast<float>(width);
  float u = sampler.coord == Coord::normalized ? s * size : s;
  if (sampler.address == Address::repeat) {
    u = (s - std::floor(s)) * size;
  } else if (sampler.address == Address::mirrored_repeat) {
    u = std::abs(s - 2 * std::rint(s / 2)) * size;
  }
  const auto texel = [&](float position) {
    int i = static_cast<int>(position);
    if (sampler.address == Address::repeat) {
      i += i < 0 ? width : (i >= width ? -width : 0);
    }
    const bool outside = sampler.address == Address::clamp && (i < 0 || i >= width);
    return outside ? 0.0F : static_cast<float>(1 + std::clamp(i, 0, width - 1));
  };
  if (sampler.filter == Filter::nearest) {
    return texel(std::floor(u));
  }
  const float first = std::floor(u - 0.5F);
  const float weight = u - 0.5F - first;
  return (1 - weight) * texel(first) + weight * texel(first + 1);
}

Sampler any_sampler() {
  const Sampler sampler = {static_cast<Filter>(any_between(0, 1)),
                           static_cast<Address>(any_between(0, 4)),
                           static_cast<Coord>(any_between(0, 2))};
  RC_PRE(sampler.is_legal());
  return sampler;
}

TEST(Sampling, PermitsTheFormulasAtEveryCoordinateThatTheSuiteTries) {
  expect_property([] {
    const int width = any_between(1, 300);
    const Sampler sampler = any_sampler();
    const Image image = ramp("1d", width);
    Random random(any_between(0, 1'000'000));
    for (const Coordinate& at :
         probing_coordinates(image, sampler, image_suite::Layers::inside, 8, random)) {
      RC_ASSERT(
          permits(image, sampler, at, by_the_formulas(width, sampler, static_cast<float>(at[0]))));
    }
  });
}

TEST(Sampling, NearestPermitsANeighbourOnlyWithinATenthOfItsEdge) {
  expect_property([] {
    const int width = any_between(3, 300);
    const int texel = any_between(1, width - 2);
    const int hundredths = any_between(0, 99);
    RC_PRE(hundredths != 10 && hundredths != 90);
    const bool normalized = any_between(0, 1) == 1;
    const Sampler sampler = {Filter::nearest, Address::clamp,
                             normalized ? Coord::normalized : Coord::unnormalized};
    const Coordinate at = {(texel + hundredths / 100.0) / (normalized ? width : 1)};
    const Image image = ramp("1d", width);
    RC_ASSERT(permits(image, sampler, at, 1 + texel));
    RC_ASSERT(permits(image, sampler, at, texel) == (normalized && hundredths < 10));
    RC_ASSERT(permits(image, sampler, at, 2 + texel) == (normalized && hundredths > 90));
    RC_ASSERT(!permits(image, sampler, at, 0.5 + texel));
  });
}

TEST(Sampling, LinearPermitsEightBitWeightsAndNotAShift) {
  expect_property([] {
    const int width = any_between(2, 300);
    const double position = any_between(0, (width - 1) * 10'000) / 10'000.0;
    const Sampler sampler = {Filter::linear, Address::clamp_to_edge, Coord::unnormalized};
    const Image image = ramp("1d", width);
    RC_ASSERT(permits(image, sampler, {position + 0.5}, 1 + std::floor(position * 256) / 256));
    RC_ASSERT(!permits(image, sampler, {position + 0.5}, 1 + position + 1.0 / 64));
  });
}

TEST(Sampling, RepeatJustBelowZeroTakesEitherEnd) {
  const Sampler sampler = {Filter::nearest, Address::repeat, Coord::normalized};
  EXPECT_TRUE(permits(ramp("1d", 7), sampler, {-2.8e-12}, 1));
  EXPECT_TRUE(permits(ramp("1d", 7), sampler, {-2.8e-12}, 7));
  EXPECT_FALSE(permits(ramp("1d", 7), sampler, {-2.8e-12}, 6));
}

TEST(Sampling, LayersRoundToEvenAndAreNeverWrappedOrFiltered) {
  const Image image = ramp("1d_array", 2, 5);
  const Sampler sampler = {Filter::linear, Address::repeat, Coord::normalized};
  for (const auto& [given, layer] :
       {std::pair{0.5, 0}, {1.5, 2}, {2.5, 2}, {2.51, 3}, {-3.0, 0}, {9.0, 4}}) {
    EXPECT_TRUE(permits(image, sampler, {0.25, given}, layer, 1)) << given;
    EXPECT_FALSE(permits(image, sampler, {0.25, given}, layer + 0.01, 1)) << given;
  }
}

TEST(Sampling, WithNoAddressingEveryTapMustBeInside) {
  const Image image = ramp("1d", 4);
  EXPECT_TRUE(is_defined(image, {}, {3}));
  EXPECT_FALSE(is_defined(image, {}, {4}));
  const Sampler linear = {Filter::linear, Address::none, Coord::unnormalized};
  EXPECT_TRUE(is_defined(image, linear, {3.4}));
  EXPECT_FALSE(is_defined(image, linear, {3.5}));
  EXPECT_FALSE(is_defined(image, linear, {0.4}));
}

}  // namespace
}  // namespace clvet::oracle
