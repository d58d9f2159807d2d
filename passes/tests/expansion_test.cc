// Passes that write what other producers print with the ops that everything else knows.
#include <string>

#include "gmock/gmock.h"
#include "interp/reference/evaluator.h"
#include "passes/identity_calls.h"
#include "passes/ragged_dot_expansion.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

using arrays::Concat;

class RaggedDotTest : public PassTest {
 protected:
  RaggedDotTest() : PassTest({kRaggedDotExpansion}) {}

  void ExpectExpanded(const std::string& text) {
    const Module* module = Rewrite(text);
    ASSERT_NE(module, nullptr);
    EXPECT_EQ(Count(*module, Opcode::kRaggedDot), 0);
  }
};

// The awkward values have infinities and NaNs. Each sum has one term, so its order cannot matter.
TEST_F(RaggedDotTest, KeepsEachValueInItsGroup) {
  tolerance_ = {};
  ExpectExpanded(R"(
    x = f32[9,1] parameter(0)
    w = f32[4,1,33] parameter(1)
    y = f32[9,33] parameter(2)
    sizes = s32[4] constant({2, 0, 4, 1})
    ones = s32[5] constant({1, 1, 0, 1, 1})
    rows = ragged-dot(x, w, sizes), lhs_contracting_dims={1}, rhs_contracting_dims={1},
        lhs_ragged_dims={0}, rhs_group_dims={0}
    terms = ragged-dot(y, y, ones), lhs_contracting_dims={0}, rhs_contracting_dims={0},
        lhs_ragged_dims={0}
    ROOT both = tuple(rows, terms))");
}

TEST_F(RaggedDotTest, CountsPastTheRangeOfTheSizesType) {
  ExpectExpanded(R"(
    x = s32[300,2] parameter(0)
    w = s32[3,2] parameter(1)
    sizes = s8[3] constant({100, 127, 60})
    ROOT y = ragged-dot(x, w, sizes), lhs_contracting_dims={1}, rhs_contracting_dims={1},
        lhs_ragged_dims={0}, rhs_group_dims={0})");
}

TEST_F(RaggedDotTest, TakesAnySizesAndNoGroups) {
  ExpectExpanded(R"(
    x = s32[5,2] parameter(0)
    w = s32[2,0,3] parameter(1)
    none = s32[0] parameter(2)
    wild = s64[9] parameter(3)
    zeros = ragged-dot(x, w, none), lhs_contracting_dims={1}, rhs_contracting_dims={0},
        lhs_ragged_dims={0}, rhs_group_dims={1}
    terms = ragged-dot(x, x, wild), lhs_contracting_dims={0}, rhs_contracting_dims={0},
        lhs_ragged_dims={0}
    ROOT both = tuple(zeros, terms))");
}

TEST_F(RaggedDotTest, RefusesGroupsThatDoNotFitAsTheEvaluatorDoes) {
  const char* const cases[][3] = {
      {"s32[4]", "{0}, rhs_group_dims={1}", "one free dimension of f32[3,2] of size 4"},
      {"s32[3]", "{0}, rhs_group_dims={0}", "one free dimension"},
      {"s32[2]", "{0}, rhs_group_dims={9}", "one free dimension"},
      {"s32[2]", "{0}", "one free dimension"},
      {"s32[2]", "{1}, rhs_group_dims={1}", "only for a ragged dimension of rows"},
      {"f32[2]", "{0}, rhs_group_dims={1}", "expected a vector of integers"},
      {"s32[]", "{0}, rhs_group_dims={1}", "expected a vector of integers"},
      {"s32[7,2]", "{1}", "expected a vector of integers"},
      {"s32[2]", "{2}", "expected one dimension of f32[7,3]"},
      {"s32[2]", "{}", "expected one dimension"},
  };
  for (const auto& [sizes, dims, message] : cases) {
    Module& module = *Parse(Concat(
        {"x = f32[7,3] parameter(0) w = f32[3,2] parameter(1) sizes = ", sizes, " parameter(2) ",
         "y = ragged-dot(x, w, sizes), lhs_contracting_dims={1}, rhs_contracting_dims={0}, ",
         "lhs_ragged_dims=", dims}));
    const auto names_it = testing::AllOf(testing::HasSubstr("%y"), testing::HasSubstr(message));
    const auto inputs = *arrays::SeededArguments(module, values_, 1, arena_);
    EXPECT_THAT(Concat({EvaluateModule(module, inputs, arena_).status()}), names_it);
    EXPECT_THAT(Concat({ExpandRaggedDots(module).status()}), names_it);
  }
}

class IdentityCallsTest : public PassTest {
 protected:
  IdentityCallsTest() : PassTest({kIdentityCalls}) {}

  Module& Calling(const std::string& call) { return *Parse("x = f32[4] parameter(0) y = " + call); }
};

TEST_F(IdentityCallsTest, BecomeCopiesWithTheirAnnotations) {
  for (const std::string target :
       {"LayoutConstraint", "ShardBarrierFrom", "ShardBarrierTo", "MoveToHost", "MoveToDevice",
        "PinToDevice", "PinToDeviceSram", "InspectSharding", "annotate_device_placement"}) {
    Module& module = Calling("f32[4] custom-call(x), custom_call_target=\"" + target +
                             "\", custom_call_has_side_effect=true, sharding={replicated}, "
                             "frontend_attributes={k=\"v\"}");
    EXPECT_TRUE(*ReplaceIdentityCalls(module)) << target;
    const Instruction& root = *module.entry()->root();
    EXPECT_TRUE(root.Is(Opcode::kCopy) && root.operand(0) == module.entry()->parameter(0));
    EXPECT_NE(root.sharding(), nullptr);
    EXPECT_EQ(root.Get(attr::kFrontendAttributes), "{k=\"v\"}");
    EXPECT_EQ(Count(module, Opcode::kCustomCall), 0);
  }
}

TEST_F(IdentityCallsTest, LeaveOtherCallsAlone) {
  EXPECT_FALSE(
      *ReplaceIdentityCalls(Calling(R"(f32[4] custom-call(x), custom_call_target="MoveTo")")));
}

TEST_F(IdentityCallsTest, MustGiveTheirOneOperand) {
  for (const std::string call : {"f32[5] custom-call(x)", "s32[4] custom-call(x)",
                                 "f32[4] custom-call(x, x)", "f32[4] custom-call()"}) {
    Module& module = Calling(call + ", custom_call_target=\"MoveToHost\"");
    EXPECT_THAT(Concat({ReplaceIdentityCalls(module).status()}),
                testing::HasSubstr("MoveToHost must have one operand, of its own shape"));
  }
}

}  // namespace
}  // namespace picohlo::test
