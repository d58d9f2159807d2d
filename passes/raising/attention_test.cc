#include "passes/raising/attention.h"

#include <string>

#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

class AttentionRaisingTest : public PassTest {
 protected:
  AttentionRaisingTest() : PassTest({kAttentionRaising}) {
    values_ = arrays::Values::kModerate;
    tolerance_ = {.absolute = 1e-6};
  }
};

// Defines `w` as the softmax of `s` along its last dimension.
std::string Softmax(const std::string& shape, const std::string& kept, const std::string& last) {
  return R"(
    low = f32[] constant(-inf)
    zero = f32[] constant(0)
    most = reduce(s, low), to_apply=max, dimensions=)" +
         last + "\nmosts = " + shape + " broadcast(most), dimensions=" + kept + R"(
    centred = subtract(s, mosts)
    e = exponential(centred)
    total = reduce(e, zero), to_apply=sum, dimensions=)" +
         last + "\ntotals = " + shape + " broadcast(total), dimensions=" + kept +
         "\nw = divide(e, totals)\n";
}

// It has no batch, and lacks only the second dot.
std::string UpToWeights(const std::string& queries = "8") {
  return "q = f32[" + queries + R"(,3] parameter(0)
    k = f32[5,3] parameter(1)
    v = f32[5,2] parameter(2)
    s = dot(q, k), lhs_contracting_dims={1}, rhs_contracting_dims={1})" +
         Softmax("f32[" + queries + ",5]", "{0}", "{1}");
}

const std::string kSecondDot =
    "y = dot(w, v), lhs_contracting_dims={1}, rhs_contracting_dims={0}\n";

TEST_F(AttentionRaisingTest, RaisesTwoDotsAndASoftmaxAndLeavesNoDeadOps) {
  ExpectRewrite(UpToWeights() + "ROOT " + kSecondDot, "ROOT a = attention(q, k, v)");
  const Module* module = Rewrite(UpToWeights() + "ROOT " + kSecondDot);
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(module->entry()->instruction_count(), 4);
  EXPECT_EQ(module->entry()->root()->name(), "y");
}

TEST_F(AttentionRaisingTest, TakesScalesBiasesAndMasksAsSteps) {
  ExpectRewrite(R"(
    q = f32[8,3] parameter(0)
    k = f32[5,3] parameter(1)
    v = f32[5,2] parameter(2)
    bias = f32[8,5] parameter(3)
    mask = pred[8,5] parameter(4)
    three = f32[] constant(3)
    divisor = f32[8,3] broadcast(three), dimensions={}
    threes = f32[8,5] broadcast(three), dimensions={}
    scaled = divide(q, divisor)
    scores = dot(scaled, k), lhs_contracting_dims={1}, rhs_contracting_dims={1}
    capped = tanh(scores)
    stretched = multiply(threes, capped)
    biased = add(bias, stretched)
    s = select(mask, threes, biased))" +
                    Softmax("f32[8,5]", "{0}", "{1}") + "ROOT " + kSecondDot,
                R"(ROOT a = attention(q, k, v, three, three, bias, mask, three),
                       steps="divide-queries tanh multiply add keep-unless skip-masked")");
}

TEST_F(AttentionRaisingTest, ViewsBringGroupedHeadsIntoItsOrder) {
  ExpectRewrite(R"(
    q = f32[8,2,3,4] parameter(0)
    k = f32[5,2,4] parameter(1)
    bias = f32[6,8,5] parameter(2)
    scores = f32[2,8,3,5] dot(q, k), lhs_batch_dims={1}, rhs_batch_dims={1},
        lhs_contracting_dims={3}, rhs_contracting_dims={2}
    by_head = transpose(scores), dimensions={0,2,1,3}
    joined = f32[6,8,5] reshape(by_head)
    s = add(joined, bias))" +
                    Softmax("f32[6,8,5]", "{0,1}", "{2}") + R"(
    split = f32[2,3,8,5] reshape(w)
    y = f32[2,4,3,8] dot(k, split), lhs_batch_dims={1}, rhs_batch_dims={0},
        lhs_contracting_dims={0}, rhs_contracting_dims={3}
    ROOT z = transpose(y), dimensions={3,0,2,1})",
                R"(
    queries = transpose(q), dimensions={1,2,0,3}
    k1 = f32[5,1,2,4] reshape(k)
    keys = f32[2,1,5,4] transpose(k1), dimensions={2,1,0,3}
    v1 = f32[5,1,2,4] reshape(k)
    values = f32[2,1,5,4] transpose(v1), dimensions={2,1,0,3}
    biases = f32[2,3,8,5] reshape(bias)
    a = f32[2,3,8,4] attention(queries, keys, values, biases), steps="add"
    ROOT r = transpose(a), dimensions={2,0,1,3})");
}

