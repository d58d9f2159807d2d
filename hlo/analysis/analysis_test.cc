#include <string>

#include "gtest/gtest.h"
#include "hlo/analysis/dimensions.h"
#include "hlo/analysis/loops.h"
#include "hlo/analysis/reducers.h"
#include "hlo/text/parser.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

class AnalysisTest : public testing::Test {
 protected:
  const Computation& Parse(const std::string& body) {
    const StatusOr<Module*> module = ParseHlo(arena_.CopyText("ENTRY main {" + body + "}"), arena_);
    EXPECT_TRUE(module.ok()) << module.status().message();
    return *(*module)->entry();
  }
  const Computation& Reducer(const std::string& rest) {
    return Parse("a = f32[] parameter(0)  b = f32[] parameter(1) " + rest);
  }

  HeapArena arena_;
};

TEST_F(AnalysisTest, FindsTheOpOfAReducerInEitherOrder) {
  EXPECT_TRUE(ReducesBy(Reducer("ROOT r = f32[] add(a, b)"), Opcode::kAdd));
  EXPECT_TRUE(ReducesBy(Reducer("ROOT r = f32[] subtract(b, a)"), Opcode::kSubtract));
  EXPECT_FALSE(ReducesBy(Reducer("ROOT r = f32[] add(a, b)"), Opcode::kMaximum));
}

TEST_F(AnalysisTest, FindsNoOpInAReducerThatDoesMoreOrLess) {
  EXPECT_EQ(SoleOp(Reducer("ROOT r = f32[] add(a, a)")), nullptr);
  EXPECT_EQ(SoleOp(Reducer("n = f32[] negate(b)  ROOT r = f32[] add(a, n)")), nullptr);
  EXPECT_EQ(SoleOp(Reducer("ROOT r = f32[] clamp(a, b, b)")), nullptr);
  EXPECT_EQ(SoleOp(Reducer("n = f32[] rng(a, b), distribution=rng_normal ROOT r = add(a, b)")),
            nullptr);
}

TEST_F(AnalysisTest, PairsEachResultWithItsOwnParameters) {
  const Computation& reducer = Reducer(R"(c = f32[] parameter(2)  d = f32[] parameter(3)
      sum = add(a, c)  mixed = maximum(b, c)  ROOT r = tuple(sum, mixed))");
  EXPECT_EQ(CombiningOp(reducer, 0), reducer.root()->operand(0));
  EXPECT_EQ(CombiningOp(reducer, 1), nullptr);
  EXPECT_EQ(SoleOp(reducer), nullptr);
}

TEST_F(AnalysisTest, AnElementIsPassedAlongOnlyToItsOwnPlace) {
  const Computation& body = Parse(R"(state = (f32[], f32[]) parameter(0)
      x = f32[] get-tuple-element(state), index=0  ROOT next = tuple(x, x))");
  EXPECT_TRUE(PassesAlong(body, 0));
  EXPECT_FALSE(PassesAlong(body, 1));
  EXPECT_FALSE(PassesAlong(body, 2));
  EXPECT_TRUE(PassesAlong(Parse("ROOT state = (f32[], f32[]) parameter(0)"), 1));
}

TEST_F(AnalysisTest, FindsTheFreeDimensionsOfADot) {
  const Computation& entry = Parse(R"(x = f32[3,2,4] parameter(0)  y = f32[2,5,4,6] parameter(1)
      ROOT z = f32[2,3,5,6] dot(x, y), lhs_batch_dims={1}, rhs_batch_dims={0},
          lhs_contracting_dims={2}, rhs_contracting_dims={2})");
  EXPECT_TRUE(DotSide(*entry.root(), 0).free == Dims{0});
  EXPECT_TRUE(DotSide(*entry.root(), 1).free == Dims({1, 3}));
}

TEST_F(AnalysisTest, RelatesTheDimensionsOfAGather) {
  const Computation& entry = Parse(R"(x = f32[9,4] parameter(0)  i = s32[1,3] parameter(1)
      ROOT y = f32[4,3] gather(x, i), offset_dims={0}, collapsed_slice_dims={0},
          start_index_map={0}, index_vector_dim=0, slice_sizes={1,4})");
  const IndexingDims dims(*entry.root());
  EXPECT_TRUE(dims.BatchDimsOfIndices() == Dims{1});
  EXPECT_TRUE(dims.BatchDimsOfWindows() == Dims{1});
  EXPECT_TRUE(dims.WindowDimsOfOperand() == Dims{1});
}

}  // namespace
}  // namespace picohlo::test
