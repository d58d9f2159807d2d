// The passes that raise the weights of a product: quantised ones, and those that a run chooses.
#include <string>

#include "hlo/clone/clone.h"
#include "passes/algebraic_simplification.h"
#include "passes/pipeline.h"
#include "passes/raising/dequantize.h"
#include "passes/raising/experts.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

using enum Opcode;

// As Concat(), but strings are pieces too.
template <typename... Pieces>
std::string Join(const Pieces&... pieces) {
  return arrays::Concat({Piece(pieces)...});
}

std::string Splat(const std::string& name, const std::string& shape, const std::string& number) {
  return Join(name, ".0 = ", shape.substr(0, shape.find('[')), "[] constant(", number, ")\n", name,
              " = ", shape, " broadcast(", name, ".0), dimensions={}\n");
}

// Gives `text` with the first `from` replaced.
std::string With(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

const std::string kInner = ", lhs_contracting_dims={1}, rhs_contracting_dims={0}\n";

class DequantizeRaisingTest : public PassTest {
 protected:
  DequantizeRaisingTest() : PassTest({kDequantizeRaising}) {
    weight_count_ = 1;
    values_ = arrays::Values::kSmallIntegers;
  }

  // Unlike ExpectUnchanged(), it lets the pass remove dead ops.
  void ExpectNotRaised(const std::string& text) {
    Module* module = Parse(text);
    ASSERT_TRUE(module != nullptr && RaiseDequantize(*module).ok());
    EXPECT_EQ(Count(*module, kDequantize), 0) << text;
  }
};

// It defines the matrix `w`, which has two groups of rows, and `x` to multiply it by.
const std::string kGroups = R"(
  q = s8[2,16,9] parameter(0)
  s = f16[2,9] parameter(1)
  z = s8[2,9] parameter(2)
  x = f32[3,32] parameter(3)
  zs = s8[2,16,9] broadcast(z), dimensions={0,2}
  wide_q = f16[2,16,9] convert(q)
  wide_z = f16[2,16,9] convert(zs)
  centred = subtract(wide_q, wide_z)
  ss = f16[2,16,9] broadcast(s), dimensions={0,2}
  scaled = multiply(centred, ss)
  rows = f16[32,9] reshape(scaled)
  w = f32[32,9] convert(rows)
)";
const std::string kProduct = "ROOT y = dot(x, w)" + kInner;

// The same, with eight rows of `w` in each row of words.
const std::string kNibbles = Splat("mask", "s32[4,8,9]", "15") + R"(
  q = s32[4,9] parameter(0)
  x = f32[3,32] parameter(1)
  shift = s32[8] constant({0, 4, 8, 12, 16, 20, 24, 28})
  words = s32[4,8,9] broadcast(q), dimensions={0,2}
  shifts = s32[4,8,9] broadcast(shift), dimensions={1}
  down = shift-right-arithmetic(words, shifts)
  fields = and(down, mask)
  rows = s32[32,9] reshape(fields)
  w = f32[32,9] convert(rows)
)";

TEST_F(DequantizeRaisingTest, KeepsTheRoundingOfAProductInHalfPrecision) {
  ExpectRewrite(kGroups + kProduct, R"(
    values = s8[32,9] reshape(q)
    scales = f32[2,9] convert(s)
    zero_points = f32[2,9] convert(z)
    d = f32[32,9] dequantize(values, scales, zero_points)
    rounded = f16[32,9] convert(d)
    ROOT r = f32[3,9] dot(x, rounded))" +
                                        kInner);
}

TEST_F(DequantizeRaisingTest, TakesNibblesFromTheirWords) {
  ExpectRewrite(
      kNibbles + kProduct, Splat("ones", "f32[1,9]", "1") + Splat("zeros", "f32[1,9]", "0") + R"(
    d = f32[32,9] dequantize(q, ones, zeros), dimensions={0}, nibbles={0,1,2,3,4,5,6,7}
    ROOT r = dot(x, d))" + kInner);
}

