#include "passes/raising/quantized.h"

#include <stdexcept>
#include <string>
#include <vector>

#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

using enum Opcode;

std::string Splat(const std::string& name, const std::string& shape, const std::string& number) {
  return name + ".0 = " + shape.substr(0, shape.find('[')) + "[] constant(" + number + ")\n" +
         name + " = " + shape + " broadcast(" + name + ".0), dimensions={}\n";
}

class QuantizedRaisingTest : public PassTest {
 protected:
  QuantizedRaisingTest() : PassTest({kQuantizedRaising}) { values_ = arrays::Values::kAnyBits; }

  // The whole program becomes one op of this kind, and this gives it.
  const Instruction* RaisedTo(Opcode opcode, const std::string& text) {
    SCOPED_TRACE(text);
    const Module* module = Rewrite(text);
    const Instruction* op = module != nullptr ? module->entry()->root() : nullptr;
    while (op != nullptr && op->Is(kReshape)) op = op->operand(0);
    if (op == nullptr || !op->Is(opcode)) throw std::runtime_error("it was not raised:\n" + text);
    EXPECT_EQ(Count(*module, opcode), 1);
    EXPECT_EQ(Count(*module, kConvert), 0);
    return op;
  }
};

constexpr char kImage[] = R"(
  x = s8[1,3,3,1] parameter(0)
  w = s8[2,2,1,1] constant({{{{1}}, {{2}}}, {{{-3}}, {{10}}}})
)";
constexpr char kLabels[] = ", dim_labels=b01f_01io->b01f, window={size=2x2";

// The weights add up to 10, so a zero point of 5 takes 50 off.
constexpr char kCanonical[] = R"(
  bias = s32[1] constant({-50})
  ROOT q = s32[1,3,3,1] quantized-convolution(x, w, bias), window={size=2x2 pad=0_1x1_0}, pad_value=5)";

TEST_F(QuantizedRaisingTest, GivesOneFormForEverySpellingOfAZeroPoint) {
  const std::string padded = kLabels + std::string(" pad=0_1x1_0}\n");
  for (const std::string type : {"s16", "s32"}) {
    ExpectRewrite(kImage + Splat("z", type + "[1,3,3,1]", "5") + "wide = " + type +
                      "[1,3,3,1] convert(x)\n centered = subtract(wide, z)\n v = " + type +
                      "[2,2,1,1] convert(w)\n ROOT y = s32[1,3,3,1] convolution(centered, v)" +
                      padded,
                  kCanonical);
  }
  ExpectRewrite(kImage + Splat("z", "s8[1,3,3,1]", "5") + "a = s32[1,3,3,1] convolution(x, w)" +
                    padded + "b = s32[1,3,3,1] convolution(z, w)" + padded +
                    "ROOT y = subtract(a, b)",
                kCanonical);
  ExpectRewrite(kImage + Splat("shift", "s32[1,3,3,1]", "-50") +
                    "z = s8[] constant(5)\n p = pad(x, z), padding=0_0x0_1x1_0x0_0\n"
                    "a = s32[1,3,3,1] convolution(p, w)" +
                    kLabels + "}\n ROOT y = add(shift, a)",
                kCanonical);
}

// Its sums take every value from -16,512 to 16,383, whatever the input is.
std::string EverySum() {
  return Splat("half", "s32[256,129,1]", "128") + R"(
    unused = s8[1] parameter(0)
    fine = s32[256,129,1] iota(), iota_dimension=1
    coarse = s32[256,129,1] iota(), iota_dimension=0
    centered = subtract(coarse, half)
    wide = concatenate(fine, centered), dimensions={2}
    x = s8[256,129,2] convert(wide)
    w = s8[2] constant({-1, 127})
    sums = s32[256,129] dot(x, w), lhs_contracting_dims={2}, rhs_contracting_dims={0}
  )";
}

std::string Number(const std::string& name, const std::string& type, const std::string& number) {
  return Splat(name, type + "[256,129]", number);
}

