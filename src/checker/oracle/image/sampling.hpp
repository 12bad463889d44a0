// Which colours a read may return (OpenCL C, "Addressing and Filter Modes").
#pragma once

#include <vector>

#include "oracle/image/conversion.hpp"
#include "oracle/image/image.hpp"

namespace clvet::oracle {

enum class Filter { nearest, linear };
enum class Address { none, clamp_to_edge, clamp, repeat, mirrored_repeat };
enum class Coord { integer, unnormalized, normalized };

// The default values describe a read without a sampler.
struct Sampler {
  Filter filter = Filter::nearest;
  Address address = Address::none;
  Coord coord = Coord::integer;

  bool is_legal() const;
  // Whether the specification says which texel is read.
  bool is_exact() const { return filter == Filter::nearest && coord != Coord::normalized; }
};

// Each component holds the value of a float or an int.
using Coordinate = std::array<double, 3>;

// Whether the specification defines the read, and our policy can judge it.
bool is_defined(const Image& image, const Sampler& sampler, const Coordinate& at);

// Sets `colors` to the permitted colours. A result must match one of them in every channel.
void sample(const Image& image, const Sampler& sampler, const Coordinate& at,
            const Precision& precision, std::vector<AllowedColor>& colors);

Bound sampling_bound(const Format& format, const Sampler& sampler);

}  // namespace clvet::oracle
