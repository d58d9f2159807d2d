#include <algorithm>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

struct Types {
  ElementType lhs;
  ElementType rhs;
  ElementType result;
};

Types AnyTypes(Scope& s) {
  using enum ElementType;
  const auto any = [&](Kinds kinds) {
    const ElementType type = s.AnyType(kinds);
    return type == kF8E8M0Fnu ? kF32 : type;  // It has no small whole numbers.
  };
  switch (s.random.Between(0, 9)) {
    case 0:
      return {s.random.Choose({kS8, kU8}), s.random.Choose({kS8, kS8, kS4}), kS32};
    case 1:
      return {any(kFloats), any(kFloats | kIntegers), any(kFloats)};
    case 2:
      return {any(kIntegers | kPreds), any(kIntegers), any(kIntegers)};
    case 3:
      return {any(kFloats | kIntegers), any(kFloats | kIntegers), any(kAllKinds)};
    case 4:
    case 5:
      return {kF32, kF32, kF32};
    default:
      const ElementType type = any(kAllKinds);
      return {type, type, type};
  }
}

// Sums of integers wrap, so theirs are exact whatever the operands.
Instruction* Operand(Scope& s, const Types& types, ElementType type, Dims dims) {
  const bool wraps = IsInteger(types.result) && !IsFloat(types.lhs) && !IsFloat(types.rhs);
  return wraps ? s.Get(type, dims) : s.Small(type, dims);
}

// Often a constant, which passes fold into and kernels pack ahead, and perhaps a scaled one.
Instruction* Weights(Scope& s, const Types& types, Dims dims) {
  constexpr int64_t kMostElements = 2000;
  if (Volume(dims) > kMostElements || s.random.OneIn(2)) return Operand(s, types, types.rhs, dims);
  Instruction* w = s.Constant(types.rhs, dims, arrays::Values::kSmallIntegers);
  if (types.rhs != ElementType::kF32 || dims.empty() || !s.random.OneIn(3)) return w;
  const int64_t d = s.random.Between(0, dims.size() - 1);
  Instruction* scale = s.Constant(types.rhs, {dims[d]}, arrays::Values::kSmallIntegers);
  return s.b.Mul(w, s.b.Broadcast(scale, dims, {d}));
}

// Zeros around the spatial dimensions, which the window's own padding may take over.
Instruction* PadImage(Scope& s, Instruction* x, Dims spatial_dims) {
  if (!s.b.ok() || !s.random.OneIn(5)) return x;
  PerDim<PadDim> padding = PerDim<PadDim>::Filled(x->rank(), {});
  for (const int64_t d : spatial_dims)
    padding[d] = {s.random.Between(0, 1), s.random.Between(0, 1)};
  return s.b.Pad(x, s.b.Scalar(x->type(), 0), padding);
}

// Up to two sizes, whose product is at most `most`.
DimVector Group(Scope& s, int64_t most, int64_t usual_count) {
  DimVector sizes;
  for (int64_t count = s.random.OneIn(3) ? s.random.Between(0, 2) : usual_count; count > 0;
       --count) {
    sizes.push_back(s.AnySize(std::max<int64_t>(most / Volume(sizes), 1)));
  }
  return sizes;
}

// An operand whose dimensions are those of `sizes`, in order or shuffled.
struct Arranged {
  Arranged(Scope& s, Dims sizes) : dims(sizes) {
    positions = s.random.OneIn(2) ? Sequence(sizes.size()) : s.Permutation(sizes.size());
    for (int i = 0; i < sizes.size(); ++i) dims[positions[i]] = sizes[i];
  }

  DimVector dims;
  DimVector positions;
};

DimVector Join(Dims first, Dims second, Dims third = {}) {
  DimVector joined = first;
  joined.append(second);
  joined.append(third);
  return joined;
}

// The side of a square of about as many elements as the scope allows.
int64_t Side(const Scope& s) {
  int64_t side = 2;
  while (side * side < s.max_elements) ++side;
  return side;
}

// The ragged dot that has kernels of its own.
void ProductOfExperts(Scope& s) {
  using enum ElementType;
  const int64_t experts = s.AnySize(4);
  const int64_t depth = s.random.OneIn(2) ? 8 : s.AnySize(9);
  const ElementType type = s.random.Choose({kF32, kF32, kBf16, kF16});
  const Arranged lhs(s, {s.AnySize(9), depth});
  const Arranged rhs(s, {experts, depth, s.random.OneIn(2) ? 17 : s.AnySize(16)});
  const Dims left = lhs.positions;
  const Dims right = rhs.positions;
  Instruction* stack = s.random.OneIn(2)
                           ? s.Constant(type, rhs.dims, arrays::Values::kSmallIntegers)
                           : s.Small(type, rhs.dims);
  Instruction* y = s.b.Op(
      Shape::Scalar(s.random.Choose({type, kF32})), Opcode::kRaggedDot,
      {s.Small(type, lhs.dims), stack, s.Small(kS32, {experts})},
      {attr::kLhsContractingDims(left.from(1)), attr::kRhsContractingDims(right.from(1).first(1)),
       attr::kLhsRaggedDims(left.first(1)), attr::kRhsGroupDims(right.first(1))});
  s.Keep(AddEpilogue(s, y, 1));
}

}  // namespace

