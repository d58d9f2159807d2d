#include "passes/batch_norm_expansion.h"
#include "passes/constant_folding.h"
#include "passes/f32_constant_folding.h"
#include "passes/tests/pass_test.h"
#include "passes/weight_folding.h"

namespace picohlo::test {
namespace {

class ConstantFoldingTest : public PassTest {
 protected:
  ConstantFoldingTest() : PassTest({kConstantFolding}) {}
};

TEST_F(ConstantFoldingTest, FoldsThroughBroadcastsAndIotas) {
  ExpectRewrite(R"(
    c = f32[] constant(2)
    b = f32[3] broadcast(c), dimensions={}
    i = f32[3] iota(), iota_dimension=0
    m = f32[3] multiply(b, i)
    ROOT r = f32[] reduce(m, c), dimensions={0}, to_apply=sum)",
                "ROOT z = f32[] constant(8)");
}

TEST_F(ConstantFoldingTest, FoldsOpsWithSeveralResults) {
  ExpectRewrite(R"(
    c = f32[4] constant({1, 7, 3, 5})
    t = (f32[2], s32[2]) topk(c), k=2
    i = s32[2] get-tuple-element(t), index=1
    ROOT n = s32[2] negate(i))",
                "ROOT z = s32[2] constant({-1, -3})");
}

TEST_F(ConstantFoldingTest, WidensAVectorOfHalvesButNoMatrixOrBytes) {
  weight_count_ = 1;
  const Module* module = Rewrite("w = f16[300] parameter(0)  ROOT v = f32[300] convert(w)");
  ASSERT_NE(module, nullptr);
  EXPECT_TRUE(module->entry()->root()->Is(Opcode::kConstant));
  ExpectUnchanged("w = f16[30,10] parameter(0)  ROOT v = f32[30,10] convert(w)");
  ExpectUnchanged("w = s8[300] parameter(0)  ROOT v = f32[300] convert(w)");
}

TEST_F(ConstantFoldingTest, FoldsChannelVectors) {
  weight_count_ = 1;
  const Module* module = Rewrite(R"(
    w = bf16[2048] parameter(0)
    v = f32[2048] convert(w)
    c = f32[] constant(0.001)
    e = f32[2048] broadcast(c), dimensions={}
    a = f32[2048] add(v, e)
    ROOT r = f32[2048] rsqrt(a))");
  ASSERT_NE(module, nullptr);
  EXPECT_TRUE(module->entry()->root()->Is(Opcode::kConstant));
}

class F32FoldingTest : public PassTest {
 protected:
  F32FoldingTest() : PassTest({kF32ConstantFolding}) {}
};

TEST_F(F32FoldingTest, FoldsArithmeticToTheEvaluatorsValues) {
  weight_count_ = 2;
  for (const std::string op : {"add(a, b)", "subtract(a, b)", "multiply(a, b)", "divide(a, b)",
                               "negate(a)", "sqrt(a)", "rsqrt(b)"}) {
    const Module* module = Rewrite(R"(
      v = f32[24] parameter(0)
      w = f32[2,4] parameter(1)
      a = f32[2,3,4] reshape(v)
      b = f32[2,3,4] broadcast(w), dimensions={0,2}
      ROOT r = f32[2,3,4] )" + op);
    ASSERT_NE(module, nullptr);
    EXPECT_TRUE(module->entry()->root()->Is(Opcode::kConstant)) << op;
  }
}

TEST_F(F32FoldingTest, LeavesOtherOpsAndTypes) {
  ExpectUnchanged("c = f32[] constant(2)\n ROOT e = f32[] exponential(c)");
  ExpectUnchanged("c = s32[] constant(2)\n ROOT s = s32[] add(c, c)");
}

TEST_F(ConstantFoldingTest, MakesNothingLarge) {
  ExpectUnchanged(R"(
    c = f32[] constant(2)
    ROOT b = f32[4] broadcast(c), dimensions={})");
  ExpectUnchanged(R"(
    i = s32[1000] iota(), iota_dimension=0
    ROOT n = s32[1000] negate(i))");
  ExpectUnchanged(R"(
    c = f32[] constant(2)
    c2 = f32[2] constant({1, 2})
    ROOT p = f32[1000] pad(c2, c), padding=0_998)");
}

