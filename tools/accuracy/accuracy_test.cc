#include "tools/accuracy/accuracy.h"

#include <gtest/gtest.h>

namespace picohlo::math {
namespace {

TEST(F32MathTest, EveryFunctionKeepsItsDocumentedBound) {
  constexpr uint32_t kStride = 65521;
  for (const MeasuredFunction& function : MeasuredFunctions()) {
    EXPECT_LE(function.max_ulps, 4);
    const WorstError worst = Sweep(function, kStride);
    EXPECT_LE(worst.ulps, function.max_ulps)
        << Name(function.opcode) << " of " << worst.a << ", " << worst.b;
  }
}

}  // namespace
}  // namespace picohlo::math
