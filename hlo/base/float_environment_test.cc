#include "hlo/base/float_environment.h"

#include <cfenv>

#include "gtest/gtest.h"

namespace picohlo {
namespace {

// Volatile, so that it is computed when it is called.
float OnePlusALittle() {
  volatile float little = 1e-10F;
  volatile float sum = 1.0F + little;
  return sum;
}

TEST(FloatEnvironmentTest, RoundsToNearestAndRestoresTheCallersMode) {
  std::fesetround(FE_UPWARD);
  float inside = 0;
  {
    const ScopedFloatEnvironment environment;
    inside = OnePlusALittle();
  }
  const float after = OnePlusALittle();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(inside, 1.0F);
  EXPECT_GT(after, 1.0F);
}

}  // namespace
}  // namespace picohlo
