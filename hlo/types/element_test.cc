#include "hlo/types/element.h"

#include <bit>
#include <cmath>
#include <limits>

#include "gtest/gtest.h"

namespace picohlo {
namespace {

using enum ElementType;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct SmallFloat {
  ElementType type;
  double least_positive;
  double largest;
  int nans;
  int infinities;
};

constexpr SmallFloat kSmallFloats[] = {
    {kF4E2M1Fn, 0.5, 6, 0, 0},
    {kF6E2M3Fn, 0.125, 7.5, 0, 0},
    {kF6E3M2Fn, 0.0625, 28, 0, 0},
    {kF8E3M4, 0x1p-6, 15.5, 30, 2},
    {kF8E4M3, 0x1p-9, 240, 14, 2},
    {kF8E4M3Fn, 0x1p-9, 448, 2, 0},
    {kF8E4M3Fnuz, 0x1p-10, 240, 1, 0},
    {kF8E4M3B11Fnuz, 0x1p-13, 30, 1, 0},
    {kF8E5M2, 0x1p-16, 57344, 6, 2},
    {kF8E5M2Fnuz, 0x1p-17, 57344, 1, 0},
    {kF8E8M0Fnu, 0x1p-127, 0x1p127, 1, 0},
    {kF16, 0x1p-24, 65504, 2046, 2},
    {kBf16, 0x1p-133, 0x1.fep127, 254, 2},
};

double Rounded(ElementType type, double value) {
  return DecodeFloat(type, EncodeFloat(type, value));
}

TEST(ElementTest, EveryCodeOfEverySmallFloatDecodesAndEncodesBack) {
  for (const SmallFloat& expected : kSmallFloats) {
    SCOPED_TRACE(Name(expected.type));
    SmallFloat found = {expected.type, kInfinity, 0, 0, 0};
    for (uint64_t code = 0; code >> BitWidth(found.type) == 0; ++code) {
      const double value = DecodeFloat(found.type, code);
      if (std::isnan(value)) {
        ++found.nans;
        ASSERT_TRUE(std::isnan(Rounded(found.type, value))) << code;
        continue;
      }
      ASSERT_EQ(EncodeFloat(found.type, value), code);
      found.infinities += std::isinf(value) ? 1 : 0;
      if (std::isfinite(value)) found.largest = std::fmax(found.largest, value);
      if (value > 0) found.least_positive = std::fmin(found.least_positive, value);
    }
    EXPECT_EQ(found.least_positive, expected.least_positive);
    EXPECT_EQ(found.largest, expected.largest);
    EXPECT_EQ(found.nans, expected.nans);
    EXPECT_EQ(found.infinities, expected.infinities);
  }
}

TEST(ElementTest, RoundsToTheNearestCodeWithTiesToEven) {
  for (const SmallFloat& small : kSmallFloats) {
    SCOPED_TRACE(Name(small.type));
    for (uint64_t code = 0; DecodeFloat(small.type, code) < small.largest; ++code) {
      const double middle = (DecodeFloat(small.type, code) + DecodeFloat(small.type, code + 1)) / 2;
      ASSERT_EQ(EncodeFloat(small.type, std::nextafter(middle, 0.0)), code);
      ASSERT_EQ(EncodeFloat(small.type, std::nextafter(middle, kInfinity)), code + 1);
      // With no mantissa, the significand of the lower neighbour is always the odd 1.
      const uint64_t even = small.type == kF8E8M0Fnu ? code + 1 : code + code % 2;
      ASSERT_EQ(EncodeFloat(small.type, middle), even);
    }
  }
}

TEST(ElementTest, OverflowGivesInfinityElseNanElseTheLargest) {
  for (const SmallFloat& small : kSmallFloats) {
    for (const double huge : {small.largest * 2, 1e300, kInfinity}) {
      const double rounded = Rounded(small.type, huge);
      if (small.infinities == 0 && small.nans > 0) {
        EXPECT_TRUE(std::isnan(rounded)) << Name(small.type);
      } else {
        EXPECT_EQ(rounded, small.infinities > 0 ? kInfinity : small.largest) << Name(small.type);
      }
    }
  }
}

TEST(ElementTest, UnderflowKeepsTheSignWhereThereIsAMinusZero) {
  EXPECT_EQ(EncodeFloat(kF16, -1e-310), 0x8000);
  EXPECT_EQ(EncodeFloat(kF8E4M3Fnuz, -1e-30), 0);
  EXPECT_EQ(Rounded(kF4E2M1Fn, std::nan("")), 0);
  EXPECT_EQ(EncodeFloat(kF4E2M1Fn, std::nan("")), EncodeFloat(kF4E2M1Fn, -std::nan("")));
  EXPECT_TRUE(std::isnan(Rounded(kF8E8M0Fnu, -1)));
}

TEST(ElementTest, Bf16IsTheTopOfAnF32) {
  for (uint32_t code = 0; code <= 0x7f80; ++code) {
    ASSERT_EQ(DecodeFloat(kBf16, code), std::bit_cast<float>(code << 16));
  }
}

TEST(ElementTest, IntegersWrapAndExtendAtAnyAddress) {
  unsigned char bytes[10] = {};
  StoreDouble(kS4, -3, bytes + 1);
  EXPECT_EQ(bytes[1], 13);
  EXPECT_EQ(bytes[2], 0);
  EXPECT_EQ(LoadInteger(kS4, bytes + 1), -3);
  EXPECT_EQ(LoadInteger(kU2, bytes + 1), 1);
  EXPECT_EQ(LoadInteger(kPred, bytes + 1), 1);
  StoreBits(kU64, UINT64_MAX, bytes + 1);
  EXPECT_EQ(LoadInteger(kU64, bytes + 1), -1);
  EXPECT_EQ(LoadIndex(kU64, bytes + 1), INT64_MAX);
  EXPECT_EQ(LoadIndex(kS64, bytes + 1), -1);
  EXPECT_EQ(LoadAsDouble(kU64, bytes + 1), 0x1p64);
}

TEST(ElementTest, AStoredComplexNumberIsReal) {
  double parts[] = {1, 1};
  StoreDouble(kC128, 2.5, parts);
  EXPECT_EQ(LoadAsDouble(kC128, parts), 2.5);
  EXPECT_EQ(parts[1], 0);
}

TEST(ElementTest, KnowsTheExtremes) {
  EXPECT_EQ(HighestBits(kPred), 1);
  EXPECT_EQ(HighestBits(kU64), UINT64_MAX);
  EXPECT_EQ(LowestBits(kU8), 0);
  EXPECT_EQ(LowestBits(kS2), 2);
  EXPECT_EQ(DecodeFloat(kF64, LowestBits(kF64)), -kInfinity);
  EXPECT_EQ(DecodeFloat(kF8E4M3Fn, LowestBits(kF8E4M3Fn)), -448);
  EXPECT_EQ(DecodeFloat(kF8E8M0Fnu, LowestBits(kF8E8M0Fnu)), 0x1p-127);
}

TEST(ElementTypeTest, NamesAndComputeTypes) {
  for (int i = 0; i < static_cast<int>(kTuple); ++i) {
    const auto type = static_cast<ElementType>(i);
    EXPECT_EQ(ElementTypeNamed(Name(type)), type);
  }
  EXPECT_EQ(ElementTypeNamed("tuple"), kInvalid);
  EXPECT_EQ(ComputeType(kPred), kU32);
  EXPECT_EQ(ComputeType(kS4), kS32);
  EXPECT_EQ(ComputeType(kF8E5M2), kF32);
  EXPECT_EQ(ComputeType(kC64), kC64);
}

}  // namespace
}  // namespace picohlo