class RequantizationTest : public QuantizedRaisingTest {
 protected:
  // It gives the op, whose results were compared at every sum.
  const Instruction* Fit(const std::string& ops) {
    const Module* module = Rewrite(EverySum() + ops);
    if (module == nullptr) throw std::runtime_error("the pass failed");
    for (const Instruction* op : module->entry()->instructions()) {
      if (op->Is(kQuantizedConvolution)) return op;
    }
    throw std::runtime_error("nothing was raised");
  }
  static int64_t Corrections(const Instruction* op) { return op->operand(4)->dims()[0]; }
  static int64_t BelowZero(const Instruction* op) {
    return op->operand(3)->literal().GetInteger(3);
  }

  static std::string InFloat(const std::string& scale, const std::string& rounding) {
    return Number("scale", "f32", scale) +
           "f = f32[256,129] convert(sums)\n scaled = multiply(f, scale)\n" +
           "whole = " + rounding + "(scaled)\n ROOT y = s8[256,129] convert(whole)";
  }

  // It is TFLite's rounding, first of the product with a Q31 multiplier and then of a shift by 6.
  static std::string InQ31(const std::string& low) {
    return Number("m", "s64", "1234567891") + Number("nudge", "s64", "1073741824") +
           Number("bits", "s64", "31") + Number("shift", "s32", "6") + Number("mask", "s32", "63") +
           Number("below", "s32", "31") + Number("zero", "s32", "0") + "low = s32[] constant(" +
           low + R"()
      long = s64[256,129] convert(sums)
      product = multiply(long, m)
      nudged = add(product, nudge)
      high = shift-right-arithmetic(nudged, bits)
      t = s32[256,129] convert(high)
      quotient = shift-right-arithmetic(t, shift)
      remainder = and(t, mask)
      negative = compare(t, zero), direction=LT
      one = s32[256,129] convert(negative)
      threshold = add(below, one)
      above = compare(remainder, threshold), direction=GT
      carry = s32[256,129] convert(above)
      rounded = add(quotient, carry)
      top = s32[] constant(127)
      bounded = clamp(low, rounded, top)
      ROOT y = s8[256,129] convert(bounded))";
  }
};

TEST_F(RequantizationTest, NeedsOnlyALineForQ31WithARelu) {
  const Instruction* op = Fit(InQ31("0"));
  EXPECT_EQ(op->Get(attr::kLow), 0);
  EXPECT_EQ(BelowZero(op), 0);
  EXPECT_EQ(Corrections(op), 0);
}

TEST_F(RequantizationTest, GivesNegativeSumsTheirOwnOffsetWhereTiesGoAwayFromZero) {
  for (const std::string& ops : {InQ31("-128"), InFloat("0.015625", "round-nearest-afz")}) {
    const Instruction* op = Fit(ops);
    EXPECT_LT(BelowZero(op), 0);
    EXPECT_EQ(Corrections(op), 0);
  }
}

TEST_F(RequantizationTest, CorrectsTheTiesThatGoToEven) {
  // There is a tie just below each odd result from -127 to 127.
  const Instruction* op = Fit(InFloat("0.015625", "round-nearest-even"));
  ASSERT_EQ(Corrections(op), 1);
  const auto field = [&](int i) { return op->operand(4)->literal().GetInteger(i); };
  EXPECT_EQ((std::vector{field(1), field(2), field(3)}), (std::vector<int64_t>{-8160, 8096, 127}));
  // Here ties come only from the rounding of the product to f32.
  EXPECT_GT(Corrections(Fit(InFloat("-0.01", "round-nearest-even"))), 0);
}

TEST_F(RequantizationTest, EndsAtTheSumsIfWhatFollowsIsNoLine) {
  EXPECT_EQ(Fit("ROOT wrapped = s8[256,129] convert(sums)")->type(), ElementType::kS32);
  // This is monotonic at both ends of the range, and overflows between them.
  EXPECT_EQ(Fit(Number("big", "s32", "262145") + R"(
    product = multiply(sums, big)
    f = f32[256,129] convert(product)
    ROOT y = s8[256,129] convert(f))")
                ->type(),
            ElementType::kS32);
}

