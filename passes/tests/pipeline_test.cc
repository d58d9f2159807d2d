#include "passes/pipeline.h"

#include "hlo/clone/clone.h"
#include "hlo/match/match.h"
#include "hlo/shapes/verifier.h"
#include "hlo/text/parser.h"
#include "passes/bind_weights.h"
#include "passes/registry.h"
#include "passes/standard.h"
#include "passes/tests/pass_test.h"
#include "tools/testing/allocation_sweep.h"

namespace picohlo::test {
namespace {

class BindWeightsTest : public PassTest {
 protected:
  BindWeightsTest() : PassTest({}) {}
};

constexpr char kNested[] = R"(
    arg = (f32[2], token[], (f32[], f32[3])) parameter(0)
    last = f32[2] parameter(1)
    ROOT t = ((f32[2], token[], (f32[], f32[3])), f32[2]) tuple(arg, last))";
constexpr float kPair[] = {1, 2};

std::vector<Literal> TwoWeights(const Module& module) {
  return {{module.entry()->parameter(1)->shape(), kPair},
          {Shape::Scalar(ElementType::kF32), kPair + 1}};
}

TEST_F(BindWeightsTest, FlattensBindsAndRenumbers) {
  Module* module = Parse(kNested);
  ASSERT_NE(module, nullptr);
  module->aliases.append({{0, 0}, {4, 4}});
  ASSERT_TRUE(BindWeights(*module, TwoWeights(*module)).ok());
  ASSERT_TRUE(Verify(*module).ok());

  const Computation& entry = *module->entry();
  ASSERT_EQ(entry.parameter_count(), 3);
  EXPECT_EQ(entry.parameter(0)->name(), "arg.1");
  EXPECT_EQ(entry.parameter(1)->name(), "arg.2.1");
  EXPECT_EQ(entry.parameter(2)->name(), "last");
  const Instruction* weight = entry.root()->operand(0)->operand(2)->operand(0);
  EXPECT_EQ(weight->Get(attr::kWeightIndex), 2);
  EXPECT_EQ(static_cast<const void*>(weight->literal().data()), kPair + 1);
  ASSERT_EQ(module->aliases.size(), 1);
  EXPECT_EQ(module->aliases[0].result_leaf, 4);
  EXPECT_EQ(module->aliases[0].parameter_leaf, 2);
}

TEST_F(BindWeightsTest, NamesAWeightOfTheWrongShape) {
  Module* module = Parse(kNested);
  ASSERT_NE(module, nullptr);
  const Status status = BindWeights(*module, {TwoWeights(*module)[1]});
  EXPECT_STREQ(status.message(), "weight 0 is f32[], but parameter %arg.0 is f32[2]");
}

TEST_F(BindWeightsTest, RefusesTooManyWeights) {
  Module* module = Parse("ROOT x = f32[] parameter(0)");
  ASSERT_NE(module, nullptr);
  const Literal one(Shape::Scalar(ElementType::kF32), kPair);
  EXPECT_EQ(BindWeights(*module, {one, one}).code(), StatusCode::kInvalidArgument);
}

TEST_F(BindWeightsTest, ReportsRunningOut) {
  const Module* module = Parse(kNested);
  ASSERT_NE(module, nullptr);
  const auto fault = SweepAllocations([&](Arena& arena) -> Status {
    PICOHLO_ASSIGN_OR_RETURN(Module* const copy, CloneModule(*module, arena));
    return BindWeights(*copy, TwoWeights(*module));
  });
  EXPECT_EQ(fault.value_or(""), "");
}

TEST(CloneModuleTest, KeepsThePartitionThatItIsFor) {
  HeapArena arena;
  Module* module =
      *ParseHlo("HloModule m, num_partitions=2\nENTRY e { x = f32[] parameter(0) }", arena);
  module->partition = 1;
  EXPECT_EQ((*CloneModule(*module, arena))->partition, 1);
}

class PipelineTest : public PassTest {
 protected:
  PipelineTest() : PassTest(StandardPasses()) {
    values_ = arrays::Values::kModerate;
    tolerance_ = {.of_largest = 1e-5};
  }
};

StatusOr<bool> BreakRoot(Module& module) {
  module.entry()->root()->set_shape(Shape::Scalar(ElementType::kS8));
  return true;
}

TEST_F(PipelineTest, NamesThePassThatBreaksAModule) {
  Module* module = Parse("x = f32[] parameter(0)\nROOT y = f32[] negate(x)");
  ASSERT_NE(module, nullptr);
  const Status status = RunPasses(*module, {MakePass<BreakRoot>("vandal", "")}, /*verify=*/true);
  EXPECT_EQ(status.code(), StatusCode::kInternal);
  EXPECT_TRUE(std::string_view(status.message()).starts_with("pass vandal broke"))
      << status.message();
}

TEST_F(PipelineTest, ListsEveryStandardPassOnceByName) {
  const List<Pass> all = AllPasses();
  for (int i = 1; i < all.size(); ++i) EXPECT_LT(all[i - 1].name, all[i].name);
  for (const Pass& pass : StandardPasses()) {
    int count = 0;
    for (const Pass& listed : all) count += listed.name == pass.name ? 1 : 0;
    EXPECT_EQ(count, 1) << pass.name;
  }
}

TEST_F(PipelineTest, RegistersEachPassWithItsTargetAndConstant) {
  const auto [passes, links] = RegisteredPasses();
  ASSERT_EQ(passes.size(), links.size());
  int found = 0;
  for (int i = 0; i < passes.size(); ++i) {
    if (passes[i].name != "dce") continue;
    EXPECT_EQ(links[i].target, "//passes:dce");
    EXPECT_EQ(links[i].constant, "kDce");
    ++found;
  }
  EXPECT_EQ(found, 1);
}

TEST_F(PipelineTest, BringsANormalisedLayerInALoopToOneDotAndBias) {
  weight_count_ = 2;
  const Module* module = Rewrite(R"(
    layer {
      x = f32[2,20] parameter(0)
      w = f32[20,20] parameter(1)
      g = f32[20] parameter(2)
      t = f32[20,20] transpose(w), dimensions={1,0}
      d = f32[2,20] dot(x, t), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      v = f32[20] exponential(g)
      ROOT n = f32[2,20] batch-norm-inference(d, g, g, g, v), epsilon=0.01, feature_index=1
    }
    test {
      state = (s32[], f32[2,20], f32[20,20], f32[20]) parameter(0)
      i = s32[] get-tuple-element(state), index=0
      n = s32[] constant(2)
      ROOT more = pred[] compare(i, n), direction=LT
    }
    body {
      state = (s32[], f32[2,20], f32[20,20], f32[20]) parameter(0)
      i = s32[] get-tuple-element(state), index=0
      x = f32[2,20] get-tuple-element(state), index=1
      w = f32[20,20] get-tuple-element(state), index=2
      g = f32[20] get-tuple-element(state), index=3
      one = s32[] constant(1)
      j = s32[] add(i, one)
      y = f32[2,20] call(x, w, g), to_apply=layer
      ROOT next = (s32[], f32[2,20], f32[20,20], f32[20]) tuple(j, y, w, g)
    }
    ENTRY main {
      w = f32[20,20] parameter(0)
      g = f32[20] parameter(1)
      x = f32[2,20] parameter(2)
      zero = s32[] constant(0)
      t = (s32[], f32[2,20], f32[20,20], f32[20]) tuple(zero, x, w, g)
      l = (s32[], f32[2,20], f32[20,20], f32[20]) while(t), condition=test, body=body
      ROOT r = f32[2,20] get-tuple-element(l), index=1
    })");
  ASSERT_NE(module, nullptr);
  const Instruction* loop = module->entry()->root()->operand(0);
  ASSERT_EQ(loop->shape().tuple_size(), 2);
  Instruction* weights = nullptr;
  const auto vector = m::Op(Opcode::kBroadcast, m::Constant());
  const auto product = m::Op(Opcode::kDot, m::Any(), m::Capture(&weights, m::Constant()));
  ASSERT_TRUE(Match(loop->callee(1)->root()->operand(1),
                    m::Op(Opcode::kAdd, m::Op(Opcode::kMultiply, product, vector), vector)))
      << Outline(*module);
  EXPECT_EQ(weights->Get(attr::kWeightIndex), 0);
}

class MatchTest : public PassTest {
 protected:
  MatchTest() : PassTest({}) {}
};

TEST_F(MatchTest, SwapsOnlyCommutativeOperands) {
  const Module* module = Parse(R"(
    x = f32[] parameter(0)
    two = f32[] constant(2)
    a = f32[] multiply(two, x)
    ROOT b = f32[] subtract(a, x))");
  ASSERT_NE(module, nullptr);
  Instruction* root = module->entry()->root();
  Instruction* x = nullptr;
  const auto doubled = m::OneUse(m::Op(Opcode::kMultiply, m::Any(&x), m::Splat(2)));
  EXPECT_TRUE(Match(root, m::Op(Opcode::kSubtract, doubled, m::Same(&x))));
  EXPECT_EQ(x, module->entry()->parameter(0));
  EXPECT_FALSE(Match(root, m::Op(Opcode::kSubtract, m::Any(), doubled)));
  EXPECT_FALSE(Match(root, m::Op(Opcode::kSubtract, m::Any())));
  EXPECT_TRUE(Match(x, m::AnyOf(m::Constant(), m::Parameter(0))));
  EXPECT_FALSE(Match(x, m::AllOf(m::Parameter(0), m::OneUse(m::Any()))));
}

}  // namespace
}  // namespace picohlo::test