TEST_F(AttentionRaisingTest, TakesThePaddersMasksAsANumberOfKeys) {
  values_ = arrays::Values::kSmallIntegers;
  ExpectRewrite(R"(
    q = f32[8,3] parameter(0)
    k = f32[5,3] parameter(1)
    size = s32[] parameter(2)
    at = s32[5] iota(), iota_dimension=0
    sizes = s32[5] broadcast(size), dimensions={}
    exists = compare(at, sizes), direction=LT
    mask = pred[8,5] broadcast(exists), dimensions={1}
    low = f32[] constant(-inf)
    zero = f32[] constant(0)
    lows = f32[8,5] broadcast(low), dimensions={}
    zeros = f32[8,5] broadcast(zero), dimensions={}
    s = dot(q, k), lhs_contracting_dims={1}, rhs_contracting_dims={1}
    masked_s = select(mask, s, lows)
    most = reduce(masked_s, low), dimensions={1}, to_apply=max
    mosts = f32[8,5] broadcast(most), dimensions={0}
    centred = subtract(s, mosts)
    e = exponential(centred)
    masked_e = select(mask, e, zeros)
    total = reduce(masked_e, zero), dimensions={1}, to_apply=sum
    totals = f32[8,5] broadcast(total), dimensions={0}
    w = divide(e, totals)
    masked_w = select(mask, w, zeros)
    row_mask = pred[5,3] broadcast(exists), dimensions={0}
    row_zeros = f32[5,3] broadcast(zero), dimensions={}
    masked_v = select(row_mask, k, row_zeros)
    ROOT y = dot(masked_w, masked_v), lhs_contracting_dims={1}, rhs_contracting_dims={0})",
                R"(ROOT a = attention(q, k, k, size), steps="first-keys")");
}

// It lacks `k` and `v`, which are [32,16], and the second dot.
std::string MaskedUpToWeights(const std::string& queries) {
  const std::string scores = "[" + queries + ",32]";
  return "q = f32[" + queries + ",16] parameter(2)\nmask = pred" + scores + R"( parameter(3)
    fill = f32[] constant(-1e30)
    scores = dot(q, k), lhs_contracting_dims={1}, rhs_contracting_dims={1}
    fills = f32)" +
         scores + R"( broadcast(fill), dimensions={}
    s = select(mask, scores, fills))" +
         Softmax("f32" + scores, "{0}", "{1}");
}

// The keys are bytes with a scale for each, and the values are halves.
const std::string kNarrowCache = R"(
  bytes = s8[32,16] parameter(0)
  halves = bf16[32,16] parameter(1)
  scale = f32[32] parameter(4)
  scales = f32[32,16] broadcast(scale), dimensions={0}
  wide = f32[32,16] convert(bytes)
  k = multiply(wide, scales)
  v = f32[32,16] convert(halves)
)";

TEST_F(AttentionRaisingTest, OneQueryReadsANarrowCacheAsItIsStored) {
  ExpectRewrite(kNarrowCache + MaskedUpToWeights("1") + "ROOT " + kSecondDot,
                R"(ROOT a = attention(q, bytes, halves, mask, fill, scales),
                       steps="keep-if scale-keys skip-masked")");
}

TEST_F(AttentionRaisingTest, ManyQueriesReadAWidenedCache) {
  ExpectRewrite(kNarrowCache + MaskedUpToWeights("16") + "ROOT " + kSecondDot,
                R"(ROOT a = attention(q, k, v, mask, fill), steps="keep-if")");
}

TEST_F(AttentionRaisingTest, KeepsASecondScaleAndARoundingOutOfTheOp) {
  ExpectRewrite(R"(
    bytes = s8[32,16] parameter(0)
    scale = f32[32] parameter(1)
    scales = f32[32,16] broadcast(scale), dimensions={0}
    wide = f32[32,16] convert(bytes)
    once = multiply(wide, scales)
    k = multiply(once, scales)
    rounded = f16[32,16] convert(once)
    v = f32[32,16] convert(rounded)
  )" + MaskedUpToWeights("2") +
                    "ROOT " + kSecondDot,
                R"(ROOT a = attention(q, k, rounded, mask, fill), steps="keep-if skip-masked")");
}

TEST_F(AttentionRaisingTest, LeavesFewOrDynamicQueries) {
  ExpectUnchanged(UpToWeights("7") + "ROOT " + kSecondDot);
  ExpectUnchanged(UpToWeights("<=8") + "ROOT " + kSecondDot);
}

TEST_F(AttentionRaisingTest, LeavesWeightsThatSomethingElseNeeds) {
  ExpectUnchanged(UpToWeights() + kSecondDot + "ROOT both = tuple(y, w)");
}

}  // namespace
}  // namespace picohlo::test
