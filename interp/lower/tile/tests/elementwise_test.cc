// Every elementwise op on every type, from stored operands to a stored result, against the
// reference evaluator and bit for bit.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "hlo/text/parser.h"
#include "interp/lower/tile/tests/harness.h"
#include "interp/reference/evaluator.h"
#include "tools/arrays/compare.h"
#include "tools/arrays/seeded.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

using arrays::Concat;

constexpr ElementType kPred = ElementType::kPred;

// The bits of the values where ops go wrong.
std::vector<uint64_t> Corners(ElementType type) {
  std::vector<uint64_t> corners = {0, 1, LowestBits(type), HighestBits(type)};
  if (type == kPred) return corners;
  corners.push_back(HighestBits(type) - 1);
  if (IsInteger(type)) {
    const uint64_t width = BitWidth(type);
    corners.insert(corners.end(), {2, 3, ~uint64_t{0}, ~uint64_t{1}, width - 1, width, width + 1});
    // Just past a tie of bf16 and of f32, by less than a double can tell.
    corners.insert(corners.end(), {0x1010000000000001, 0x1000001000000001, 0x01010001});
    return corners;
  }
  for (const double value : {-0.0, 0.5, 0x1.fffffep-2, 1.0, -1.0, 2.5, -3.0, 255.5, -129.0, 65520.0,
                             0x1p31, 0x1p63, 0x1.0100000001p0, double{NAN}, -double{NAN}}) {
    corners.push_back(EncodeFloat(type, value));
  }
  return corners;
}

constexpr ptrdiff_t kMostCorners = 20;
constexpr ptrdiff_t kSeeded = 67;

// Two operands of one op meet at every pair of corners.
Elements Operand(ElementType type, size_t index, size_t arity) {
  const ptrdiff_t corner_count = arity == 1 ? kMostCorners : kMostCorners * kMostCorners;
  Elements values(type, corner_count + kSeeded);
  HeapArena arena(4096);
  arrays::Random random(index + 1);
  arrays::FillSeeded(*Shape::Array(arena, type, {values.count()}), arrays::Values::kAwkward, random,
                     values.at(0));
  const std::vector<uint64_t> corners = Corners(RealType(type));
  for (ptrdiff_t i = 0; i < corner_count; ++i) {
    const size_t corner = (index == 1 ? i / kMostCorners : i % kMostCorners) % corners.size();
    StoreBits(RealType(type), corners[corner], values.at(i));
  }
  if (IsFloat(type) && BitWidth(type) <= 16) {
    // Widening does not keep the payload of a NaN, which the total order would see.
    for (ptrdiff_t i = 0; i < values.count(); ++i) {
      StoreDouble(type, LoadAsDouble(type, values.at(i)), values.at(i));
    }
  }
  return values;
}

Elements Reference(Opcode opcode, const std::string& attributes, ElementType result_type,
                   const std::vector<Elements>& operands) {
  const int64_t count = operands[0].count();
  std::string text = "HloModule m\nENTRY e {\n";
  std::string names;
  for (int i = 0; i < static_cast<int>(operands.size()); ++i) {
    text += Concat({"p", i, " = ", operands[i].type, "[", count, "] parameter(", i, ")\n"});
    names += Concat({i == 0 ? "p" : ", p", i});
  }
  text += Concat({"ROOT r = ", result_type, "[", count, "] ", opcode}) + "(" + names + ")" +
          attributes + "\n}";
  HeapArena arena(1 << 18);
  Elements result(result_type, count);
  const StatusOr<Module*> module = ParseHlo(text, arena);
  EXPECT_TRUE(module.ok()) << module.status().message();
  if (!module.ok()) return result;
  std::vector<Literal> arguments;
  for (const Elements& operand : operands) {
    arguments.emplace_back(*Shape::Array(arena, operand.type, {count}), operand.at(0));
  }
  const StatusOr<Literal> value = EvaluateModule(**module, arguments, arena);
  EXPECT_TRUE(value.ok()) << value.status().message();
  if (value.ok()) std::memcpy(result.at(0), value->data(), result.bytes.size());
  return result;
}

Elements Widened(Isa isa, const Elements& stored) {
  if (ComputeType(stored.type) == stored.type) return stored;
  return Apply({isa, SelectWiden(*AllTileOps(), stored.type)}, ComputeType(stored.type), {stored});
}

// Also expects the register to have held exact values of the type.
Elements Narrowed(Isa isa, ElementType type, const Elements& computed) {
  if (computed.type == type) return computed;
  Elements stored = Apply({isa, SelectNarrow(*AllTileOps(), type)}, type, {computed});
  const Elements again = Widened(isa, stored);
  ptrdiff_t inexact = 0;
  for (ptrdiff_t i = 0; i < stored.count(); ++i) {
    inexact += SameElement(computed.type, again.at(i), computed.at(i)) ? 0 : 1;
  }
  EXPECT_EQ(inexact, 0);
  return stored;
}

void ExpectSame(const Elements& got, const Elements& want, const std::vector<Elements>& operands) {
  for (ptrdiff_t i = 0; i < want.count(); ++i) {
    if (SameElement(want.type, got.at(i), want.at(i))) continue;
    std::string inputs;
    for (const Elements& operand : operands) inputs += " " + Describe(operand.type, operand.at(i));
    FAIL() << "got " << Describe(want.type, got.at(i)) << " and not "
           << Describe(want.type, want.at(i)) << " for" << inputs;
  }
}

ElementType ResultType(Opcode opcode, ElementType type) {
  if (opcode == Opcode::kCompare || opcode == Opcode::kIsFinite) return kPred;
  if (opcode == Opcode::kComplex) {
    return type == ElementType::kF32 ? ElementType::kC64 : ElementType::kC128;
  }
  const bool real = opcode == Opcode::kAbs || opcode == Opcode::kReal || opcode == Opcode::kImag;
  return real ? RealType(type) : type;
}

