#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <complex>
#include <numbers>

#include "interp/math/scalar.h"
#include "tools/arrays/random.h"

namespace picohlo::math {
namespace {

constexpr float kInf = INFINITY;

TEST(F32MathTest, LimitsAndFixedPointsAreExact) {
  EXPECT_EQ(Exp(0.0f), 1);
  EXPECT_EQ(Exp(-kInf), 0);
  EXPECT_EQ(Exp(-1e9f), 0);
  EXPECT_EQ(Exp(88.73f), kInf);
  EXPECT_LT(Exp(88.72f), kInf);
  EXPECT_EQ(Expm1(-kInf), -1);
  EXPECT_EQ(Expm1(kInf), kInf);
  EXPECT_EQ(Log(1.0f), 0);
  EXPECT_EQ(Log(0.0f), -kInf);
  EXPECT_EQ(Log(kInf), kInf);
  EXPECT_EQ(Log1p(-1.0f), -kInf);
  EXPECT_EQ(Logistic(-kInf), 0);
  EXPECT_EQ(Logistic(0.0f), 0.5f);
  EXPECT_EQ(Logistic(kInf), 1);
  EXPECT_EQ(Tanh(-kInf), -1);
  EXPECT_EQ(Erf(0.0f), 0);
  EXPECT_EQ(Erf(kInf), 1);
  EXPECT_EQ(Sin(0.0f), 0);
  EXPECT_EQ(Cos(0.0f), 1);
  EXPECT_EQ(Sin(std::numbers::pi_v<float> / 2), 1);
  EXPECT_EQ(Cos(std::numbers::pi_v<float>), -1);
  EXPECT_EQ(Rsqrt(-0.0f), -kInf);
  EXPECT_EQ(Cbrt(-27.0f), -3);
  EXPECT_EQ(Power(10.0f, 7.0f), 1e7f);
  EXPECT_EQ(Power(-2.0f, -149.0f), -FLT_TRUE_MIN);
}

TEST(F32MathTest, BoundedFunctionsStayWithinOne) {
  for (int i = 0; i < 20000; ++i) {
    const float x = static_cast<float>(i) / 1000;
    ASSERT_LE(Tanh(x), 1) << x;
    ASSERT_LE(Erf(x), 1) << x;
    ASSERT_LE(Logistic(x), 1) << x;
    ASSERT_LE(Exp(-x * x), 1) << x;
    ASSERT_LE(Sin(1.57f + x / 10000), 1) << x;
  }
}

TEST(F32MathTest, SineAndCosineAreAccurateNearTheirZeros) {
  for (int n = 1; n < 50000; ++n) {
    const auto x = static_cast<float>(n * std::numbers::pi / 2);
    const double exact = n % 2 == 0 ? std::sin(double{x}) : std::cos(double{x});
    ASSERT_NEAR((n % 2 == 0 ? Sin(x) : Cos(x)) / exact, 1, 2 * FLT_EPSILON) << x;
  }
}

TEST(ReducePrecisionTest, RoundsToEvenThenOverflowsOrFlushes) {
  EXPECT_EQ(ReducePrecision(1.25f, 8, 1), 1);
  EXPECT_EQ(ReducePrecision(1.75f, 8, 1), 2);
  EXPECT_EQ(ReducePrecision(65519.0f, 5, 10), 65504);
  EXPECT_EQ(ReducePrecision(-65520.0, 5, 10), -kInf);
  EXPECT_EQ(ReducePrecision(0x1p-14, 5, 10), 0x1p-14);
  EXPECT_EQ(ReducePrecision(0x1.8p-15f, 5, 10), 0);
  EXPECT_TRUE(std::signbit(ReducePrecision(-0x1p-15f, 5, 10)));
  EXPECT_EQ(ReducePrecision(FLT_TRUE_MIN, 8, 23), FLT_TRUE_MIN);
  EXPECT_TRUE(std::isnan(ReducePrecision(NAN, 2, 0)));
}

using Wide = std::complex<long double>;

void ExpectClose(C128 got, Wide want, double ulps = 8) {
  EXPECT_LE(std::abs(Wide(got.re, got.im) - want), ulps * DBL_EPSILON * std::abs(want))
      << got.re << " + " << got.im << "i is not " << want;
}

TEST(ComplexMathTest, FunctionsMatchTheirDefinitionsInLongDouble) {
  arrays::Random random(1);
  const auto draw = [&] { return C128{6 * random.Fraction() - 3, 6 * random.Fraction() - 3}; };
  const Wide one = 1;
  const Wide i(0, 1);
  for (int trial = 0; trial < 100; ++trial) {
    const C128 a = draw();
    const C128 b = draw();
    const Wide x(a.re, a.im);
    const Wide y(b.re, b.im);
    ExpectClose(Acos(a), std::acos(x));
    ExpectClose(Acosh(a), std::acosh(x));
    ExpectClose(Asin(a), std::asin(x));
    ExpectClose(Asinh(a), std::asinh(x));
    ExpectClose(Atanh(a), std::atanh(x));
    ExpectClose(Cbrt(a), std::exp(std::log(x) / 3.0L));
    ExpectClose(Cos(a), std::cos(x));
    ExpectClose(Cosh(a), std::cosh(x));
    ExpectClose(Exp(a), std::exp(x));
    ExpectClose(Expm1(a), std::exp(x) - one);
    ExpectClose(Log(a), std::log(x));
    ExpectClose(Log1p(a), std::log(one + x));
    ExpectClose(Logistic(a), one / (one + std::exp(-x)));
    ExpectClose(Rsqrt(a), one / std::sqrt(x));
    ExpectClose(Sign(a), x / std::abs(x));
    ExpectClose(Sin(a), std::sin(x));
    ExpectClose(Sinh(a), std::sinh(x));
    ExpectClose(Sqrt(a), std::sqrt(x));
    ExpectClose(Tan(a), std::tan(x));
    ExpectClose(Tanh(a), std::tanh(x));
    ExpectClose(Multiply(a, b), x * y);
    ExpectClose(Divide(a, b), x / y);
    ExpectClose(Power(a, b), std::pow(x, y), 16);
    ExpectClose(Atan2(a, b), -i * std::log((y + i * x) / std::sqrt(x * x + y * y)), 16);
  }
}

TEST(ComplexMathTest, NothingCancelsNearZeroOrOverflowsOnTheWay) {
  ExpectClose(Expm1(C128{1e-30, -2e-30}), {1e-30, -2e-30});
  ExpectClose(Log1p(C128{1e-30, -2e-30}), {1e-30, -2e-30});
  ExpectClose(Divide(C128{1e300, 1e300}, C128{1e300, -1e300}), {0, 1});
  ExpectClose(Sign(C128{DBL_MAX, -DBL_MAX}), Wide(1, -1) / std::sqrt(2.0L));
  ExpectClose(Logistic(C128{1000, 1}), 1);
  ExpectClose(Logistic(C128{-1000, 1}), 0);
  EXPECT_EQ(Abs(C64{0x3p100f, 0x4p100f}), 0x5p100f);
}

TEST(ComplexMathTest, ZerosAndBranchCuts) {
  ExpectClose(Power(C128{0, 0}, C128{0, 0}), 1);
  ExpectClose(Power(C128{0, 0}, C128{2, 1}), 0);
  ExpectClose(Power(C128{1, 0}, C128{NAN, 1}), 1);
  ExpectClose(Sign(C128{0, 0}), 0);
  ExpectClose(Rsqrt(C128{kInf, 1}), 0);
  ExpectClose(Sqrt(C128{-4, -0.0}), {0, -2});
  EXPECT_EQ(Log1p(C64{-1, 0}).re, -kInf);
  EXPECT_EQ(Divide(C64{1, 0}, C64{0, 0}).re, kInf);
}

}  // namespace
}  // namespace picohlo::math
