// The passes that move and split dense layers.
#include <string>

#include "passes/algebraic_simplification.h"
#include "passes/dce.h"
#include "passes/feed_forward_splitting.h"
#include "passes/layer_unrolling.h"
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

// Gives `text` with every `from` replaced.
std::string With(std::string text, const std::string& from, const std::string& to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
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

TEST_F(LookupsTest, TakesALayerBeforeItIsUnpacked) {
  passes_ = {kDecoderSimplification};
  weight_count_ = 1;
  for (const char* lookup :
       {"slice(table), slice={[2:3], [0:16], [0:12]}",
        "dynamic-slice(table, at, at, at), dynamic_slice_sizes={1,16,12}",
        "gather(table, at), offset_dims={0,1}, collapsed_slice_dims={0}, start_index_map={0}, "
        "index_vector_dim=0, slice_sizes={1,16,12}"}) {
    const Module* module = Rewrite(Join(R"(
      stored = u8[5,12,8,1] parameter(0)
      at = s32[] parameter(1)
      four = u8[] constant(4)
      fours = u8[5,12,8,1] broadcast(four), dimensions={}
      low = and(stored, fours)
      high = shift-right-logical(stored, fours)
      pairs = u8[5,12,8,2] concatenate(low, high), dimensions={3}
      rows = u8[5,12,16] reshape(pairs)
      wide = f32[5,12,16] convert(rows)
      table = f32[5,16,12] transpose(wide), dimensions={0,2,1}
      ROOT layer = )",
                                        lookup));
    ASSERT_NE(module, nullptr);
    for (const Instruction* op : module->entry()->instructions())
      EXPECT_TRUE(op->Is(Opcode::kConstant) || op->shape().element_count() <= 16 * 12) << lookup;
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

class LayerUnrollingTest : public PassTest {
 protected:
  LayerUnrollingTest() : PassTest({kLayerUnrolling, kDce}) {
    values_ = arrays::Values::kSmallIntegers;
  }

  // Whether the stack of caches is updated where it lies, rather than a layer at a time.
  bool UpdatesInPlace(const std::string& text) {
    SCOPED_TRACE(text);
    const Module* module = Rewrite(text);
    if (module == nullptr) return false;
    EXPECT_EQ(Count(*module, Opcode::kWhile), 0);
    return Count(*module, Opcode::kDynamicUpdateSlice) == 3;
  }

  int LoopsLeft(const std::string& text) {
    Module* module = Parse(text);
    if (module == nullptr || !UnrollLayers(*module).ok() || !EliminateDeadCode(*module).ok())
      return -1;
    return Count(*module, Opcode::kWhile);
  }
};

// Three layers, each of which writes a row of its cache at `at`, and then reads all of it.
const std::string kLayers = With(R"(
  test {
    state = STATE parameter(0)
    i = get-tuple-element(state), index=0
    trips = s32[] constant(3)
    ROOT more = compare(i, trips), direction=LT
  }
  body {
    state = STATE parameter(0)
    i = get-tuple-element(state), index=0
    x = get-tuple-element(state), index=1
    olds = get-tuple-element(state), index=2
    news = get-tuple-element(state), index=3
    at = get-tuple-element(state), index=4
    zero = s32[] constant(0)
    one = s32[] constant(1)
    gains = f32[3] constant({0.5, -0.25, 0.125})
    stack = f32[3,64,64] broadcast(gains), dimensions={0}
    layer = dynamic-slice(stack, i, zero, zero), dynamic_slice_sizes={1,64,64}
    w = f32[64,64] reshape(layer)
    h = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    sliced = dynamic-slice(olds, i, zero, zero), dynamic_slice_sizes={1,2,64}
    old = f32[2,64] reshape(sliced)
    new = dynamic-update-slice(old, h, at, at)
    read = slice(new), slice={[1:2], [0:64]}
    y = add(h, read)
    stacked = f32[1,2,64] broadcast(new), dimensions={1,2}
    updated = dynamic-update-slice(news, stacked, i, zero, zero)
    j = add(i, one)
    ROOT next = tuple(j, y, olds, updated, at)
  }
  ENTRY main {
    x = f32[1,64] parameter(0)
    olds = f32[3,2,64] parameter(1)
    news = f32[3,2,64] parameter(2)
    at = s32[] parameter(3)
    start = s32[] constant(0)
    initial = tuple(start, x, olds, news, at)
    ROOT scan = while(initial), condition=test, body=body
  })",
                                 "STATE", "(s32[], f32[1,64], f32[3,2,64], f32[3,2,64], s32[])");

TEST_F(LayerUnrollingTest, UpdatesAStackOfCachesWhereItLies) {
  EXPECT_TRUE(UpdatesInPlace(kLayers));
  EXPECT_TRUE(UpdatesInPlace(With(kLayers, "slice(new)", "slice(old)")));
}

TEST_F(LayerUnrollingTest, StacksTheCachesAgainIfALayerCouldTell) {
  const std::string last_of_news =
      "first = f32[1,1,64] slice(news), slice={[2:3], [0:1], [0:64]}\n"
      "read = f32[1,64] reshape(first)\nunused = slice(new)";
  EXPECT_FALSE(UpdatesInPlace(With(kLayers, "read = slice(new)", last_of_news)));
  EXPECT_FALSE(UpdatesInPlace(
      With(With(kLayers, "read = slice(new)", With(last_of_news, "(news)", "(again)")),
           "at = get-tuple", "again = get-tuple-element(state), index=3\nat = get-tuple")));
  EXPECT_FALSE(UpdatesInPlace(With(kLayers, "(olds, i,", "(olds, one,")));
  EXPECT_FALSE(UpdatesInPlace(With(kLayers, "stacked, i,", "stacked, one,")));
  EXPECT_FALSE(UpdatesInPlace(With(kLayers, "ROOT next = tuple(j, y, olds,",
                                   "other = negate(olds)\nROOT next = tuple(j, y, other,")));
}

TEST_F(LayerUnrollingTest, StacksTheCachesAgainIfTheirIndexCannotHoldALayersNumber) {
  EXPECT_FALSE(UpdatesInPlace(With(kLayers, "new = dynamic-update-slice(old, h, at, at)",
                                   "row = s2[] convert(at)\n"
                                   "new = dynamic-update-slice(old, h, row, row)")));
}

TEST_F(LayerUnrollingTest, LeavesASharedBodyRightForItsOtherLoop) {
  const Module* module = Rewrite(With(kLayers, "ROOT scan = while(initial)", R"(
    later = s32[] constant(1)
    halfway = tuple(later, x, olds, news, at)
    rest = while(halfway), condition=test, body=body
    all = while(initial), condition=test, body=body
    ROOT both = tuple(all, rest)
    unused = while(halfway))"));
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kWhile), 1);
}