void ExpectMatchesReference(const ElementwiseSpec& spec, const std::string& attributes = "") {
  const size_t arity = Info(spec.opcode).arity;
  const ElementType type = ResultType(spec.opcode, spec.type);
  std::vector<Elements> operands;
  for (size_t i = 0; i < arity; ++i) {
    operands.push_back(
        Operand(spec.opcode == Opcode::kSelect && i == 0 ? kPred : spec.type, i, arity));
  }
  const Elements want = Reference(spec.opcode, attributes, type, operands);
  for (const Isa isa : Isas()) {
    SCOPED_TRACE(Concat({spec.opcode, " of ", spec.type, " on ISA ", static_cast<int>(isa)}) +
                 attributes);
    std::vector<Elements> registers;
    for (const Elements& operand : operands) registers.push_back(Widened(isa, operand));
    Elements got =
        Apply({isa, SelectElementwise(*AllTileOps(), spec)}, ComputeType(type), registers);
    if (got.type != type && type != kPred)
      got = Apply({isa, SelectRound(*AllTileOps(), type)}, got.type, {got});
    ExpectSame(Narrowed(isa, type, got), want, operands);
  }
}

TEST(TileElementwiseTest, EveryOpWithoutAttributesMatchesTheReference) {
  for (int i = 0; i < kOpcodeCount; ++i) {
    const auto opcode = static_cast<Opcode>(i);
    if (!IsElementwise(opcode) || Info(opcode).attribute_count > 0) continue;
    if (opcode == Opcode::kConvert || opcode == Opcode::kClamp) continue;
    for (const ElementType type : ArrayTypes()) {
      if (!Info(opcode).Accepts(type)) {
        EXPECT_FALSE(SelectElementwise(*AllTileOps(), {opcode, type}));
      } else if (opcode != Opcode::kComplex || ComputeType(type) == type) {
        ExpectMatchesReference({opcode, type});
      }
    }
  }
}

TEST(TileElementwiseTest, ComparisonsMatchTheReference) {
  int direction = 0;
  for (const std::string name : {"EQ", "NE", "GE", "GT", "LE", "LT"}) {
    ElementwiseSpec spec = {.opcode = Opcode::kCompare,
                            .direction = static_cast<Comparison>(direction++)};
    for (const ElementType type : ArrayTypes()) {
      spec.type = type;
      spec.order = ComparisonOrder::kNatural;
      ExpectMatchesReference(spec, ", direction=" + name);
      spec.order = ComparisonOrder::kTotal;
      if (IsFloat(type)) ExpectMatchesReference(spec, ", direction=" + name + ", type=TOTALORDER");
    }
  }
}

TEST(TileElementwiseTest, ReducePrecisionMatchesTheReference) {
  for (const ElementType type : ArrayTypes()) {
    if (!IsFloat(type)) continue;
    for (const auto& [exponent, mantissa] :
         {std::pair{5, 10}, {8, 7}, {1, 0}, {300, 2}, {4, 300}}) {
      ExpectMatchesReference({.opcode = Opcode::kReducePrecision,
                              .type = type,
                              .exponent_bits = exponent,
                              .mantissa_bits = mantissa},
                             Concat({", exponent_bits=", exponent, ", mantissa_bits=", mantissa}));
    }
  }
}

TEST(TileElementwiseTest, EveryConversionMatchesTheReference) {
  for (const ElementType from : ArrayTypes()) {
    const Elements operand = Operand(from, 0, 1);
    for (const ElementType to : ArrayTypes()) {
      const Elements want = Reference(Opcode::kConvert, "", to, {operand});
      for (const Isa isa : Isas()) {
        SCOPED_TRACE(Concat({from, " to ", to, " on ISA ", static_cast<int>(isa)}));
        const Elements got = Apply({isa, SelectConvert(*AllTileOps(), from, to)}, ComputeType(to),
                                   {Widened(isa, operand)});
        ExpectSame(Narrowed(isa, to, got), want, {operand});
      }
    }
  }
}

TEST(TileElementwiseTest, AnyNonzeroByteWidensToTrue) {
  for (const Isa isa : Isas()) {
    Elements bytes(kPred, 256);
    for (int i = 0; i < 256; ++i) *bytes.at(i) = static_cast<std::byte>(i);
    const Elements preds = Widened(isa, bytes);
    for (int i = 0; i < 256; ++i) EXPECT_EQ(LoadInteger(preds.type, preds.at(i)), i == 0 ? 0 : 1);
  }
}

TEST(TileElementwiseTest, RowsAccumulateIntoAnOutputWithNoRowStride) {
  constexpr int kRows = 5;
  for (const Isa isa : Isas()) {
    for (const ptrdiff_t cols : {1, 7, 43}) {
      std::vector<float> sums(cols, 1);
      std::vector<float> terms(kRows * cols);
      for (size_t i = 0; i < terms.size(); ++i) terms[i] = static_cast<float>(i);
      const TileSlot out = {reinterpret_cast<std::byte*>(sums.data()), 0, 4};
      const TileSlot in = {reinterpret_cast<std::byte*>(terms.data()), 4 * cols, 4};
      RunOp({isa, SelectElementwise(*AllTileOps(), {Opcode::kAdd, ElementType::kF32})},
            {out, out, in}, kRows, cols);
      for (ptrdiff_t col = 0; col < cols; ++col) EXPECT_EQ(sums[col], 1 + kRows * (col + 2 * cols));
    }
  }
}

}  // namespace
}  // namespace picohlo::test
