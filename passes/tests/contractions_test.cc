#include "passes/algebraic_simplification.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

class ContractionsTest : public PassTest {
 protected:
  ContractionsTest() : PassTest({kAlgebraicSimplification}) {
    values_ = arrays::Values::kSmallIntegers;
  }
};

TEST_F(ContractionsTest, FoldsTransposesIntoADot) {
  ExpectRewrite(R"(
    x = f32[4,2,3] parameter(0)
    y = f32[5,4,2] parameter(1)
    a = f32[2,3,4] transpose(x), dimensions={1,2,0}
    b = f32[2,4,5] transpose(y), dimensions={2,1,0}
    ROOT d = f32[2,3,5] dot(a, b), lhs_batch_dims={0},
    lhs_contracting_dims={2}, rhs_batch_dims={0}, rhs_contracting_dims={1})",
                R"(
    ROOT z = f32[2,3,5] dot(x, y), lhs_batch_dims={1},
    lhs_contracting_dims={0}, rhs_batch_dims={2}, rhs_contracting_dims={1})");
}

// Three heads in turn share each of two heads of keys, unless `spread` says otherwise.
std::string RepeatedKeys(const std::string& spread = "[5,2,3,4] broadcast(k), dimensions={0,1,3}") {
  return "q = f32[6,7,4] parameter(0)\nk = f16[5,2,4] parameter(1)\nspread = f16" + spread + R"(
    joined = f16[5,6,4] reshape(spread)
    keys = f32[5,6,4] convert(joined)
  )";
}

constexpr char kScores[] = R"(ROOT s = f32[6,7,5] dot(q, keys), lhs_batch_dims={0},
    lhs_contracting_dims={2}, rhs_batch_dims={1}, rhs_contracting_dims={2})";

TEST_F(ContractionsTest, SharesKeysThatHeadsRepeat) {
  passes_ = {kDecoderSimplification};
  ExpectRewrite(RepeatedKeys() + kScores, R"(
    heads = f32[2,3,7,4] reshape(q)
    wide = f32[5,2,4] convert(k)
    d = f32[2,3,7,5] dot(heads, wide), lhs_batch_dims={0}, lhs_contracting_dims={3},
        rhs_batch_dims={1}, rhs_contracting_dims={2}
    ROOT z = f32[6,7,5] reshape(d))");
  const Module* module = Rewrite(RepeatedKeys() + R"(
    ROOT s = f32[4,6,5,7] dot(keys, q), lhs_batch_dims={2,1}, rhs_batch_dims={2,0})");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, Opcode::kBroadcast), 0);
}

TEST_F(ContractionsTest, LeavesKeysThatAreTiledOrRepeatedAlongASum) {
  passes_ = {kDecoderSimplification};
  ExpectUnchanged(RepeatedKeys("[5,3,2,4] broadcast(k), dimensions={0,2,3}") + kScores);
  ExpectUnchanged(RepeatedKeys() + R"(ROOT s = f32[4,7,5] dot(q, keys), lhs_batch_dims={2},
      lhs_contracting_dims={0}, rhs_batch_dims={2}, rhs_contracting_dims={1})");
}

TEST_F(ContractionsTest, SwapsTheOperandsOfATransposedDot) {
  ExpectRewrite(R"(
    x = f32[4,2,3] parameter(0)
    y = f32[2,5,4,6] parameter(1)
    d = f32[2,3,5,6] dot(x, y), lhs_batch_dims={1}, lhs_contracting_dims={0},
        rhs_batch_dims={0}, rhs_contracting_dims={2}
    ROOT t = f32[2,5,6,3] transpose(d), dimensions={0,2,3,1})",
                R"(
    ROOT z = f32[2,5,6,3] dot(y, x), lhs_batch_dims={0}, lhs_contracting_dims={2},
        rhs_batch_dims={1}, rhs_contracting_dims={0})");
}

TEST_F(ContractionsTest, KeepsATransposeOfFreeDimensions) {
  ExpectUnchanged(R"(
    x = f32[2,3,4] parameter(0)
    y = f32[4] parameter(1)
    a = f32[3,2,4] transpose(x), dimensions={1,0,2}
    ROOT d = f32[3,2] dot(a, y), lhs_contracting_dims={2}, rhs_contracting_dims={0})");
}

TEST_F(ContractionsTest, FoldsTransposesIntoAConvolution) {
  ExpectRewrite(R"(
    x = f32[2,3,6] parameter(0)
    w = f32[4,3,2] parameter(1)
    a = f32[2,6,3] transpose(x), dimensions={0,2,1}
    b = f32[2,3,4] transpose(w), dimensions={2,1,0}
    c = f32[2,5,4] convolution(a, b), window={size=2}, dim_labels=b0f_0io->b0f
    ROOT t = f32[4,2,5] transpose(c), dimensions={2,0,1})",
                "ROOT z = f32[4,2,5] convolution(x, w), window={size=2}, dim_labels=bf0_oi0->fb0");
}

