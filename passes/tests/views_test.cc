#include "passes/algebraic_simplification.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

class ViewsTest : public PassTest {
 protected:
  ViewsTest() : PassTest({kAlgebraicSimplification}) {}
};

TEST_F(ViewsTest, CollapsesTheBroadcastsOfJax) {
  ExpectRewrite(R"(
    x = f32[4] parameter(0)
    a = f32[1,1,1,4] reshape(x)
    b = f32[1,1,1,4] broadcast(a), dimensions={0,1,2,3}
    c = f32[1,4] reshape(b)
    ROOT d = f32[1,3,2,4] broadcast(c), dimensions={0,3})",
                "ROOT z = f32[1,3,2,4] broadcast(x), dimensions={3}");
}

TEST_F(ViewsTest, MergesViewsOfABroadcast) {
  ExpectRewrite(R"(
    x = f32[2,3] parameter(0)
    a = f32[2,4,3] broadcast(x), dimensions={0,2}
    b = f32[5,2,4,3] broadcast(a), dimensions={1,2,3}
    c = f32[5,2,2,2,3] reshape(b)
    d = f32[3,2,2,5,2] transpose(c), dimensions={4,2,3,0,1}
    ROOT e = f32[2,2,1,5,2] slice(d), slice={[0:3:2], [0:2], [1:2], [0:5], [0:2]})",
                R"(
    t = f32[3,2] transpose(x), dimensions={1,0}
    s = f32[2,2] slice(t), slice={[0:3:2], [0:2]}
    ROOT z = f32[2,2,1,5,2] broadcast(s), dimensions={0,4})");
}

TEST_F(ViewsTest, KeepsAReshapeThatMixesBroadcastDimensions) {
  ExpectUnchanged(R"(
    x = f32[3] parameter(0)
    a = f32[2,3] broadcast(x), dimensions={1}
    ROOT b = f32[3,2] reshape(a))");
}

TEST_F(ViewsTest, SinksBroadcasts) {
  ExpectRewrite(R"(
    x = f32[2] parameter(0)
    y = f32[3] parameter(1)
    a = f32[2,5,3] broadcast(x), dimensions={0}
    b = f32[2,5,3] broadcast(y), dimensions={2}
    e = f32[2,5,3] exponential(a)
    ROOT c = pred[2,5,3] compare(e, b), direction=LT)",
                R"(
    f = f32[2] exponential(x)
    g = f32[2,3] broadcast(f), dimensions={0}
    h = f32[2,3] broadcast(y), dimensions={1}
    i = pred[2,3] compare(g, h), direction=LT
    ROOT z = pred[2,5,3] broadcast(i), dimensions={0,2})");
}

TEST_F(ViewsTest, KeepsAnOuterProduct) {
  ExpectUnchanged(R"(
    x = f32[2] parameter(0)
    y = f32[3] parameter(1)
    a = f32[2,3] broadcast(x), dimensions={0}
    b = f32[2,3] broadcast(y), dimensions={1}
    ROOT c = f32[2,3] multiply(a, b))");
}

TEST_F(ViewsTest, CancelsTheReshapesOfKeepdims) {
  ExpectRewrite(R"(
    x = f32[2,3] parameter(0)
    a = f32[2,3,1] reshape(x)
    c = f32[] constant(3)
    s = f32[2,3,1] broadcast(c), dimensions={}
    m = f32[2,3,1] divide(a, s)
    r = f32[2,3] reshape(m)
    ROOT b = f32[2,3,4] broadcast(r), dimensions={0,1})",
                R"(
    t = f32[2,3] broadcast(c), dimensions={}
    n = f32[2,3] divide(x, t)
    ROOT z = f32[2,3,4] broadcast(n), dimensions={0,1})");
}

TEST_F(ViewsTest, MakesABroadcastOfAUniformConstant) {
  ExpectRewrite(R"(
    x = f32[3] parameter(0)
    c = f32[3] constant({1, 1, 1})
    m = f32[3] multiply(x, c)
    ROOT r = f32[3] negate(m))",
                "ROOT z = f32[3] negate(x)");
}

TEST_F(ViewsTest, ComposesTransposes) {
  ExpectRewrite(R"(
    x = f32[2,3,4] parameter(0)
    a = f32[3,4,2] transpose(x), dimensions={1,2,0}
    ROOT b = f32[3,2,4] transpose(a), dimensions={0,2,1})",
                "ROOT z = f32[3,2,4] transpose(x), dimensions={1,0,2}");
}

TEST_F(ViewsTest, MovesUnitDimensionsWithAReshape) {
  ExpectRewrite(R"(
    x = f32[2,1,4] parameter(0)
    ROOT a = f32[1,2,4] transpose(x), dimensions={1,0,2})",
                "ROOT z = f32[1,2,4] reshape(x)");
}

TEST_F(ViewsTest, ComposesReversals) {
  ExpectRewrite(R"(
    x = f32[2,3,1] parameter(0)
    a = f32[2,3,1] reverse(x), dimensions={0,1}
    ROOT b = f32[2,3,1] reverse(a), dimensions={1,2})",
                "ROOT z = f32[2,3,1] reverse(x), dimensions={0}");
}

