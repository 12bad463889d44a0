#include "oracle/image/conversion.hpp"

#include <gmock/gmock.h>
#include <mpfr.h>

#include <bit>

#include "numeric/floats.hpp"
#include "suites/image/support.hpp"

namespace clvet::oracle {
namespace {

using image_suite::format_named;

// A real number of 200 bits.
class Real {
 public:
  explicit Real(double value) {
    mpfr_init2(value_, 200);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  Real& apply(int (*operation)(mpfr_ptr, mpfr_srcptr, double, mpfr_rnd_t), double operand) {
    operation(value_, value_, operand, MPFR_RNDN);
    return *this;
  }
  Real& power(double exponent) {
    mpfr_pow(value_, value_, Real(exponent).value_, MPFR_RNDN);
    return *this;
  }
  double to_double() const { return mpfr_get_d(value_, MPFR_RNDN); }
  // Of the power of two just above it.
  long exponent() const { return mpfr_get_exp(value_); }

 private:
  mpfr_t value_;
};

float step(float value, int steps) {
  return std::bit_cast<float>(std::bit_cast<std::int32_t>(value) + steps);
}

std::vector<const Format*> normalized_formats() {
  return {&format_named("r", "unorm_int8"),         &format_named("r", "unorm_int16"),
          &format_named("r", "snorm_int8"),         &format_named("r", "snorm_int16"),
          &format_named("rgb", "unorm_int_101010"), &format_named("r", "unorm_int12x4_ext")};
}

TEST(ImageConversion, ReadsPermitJustTheFloatsWithinOneAndAHalfUlp) {
  for (const Format* format : normalized_formats()) {
    const Field& field = format->fields.front();
    const double largest = largest_code(*format, field);
    for (std::uint32_t bits = 0; bits <= field.mask(); ++bits) {
      const double code = std::max(-largest, stored_number(*format, field, bits));
      const Allowed allowed = read_channel(*format, field, bits, {});
      if (code == 0 || std::abs(code) == largest) {
        ASSERT_EQ(allowed.describe(), describe_number(code / largest));
        continue;
      }
      for (int steps = -3; steps <= 3; ++steps) {
        const float candidate = step(static_cast<float>(code / largest), steps);
        Real exact(code);
        const double ulp =
            std::ldexp(1.0, static_cast<int>(exact.apply(mpfr_div_d, largest).exponent()) - 24);
        const double error = std::abs(exact.apply(mpfr_sub_d, candidate).to_double());
        ASSERT_EQ(allowed.contains(candidate), error <= 1.5 * ulp)
            << format->type->name << " " << code;
      }
    }
  }
}

TEST(ImageConversion, WritesPermitJustTheCodesWithinSixTenths) {
  for (const Format* format : normalized_formats()) {
    const Field& field = format->fields.front();
    const auto largest = static_cast<int>(largest_code(*format, field));
    for (int code = format->type->encoding == Encoding::snorm ? -largest : 0; code < largest;
         ++code) {
      for (const double fraction : {0.0, 0.399, 0.5, 0.601}) {
        const auto value = static_cast<float>((code + fraction) / largest);
        const Allowed allowed = write_channel(*format, field, value);
        for (const int stored : {code, code + 1}) {
          const double error =
              Real(value).apply(mpfr_mul_d, largest).apply(mpfr_sub_d, stored).to_double();
          ASSERT_EQ(allowed.contains(stored), std::abs(error) <= 0.6) << value;
        }
        ASSERT_FALSE(allowed.contains(code - 1) || allowed.contains(code + 2)) << value;
      }
    }
  }
}

TEST(ImageConversion, SrgbCodesSurviveARoundTripAndExcludeTheirNeighbours) {
  const Format& format = format_named("srgba", "unorm_int8");
  const auto linear = [](int code) {
    Real value(code);
    value.apply(mpfr_div_d, 255);
    return (code <= 10 ? value.apply(mpfr_div_d, 12.92)
                       : value.apply(mpfr_add_d, 0.055).apply(mpfr_div_d, 1.055).power(2.4))
        .to_double();
  };
  for (int code = 0; code < 256; ++code) {
    const Allowed read = read_channel(format, format.fields[0], code, {});
    EXPECT_TRUE(read.contains(static_cast<float>(linear(code))));
    EXPECT_FALSE(read.contains(linear(code + 1)) || read.contains(linear(code - 1)));
    EXPECT_EQ(write_channel(format, format.fields[0], linear(code)).describe(),
              std::to_string(code));
  }
  EXPECT_FALSE(read_channel(format, format.fields[3], 128, {}).contains(0.5)) << "alpha is linear";
}

TEST(ImageConversion, EveryHalfReadsWholeAndWritesToNearestOrTowardZero) {
  const Format& format = format_named("r", "half_float");
  const Field& field = format.fields.front();
  const auto value_of = [](int bits) {
    return bits < 1024 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, bits / 1024 - 25);
  };
  for (int bits = 1; bits < 0x7BFF; ++bits) {
    const double below = value_of(bits);
    const double above = value_of(bits + 1);
    ASSERT_EQ(read_channel(format, field, bits | 0x8000, {}).describe(), describe_number(-below));
    const auto tie = static_cast<float>((below + above) / 2);
    for (const int steps : {-1, 0, 1}) {
      const Allowed allowed = write_channel(format, field, step(tie, steps));
      ASSERT_TRUE(allowed.contains(below));
      ASSERT_EQ(allowed.contains(above), steps > 0 || (steps == 0 && bits % 2 == 1));
      ASSERT_EQ(allowed.contains(0), bits < 1024);
    }
  }
  EXPECT_EQ(write_channel(format, field, 1e9).describe(), "inf or 65504");
  EXPECT_EQ(write_channel(format, field, -HUGE_VAL).describe(), "-inf");
  EXPECT_EQ(write_channel(format, field, NAN).describe(), "nan");
}

TEST(ImageConversion, WritesSaturate) {
  const auto written = [](const char* type, double value) {
    const Format& format = format_named("r", type);
    return write_channel(format, format.fields.front(), value).describe();
  };
  EXPECT_EQ(written("unorm_int8", HUGE_VAL), "255");
  EXPECT_EQ(written("unorm_int8", -0.5), "0");
  EXPECT_EQ(written("unorm_int8", NAN), "0");
  EXPECT_EQ(written("snorm_int8", -1), "-127");
  EXPECT_EQ(written("snorm_int8", -2), "[-128, -127]");
  EXPECT_EQ(written("signed_int16", -40000), "-32768");
  EXPECT_EQ(written("unsigned_int10x6_ext", 1024), "1023");
}

TEST(ImageFormat, PutsEachChannelWhereTheSpecificationDoes) {
  const auto color = [](const char* order, const char* type, auto word) {
    std::string text;
    for (const Allowed& channel :
         read_pixel(format_named(order, type), bytes_of(word).data(), {})) {
      text += channel.describe();
    }
    return text;
  };
  using Four = std::array<std::uint8_t, 4>;
  EXPECT_EQ(color("bgra", "unsigned_int8", Four{1, 2, 3, 4}), "3214");
  EXPECT_EQ(color("argb", "unsigned_int8", Four{1, 2, 3, 4}), "2341");
  EXPECT_EQ(color("ra", "unsigned_int8", Four{5, 6}), "5006");
  EXPECT_EQ(color("luminance", "float", 7.0F), "7771");
  EXPECT_EQ(color("intensity", "float", 7.0F), "7777");
  EXPECT_EQ(color("rgb", "unorm_short_565", std::uint16_t{0x07E0}), "0101");
  EXPECT_EQ(color("rgbx", "unorm_short_555", std::uint16_t{0xFC00}), "1001");
  EXPECT_EQ(color("rgb", "unorm_int_101010", 0xC00003FFU), "0011");
  EXPECT_EQ(color("rgba", "unorm_int_101010_2", 0x00000FFCU), "0010");
  EXPECT_EQ(color("abgr", "unorm_int_2_101010_ext", 0xC00003FFU), "1001");
  EXPECT_EQ(color("r", "unsigned_int10x6_ext", std::uint16_t{0x00FF}), "3001");
  EXPECT_EQ(border_color(format_named("rg", "float"))[3].describe(), "1");
  EXPECT_EQ(border_color(format_named("a", "float"))[3].describe(), "0");
}

TEST(Ulp, IsTheSmallerGapAtAPowerOfTwo) {
  EXPECT_EQ(binary32.ulp(1), 0x1p-24);
  EXPECT_EQ(binary32.ulp(-1.5), 0x1p-23);
  EXPECT_EQ(binary32.ulp(0), 0x1p-149);
  EXPECT_EQ(binary16.ulp(0x1p-14), 0x1p-24);
}

}  // namespace
}  // namespace clvet::oracle