TEST_F(DequantizeRaisingTest, MovesAStackOfWeightsToTheRight) {
  const Module* module = Rewrite(R"(
    q = u4[9,2,16] parameter(0)
    s = f32[9,2] parameter(1)
    x = f32[3,16,2,4] parameter(2)
    wide = f32[9,2,16] convert(q)
    ss = f32[9,2,16] broadcast(s), dimensions={0,1}
    w = multiply(ss, wide)
    ROOT y = f32[2,9,3,4] dot(w, x), lhs_batch_dims={1}, rhs_batch_dims={2},
        lhs_contracting_dims={2}, rhs_contracting_dims={1})");
  ASSERT_NE(module, nullptr);
  const Instruction* op = module->entry()->root();
  while (!op->Is(kDot)) op = op->operand(0);
  EXPECT_TRUE(op->operand(1)->Is(kDequantize));
  EXPECT_TRUE(op->operand(1)->dims() == Dims({2, 16, 9}));
}

TEST_F(DequantizeRaisingTest, SpreadsOneNibbleOverTheGroupsOfASingleColumn) {
  const Module* module = Rewrite(Splat("mask", "u8[]", "15") + R"(
    q = s8[2,160] parameter(0)
    s = f32[2] parameter(1)
    byte = u8[] parameter(2)
    x = f32[3,320] parameter(3)
    z = and(byte, mask)
    wide_z = f32[] convert(z)
    zs = f32[2,160] broadcast(wide_z), dimensions={}
    wide = f32[2,160] convert(q)
    centred = subtract(wide, zs)
    ss = f32[2,160] broadcast(s), dimensions={0}
    scaled = multiply(centred, ss)
    w = f32[320] reshape(scaled)
  )" + kProduct);
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, kMultiply), 0);
}

TEST_F(DequantizeRaisingTest, LeavesArithmeticThatWrapsOrRounds) {
  ExpectNotRaised(With(kGroups, "centred = subtract(wide_q, wide_z)",
                       "bytes = subtract(q, zs)  centred = f16[2,16,9] convert(bytes)") +
                  kProduct);
  ExpectNotRaised(With(kGroups, "wide_z = f16[2,16,9] convert(zs)",
                       "wide_z = f16[2,16,9] broadcast(s), dimensions={0,2}") +
                  kProduct);
  ExpectNotRaised(With(kGroups, "wide_q = f16[2,16,9] convert(q)",
                       "bytes = u8[2,16,9] convert(q)  wide_q = f16[2,16,9] convert(bytes)") +
                  kProduct);
  ExpectNotRaised(With(kGroups, "scaled = multiply(centred, ss)",
                       "once = multiply(centred, ss)  scaled = multiply(once, ss)") +
                  kProduct);
}

TEST_F(DequantizeRaisingTest, LeavesOtherFields) {
  ExpectUnchanged(With(kNibbles, "constant(15)", "constant(7)") + kProduct);
  ExpectUnchanged(With(kNibbles, "24, 28", "24, 26") + kProduct);
  ExpectUnchanged(With(kNibbles, "24, 28", "24, 32") + kProduct);
  ExpectUnchanged(With(kNibbles, "{0, 4", "{-4, 4") + kProduct);
}

TEST_F(DequantizeRaisingTest, LeavesBarriersShardingsAndDynamicRows) {
  ExpectUnchanged(kGroups + "v = opt-barrier(w)  ROOT y = dot(x, v)" + kInner);
  ExpectUnchanged(kGroups + kProduct + ", sharding={replicated}");
  ExpectUnchanged(With(kGroups, "f32[3,32]", "f32[<=3,32]") + kProduct);
}

TEST_F(DequantizeRaisingTest, TakesGroupsAlongTheRowsOfATransposedMatrix) {
  const Module* module = Rewrite(R"(
    q = s4[9,2,16] parameter(0)
    s = f32[9,2] parameter(1)
    x = f32[3,32] parameter(2)
    wide = f32[9,2,16] convert(q)
    ss = f32[9,2,16] broadcast(s), dimensions={0,1}
    scaled = multiply(wide, ss)
    w = f32[9,32] reshape(scaled)
    ROOT y = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={1})");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, kDequantize), 1);
}