void Dot(Scope& s, Opcode opcode) {
  const Types types = AnyTypes(s);
  const DimVector batch = Group(s, 3, 0);
  const DimVector rows = Group(s, Side(s), 1);
  const DimVector columns = Group(s, 2 * Side(s), 1);
  const DimVector summed = Group(s, 2 * Side(s), 1);
  const Arranged lhs(s, Join(batch, rows, summed));
  const Arranged rhs(s, Join(batch, summed, columns));
  const Dims left = lhs.positions;
  const Dims right = rhs.positions;
  Instruction* y =
      s.b.Op(Shape::Scalar(types.result), opcode,
             {Operand(s, types, types.lhs, lhs.dims), Weights(s, types, rhs.dims)},
             {attr::kLhsBatchDims(left.first(batch.size())),
              attr::kRhsBatchDims(right.first(batch.size())),
              attr::kLhsContractingDims(left.from(batch.size() + rows.size())),
              attr::kRhsContractingDims(right.from(batch.size()).first(summed.size()))});
  s.Keep(AddEpilogue(s, y, y->rank() - 1));
}

void RaggedDot(Scope& s, Opcode opcode) {
  if (s.random.OneIn(2)) return ProductOfExperts(s);
  const ElementType type = s.random.Choose({ElementType::kF32, ElementType::kS32});
  const int64_t groups = s.AnySize(4);
  const int64_t batch = s.AnySize(2);
  const int64_t depth = s.AnySize(Side(s) / 2 + 1);
  // The ragged dimension is the batch, the rows or the depth.
  const int ragged = static_cast<int>(s.random.Between(0, 2));
  const Arranged lhs(s, {batch, s.AnySize(Side(s) / 2 + 1), depth});
  const Arranged rhs(s, Join({batch, depth, s.AnySize(5)}, Dims({groups}).first(ragged == 1)));
  const Dims left = lhs.positions;
  const Dims right = rhs.positions;
  const DimVector sizes = Join(Dims({batch}).first(ragged > 0 && s.random.OneIn(2)), {groups});
  s.Keep(s.b.Op(
      opcode, {s.Small(type, lhs.dims), s.Small(type, rhs.dims), s.Small(ElementType::kS32, sizes)},
      {attr::kLhsBatchDims(left.first(1)), attr::kRhsBatchDims(right.first(1)),
       attr::kLhsContractingDims(left.from(2)), attr::kRhsContractingDims(right.from(1).first(1)),
       attr::kLhsRaggedDims(left.from(ragged).first(1)), attr::kRhsGroupDims(right.from(3))}));
}

void Convolution(Scope& s, Opcode opcode) {
  const Types types = AnyTypes(s);
  const int64_t side = Side(s);
  const bool depthwise = s.random.OneIn(5);
  const int64_t groups =
      depthwise ? std::max<int64_t>(s.AnySize(side + 1), 1) : s.random.Choose({1, 1, 1, 2, 3});
  const bool of_batch = !depthwise && s.random.OneIn(3);
  const int64_t batch = s.AnySize(2) * (of_batch ? groups : 1);
  const int64_t inputs = depthwise ? 1 : s.AnySize(std::min<int64_t>(side / 2, 33));
  const int64_t outputs =
      groups * (depthwise ? s.random.Choose({1, 1, 2}) : s.AnySize(std::min<int64_t>(side, 33)));
  DimVector image, taps;
  PerDim<WindowDim> window;
  for (int64_t rank = s.random.Choose({0, 1, 1, 2, 2, 2, 2, 3}); rank > 0; --rank) {
    image.push_back(s.AnySize(std::max<int64_t>(2 * side / (Volume(image) + 1), 2)));
    window.push_back(AnyWindowDim(s, image.back()));
    window.back().reversed = s.random.OneIn(6) ? 1 : 0;
    taps.push_back(window.back().size);
  }
  Arranged lhs(s, Join({batch, inputs * (of_batch ? 1 : groups)}, image));
  Arranged rhs(s, Join({inputs, outputs}, taps));
  DimVector out = s.Permutation(lhs.dims.size());
  if (s.random.OneIn(2)) {  // Features last, as JAX's users mostly have them.
    const int rank = image.size();
    lhs.dims = Join({batch}, image, {lhs.dims[lhs.positions[1]]});
    rhs.dims = Join(taps, {inputs, outputs});
    out = lhs.positions = Join({0, rank + 1}, Sequence(rank + 1).list().from(1));
    rhs.positions = Join({rank, rank + 1}, Sequence(rank));
  }
  Instruction* y =
      s.b.Op(Shape::Scalar(types.result), opcode,
             {PadImage(s, Operand(s, types, types.lhs, lhs.dims), lhs.positions.list().from(2)),
              Weights(s, types, rhs.dims)},
             {attr::kDimLabels(Join(lhs.positions, rhs.positions, out)), attr::kWindow(window),
              (of_batch ? attr::kBatchGroupCount : attr::kFeatureGroupCount)(groups)});
  if (s.b.ok()) s.Keep(AddEpilogue(s, y, out[1]));
}

}  // namespace picohlo::test::generator