TEST_F(ConstantFoldingTest, LeavesWeightsAlone) {
  weight_count_ = 1;
  ExpectUnchanged(R"(
    w = s8[30,20] parameter(0)
    ROOT c = f32[30,20] convert(w))");
  ExpectUnchanged(R"(
    w = f32[30,20] parameter(0)
    ROOT t = f32[20,30] transpose(w), dimensions={1,0})");
  ExpectUnchanged(R"(
    w = f32[30,20] parameter(0)
    c = f32[] constant(2)
    s = f32[30,20] broadcast(c), dimensions={}
    ROOT m = f32[30,20] multiply(w, s))");
  ExpectUnchanged(R"(
    w = f32[300,200] parameter(0)
    c = f32[] constant(0)
    ROOT r = f32[] reduce(w, c), dimensions={0,1}, to_apply=sum)");
}

TEST_F(ConstantFoldingTest, LeavesEffectsAndDeviceIdsAlone) {
  ExpectUnchanged(R"(
    c = f32[] constant(1)
    ROOT r = f32[2] rng(c, c), distribution=rng_normal)");
  ExpectUnchanged("ROOT p = u32[] partition-id()");
}

TEST_F(ConstantFoldingTest, RefusesHugeWork) {
  ExpectUnchanged(R"(
    c = f32[] constant(1)
    b = f32[1000000,1000000] broadcast(c), dimensions={}
    ROOT r = f32[] reduce(b, c), dimensions={0,1}, to_apply=sum)");
  ExpectUnchanged(R"(
    c = f32[] constant(1)
    v = f32[1] constant({1})
    ROOT r = f32[1] reduce-window(v, c), window={size=1000000001 pad=0_1000000000}, to_apply=sum)");
}

TEST_F(ConstantFoldingTest, StopsWhenItsBudgetIsSpent) {
  std::string text = "i = f32[30000] iota(), iota_dimension=0\nr0 = f32[] constant(0)\n";
  for (int i = 1; i <= 100; ++i) {
    text += arrays::Concat(
        {"r", i, " = f32[] reduce(i, r", i - 1, "), dimensions={0}, to_apply=max\n"});
  }
  Module* module = Parse(text);
  ASSERT_NE(module, nullptr);
  ASSERT_TRUE(FoldConstants(*module).ok());
  EXPECT_GT(Count(*module, Opcode::kReduce), 90);
  EXPECT_LT(Count(*module, Opcode::kReduce), 100);
}

class WeightFoldingTest : public PassTest {
 protected:
  WeightFoldingTest() : PassTest({kWeightFolding}) {
    weight_count_ = 1;
    values_ = arrays::Values::kSmallIntegers;
    tolerance_ = {};
  }
};

TEST_F(WeightFoldingTest, FoldsBatchNormIntoADot) {
  ExpectRewrite(R"(
    w = f32[3,2] parameter(0)
    x = f32[4,3] parameter(1)
    d = f32[4,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    mean = f32[2] constant({1, 2})
    means = f32[4,2] broadcast(mean), dimensions={1}
    scale = f32[2] constant({2, -4})
    scales = f32[4,2] broadcast(scale), dimensions={1}
    offset = f32[2] constant({3, 5})
    offsets = f32[4,2] broadcast(offset), dimensions={1}
    a = f32[4,2] subtract(d, means)
    b = f32[4,2] multiply(scales, a)
    ROOT c = f32[4,2] add(b, offsets))",
                R"(
    e = f32[4,2] multiply(d, scales)
    shift = f32[2] constant({1, 13})
    shifts = f32[4,2] broadcast(shift), dimensions={1}
    ROOT z = f32[4,2] add(e, shifts))");
}

