#include "tools/hardening/chains.h"

#include "gtest/gtest.h"

namespace picohlo::hardening {
namespace {

// A recursion of 7 bytes for each instruction would overflow the stack.
TEST(ChainsTest, EveryKindRunsOnASmallStack) {
  for (const ChainKind& kind : ChainKinds()) {
    EXPECT_EQ(MeasureChain(kind, 10'000).fault, "") << kind.name;
  }
}

TEST(ChainsTest, TenTimesTheLengthTakesAtMostTwelveTimesTheMemory) {
  for (const ChainKind& kind : {ChainKinds().front(), ChainKinds().back()}) {
    const ChainCost longer = MeasureChain(kind, 100'000);
    EXPECT_EQ(longer.fault, "") << kind.name;
    EXPECT_LE(longer.bytes, 12 * MeasureChain(kind, 10'000).bytes) << kind.name;
  }
}

}  // namespace
}  // namespace picohlo::hardening
