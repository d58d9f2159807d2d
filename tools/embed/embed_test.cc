#include <gtest/gtest.h>

#include "picohlo.hpp"
#include "tools/embed/net.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

TEST(EmbedTest, AnArtifactAndItsNamedArraysCompile) {
  test::HeapArena scratch;
  test::HeapArena persistent;
  const StatusOr<const Program*> program = Compile(
      kArtifact, {.named_weights = kWeights, .example_inputs = kInputs}, scratch, persistent);
  ASSERT_TRUE(program.ok()) << program.status().message();
  int32_t best[3];
  float logits[3][8];
  const Status status =
      (*program)->Run(*MatchInputs(**program, kInputs, persistent),
                      {{best, sizeof(best)}, {logits, sizeof(logits)}}, scratch.Release());
  ASSERT_TRUE(status.ok()) << status.message();
  ASSERT_EQ(kExpected[0].name, "logits");
  for (int i = 0; i < 3 * 8; ++i) {
    EXPECT_NEAR(logits[i / 8][i % 8],
                Literal(Shape::Scalar(ElementType::kF32), kExpected[0].data).GetDouble(i), 2e-5);
  }
}

}  // namespace
}  // namespace picohlo