TEST_F(WeightFoldingTest, FoldsIntoWidenedHalvesButNotIntoRoundedIntegers) {
  weight_count_ = 0;
  const auto layer = [](const std::string& narrow, const std::string& divisor) {
    return "stored = f32[2,2] constant({{1.5, 2.5}, {-3.5, 4.5}})\nnarrow = " + narrow +
           "[2,2] convert(stored)\nc = f32[2] constant({2, " + divisor + R"(})
      w = f32[2,2] convert(narrow)
      x = f32[2] parameter(0)
      d = f32[2] dot(x, w), lhs_contracting_dims={0}, rhs_contracting_dims={0}
      ROOT q = divide(d, c))";
  };
  ExpectRewrite(layer("bf16", "8"),
                "factor = f32[2] constant({0.5, 0.125})  ROOT z = multiply(d, factor)");
  // Its sums may be exact multiples of 3, whose quotients a product would miss.
  ExpectUnchanged(layer("s8", "3"));
}

TEST_F(WeightFoldingTest, FoldsIntoTransposedWeightsOnTheLeft) {
  ExpectRewrite(R"(
    w = f32[3,2] parameter(0)
    x = f32[3] parameter(1)
    t = f32[2,3] transpose(w), dimensions={1,0}
    d = f32[2] dot(t, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    c = f32[2] constant({2, 8})
    q = f32[2] divide(d, c)
    ROOT r = f32[2] subtract(c, q))",
                R"(
    factor = f32[2] constant({-0.5, -0.125})
    p = f32[2] dot(w, x), lhs_contracting_dims={0}, rhs_contracting_dims={0}
    e = f32[2] multiply(p, factor)
    ROOT z = f32[2] add(e, c))");
}

TEST_F(WeightFoldingTest, FoldsIntoAGroupedConvolution) {
  ExpectRewrite(R"(
    w = f32[2,1,3] parameter(0)
    x = f32[1,2,4] parameter(1)
    c = f32[1,2,2] convolution(x, w), window={size=3}, dim_labels=bf0_oi0->bf0, feature_group_count=2
    scale = f32[2] constant({2, 3})
    scales = f32[1,2,2] broadcast(scale), dimensions={1}
    m = f32[1,2,2] multiply(c, scales)
    ROOT n = f32[1,2,2] multiply(m, scales))",
                R"(
    square = f32[2] constant({4, 9})
    squares = f32[1,2,2] broadcast(square), dimensions={1}
    ROOT z = f32[1,2,2] multiply(c, squares))");
}

TEST_F(WeightFoldingTest, LeavesAScaleOnTheWeightsWhereItIs) {
  ExpectRewrite(R"(
    w = f32[3,2] parameter(0)
    x = f32[4,3] parameter(1)
    gain = f32[2] constant({2, 3})
    gains = f32[3,2] broadcast(gain), dimensions={1}
    u = f32[3,2] multiply(gains, w)
    d = f32[4,2] dot(x, u), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    scale = f32[2] constant({2, 8})
    scales = f32[4,2] broadcast(scale), dimensions={1}
    ROOT m = f32[4,2] divide(d, scales))",
                R"(
    factor = f32[2] constant({0.5, 0.125})
    factors = f32[4,2] broadcast(factor), dimensions={1}
    ROOT z = f32[4,2] multiply(d, factors))");
}

