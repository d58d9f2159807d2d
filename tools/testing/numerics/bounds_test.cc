// The bounds must admit an honest result, and refuse each kind of wrong one.
#include "tools/testing/numerics/bounds.h"

#include <cmath>
#include <vector>

#include "gtest/gtest.h"

namespace picohlo::test::numerics {
namespace {

using enum ElementType;
using Numbers = std::vector<double>;

bool Admits(const Ball& ball, const Numbers& numbers) {
  return !Outside(Array(ball.center.type, numbers), ball);
}

Ball RowSums(ElementType type, int64_t rows, const Numbers& numbers) {
  Writer w(0, Theme::kNormal);
  const Value x = w.Input(type, {rows, std::ssize(numbers) / rows}, numbers);
  return Enclose(w.Finish(w.Reduce("add", x, {1})), false);
}

TEST(Bounds, AdmitABlockedSumAndRefuseARunningOne) {
  constexpr int kBlock = 512;
  float running = 0;
  float blocked = 0;
  for (int i = 0; i < kBlock; ++i) {
    float block = 0;
    for (int j = 0; j < kBlock; ++j) {
      running += 0.8F;
      block += 0.8F;
    }
    blocked += block;
  }
  const Ball sum = RowSums(kF32, 1, Numbers(size_t{kBlock} * kBlock, 0.8));
  EXPECT_TRUE(Admits(sum, {blocked}));
  EXPECT_FALSE(Admits(sum, {running}));
}

TEST(Bounds, GiveANarrowSumOneRounding) {
  const Ball sum = RowSums(kBf16, 1, Numbers(1024, 0.5));
  EXPECT_TRUE(Admits(sum, {516}));
  EXPECT_FALSE(Admits(sum, {520}));
}

TEST(Bounds, JudgeEachElementByItsOwnTerms) {
  const Ball sums = RowSums(kF32, 4, {1e20, -1e20, 0.5, 0.25, 0, 0, NAN, 1});
  EXPECT_TRUE(Admits(sums, {1e12, 0.75, 0, NAN}));
  EXPECT_FALSE(Admits(sums, {0, 0.75001, 0, NAN}));
  EXPECT_FALSE(Admits(sums, {0, 0.75, 1e-44, NAN}));
  EXPECT_FALSE(Admits(sums, {0, NAN, 0, NAN}));
  EXPECT_FALSE(Admits(sums, {0, 0.75, 0, 1}));
}

TEST(Bounds, AllowOverflowOnlyWhereTheMagnitudesOverflow) {
  const Ball sums = RowSums(kF32, 2, {3e38, -3e38, 1e38, -1e38});
  EXPECT_TRUE(Admits(sums, {INFINITY, 0}));
  EXPECT_FALSE(Admits(sums, {0, INFINITY}));
}

TEST(Bounds, KeepTheRoundingAheadOfABarrier) {
  Writer w(0, Theme::kNormal);
  const Value sum = w.Reduce("add", w.Input(kF32, {2}, {2, 0.4}), {0});
  const Value kept = w.Apply("opt-barrier", {w.With("add", sum, "12582912")});
  const Ball rounded = Enclose(w.Finish(w.With("subtract", kept, "12582912")), false);
  EXPECT_TRUE(Admits(rounded, {2}));
  EXPECT_FALSE(Admits(rounded, {2.4}));
}

}  // namespace
}  // namespace picohlo::test::numerics
