// The passes that move and split dense layers.
#include <string>

#include "passes/algebraic_simplification.h"
#include "passes/dce.h"
#include "passes/feed_forward_splitting.h"
#include "passes/loop_simplification.h"
#include "passes/scan_products.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

// As Concat(), but strings are pieces too.
template <typename... Pieces>
std::string Join(const Pieces&... pieces) {
  return arrays::Concat({Piece(pieces)...});
}

class LookupsTest : public PassTest {
 protected:
  LookupsTest() : PassTest({kAlgebraicSimplification}) {}
};

constexpr char kRows[] =
    ", offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=1";

TEST_F(LookupsTest, GathersBeforeWidening) {
  ExpectRewrite(Join(R"(
    stored = s8[9,4] parameter(0)
    scale = f32[9] parameter(1)
    ids = s32[2,1] parameter(2)
    wide = f32[9,4] convert(stored)
    scales = f32[9,4] broadcast(scale), dimensions={0}
    table = f32[9,4] multiply(wide, scales)
    ROOT rows = f32[2,4] gather(table, ids), slice_sizes={1,4})",
                     kRows),
                Join("a = s8[2,4] gather(stored, ids), slice_sizes={1,4}", kRows,
                     "\nb = f32[2,4] gather(scales, ids), slice_sizes={1,4}", kRows,
                     "\nc = f32[2,4] convert(a)\nROOT z = f32[2,4] multiply(c, b)"));
}

TEST_F(LookupsTest, TakesRowsWhoseGroupsHaveScales) {
  for (const std::string& lookup :
       {Join("gather(table, ids), slice_sizes={1,6}", kRows),
        std::string("dynamic-slice(table, at, at), dynamic_slice_sizes={2,6}")}) {
    const Module* module = Rewrite(R"(
      stored = s4[9,2,3] parameter(0)
      scale = f32[9,2] parameter(1)
      ids = s32[2,1] parameter(2)
      at = s32[] parameter(3)
      wide = f32[9,2,3] convert(stored)
      scales = f32[9,2,3] broadcast(scale), dimensions={0,1}
      groups = f32[9,2,3] multiply(wide, scales)
      table = f32[9,6] reshape(groups)
      ROOT rows = f32[2,6] )" + lookup);
    ASSERT_NE(module, nullptr);
    for (const Instruction* op : module->entry()->instructions()) {
      EXPECT_TRUE(!op->Is(Opcode::kConvert) || op->shape().element_count() == 12) << lookup;
    }
  }
}

TEST_F(LookupsTest, LeavesATableThatIsNotWidened) {
  ExpectUnchanged(Join(R"(
    x = f32[9,4] parameter(0)
    ids = s32[2,1] parameter(1)
    table = f32[9,4] add(x, x)
    ROOT rows = f32[2,4] gather(table, ids), slice_sizes={1,4})",
                       kRows));
}

class ScanProductsTest : public PassTest {
 protected:
  ScanProductsTest() : PassTest({kScanProducts, kLoopSimplification, kDce}) {
    weight_count_ = 3;
    values_ = arrays::Values::kSmallIntegers;
  }

  // A scan of `trips` steps over 14 inputs, with a dense layer on either side.
  static std::string Scan(int trips, const std::string& index,
                          const std::string& more_results = "") {
    const char* state = "(s32[], f32[14,1,64], f32[14,1,64], f32[64,64], f32[1,64])";
    return Join("body {\n s = ", state, R"( parameter(0)
      i = s32[] get-tuple-element(s), index=0
      ys = f32[14,1,64] get-tuple-element(s), index=1
      xs = f32[14,1,64] get-tuple-element(s), index=2
      w = f32[64,64] get-tuple-element(s), index=3
      bias = f32[1,64] get-tuple-element(s), index=4
      zero = s32[] constant(0)
      one = s32[] constant(1)
      last = s32[] constant(13)
      at = s32[] )",
                index, R"(
      step = f32[1,1,64] dynamic-slice(xs, at, zero, zero), dynamic_slice_sizes={1,1,64}
      x = f32[1,64] reshape(step)
      product = f32[1,64] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      y = f32[1,64] add(product, bias)
      row = f32[1,1,64] reshape(y)
      more = f32[14,1,64] dynamic-update-slice(ys, row, at, zero, zero)
      next = s32[] add(i, one)
      ROOT t = )",
                state, " tuple(next, more, xs, w, bias)\n}\ncondition {\n s = ", state,
                " parameter(0)\n i = s32[] get-tuple-element(s), index=0\n n = s32[] constant(",
                trips, R"()
      ROOT go = pred[] compare(i, n), direction=LT
    }
    ENTRY main {
      w = f32[64,64] parameter(0)
      bias = f32[1,64] parameter(1)
      head = f32[64,3] parameter(2)
      xs = f32[14,1,64] parameter(3)
      zero = s32[] constant(0)
      two = f32[] constant(2)
      twos = f32[14,1,64] broadcast(two), dimensions={}
      init = )",
                state, " tuple(zero, twos, xs, w, bias)\n loop = ", state,
                R"( while(init), condition=condition, body=body
      ys = f32[14,1,64] get-tuple-element(loop), index=1
      logits = f32[14,1,3] dot(ys, head), lhs_contracting_dims={2}, rhs_contracting_dims={0}
      )",
                more_results, "}");
  }

  static bool CarriesWideStack(const Module& module) {
    for (const Instruction* op : module.entry()->instructions()) {
      if (!op->Is(Opcode::kWhile)) continue;
      for (const Instruction* inner : op->callee(1)->instructions()) {
        if (inner->Is(Opcode::kDynamicUpdateSlice) && inner->dims().back() == 64) return true;
      }
    }
    return false;
  }
};

