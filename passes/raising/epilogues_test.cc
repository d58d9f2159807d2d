#include "passes/raising/epilogues.h"

#include <string>

#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

constexpr char kDot[] = R"(
  x = f32[2,3] parameter(0)
  w = f32[3,4] parameter(1)
  d = f32[2,4] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
)";

class EpiloguesTest : public PassTest {
 protected:
  EpiloguesTest() : PassTest({kEpilogueRaising}) {}

  // Gives the opcodes inside the module's first fused contraction, without the parameters.
  std::string Fused(const std::string& text) {
    const Module* module = Rewrite(text);
    if (module == nullptr) return "";
    for (const Computation* computation : module->computations()) {
      for (const Instruction* op : computation->instructions()) {
        if (!op->Is(Opcode::kFusedContraction)) continue;
        std::string names;
        for (const Instruction* inner : op->callee()->instructions()) {
          if (!inner->Is(Opcode::kParameter)) names.append(" ").append(Name(inner->opcode()));
        }
        return names.substr(1);
      }
    }
    return "nothing";
  }
};

TEST_F(EpiloguesTest, FusesABiasAndARelu) {
  const std::string operands = R"(
    b = f32[4] parameter(2)
    bias = f32[2,4] broadcast(b), dimensions={1}
    c = f32[] constant(0)
    zero = f32[2,4] broadcast(c), dimensions={})";
  const std::string raised = "body {" + std::string(kDot) + R"(
    bias = f32[2,4] parameter(2)
    zero = f32[2,4] parameter(3)
    sum = f32[2,4] add(bias, d)
    ROOT y = f32[2,4] maximum(sum, zero)
  }
  ENTRY main {
    x = f32[2,3] parameter(0)
    w = f32[3,4] parameter(1))" +
                             operands + R"(
    ROOT y = f32[2,4] fused-contraction(x, w, bias, zero), calls=body
  })";
  ExpectRewrite(kDot + operands + R"(
    sum = f32[2,4] add(bias, d)
    ROOT y = f32[2,4] maximum(sum, zero))",
                raised);
  ExpectUnchanged(raised);
}

TEST_F(EpiloguesTest, StopsAtAnOpThatIsOutOfOrder) {
  EXPECT_EQ(Fused(std::string(kDot) + R"(
    r = f32[2,4] parameter(2)
    b = f32[4] parameter(3)
    bias = f32[2,4] broadcast(b), dimensions={1}
    scaled = f32[2,4] multiply(d, bias)
    sum = f32[2,4] add(scaled, r)
    ROOT y = f32[2,4] add(sum, bias))"),
            "dot multiply add");
}

TEST_F(EpiloguesTest, LeavesSumsThatAreUsedAgain) {
  ExpectUnchanged(std::string(kDot) + R"(
    r = f32[2,4] parameter(2)
    sum = f32[2,4] add(d, r)
    ROOT y = (f32[2,4], f32[2,4]) tuple(d, sum))");
}

TEST_F(EpiloguesTest, LeavesABiasOfRowsAndAnUnknownBound) {
  ExpectUnchanged(std::string(kDot) + R"(
    b = f32[2] parameter(2)
    bias = f32[2,4] broadcast(b), dimensions={0}
    ROOT y = f32[2,4] add(d, bias))");
  ExpectUnchanged(std::string(kDot) + R"(
    low = f32[] parameter(2)
    high = f32[] constant(6)
    ROOT y = f32[2,4] clamp(low, d, high))");
}

TEST_F(EpiloguesTest, GivesASumOfTwoDotsToOneOfThem) {
  const Module* module = Rewrite(std::string(kDot) + R"(
    e = f32[2,4] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    ROOT y = f32[2,4] add(d, e))");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kFusedContraction), 1);
  EXPECT_TRUE(module->entry()->root()->operand(2)->Is(Opcode::kDot));
}

TEST_F(EpiloguesTest, RequantisesOnlyWithFiniteScales) {
  const auto requantized = [](const std::string& scales) {
    return R"(
      x = s8[2,3] parameter(0)
      w = s8[3,2] parameter(1)
      d = s32[2,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      f = f32[2,2] convert(d)
      s = f32[2] constant()" +
           scales + R"()
      scale = f32[2,2] broadcast(s), dimensions={1}
      scaled = f32[2,2] multiply(f, scale)
      rounded = f32[2,2] round-nearest-even(scaled)
      low = f32[] constant(-128)
      high = f32[] constant(127)
      bounded = f32[2,2] clamp(low, rounded, high)
      ROOT y = s8[2,2] convert(bounded))";
  };
  EXPECT_EQ(Fused(requantized("{0.5, 0.25}")),
            "dot convert multiply round-nearest-even clamp convert");
  ExpectUnchanged(requantized("{0.5, inf}"));
}

TEST_F(EpiloguesTest, KnowsABoundOnlyIfTheLoopPassesItAlong) {
  const auto loop = [](const std::string& next_bound) {
    return R"(
    test {
      s = (s32[], f32[2,2], f32[]) parameter(0)
      i = s32[] get-tuple-element(s), index=0
      n = s32[] constant(2)
      ROOT more = pred[] compare(i, n), direction=LT
    }
    body {
      s = (s32[], f32[2,2], f32[]) parameter(0)
      i = s32[] get-tuple-element(s), index=0
      x = f32[2,2] get-tuple-element(s), index=1
      bound = f32[] get-tuple-element(s), index=2
      other = f32[] negate(bound)
      one = s32[] constant(1)
      j = s32[] add(i, one)
      d = f32[2,2] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      bounds = f32[2,2] broadcast(bound), dimensions={}
      y = f32[2,2] minimum(d, bounds)
      ROOT next = (s32[], f32[2,2], f32[]) tuple(j, y, )" +
           next_bound + R"()
    }
    ENTRY main {
      x = f32[2,2] parameter(0)
      i = s32[] constant(0)
      bound = f32[] constant(6)
      s = (s32[], f32[2,2], f32[]) tuple(i, x, bound)
      ROOT y = (s32[], f32[2,2], f32[]) while(s), condition=test, body=body
    })";
  };
  EXPECT_EQ(Fused(loop("bound")), "dot minimum");
  ExpectUnchanged(loop("other"));
}

}  // namespace
}  // namespace picohlo::test