TEST_F(ViewsTest, ReshapesAWeightInPlace) {
  weight_count_ = 2;
  Module* module = Parse(R"(
    v = f32[] parameter(0)
    w = f32[40,30] parameter(1)
    ROOT r = f32[1200] reshape(w))");
  ASSERT_NE(module, nullptr);
  const std::byte* elements = module->entry()->root()->operand(0)->literal().data();
  ASSERT_TRUE(SimplifyAlgebra(*module).ok());
  const Instruction* root = module->entry()->root();
  ASSERT_TRUE(root->Is(Opcode::kConstant));
  EXPECT_EQ(root->literal().data(), elements);
  EXPECT_EQ(root->Get(attr::kWeightIndex), 1);
}

TEST_F(ViewsTest, ComposesSlices) {
  ExpectRewrite(R"(
    x = f32[20] parameter(0)
    a = f32[9] slice(x), slice={[1:19:2]}
    ROOT b = f32[3] slice(a), slice={[1:9:3]})",
                "ROOT z = f32[3] slice(x), slice={[3:16:6]}");
}

TEST_F(ViewsTest, SlicesOnePartOfAConcatenation) {
  ExpectRewrite(R"(
    x = f32[3] parameter(0)
    y = f32[4] parameter(1)
    c = f32[7] concatenate(x, y), dimensions={0}
    ROOT s = f32[2] slice(c), slice={[3:7:2]})",
                "ROOT z = f32[2] slice(y), slice={[0:3:2]}");
  ExpectUnchanged(R"(
    x = f32[3] parameter(0)
    y = f32[4] parameter(1)
    c = f32[7] concatenate(x, y), dimensions={0}
    ROOT s = f32[2] slice(c), slice={[2:4]})");
}

TEST_F(ViewsTest, SlicesInsideAPad) {
  ExpectRewrite(R"(
    x = f32[4] parameter(0)
    v = f32[] parameter(1)
    p = f32[9] pad(x, v), padding=2_3
    ROOT s = f32[3] slice(p), slice={[3:6]})",
                "ROOT z = f32[3] slice(x), slice={[1:4]}");
  ExpectUnchanged(R"(
    x = f32[4] parameter(0)
    v = f32[] parameter(1)
    p = f32[9] pad(x, v), padding=2_3
    ROOT s = f32[3] slice(p), slice={[4:7]})");
}

TEST_F(ViewsTest, MergesPadsThatGrow) {
  ExpectRewrite(R"(
    x = f32[4] parameter(0)
    v = f32[] parameter(1)
    p = f32[8] pad(x, v), padding=1_0_1
    ROOT q = f32[13] pad(p, v), padding=2_3)",
                "ROOT z = f32[13] pad(x, v), padding=3_3_1");
  ExpectUnchanged(R"(
    x = f32[4] parameter(0)
    v = f32[] parameter(1)
    p = f32[4] pad(x, v), padding=-1_1
    ROOT q = f32[5] pad(p, v), padding=1_0)");
}

TEST_F(ViewsTest, CropsWithASlice) {
  ExpectRewrite(R"(
    x = f32[4] parameter(0)
    v = f32[] parameter(1)
    ROOT p = f32[1] pad(x, v), padding=-1_-2)",
                "ROOT z = f32[1] slice(x), slice={[1:2]}");
}

TEST_F(ViewsTest, ClampsConstantIndices) {
  ExpectRewrite(R"(
    x = f32[5,6,2] parameter(0)
    k = s32[] parameter(1)
    i = s32[] constant(-3)
    j = s32[] constant(9)
    ROOT s = f32[2,2,2] dynamic-slice(x, i, j, k), dynamic_slice_sizes={2,2,2})",
                "ROOT z = f32[2,2,2] slice(x), slice={[0:2], [4:6], [0:2]}");
  ExpectRewrite(R"(
    x = f32[5] parameter(0)
    i = u64[] constant(18446744073709551615)
    ROOT s = f32[2] dynamic-slice(x, i), dynamic_slice_sizes={2})",
                "ROOT z = f32[2] slice(x), slice={[3:5]}");
}

TEST_F(ViewsTest, UpdatesAWholeArray) {
  ExpectRewrite(R"(
    x = f32[5] parameter(0)
    y = f32[5] parameter(1)
    i = s32[] parameter(2)
    u = f32[5] dynamic-update-slice(x, y, i)
    ROOT r = f32[5] negate(u))",
                "ROOT z = f32[5] negate(y)");
}

TEST_F(ViewsTest, FlattensConcatenations) {
  ExpectRewrite(R"(
    x = f32[3] parameter(0)
    y = f32[4] parameter(1)
    c = f32[7] concatenate(x, y), dimensions={0}
    e = f32[0] slice(x), slice={[0:0]}
    ROOT d = f32[10] concatenate(c, e, x), dimensions={0})",
                "ROOT z = f32[10] concatenate(x, y, x), dimensions={0}");
}

TEST_F(ViewsTest, ReplacesEmptyResults) {
  ExpectRewrite(R"(
    x = f32[0] parameter(0)
    v = f32[] parameter(1)
    e = f32[0] exponential(x)
    p = f32[3] pad(e, v), padding=1_2
    ROOT t = (f32[0], f32[3]) tuple(e, p))",
                R"(
    n = f32[0] constant({})
    b = f32[3] broadcast(v), dimensions={}
    ROOT z = (f32[0], f32[3]) tuple(n, b))");
}

}  // namespace
}  // namespace picohlo::test