// Each row of the weights names its group, and `jnp.take` checks that.
const std::string kNamedGroups = Splat("fill", "f32[8,40]", "nan") + R"(
  q = s8[8,40] parameter(0)
  s = f32[2,40] parameter(1)
  x = f32[3,8] parameter(2)
  groups = s32[8] constant({0, 0, 0, 0, 1, 1, 1, 1})
  valid = pred[8] constant({true, true, true, true, true, true, true, true})
  taken = gather(s, groups), offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0},
      index_vector_dim=1, slice_sizes={1,40}
  mask = pred[8,40] broadcast(valid), dimensions={0}
  ss = select(mask, taken, fill)
  wide = f32[8,40] convert(q)
  w = multiply(wide, ss)
)" + kProduct;

TEST_F(DequantizeRaisingTest, TakesScalesByKnownIndices) {
  const Module* module = Rewrite(kNamedGroups);
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, kDequantize), 1);
  EXPECT_EQ(Count(*module, kGather), 0);
  ExpectUnchanged(With(kNamedGroups, "0, 1, 1,", "1, 0, 1,"));
  ExpectUnchanged(With(kNamedGroups, "true}", "false}"));
}

TEST_F(DequantizeRaisingTest, ReordersNibblesByKnownIndices) {
  const Module* module = Rewrite(With(kNibbles, "rows = s32[32,9] reshape(fields)", R"(
    order = s32[8] constant({0, 4, 1, 5, 2, 6, -3, 9})
    taken = gather(fields, order), offset_dims={0,2}, collapsed_slice_dims={1},
        start_index_map={1}, index_vector_dim=1, slice_sizes={4,1,9}
    rows = s32[32,9] reshape(taken))") +
                                 kProduct);
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, kGather) + Count(*module, kAnd), 0);
}

// `formula` makes `w` of the integers `wide`, their scales `ss` and their biases `bs`.
std::string WithFormula(const std::string& formula) {
  return Splat("top", "f32[80,4]", "127") + R"(
    q = s8[80,4] parameter(0)
    x = f32[3,80] parameter(1)
    s = f32[4] constant({0.3, -7, 0.01, 2})
    b = f32[4] constant({0.1, 5, 0, -3})
    wide = f32[80,4] convert(q)
    ss = f32[80,4] broadcast(s), dimensions={1}
    bs = f32[80,4] broadcast(b), dimensions={1}
    scaled = multiply(wide, ss)
  )" + formula +
         "\nROOT y = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}";
}

TEST_F(DequantizeRaisingTest, RefoldsOtherFormulas) {
  tolerance_ = {.of_largest = 1e-6};
  for (const char* formula :
       {"w = divide(wide, ss)", "w = divide(scaled, top)", "w = add(bs, scaled)",
        "v = divide(scaled, top)  w = subtract(v, bs)"}) {
    const std::string text = WithFormula(formula);
    const Module* module = Rewrite(text);
    ASSERT_NE(module, nullptr);
    EXPECT_EQ(Count(*module, kDequantize), 1) << formula;
    ExpectNotRaised(text + ", operand_precision={highest,highest}");
    for (const char* scale : {"{0,", "{1e-30,", "{inf,"}) {
      // A scale of zero is no obstacle to a factor.
      if (scale[1] != '0' || text.find("w = divide(scaled") == std::string::npos)
        ExpectNotRaised(With(text, "{0.3,", scale));
    }
  }
  ExpectNotRaised(WithFormula("v = add(scaled, bs)  w = divide(v, top)"));
}

TEST_F(DequantizeRaisingTest, RefoldsSharedWeightsOnce) {
  tolerance_ = {.of_largest = 1e-6};
  const Module* module =
      Rewrite(With(WithFormula("w = divide(wide, ss)"), "ROOT y", "y") +
              "\nu = abs(x)  z = dot(u, w)" + kInner + "ROOT both = tuple(y, z)");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, kDequantize), 1);
  EXPECT_EQ(Count(*module, kDivide), 0);
}

