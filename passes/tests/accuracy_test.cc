// What the standard passes must leave alone, lest a result lose accuracy.
#include <string>

#include "passes/standard.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

class AccuracyTest : public PassTest {
 protected:
  AccuracyTest() : PassTest(StandardPasses()) {
    values_ = arrays::Values::kSmallIntegers;
    tolerance_ = {.absolute = 1e-5, .relative = 1e-5};
  }

  // A dense layer, and then steps such as {"subtract", "3"}. Its weights are `weight` and 0.
  static std::string Layer(const std::string& weight,
                           const std::vector<std::pair<std::string, std::string>>& steps,
                           const std::string& attributes = "") {
    std::string text = "x = f32[4,2] parameter(0)\nw = f32[2,2] constant({{" + weight +
                       ", 0}, {0, " + weight + "}})\nv0 = dot(x, w), lhs_contracting_dims={1}, " +
                       "rhs_contracting_dims={0}" + attributes;
    for (int i = 0; const auto& [op, number] : steps) {
      text += arrays::Concat({"\nc", i, " = f32[] constant(", number.c_str(), ")\nb", i,
                              " = f32[4,2] broadcast(c", i, "), dimensions={}\nv", i + 1, " = ",
                              op.c_str(), "(v", i, ", b", i, ")"});
      ++i;
    }
    return text;
  }

  // Whether at most a multiplication and then an addition are left after the dot.
  bool Folds(const std::string& text) {
    const Module* module = Rewrite(text);
    if (module == nullptr) return false;
    const Instruction* root = module->entry()->root();
    for (const Opcode opcode : {Opcode::kAdd, Opcode::kMultiply}) {
      if (root->Is(opcode)) root = root->operand(0);
    }
    return root->Is(Opcode::kDot);
  }
};

TEST_F(AccuracyTest, OnlyASmallCenteringIsFolded) {
  EXPECT_TRUE(Folds(Layer("0.3", {{"subtract", "40"}, {"multiply", "0.1"}, {"add", "900"}})));
  EXPECT_FALSE(Folds(Layer("0.3", {{"subtract", "40"}, {"multiply", "3"}})));
  EXPECT_FALSE(Folds(Layer("0.3", {{"subtract", "5e6"}, {"multiply", "1e-7"}})));
  EXPECT_FALSE(Folds(Layer("0.3", {{"add", "12582912"}, {"subtract", "12582912"}})));
}

TEST_F(AccuracyTest, TheScaleStaysNormal) {
  EXPECT_TRUE(Folds(Layer("1e-30", {{"divide", "1e9"}})));
  EXPECT_TRUE(Folds(Layer("0.3", {{"multiply", "0"}, {"subtract", "1"}})));
  EXPECT_FALSE(Folds(Layer("1e-30", {{"multiply", "1e30"}, {"multiply", "1e30"}})));
  EXPECT_FALSE(Folds(Layer("1.5e30", {{"multiply", "1e-30"}, {"multiply", "1e-30"}})));
}

TEST_F(AccuracyTest, WholeWeightsStayExact) {
  EXPECT_TRUE(Folds(Layer("7", {{"multiply", "3"}, {"divide", "4"}})));
  EXPECT_FALSE(Folds(Layer("7", {{"divide", "3"}})));
}

TEST_F(AccuracyTest, TheHighestPrecisionIsNotFolded) {
  EXPECT_TRUE(Folds(Layer("0.3", {{"divide", "3"}}, ", operand_precision={high,high}")));
  EXPECT_FALSE(Folds(Layer("0.3", {{"divide", "3"}}, ", operand_precision={highest,default}")));
}

TEST_F(AccuracyTest, PrecisionSurvivesTheSwappingOfOperands) {
  const Module* module = Rewrite(R"(
    x = f32[4,2] parameter(0)
    y = f32[2,3] parameter(1)
    d = dot(x, y), lhs_contracting_dims={1}, rhs_contracting_dims={0}, operand_precision={highest}
    ROOT t = transpose(d), dimensions={1,0})");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(module->entry()->root()->Get(attr::kPrecision), Precision::kHighest);
}

TEST_F(AccuracyTest, NothingIsFoldedOrMergedAcrossABarrier) {
  EXPECT_FALSE(Folds(Layer("0.3", {{"multiply", "3"}}) + R"(
    held = opt-barrier(v1)
    ROOT y = multiply(held, b0))"));
  ExpectRewrite(R"(
    x = f32[4] parameter(0)
    n = negate(x)
    unused = exponential(x)
    both = tuple(n, unused)
    held = opt-barrier(both)
    first = get-tuple-element(held), index=0
    ROOT y = negate(first))",
                "alone = opt-barrier(n)  ROOT z = negate(alone)");
}

TEST_F(AccuracyTest, ALargeScaleOfABatchNormDoesNotOverflow) {
  EXPECT_NE(Rewrite(R"(
    x = f32[4,1] parameter(0)
    tiny = f32[4,1] constant({{1e-9}, {2e-9}, {3e-9}, {4e-9}})
    small = multiply(x, tiny)
    scale = f32[1] constant({1e37})
    zero = f32[1] constant({0})
    ROOT y = batch-norm-inference(small, scale, zero, zero, zero), epsilon=1e-5, feature_index=1)"),
            nullptr);
}

}  // namespace
}  // namespace picohlo::test
