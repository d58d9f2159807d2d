#include <string>

#include "passes/half_widening.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

// Small integers make the roundings that the pass leaves out exact, so no value may change.
class HalfWideningTest : public PassTest {
 protected:
  HalfWideningTest() : PassTest({kHalfWidening}) { values_ = arrays::Values::kSmallIntegers; }

  // The names of the values that are still rounded after the pass, in order.
  std::string Rounded(const std::string& text) {
    Module* module = Parse(text);
    if (module == nullptr || !WidenHalves(*module).ok()) return "a failure";
    std::string names;
    for (const Instruction* op : module->entry()->instructions()) {
      if (!IsHalf(op->type()) || op->operand_count() == 0 || op->Is(Opcode::kBroadcast)) continue;
      names += (names.empty() ? "" : " ") + std::string(op->name());
    }
    return names;
  }
};

const std::string kInner = ", lhs_contracting_dims={1}, rhs_contracting_dims={0}\n";

std::string Layer(const std::string& type = "bf16", const std::string& rows = "16") {
  return "x = " + type + "[" + rows + ",32] parameter(0)\nw = " + type +
         "[32,32] parameter(1)\nh = dot(x, w)" + kInner;
}

const std::string kZeros = R"(
  zero = bf16[] constant(0)
  zeros = bf16[16,32] broadcast(zero), dimensions={}
)";

TEST_F(HalfWideningTest, RoundsOnlyTheResultOfTwoLayers) {
  for (const std::string type : {"bf16", "f16"}) {
    ExpectRewrite(Layer(type) + "bias = " + type + "[32] parameter(2)\nbiases = " + type +
                      R"([16,32] broadcast(bias), dimensions={1}
      a = add(h, biases)
      ROOT y = dot(a, w))" +
                      kInner,
                  R"(
      x32 = f32[16,32] convert(x)
      w32 = f32[32,32] convert(w)
      bias32 = f32[32] convert(bias)
      biases32 = f32[16,32] broadcast(bias32), dimensions={1}
      h32 = dot(x32, w32))" +
                      kInner + "a32 = add(h32, biases32)\ny32 = dot(a32, w32)" + kInner +
                      "ROOT z = " + type + "[16,32] convert(y32)");
  }
}

TEST_F(HalfWideningTest, GivesAReductionAWideReducer) {
  const std::string text =
      "most { a = bf16[] parameter(0)  b = bf16[] parameter(1)  ROOT c = maximum(a, b) }\n"
      "ENTRY main {" +
      Layer() + kZeros + R"(
    top = reduce(h, zero), dimensions={1}, to_apply=most
    tops = bf16[16,32] broadcast(top), dimensions={0}
    ROOT y = subtract(h, tops)
  })";
  ASSERT_NE(Rewrite(text), nullptr);
  EXPECT_EQ(Rounded(text), "y");
}

TEST_F(HalfWideningTest, LeavesSmallExactShardedAndDynamicProducts) {
  const std::string root = "ROOT y = tanh(h)";
  ExpectUnchanged(Layer("bf16", "15") + root);
  ExpectUnchanged(Layer("bf16", "<=16") + root);
  ExpectUnchanged(Layer("bf16", "0") + root);
  ExpectUnchanged(Layer("f32") + root);
  ExpectUnchanged(Layer() + ", sharding={replicated}\n" + root);
  EXPECT_EQ(Rounded(Layer() + ", operand_precision={highest,highest}\n" + root), "h y");
}

TEST_F(HalfWideningTest, KeepsTheRoundingsAheadOfALayer) {
  EXPECT_EQ(Rounded(R"(
    v = bf16[16,32] parameter(0)
    w = bf16[32,32] parameter(1)
    x = multiply(v, v)
    h = dot(x, w))" +
                    kInner + "ROOT y = tanh(h)"),
            "x y");
}

TEST_F(HalfWideningTest, RoundsAValueForAllItsUsersIfOneCanTell) {
  const std::string ops = Layer() + "a = tanh(h)\nb = exponential(a)\n";
  const std::string both = "\nROOT both = tuple(b, c)";
  EXPECT_EQ(Rounded(ops + "c = sine(a)" + both), "b c");
  EXPECT_EQ(Rounded(ops + "c = floor(a)" + both), "a b c");
  EXPECT_EQ(Rounded(ops + "c = opt-barrier(a)" + both), "a b c");
  EXPECT_EQ(Rounded(ops + "c = reduce-precision(a), exponent_bits=8, mantissa_bits=3" + both),
            "a b c");
  for (const char* user :
       {"compare(a, x), direction=EQ", "u16[16,32] bitcast-convert(a)", "s32[16,32] convert(a)"}) {
    EXPECT_EQ(Rounded(ops + "c = " + user + both), "a b") << user;
  }
  EXPECT_EQ(Rounded(ops + kZeros + "c = compare(a, zeros), direction=GT" + both), "b");
}

TEST_F(HalfWideningTest, KeepsACastThatIsUndoneAtOnce) {
  EXPECT_EQ(Rounded(Layer() + R"(
    wide = f32[16,32] convert(h)
    t = tanh(wide)
    cast = bf16[16,32] convert(t)
    back = f32[16,32] convert(cast)
    w32 = f32[32,32] convert(w)
    ROOT y = dot(back, w32))" +
                    kInner),
            "cast");
}

TEST_F(HalfWideningTest, KeepsTheRoundingsThatHoldAValueInsideADomain) {
  const std::string ops = Layer() + "a = add(h, x)\nb = abs(a)\n";
  EXPECT_EQ(Rounded(ops + "ROOT y = sqrt(b)"), "y");
  EXPECT_EQ(Rounded(ops + "ROOT y = sqrt(a)"), "h a y");
  // Being positive keeps nothing below 1, and makes no exponent whole.
  EXPECT_EQ(Rounded(ops + "ROOT y = acos(b)"), "h a b y");
  EXPECT_EQ(Rounded(ops + "ROOT y = power(x, b)"), "h a b y");
}

TEST_F(HalfWideningTest, TakesLinearTimeOverALongListOfOperands) {
  std::string parts = "h";
  for (int i = 0; i < 100'000; ++i) parts += ",h";
  EXPECT_EQ(Rounded(Layer() + "c = concatenate(" + parts + "), dimensions={0}\nROOT y = tanh(c)"),
            "y");
}

}  // namespace
}  // namespace picohlo::test