TEST_F(DequantizeRaisingTest, RefoldsAgainAfterTheFirstProductIsDropped) {
  tolerance_ = {.of_largest = 1e-6};
  const Module* module = Rewrite(With(WithFormula(R"(w = divide(wide, ss)
    square = f32[80,80] parameter(2)
    first = dot(square, w))" + kInner + R"(
    yes = pred[] constant(true)
    chosen = select(yes, scaled, first)
    second = dot(x, chosen))" + kInner),
                                      "ROOT y", "y") +
                                 "\nROOT both = tuple(second, y)");
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, kDequantize), 2);
}

TEST_F(DequantizeRaisingTest, MakesAStackOfHeads) {
  for (const char* dot : {"dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={1}",
                          "dot(w, x), lhs_contracting_dims={1}, rhs_contracting_dims={1}"}) {
    const Module* module =
        Rewrite(Join("q = bf16[3,8,16] parameter(0)  x = f32[2,8,5] parameter(1)  w = f32[3,8,16] "
                     "convert(q)  ROOT y = ",
                     dot));
    ASSERT_NE(module, nullptr);
    EXPECT_EQ(module->entry()->root()->operand(0)->Get(attr::kRhsBatchDims).size(), 1);
  }
}

// Writes a product with quantised weights, in one of the many ways that exporters do.
class Speller {
 public:
  // In a near miss, some of the masks, shifts and bounds are wrong.
  Speller(uint64_t seed, bool is_near_miss) : random_(seed), is_near_miss_(is_near_miss) {}

  std::string Product() {
    const Array weights = Weights();
    const bool is_transposed = random_.OneIn(2);
    const std::string w = (is_transposed ? Transposed(weights, {1, 0}) : weights).name;
    const int depth = is_transposed ? 1 : 0;
    text_ += Join("x = ", weights.type, "[2,", kDepth, "] parameter(0)\nROOT y = ");
    return text_ + (random_.OneIn(3) ? Join("dot(", w, ", x), lhs_contracting_dims={", depth,
                                            "}, rhs_contracting_dims={1}")
                                     : Join("dot(x, ", w, "), lhs_contracting_dims={1}",
                                            ", rhs_contracting_dims={", depth, "}"));
  }

 private:
  using enum ElementType;

  static constexpr int64_t kDepth = 32;
  static constexpr int64_t kColumns = 16;

  struct Array {
    std::string name;
    ElementType type;
    DimVector dims;
  };

  template <typename... Pieces>
  Array Add(ElementType type, Dims dims, const Pieces&... op) {
    const Array array = {Join("v", count_++), type, dims};
    text_ += Join(array.name, " = ", type, "[");
    for (int d = 0; d < dims.size(); ++d) text_ += Join(d > 0 ? "," : "", dims[d]);
    text_ += "] ";
    ((text_ += Piecewise(op)), ...);
    text_ += "\n";
    return array;
  }
  // A literal may be longer than a message.
  static std::string Piecewise(const std::string& text) { return text; }
  static std::string Piecewise(Dims dims) { return Join(dims); }

  Array Apply(const char* op, const Array& a, const Array& b) {
    return Add(a.type, a.dims, op, "(", a.name, ", ", b.name, ")");
  }
  Array Apply(const char* op, const Array& a, int64_t number) {
    return Apply(op, a, Number(a, number));
  }
  Array Converted(const Array& a, ElementType type) {
    return a.type == type ? a : Add(type, a.dims, "convert(", a.name, ")");
  }
  Array Reshaped(const Array& a, Dims dims) { return Add(a.type, dims, "reshape(", a.name, ")"); }
  Array Transposed(const Array& a, Dims order) {
    DimVector dims;
    for (const int64_t d : order) dims.push_back(a.dims[d]);
    return Add(a.type, dims, "transpose(", a.name, "), dimensions=", order);
  }
  Array Spread(const Array& a, Dims dims, Dims mapping) {
    return Add(a.type, dims, "broadcast(", a.name, "), dimensions=", mapping);
  }