TEST_F(LayerUnrollingTest, LeavesOtherLoops) {
  EXPECT_EQ(LoopsLeft(With(kLayers, "direction=LT", "direction=LE")), 1);
  EXPECT_EQ(LoopsLeft(With(kLayers, "constant(3)", "constant(2)")), 1);
  EXPECT_EQ(LoopsLeft(With(kLayers, "constant(1)", "constant(2)")), 1);
  EXPECT_EQ(LoopsLeft(With(kLayers, "start = s32[] constant(0)", "start = copy(at)")), 1);
  EXPECT_EQ(
      LoopsLeft(With(kLayers, "broadcast(gains), dimensions={0}", "iota(), iota_dimension=0")), 1);
  const std::string effect = "noise = s32[] rng(i, i), distribution=rng_uniform\n";
  for (const std::string root : {"ROOT next", "ROOT more"})
    EXPECT_EQ(LoopsLeft(With(kLayers, root, effect + root)), 1);
}

// Lowering writes a callee out at each call, so unrolling every level would take 3^20 layers.
TEST_F(LayerUnrollingTest, CountsCalleesTowardsItsLimit) {
  const size_t body = kLayers.find("body {");
  const size_t entry = kLayers.find("ENTRY");
  std::string text = kLayers.substr(0, body) + "scan0 { ROOT x = f32[1,64] parameter(0) }\n";
  for (int level = 1; level <= 20; ++level) {
    const std::string name = Join("body", level);
    text += With(With(kLayers.substr(body, entry - body), "body", name), "y = add(h, read)",
                 Join("y = f32[1,64] call(h), to_apply=scan", level - 1));
    text += Join("scan", level, R"( {
      x = f32[1,64] parameter(0)
      zero = s32[] constant(0)
      caches = f32[3,2,64] iota(), iota_dimension=0
      initial = tuple(zero, x, caches, caches, zero)
      scan = while(initial), condition=test, body=)",
                 name, R"(
      ROOT y = get-tuple-element(scan), index=1
    })",
                 "\n");
  }
  EXPECT_GT(LoopsLeft(text + R"(ENTRY main {
    x = f32[1,64] parameter(0)
    ROOT y = f32[1,64] call(x), to_apply=scan20
  })"),
            10);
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

TEST_F(FeedForwardTest, SplitsThroughAGelu) {
  tolerance_ = {.of_largest = 1e-6};
  const Module* module = Rewrite(With(Block(170, ""), "maximum(a, floor)", "gelu(a)"));
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kGelu), 2);
}

TEST_F(FeedForwardTest, LeavesWhatIsSmallOrNeededWhole) {
  ExpectUnchanged(Block(4, ""));
  ExpectUnchanged(Block(170, "ROOT both = (f32[170,3], f32[170,390]) tuple(z, c)"));
}

}  // namespace
}  // namespace picohlo::test