TEST_F(ContractionsTest, FoldsAZeroPadIntoAConvolution) {
  ExpectRewrite(
      R"(
    x = f32[1,6,2] parameter(0)
    w = f32[3,2,4] parameter(1)
    v = f32[] constant(0)
    p = f32[1,9,2] pad(x, v), padding=0_0x1_2x0_0
    ROOT c = f32[1,8,4] convolution(p, w), window={size=3 pad=1_0}, dim_labels=b0f_0io->b0f)",
      "ROOT z = f32[1,8,4] convolution(x, w), window={size=3 pad=2_2}, dim_labels=b0f_0io->b0f");
}

TEST_F(ContractionsTest, KeepsOtherPadsOfAConvolution) {
  ExpectUnchanged(R"(
    x = f32[1,6,2] parameter(0)
    w = f32[3,2,4] parameter(1)
    v = f32[] constant(1)
    p = f32[1,9,2] pad(x, v), padding=0_0x1_2x0_0
    ROOT c = f32[1,7,4] convolution(p, w), window={size=3}, dim_labels=b0f_0io->b0f)");
  ExpectUnchanged(R"(
    x = f32[1,6,2] parameter(0)
    w = f32[3,2,4] parameter(1)
    v = f32[] constant(0)
    p = f32[1,6,2] pad(x, v), padding=0_0x-1_1x0_0
    ROOT c = f32[1,5,4] convolution(p, w), window={size=3 pad=1_0}, dim_labels=b0f_0io->b0f)");
  ExpectUnchanged(R"(
    x = f32[1,6,2] parameter(0)
    w = f32[3,2,4] parameter(1)
    v = f32[] constant(0)
    p = f32[2,6,2] pad(x, v), padding=1_0x0_0x0_0
    ROOT c = f32[2,4,4] convolution(p, w), window={size=3}, dim_labels=b0f_0io->b0f)");
}

TEST_F(ContractionsTest, SumsNothing) {
  ExpectRewrite(R"(
    x = f32[2,0] parameter(0)
    y = f32[0,3] parameter(1)
    ROOT d = f32[2,3] dot(x, y), lhs_contracting_dims={1}, rhs_contracting_dims={0})",
                R"(
    c = f32[] constant(0)
    ROOT z = f32[2,3] broadcast(c), dimensions={})");
  ExpectRewrite(R"(
    x = f32[2,0] parameter(0)
    v = f32[] parameter(1)
    ROOT r = f32[2] reduce(x, v), dimensions={1}, to_apply=sum)",
                "ROOT z = f32[2] broadcast(v), dimensions={}");
}

TEST_F(ContractionsTest, ReducesUnitDimensionsElementwise) {
  values_ = arrays::Values::kAwkward;
  ExpectRewrite(R"(
    x = f32[9,1] parameter(0)
    v = f32[] constant(-inf)
    ROOT r = f32[9] reduce(x, v), dimensions={1}, to_apply=max)",
                "ROOT z = f32[9] reshape(x)");
  ExpectRewrite(R"(
    x = f32[9,1] parameter(0)
    v = f32[] constant(5)
    ROOT r = f32[9] reduce(x, v), dimensions={1}, to_apply=sum)",
                R"(
    a = f32[9] broadcast(v), dimensions={}
    b = f32[9] reshape(x)
    ROOT z = f32[9] add(a, b))");
}

TEST_F(ContractionsTest, PoolsOnceWithAReduce) {
  ExpectRewrite(R"(
    x = f32[2,5,4,3] parameter(0)
    v = f32[] constant(0)
    ROOT r = f32[2,1,1,3] reduce-window(x, v), window={size=1x4x4x1 stride=1x4x4x1}, to_apply=sum)",
                R"(
    s = f32[2,4,4,3] slice(x), slice={[0:2], [0:4], [0:4], [0:3]}
    t = f32[2,3] reduce(s, v), dimensions={1,2}, to_apply=sum
    ROOT z = f32[2,1,1,3] reshape(t))");
  ExpectUnchanged(R"(
    x = f32[5] parameter(0)
    v = f32[] constant(0)
    ROOT r = f32[2] reduce-window(x, v), window={size=4}, to_apply=sum)");
}

TEST_F(ContractionsTest, FoldsAnIdentityPadIntoAPool) {
  ExpectRewrite(R"(
    x = f32[5] parameter(0)
    v = f32[] constant(-inf)
    u = f32[] constant(-inf)
    p = f32[7] pad(x, u), padding=1_1
    ROOT r = f32[5] reduce-window(p, v), window={size=3}, to_apply=max)",
                "ROOT z = f32[5] reduce-window(x, v), window={size=3 pad=1_1}, to_apply=max");
  ExpectUnchanged(R"(
    x = f32[5] parameter(0)
    v = f32[] constant(-inf)
    u = f32[] constant(0)
    p = f32[7] pad(x, u), padding=1_1
    ROOT r = f32[5] reduce-window(p, v), window={size=3}, to_apply=max)");
}

}  // namespace
}  // namespace picohlo::test