  int64_t Perhaps(int64_t number) {
    if (!is_near_miss_ || !random_.OneIn(5)) return number;
    return random_.Choose({number + 1, number + 4, number / 2});
  }
  Array Number(const Array& like, int64_t number) {
    return Spread(Add(like.type, {}, Join("constant(", Perhaps(number), ")")), like.dims, {});
  }

  // Integers have any bits. Floats are no powers of two, so that their products round.
  Array Constant(ElementType type, Dims dims) {
    int64_t count = 1;
    for (const int64_t size : dims) count *= size;
    std::string elements;
    for (int64_t i = 0; i < count; ++i) {
      if (i > 0) elements += ",";
      const int64_t span = int64_t{1} << BitWidth(type);
      const int64_t low = IsSigned(type) ? -span / 2 : 0;
      elements += IsFloat(type) ? std::to_string(random_.Fraction() * 4 - 2)
                                : std::to_string(random_.Between(low, low + span - 1));
    }
    return Reshaped(Add(type, {count}, "constant({", elements, "})"), dims);
  }

  Array ShiftedRight(const Array& words, const Array& shifts) {
    return Apply(random_.OneIn(2) ? "shift-right-logical" : "shift-right-arithmetic", words,
                 shifts);
  }

  // GPTQ packs along the rows. AWQ packs along the columns, and in another order.
  Array ShiftedWords(DimVector dims, int packed) {
    const DimVector whole = dims;
    dims[packed] /= 8;
    const Array stored = Constant(random_.Choose({kS32, kU32}), dims);
    dims.insert(packed + 1, 8);
    const Array words = Spread(stored, dims, {0, packed == 0 ? 2 : 1});
    const char* order = random_.Choose({"0,4,8,12,16,20,24,", "0,16,4,20,8,24,12,"});
    const Array shifts = Add(words.type, {8}, Join("constant({", order, Perhaps(28), "})"));
    Array fields = ShiftedRight(words, Spread(shifts, dims, {packed + 1}));
    fields = Apply("and", Converted(fields, random_.Choose({words.type, kS8, kU8})), 15);
    if (packed == 1 && random_.OneIn(2))
      fields = Transposed(Reshaped(fields, {dims[0], dims[1], 2, 4}), {0, 1, 3, 2});
    return Reshaped(fields, whole);
  }

  enum class Sign { kNone, kByXor, kBySelect, kByShifts };

  Array Nibble(const Array& bytes, int64_t shift, Sign sign) {
    if (sign == Sign::kByShifts)
      return Apply("shift-right-arithmetic", Apply("shift-left", bytes, 4 - shift), 4);
    const Array x = Apply("and", shift > 0 ? ShiftedRight(bytes, Number(bytes, shift)) : bytes, 15);
    if (sign == Sign::kNone) return x;
    if (sign == Sign::kByXor) return Apply("subtract", Apply("xor", x, 8), 8);
    const bool is_below = random_.OneIn(2);
    const std::string bound = Number(x, is_below ? 8 : 7).name;
    const Array test = Add(kPred, x.dims, "compare(", x.name, ", ", bound,
                           "), direction=", is_below ? "LT" : "GT");
    const std::string less = Apply("subtract", x, 16).name;
    return Add(x.type, x.dims, "select(", test.name, ", ", is_below ? x.name : less, ", ",
               is_below ? less : x.name, ")");
  }

  // Keras joins the low and the high halves of bytes, as two blocks or in turn.
  Array JoinedHalves(DimVector dims, int packed) {
    const DimVector whole = dims;
    dims[packed] /= 2;
    const auto sign = static_cast<Sign>(random_.Between(0, 3));
    const bool is_unsigned = (sign == Sign::kNone || is_near_miss_) && random_.OneIn(2);
    const Array bytes = Constant(is_unsigned ? kU8 : kS8, dims);
    const int64_t first = random_.Choose({0, 4});
    Array a = Nibble(bytes, first, sign);
    Array b = Nibble(bytes, 4 - first, is_near_miss_ && random_.OneIn(4) ? Sign::kNone : sign);
    if (random_.OneIn(2)) {
      dims.insert(++packed, 1);
      a = Reshaped(a, dims);
      b = Reshaped(b, dims);
    }
    dims[packed] *= 2;
    return Reshaped(
        Add(a.type, dims, "concatenate(", a.name, ", ", b.name, "), dimensions=", Dims{packed}),
        whole);
  }