// The zero is +0 at both ends of the range, and -0 only where the sum is 42.
TEST_F(RequantizationTest, DoesNotTakeAZeroThatChangesItsSignForAConstant) {
  const std::string numbers = Number("first", "f32", "42.5") + Number("second", "f32", "41.5") +
                              Number("plus", "f32", "0") + Number("minus", "f32", "-0") +
                              Number("back", "f32", "-1") + Number("scale", "f32", "0.02");
  EXPECT_EQ(Fit(numbers + R"(
    f = f32[256,129] convert(sums)
    a = subtract(f, first)
    b = subtract(f, second)
    a0 = multiply(a, plus)
    b0 = multiply(b, minus)
    zero = add(a0, b0)
    angle = atan2(zero, back)
    scaled = multiply(f, scale)
    both = add(scaled, angle)
    ROOT y = s8[256,129] convert(both))")
                ->type(),
            ElementType::kS32);
}

TEST_F(QuantizedRaisingTest, PoolsBytesWhereTheProgramPoolsFloatsAndThenQuantises) {
  const auto program = [](const std::string& step) {
    return "ENTRY main {" + std::string(kImage) + Splat("step", "f32[1,1,1,1]", step) +
           "sums = s32[1,2,2,1] convolution(x, w)" + kLabels + R"(}
      f = f32[1,2,2,1] convert(sums)
      lowest = f32[] constant(-inf)
      pooled = reduce-window(f, lowest), window={size=1x2x2x1}, to_apply=max
      steps = divide(pooled, step)
      whole = floor(steps)
      ROOT y = s8[1,1,1,1] convert(whole)
    })";
  };
  EXPECT_TRUE(RaisedTo(kReduceWindow, program("20"))->operand(0)->Is(kQuantizedConvolution));
  // The greatest float then gives the least byte.
  EXPECT_TRUE(Rewrite(program("-20"))->entry()->root()->Is(kConvert));
}

TEST_F(QuantizedRaisingTest, StopsFittingOnceThatTakesLongerThanTheModuleWarrants) {
  std::string scales = "1";
  for (int i = 1; i < 300; ++i) scales += ", " + std::to_string(1 + i * 0.00137);
  Module* module = Parse("x = s8[1,64] parameter(0)\n" + Splat("w", "s8[64,300,300]", "100") +
                         "v = f32[300] constant({" + scales + R"(})
    sums = s32[1,300,300] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    down = f32[1,300,300] broadcast(v), dimensions={1}
    across = f32[1,300,300] broadcast(v), dimensions={2}
    f = f32[1,300,300] convert(sums)
    a = multiply(f, down)
    b = divide(a, across)
    c = floor(b)
    ROOT y = s8[1,300,300] convert(c))");
  ASSERT_TRUE(RaiseQuantized(*module).ok());
  EXPECT_TRUE(module->entry()->root()->Is(kConvert));
}

TEST_F(QuantizedRaisingTest, RaisesAnAveragePool) {
  const Instruction* op = RaisedTo(kQuantizedConvolution, R"(
    add {
      a = s32[] parameter(0)
      b = s32[] parameter(1)
      ROOT c = add(a, b)
    }
    ENTRY main {
      x = s8[2,3,3,5] parameter(0)
      wide = s32[2,3,3,5] convert(x)
      zero = s32[] constant(0)
      total = reduce(wide, zero), dimensions={1,2}, to_apply=add
    )" + Splat("count", "s32[2,5]", "9") + R"(
      mean = divide(total, count)
      ROOT y = s8[2,5] convert(mean)
    })");
  EXPECT_EQ(op->Get(attr::kFeatureGroupCount), 5);
}

TEST_F(QuantizedRaisingTest, MakesOneTableOfFunctionsOfAByte) {
  RaisedTo(kLookup, "x = s8[512] parameter(0)\n" + Splat("step", "f32[512]", "0.03") + R"(
    f = f32[512] convert(x)
    real = multiply(f, step)
    squashed = tanh(real)
    steps = divide(squashed, step)
    first = u8[512] convert(steps)
    g = f32[512] convert(first)
    root = sqrt(g)
    ROOT y = s8[512] convert(root))");
}