TEST_F(WeightFoldingTest, KeepsALoneBias) {
  ExpectUnchanged(R"(
    w = f32[3,2] parameter(0)
    x = f32[4,3] parameter(1)
    d = f32[4,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    offset = f32[2] constant({3, 5})
    offsets = f32[4,2] broadcast(offset), dimensions={1}
    ROOT c = f32[4,2] add(d, offsets))");
}

TEST_F(WeightFoldingTest, KeepsAScaleThatIsNotFinite) {
  ExpectUnchanged(R"(
    w = f32[3,2] parameter(0)
    x = f32[4,3] parameter(1)
    d = f32[4,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    scale = f32[2] constant({2, inf})
    scales = f32[4,2] broadcast(scale), dimensions={1}
    m = f32[4,2] multiply(d, scales)
    ROOT c = f32[4,2] multiply(m, scales))");
  ExpectUnchanged(R"(
    w = f32[3,2] parameter(0)
    x = f32[4,3] parameter(1)
    d = f32[4,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    scale = f32[2] constant({2, 0})
    scales = f32[4,2] broadcast(scale), dimensions={1}
    ROOT c = f32[4,2] divide(d, scales))");
}

TEST_F(WeightFoldingTest, KeepsAResultWithAnotherUse) {
  ExpectUnchanged(R"(
    w = f32[3,2] parameter(0)
    x = f32[4,3] parameter(1)
    d = f32[4,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    scale = f32[2] constant({2, 3})
    scales = f32[4,2] broadcast(scale), dimensions={1}
    m = f32[4,2] subtract(d, scales)
    ROOT c = f32[4,2] add(m, d))");
}

TEST_F(WeightFoldingTest, KeepsAScaleOfRows) {
  ExpectUnchanged(R"(
    w = f32[3,2] parameter(0)
    x = f32[4,3] parameter(1)
    d = f32[4,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    c = f32[4] constant({1, 2, 4, 8})
    s = f32[4,2] broadcast(c), dimensions={0}
    ROOT m = f32[4,2] divide(d, s))");
}

TEST_F(WeightFoldingTest, KeepsNarrowFloats) {
  ExpectUnchanged(R"(
    w = bf16[3,2] parameter(0)
    x = bf16[4,3] parameter(1)
    d = bf16[4,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    scale = bf16[2] constant({2, 3})
    scales = bf16[4,2] broadcast(scale), dimensions={1}
    ROOT m = bf16[4,2] subtract(d, scales))");
}

class BatchNormTest : public PassTest {
 protected:
  BatchNormTest() : PassTest({kBatchNormExpansion}) {
    values_ = arrays::Values::kModerate;
    tolerance_ = {.relative = 1e-5, .of_largest = 1e-5};
  }
};

TEST_F(BatchNormTest, ExpandsInference) {
  const Module* module = Rewrite(R"(
    x = f32[4,3,5] parameter(0)
    a = f32[3] parameter(1)
    b = f32[3] parameter(2)
    c = f32[3] parameter(3)
    v = f32[3] abs(c)
    ROOT y = f32[4,3,5] batch-norm-inference(x, a, b, c, v), epsilon=0.01, feature_index=1)");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kBatchNormInference), 0);
}

TEST_F(BatchNormTest, RoundsNarrowTypesOnce) {
  tolerance_ = {};
  const Module* module = Rewrite(R"(
    x = bf16[4,3,5] parameter(0)
    a = bf16[3] parameter(1)
    b = bf16[3] parameter(2)
    c = bf16[3] parameter(3)
    v = bf16[3] abs(c)
    ROOT y = bf16[4,3,5] batch-norm-inference(x, a, b, c, v), epsilon=0.01, feature_index=1)");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kBatchNormInference), 0);
}

TEST_F(BatchNormTest, ExpandsTraining) {
  const Module* module = Rewrite(R"(
    x = f32[4,3,5] parameter(0)
    a = f32[3] parameter(1)
    b = f32[3] parameter(2)
    c = f32[3] parameter(3)
    v = f32[3] abs(c)
    ROOT y = (f32[4,3,5], f32[3], f32[3]) batch-norm-training(x, a, b), epsilon=0.01, feature_index=1)");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kBatchNormTraining), 0);
}

TEST_F(BatchNormTest, ExpandsTheGradient) {
  const Module* module = Rewrite(R"(
    x = f32[4,3,5] parameter(0)
    a = f32[3] parameter(1)
    b = f32[3] parameter(2)
    c = f32[3] parameter(3)
    v = f32[3] abs(c)
    g = f32[4,3,5] parameter(4)
    ROOT y = (f32[4,3,5], f32[3], f32[3]) batch-norm-grad(x, a, b, v, g), epsilon=0.01, feature_index=1)");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kBatchNormGrad), 0);
}

}  // namespace
}  // namespace picohlo::test