  Array Integers(Dims dims) {
    const int packed = random_.OneIn(2) ? 0 : 1;
    switch (random_.Between(0, 3)) {
      case 0:
        return Constant(random_.Choose({kS8, kU8, kS4, kU4}), dims);
      case 1:
        return ShiftedWords(dims, packed);
      case 2:
        return JoinedHalves(dims, packed);
      default:
        const Array bytes = Constant(random_.Choose({kS8, kU8}), {dims[0], dims[1] / 2});
        const ElementType type = random_.Choose({kS4, kU4});
        return Reshaped(Add(type, {dims[0], dims[1] / 2, 2}, "bitcast-convert(", bytes.name, ")"),
                        dims);
    }
  }

  // Each row of `numbers` serves a group of the weights' rows.
  Array Repeated(const Array& numbers, ElementType type) {
    const DimVector dims = {numbers.dims[0], kDepth / numbers.dims[0], kColumns};
    const Array repeated =
        Spread(random_.OneIn(2) ? Converted(numbers, type) : numbers, dims, {0, 2});
    return Converted(Reshaped(repeated, {kDepth, kColumns}), type);
  }

  Array Centred(const Array& values, int64_t groups) {
    const DimVector dims = {random_.OneIn(3) ? 1 : groups, kColumns};
    switch (random_.Between(0, values.type == kF32 ? 4 : 3)) {
      case 0:
        return values;
      case 1:
        return Apply("subtract", values, 8);
      case 2:
        return Apply("subtract", values, Repeated(Constant(kU4, dims), values.type));
      case 3: {
        // GPTQ stores each zero point less one.
        const Array stored = ShiftedWords(dims, 1);
        const Array zero_points = Apply("add", stored, random_.Between(0, 1));
        return Apply("subtract", values, Repeated(zero_points, values.type));
      }
      default:
        const Array zero_points = Constant(random_.Choose({kF32, kF16, kBf16}), dims);
        return Apply("subtract", values, Repeated(zero_points, kF32));
    }
  }

  Array Weights() {
    const ElementType stored = random_.Choose({kF32, kF16, kBf16});
    const ElementType type = random_.OneIn(2) ? stored : kF32;
    const int64_t groups = random_.Choose({1, 2, 4});
    Array values = random_.OneIn(3) ? Transposed(Integers({kColumns, kDepth}), {1, 0})
                                    : Integers({kDepth, kColumns});
    values = Converted(values, random_.Choose({type, kS32, is_near_miss_ ? kS8 : kS16}));
    values = Converted(Centred(values, groups), type);
    const Array scales = random_.OneIn(4)
                             ? Spread(Converted(Constant(stored, {}), type), values.dims, {})
                             : Repeated(Constant(stored, {groups, kColumns}), type);
    const Array scaled =
        random_.OneIn(2) ? Apply("multiply", values, scales) : Apply("multiply", scales, values);
    return Converted(scaled, random_.Choose({kF32, stored}));
  }

  arrays::Random random_;
  const bool is_near_miss_;
  std::string text_;
  int count_ = 0;
};

TEST_F(DequantizeRaisingTest, RaisesEverySpellingAndGetsNoNearMissWrong) {
  weight_count_ = 0;
  values_ = arrays::Values::kModerate;
  for (uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
    const bool is_near_miss = seed % 3 == 0;
    const std::string text = Speller(seed, is_near_miss).Product();
    SCOPED_TRACE(text);
    const Module* before = Parse(text);
    ASSERT_NE(before, nullptr);
    TempArena temp(arena_);
    Module* after = *CloneModule(*before, temp);
    const Pass passes[] = {kDecoderSimplification, kDequantizeRaising};
    ASSERT_TRUE(RunPasses(*after, List<Pass>(passes).from(seed % 2), /*verify=*/true).ok());
    ExpectSameValues(*before, *after);
    if (is_near_miss) continue;
    EXPECT_GE(Count(*after, kDequantize), 1);
    for (const Opcode opcode : {kMultiply, kSubtract, kAnd}) EXPECT_EQ(Count(*after, opcode), 0);
  }
}