TEST_F(ScanProductsTest, HoldsInEitherDirectionAndForAnyTripCount) {
  for (const auto& [trips, index] :
       {std::pair(14, "add(i, zero)"), std::pair(17, "subtract(last, i)"),
        std::pair(3, "add(i, last)"), std::pair(0, "add(i, zero)")}) {
    const Module* module = Rewrite(Scan(trips, index));
    ASSERT_NE(module, nullptr);
    EXPECT_EQ(Count(*module, Opcode::kConditional), 1);
    EXPECT_FALSE(CarriesWideStack(*module));
  }
}

TEST_F(ScanProductsTest, GivesLoopsThatShareABodyTheirOwn) {
  const std::string state = "(s32[], f32[14,1,64], f32[14,1,64], f32[64,64], f32[1,64])";
  std::string more;
  for (const char* name : {"second", "third"}) {
    more += Join(name, " = ", state, " while(init), condition=condition, body=body\n");
  }
  const Module* module = Rewrite(Scan(2, "add(i, zero)",
                                      Join(more, "ROOT all = (f32[14,1,3], ", state, ", ", state,
                                           ") tuple(logits, second, third)\n")));
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kConditional), 3);
}

TEST_F(ScanProductsTest, LeavesStepsThatJump) {
  const Module* module = Rewrite(Scan(4, "multiply(i, i)"));
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kConditional), 0);
}

TEST_F(ScanProductsTest, KeepsAStackThatIsAResult) {
  const Module* module = Rewrite(
      Scan(14, "add(i, zero)", "ROOT both = (f32[14,1,3], f32[14,1,64]) tuple(logits, ys)\n"));
  ASSERT_NE(module, nullptr);
  EXPECT_TRUE(CarriesWideStack(*module));
  EXPECT_EQ(Count(*module, Opcode::kDynamicUpdateSlice), 1);
}

class FeedForwardTest : public PassTest {
 protected:
  FeedForwardTest() : PassTest({kFeedForwardSplitting}) {
    weight_count_ = 5;
    values_ = arrays::Values::kSmallIntegers;
    tolerance_ = {};
  }

  // A gated block, one of whose matrices is narrow, scaled and transposed.
  static std::string Block(int rows, const std::string& root) {
    const std::string hidden = Join(" = f32[", rows, ",390] ");
    return Join(R"(
      up = f32[2,390] parameter(0)
      stored = s8[390,2] parameter(1)
      scale = f32[390] parameter(2)
      down = f32[390,3] parameter(3)
      bias = f32[3] parameter(4)
      wide = f32[390,2] convert(stored)
      scales = f32[390,2] broadcast(scale), dimensions={0}
      gate = f32[390,2] multiply(wide, scales)
      x = f32[)",
                rows, ",2] parameter(5)\n", "a", hidden,
                "dot(x, up), lhs_contracting_dims={1}, rhs_contracting_dims={0}\n", "b", hidden,
                "dot(x, gate), lhs_contracting_dims={1}, rhs_contracting_dims={1}\n", "floor",
                hidden, "broadcast(scale), dimensions={1}\n", "c", hidden, "maximum(a, floor)\n",
                "h", hidden, "multiply(c, b)\n", "y = f32[", rows,
                ",3] dot(h, down), lhs_contracting_dims={1}, rhs_contracting_dims={0}\n",
                "biases = f32[", rows, ",3] broadcast(bias), dimensions={1}\n", "z = f32[", rows,
                ",3] add(y, biases)\n", root);
  }
};

TEST_F(FeedForwardTest, NoBandIsAsWideAsTheLayer) {
  const Module* module = Rewrite(Block(170, ""));
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kDot), 6);
  for (const Instruction* op : module->entry()->instructions()) {
    EXPECT_TRUE(!op->Is(Opcode::kDot) || op->dims().back() <= 208);
  }
}

TEST_F(FeedForwardTest, LeavesWhatIsSmallOrNeededWhole) {
  ExpectUnchanged(Block(4, ""));
  ExpectUnchanged(Block(170, "ROOT both = (f32[170,3], f32[170,390]) tuple(z, c)"));
}

}  // namespace
}  // namespace picohlo::test
