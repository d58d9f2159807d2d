#include "tools/hardening/chains.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/base/limits.h"

namespace picohlo::hardening {
namespace {

// A recursion of 7 bytes for each instruction would overflow the stack.
TEST(ChainsTest, EveryKindRunsOnASmallStack) {
  for (const ChainKind& kind : ChainKinds()) {
    EXPECT_EQ(MeasureChain(kind, 10'000).fault, "") << kind.name;
  }
}

// Of all nesting, this takes the most stack for each level. docs/limits.md gives the bound.
TEST(ChainsTest, ReducersNestedToTheLimitRunOn128KiBOfStack) {
  const std::string head = " { a = f32[] parameter(0)  b = f32[] parameter(1)  ";
  ChainKind kind = {.callees = "r1" + head + "c = maximum(a, b) }\n"};
  for (int i = 2; i < kMaxCallDepth; ++i) {
    kind.callees += "r" + std::to_string(i) + head;
    kind.callees += "c = f32[1] reshape(a)  d = reduce(c, b), dimensions={0}, to_apply=r";
    kind.callees += std::to_string(i - 1) + " }\n";
  }
  kind.link = "h# = reduce(<, low), dimensions={1}, to_apply=r" +
              std::to_string(kMaxCallDepth - 1) + "  > = f32[4,4] broadcast(h#), dimensions={1}\n";
  EXPECT_EQ(MeasureChain(kind, 2, 128).fault, "");
}

TEST(ChainsTest, TenTimesTheLengthTakesAtMostTwelveTimesTheMemory) {
  for (const ChainKind& kind : ChainKinds()) {
    // The others are in "mixed", and alone take too long.
    if (kind.name != "elementwise" && kind.name != "loops" && kind.name != "mixed") continue;
    const ChainCost longer = MeasureChain(kind, 100'000);
    EXPECT_EQ(longer.fault, "") << kind.name;
    EXPECT_LE(longer.bytes, 12 * MeasureChain(kind, 10'000).bytes) << kind.name;
  }
}

}  // namespace
}  // namespace picohlo::hardening