// Small integers make indices that are out of range at both ends, and negative sizes of groups.
class ExpertsRaisingTest : public PassTest {
 protected:
  ExpertsRaisingTest() : PassTest({kExpertsRaising}) {
    weight_count_ = 1;
    values_ = arrays::Values::kSmallIntegers;
    tolerance_ = {};
  }

  void ExpectRaised(const std::string& text, int dequantized = 0) {
    SCOPED_TRACE(text);
    const Module* module = Rewrite(text);
    ASSERT_NE(module, nullptr);
    EXPECT_EQ(Count(*module, kRaggedDot), 1);
    EXPECT_EQ(Count(*module, kDot) + Count(*module, kDynamicSlice), 0);
    EXPECT_EQ(Count(*module, kDequantize), dequantized);
  }
};

// Each of two tokens chooses two experts.
const std::string kGathered = R"(
  stack = f32[3,64,64] parameter(0)
  ids = s32[2,2,1] parameter(1)
  x = f32[2,64] parameter(2)
  w = f32[2,2,64,64] gather(stack, ids), offset_dims={2,3}, collapsed_slice_dims={0},
      start_index_map={0}, index_vector_dim=2, slice_sizes={1,64,64}
)";
const std::string kByToken =
    "ROOT y = dot(x, w), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={1}, "
    "rhs_contracting_dims={2}";

const std::string kSliced = R"(
  stack = f32[3,64,64] parameter(0)
  id = s32[] parameter(1)
  x = f32[2,64] parameter(2)
  zero = s32[] constant(0)
  one = f32[1,64,64] dynamic-slice(stack, id, zero, zero), dynamic_slice_sizes={1,64,64}
  w = f32[64,64] reshape(one)
)";

TEST_F(ExpertsRaisingTest, RaisesGatheredExperts) {
  ExpectRaised(kGathered + kByToken);
  // The weights are on the left, and each meets a row of its own.
  ExpectRaised(With(kGathered, "x = f32[2,64]", "x = f32[2,64,2]") + R"(
    ROOT y = dot(w, x), lhs_batch_dims={1,0}, rhs_batch_dims={0,2}, lhs_contracting_dims={3},
        rhs_contracting_dims={1})");
}

TEST_F(ExpertsRaisingTest, RaisesOneSlicedExpert) { ExpectRaised(kSliced + kProduct); }

TEST_F(ExpertsRaisingTest, RaisesQuantizedExperts) {
  weight_count_ = 2;
  ExpectRaised(R"(
    stack = s4[3,2,32,64] parameter(0)
    scales = f32[3,2,64] parameter(1)
    ids = s32[2] parameter(2)
    x = f32[1,64] parameter(3)
    q = s4[2,2,32,64] gather(stack, ids), offset_dims={1,2,3}, collapsed_slice_dims={0},
        start_index_map={0}, index_vector_dim=1, slice_sizes={1,2,32,64}
    s = f32[2,2,64] gather(scales, ids), offset_dims={1,2}, collapsed_slice_dims={0},
        start_index_map={0}, index_vector_dim=1, slice_sizes={1,2,64}
    wide = f32[2,2,32,64] convert(q)
    ss = f32[2,2,32,64] broadcast(s), dimensions={0,1,3}
    scaled = multiply(wide, ss)
    w = f32[2,64,64] reshape(scaled)
    ROOT y = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={1})",
               /*dequantized=*/1);
}