std::string TwoBytes(const std::string& op) {
  return "a = s8[4096] parameter(0)\n b = s8[4096] parameter(1)\n" +
         Splat("p", "f32[4096]", "0.37") + Splat("q", "f32[4096]", "0.81") + R"(
    fa = f32[4096] convert(a)
    fb = f32[4096] convert(b)
    x = multiply(fa, p)
    y = multiply(fb, q)
    both = )" +
         op + R"((x, y)
    whole = round-nearest-even(both)
    ROOT z = s8[4096] convert(whole))";
}

TEST_F(QuantizedRaisingTest, RaisesASumOfTwoBytesButNotTheirProduct) {
  EXPECT_GT(RaisedTo(kQuantizedAdd, TwoBytes("add"))->operand(3)->dims()[0], 0);
  ExpectUnchanged(TwoBytes("multiply"));
}

TEST_F(QuantizedRaisingTest, NarrowsTheOperandsOfAProductWithUnknownWeights) {
  ExpectRewrite(Splat("z", "s32[4,8]", "-7") + R"(
    x = s8[4,8] parameter(0)
    w = s8[8,3] parameter(1)
    wide = s32[4,8] convert(x)
    centered = subtract(wide, z)
    v = s32[8,3] convert(w)
    ROOT y = dot(centered, v), lhs_contracting_dims={1}, rhs_contracting_dims={0})",
                R"(
    narrow = s16[4,8] convert(centered)
    ROOT q = s32[4,3] dot(narrow, v), lhs_contracting_dims={1}, rhs_contracting_dims={0})");
}

// The weights and their scales are known, and `sums` is their product with bytes.
const std::string kOneGroup = R"(
  w = s8[32,5] parameter(0)
  column = f32[5] parameter(1)
  x = s8[2,32] parameter(2)
  row = f32[2] parameter(3)
  d = s32[2,5] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  sums = f32[2,5] convert(d)
  rows = f32[2,5] broadcast(row), dimensions={0}
  columns = f32[2,5] broadcast(column), dimensions={1}
)";

TEST_F(QuantizedRaisingTest, TakesADotWithNoBatchAsOneGroupAndKeepsTheOrderOfItsScales) {
  weight_count_ = 2;
  const auto order = [&](const std::string& scaling) {
    return RaisedTo(kGroupedDot, kOneGroup + scaling)->Get(attr::kScaleOrder);
  };
  EXPECT_EQ(order("a = multiply(sums, rows)  ROOT y = multiply(a, columns)"),
            ScaleOrder::kRowFirst);
  EXPECT_EQ(order("a = multiply(columns, sums)  ROOT y = multiply(a, rows)"),
            ScaleOrder::kColumnFirst);
  EXPECT_EQ(order("a = multiply(rows, columns)  ROOT y = multiply(sums, a)"),
            ScaleOrder::kTogether);
}

TEST_F(QuantizedRaisingTest, LeavesOneGroupWhoseSumsAreNeededOrScaledOtherwise) {
  weight_count_ = 2;
  for (const char* rest :
       {"a = multiply(sums, rows)  y = multiply(a, columns)  ROOT both = tuple(y, a)",
        "a = multiply(sums, rows)  ROOT y = multiply(a, rows)",
        "a = add(rows, columns)  b = multiply(sums, a)  ROOT y = multiply(b, columns)"}) {
    const Module* module = Rewrite(kOneGroup + rest);
    ASSERT_NE(module, nullptr);
    EXPECT_EQ(Count(*module, kGroupedDot), 0) << rest;
  }
}

TEST_F(QuantizedRaisingTest, LeavesWhatIsNotALayerOfBytes) {
  const std::string dot =
      "\n ROOT y = s32[3] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}";
  ExpectUnchanged("x = s16[3,2] parameter(0)\n w = s8[2] constant({1, 2})" + dot);
  ExpectUnchanged("x = s8[3,2] parameter(0)\n w = s16[2] constant({1, 128})" + dot);
  ExpectUnchanged("x = s8[3,2] parameter(0)\n v = s8[2] constant({1, 2})\n w = opt-barrier(v)" +
                  dot);
}

}  // namespace
}  // namespace picohlo::test
