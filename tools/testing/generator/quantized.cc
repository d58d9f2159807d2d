// The ops that quantised layers are raised to, with any lines and corrections at all.
#include "hlo/ir/quantized.h"

#include <algorithm>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

using ElementType::kS32, ElementType::kS8, ElementType::kU8;

Instruction* Table(Scope& s, const std::vector<int64_t>& fields, Dims dims) {
  return s.b.Reshape(s.b.Integers(kS32, fields), dims);
}

// Small values are the likely ones, so the corrections lie around 0.
Instruction* Corrections(Scope& s) {
  std::vector<int64_t> fields;
  for (int64_t row = -2; row <= 2; ++row) {
    const int64_t first = s.random.Between(-20, 5);
    if (s.random.OneIn(3))
      fields.insert(fields.end(),
                    {row, first, first + s.random.Between(0, 30), s.random.Choose({0, 0, 3})});
  }
  return Table(s, fields,
               {std::ssize(fields) / RoundingCorrection::kFields, RoundingCorrection::kFields});
}

}  // namespace

// Half of these are the weights of a dot. Their scales and zero points are then small whole
// numbers, which keep its sums exact.
void Dequantize(Scope& s, Opcode opcode) {
  using enum ElementType;
  const bool is_layer = s.random.OneIn(2);
  const int64_t groups = s.random.Between(1, 3);
  const bool is_stack = s.random.OneIn(3);
  DimVector dims = {is_layer ? groups * s.random.Choose({3, 8, 8}) : groups * s.AnySize(4),
                    is_layer ? s.random.Between(14, 19) : s.AnySize(9)};
  if (is_stack) dims.insert(0, s.AnySize(2));
  const int rows = dims.size() - 2;
  const auto array = [&](ElementType type, Dims its_dims, arrays::Values values) {
    return is_layer ? s.Constant(type, its_dims, values) : s.Get(type, its_dims);
  };

  const int64_t dim = rows + s.random.Between(0, 1);
  const bool is_packed = dims[dim] % 2 == 0 && dims[dim] > 0 && s.random.OneIn(2);
  const ElementType type =
      is_packed ? s.random.Choose({kU8, kS16, kU32, kS32}) : s.random.Choose({kS4, kU4, kS8, kU8});
  DimVector stored = dims;
  DimVector nibbles;
  if (is_packed) stored[dim] /= 2;
  while (is_packed && nibbles.size() < 2)
    nibbles.push_back(s.random.Between(0, BitWidth(type) / 4 - 1));
  DimVector per_group = dims;
  per_group[rows] = groups;
  const auto numbers = [&] {
    const ElementType from = is_layer ? s.random.Choose({kF32, kF16, kBf16, kS8}) : s.AnyType();
    return s.Convert(array(from, per_group, arrays::Values::kSmallIntegers), kF32);
  };
  const std::vector<Instruction*> operands = {
      array(type, stored, arrays::Values::kAnyBits), numbers(),
      s.random.OneIn(2) ? numbers() : s.b.Splat(s.b.ArrayShape(kF32, per_group), 0)};
  const DimVector packed_dims = Dims({dim}).first(is_packed ? 1 : 0);
  Instruction* weights = s.b.Op(opcode, operands,
                                {attr::kDimensions(packed_dims), attr::kNibbles(nibbles),
                                 attr::kNibbleRun(is_packed && s.random.OneIn(2) ? stored[dim] : 1),
                                 attr::kSigned(is_packed && s.random.OneIn(2))});
  if (!is_layer) return s.Keep(weights);

  DimVector x_dims = dims;
  x_dims[rows] = s.random.Between(1, 5);
  x_dims[rows + 1] = dims[rows];
  const DimVector batch = Sequence(rows);
  Instruction* y =
      s.b.Op(Shape::Scalar(kF32), Opcode::kDot, {s.Small(kF32, x_dims), weights},
             {attr::kLhsBatchDims(batch), attr::kRhsBatchDims(batch),
              attr::kLhsContractingDims({rows + 1}), attr::kRhsContractingDims({rows})});
  s.Keep(AddEpilogue(s, y, rows + 1));
}