TEST_F(ExpertsRaisingTest, LeavesOtherLookups) {
  // This sums over the choices.
  ExpectUnchanged(kGathered +
                  "ROOT y = dot(x, w), lhs_contracting_dims={0,1}, rhs_contracting_dims={1,2}");
  ExpectUnchanged(With(kGathered, "start_index_map={0}", "start_index_map={1}") + kByToken);
  ExpectUnchanged(With(kGathered, "stack = f32[3,64,64]", "stack = f32[3,65,64]") + kByToken);
  ExpectUnchanged(With(kGathered, "ids = s32", "ids = u32") + kByToken);
  ExpectUnchanged(kSliced + "v = tanh(w)  ROOT y = dot(x, v)" + kInner);
  weight_count_ = 0;
  ExpectUnchanged(kGathered + kByToken);
}

TEST_F(ExpertsRaisingTest, LeavesWeightsWithAScalarBoundThatIsChosenToo) {
  ExpectUnchanged(kSliced + R"(
    bounds = f32[3] constant({1, 2, 3})
    chosen = f32[1] dynamic-slice(bounds, id), dynamic_slice_sizes={1}
    bound = f32[] reshape(chosen)
    v = clamp(bound, w, w)
    ROOT y = dot(x, v))" +
                  kInner);
}

TEST_F(ExpertsRaisingTest, LeavesMoreExpertsThanEachHasWeights) {
  for (const std::string count : {"5000", "2000000000"}) {
    ExpectUnchanged(With(kSliced, "stack = f32[3,64,64] parameter(0)",
                         "one_expert = f32[64,64] parameter(0)\nstack = f32[" + count +
                             ",64,64] broadcast(one_expert), dimensions={1,2}") +
                    kProduct);
  }
}

// This is `lax.ragged_dot` as JAX writes it for a CPU.
const std::string kMasked = Splat("first", "s32[1]", "0") + Splat("zeros", "f32[3,4,5]", "0") + R"(
  stack = f32[3,5,2] parameter(0)
  x = f32[4,5] parameter(1)
  end = s32[3] parameter(2)
  earlier = s32[2] slice(end), slice={[0:2]}
  start = concatenate(first, earlier), dimensions={0}
  starts = s32[3,4,5] broadcast(start), dimensions={0}
  ends = s32[3,4,5] broadcast(end), dimensions={0}
  row = s32[3,4,5] iota(), iota_dimension=1
  has_begun = compare(starts, row), direction=LE
  goes_on = compare(row, ends), direction=LT
  mask = and(has_begun, goes_on)
  xs = f32[3,4,5] broadcast(x), dimensions={1,2}
  kept = select(mask, xs, zeros)
  ROOT y = dot(kept, stack), lhs_contracting_dims={2,0}, rhs_contracting_dims={1,0})";

TEST_F(ExpertsRaisingTest, RaisesAMaskedDot) { ExpectRaised(kMasked); }

TEST_F(ExpertsRaisingTest, LeavesOtherMasks) {
  ExpectUnchanged(With(kMasked, "direction=LE", "direction=LT"));
  ExpectUnchanged(With(kMasked, "iota_dimension=1", "iota_dimension=2"));
  ExpectUnchanged(With(kMasked, "[0:2]", "[1:3]"));
  ExpectUnchanged(With(kMasked, "s32[] constant(0)", "s32[] constant(1)"));
  ExpectUnchanged(With(kMasked, "f32[] constant(0)", "f32[] constant(1)"));
}

TEST_F(ExpertsRaisingTest, ExpandsOnlyTheRaggedDotsThatNoKernelTakes) {
  const std::string floats = R"(
    stack = f32[3,5,2] parameter(0)
    x = f32[4,5] parameter(1)
    sizes = s32[3] parameter(2)
    ROOT y = ragged-dot(x, stack, sizes), lhs_contracting_dims={1}, rhs_contracting_dims={1},
        lhs_ragged_dims={0}, rhs_group_dims={0})";
  ExpectUnchanged(floats);
  const Module* module = Rewrite(With(With(floats, "f32", "s32"), "f32", "s32"));
  ASSERT_NE(module, nullptr);
  EXPECT_EQ(Count(*module, kRaggedDot), 0);
}

}  // namespace
}  // namespace picohlo::test