// Small whole scales keep the sum over the groups exact.
void GroupedDot(Scope& s, Opcode opcode) {
  using arrays::Values::kSmallIntegers;
  using enum ElementType;
  const int64_t rows = s.random.Between(1, 6);
  const int64_t groups = s.random.Between(1, 2);
  const int64_t depth = groups * kGroupTermsMultiple;
  const int64_t columns = s.random.Between(1, 18);
  s.Keep(
      s.b.Op(opcode,
             {s.Small(kS8, {rows, depth}), s.Small(kF32, {rows, groups}),
              s.Constant(s.random.Choose({kS4, kS8}), {depth, columns}, s.draft.inputs),
              s.Constant(s.random.Choose({kF16, kBf16, kF32}), {groups, columns}, kSmallIntegers)},
             {attr::kScaleOrder(static_cast<ScaleOrder>(s.random.Between(0, 2)))}));
}

void Lookup(Scope& s, Opcode opcode) {
  Instruction* x = s.Get(s.random.Choose({kS8, kU8}), s.AnyDims());
  s.Keep(s.b.Op(opcode, {x, s.Get(s.random.Choose({kS8, kU8}), {kLookupEntries})}));
}

void QuantizedAdd(Scope& s, Opcode opcode) {
  Instruction* a = s.Get(kS8, s.AnyDims());
  Instruction* b = s.Like(a);
  const std::vector<int64_t> line = {s.random.Between(-999, 999), s.random.Between(-999, 999),
                                     s.random.Between(-9999, 9999), s.random.Between(0, 12)};
  s.Keep(s.b.Op(
      opcode, {a, b, Table(s, line, {AddLine::kFields}), Corrections(s)},
      {attr::kLow(s.random.Choose({-128, -3, 0})), attr::kHigh(s.random.Choose({0, 90, 127}))}));
}

void QuantizedConvolution(Scope& s, Opcode opcode) {
  const int64_t groups = s.random.Choose({1, 1, 2, 5, 8});
  const int64_t inputs = s.random.Between(1, groups > 2 ? 1 : 9);
  const int64_t channels = groups * s.random.Between(1, groups > 2 ? 2 : 18);
  WindowDim window[2];
  for (WindowDim& dim : window) {
    dim = {s.random.Between(1, 3),
           s.random.Between(1, 2),
           s.random.Between(-1, 3),
           s.random.Between(1, 3),
           1,
           s.random.Between(1, 2)};
  }
  std::vector<Instruction*> operands = {
      s.Get(kS8, {s.random.Between(1, 2), s.random.Between(1, 5), s.random.Between(1, 5),
                  groups * inputs}),
      s.Constant(kS8, {window[0].size, window[1].size, inputs, channels}, s.draft.inputs),
      s.Constant(kS32, {channels}, s.draft.inputs)};
  std::vector<int64_t> lines;
  for (int64_t c = 0; c < channels; ++c) {
    lines.insert(lines.end(),
                 {s.random.Between(0, 20), s.random.Between(-INT32_MAX, INT32_MAX),
                  s.random.Between(INT32_MIN, INT32_MAX) >> 12, s.random.Between(-99, 0),
                  s.random.Between(0, 20), s.random.Between(-2, 2)});
  }
  if (!s.random.OneIn(4)) {
    operands.insert(operands.end(),
                    {Table(s, lines, {channels, Requantizer::kFields}), Corrections(s)});
  }
  s.Keep(s.b.Op(
      opcode, operands,
      {attr::kWindow(window), attr::kFeatureGroupCount(groups),
       attr::kPadValue(s.random.Between(-128, 127)), attr::kLow(s.random.Choose({-128, -3}))}));
}

}  // namespace picohlo::test::generator
