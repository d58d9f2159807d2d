#include "passes/raising/dequantize.h"

#include <algorithm>

#include "hlo/analysis/dim_orders.h"
#include "hlo/ir/dequantize.h"
#include "passes/raising/narrow/dequantize_match.h"
#include "passes/raising/narrow/refolding.h"
#include "passes/support/constants.h"
#include "passes/support/rewriter.h"

namespace picohlo {
namespace raising {
namespace {

using enum Opcode;

constexpr ElementType kF32 = ElementType::kF32;

bool AreNarrowIntegers(const Term& term) {
  const ElementType type = term.source->type();
  return IsInteger(type) && (!term.nibbles.empty() || BitWidth(type) == 4 || BitWidth(type) == 8);
}

// The scales or the zero points. They may be missing.
struct Numbers {
  bool Find(Term from, Dims dims, Arena& arena) {
    term = from;
    group_depth = term ? DropRepeatedRows(term, dims, arena) : dims[1];
    return !term || (group_depth > 1 &&
                     FindMatrices(term, {dims[0], dims[1] / group_depth, dims[2]}, matrices) &&
                     (term.is_plain() || AreNarrowIntegers(term)));
  }

  Term term;
  StoredMatrices matrices;
  int64_t group_depth = 0;
};

Instruction* Dequantize(Builder& b, const Term& term, const StoredMatrices& matrices,
                        Instruction* scales, Instruction* zero_points) {
  const bool is_stack = scales->rank() == 3;
  const DimVector dimension = {matrices.packed_dim - (is_stack ? 0 : 1)};
  return b.Op(kDequantize, {BuildMatrices(b, term, matrices, is_stack), scales, zero_points},
              {attr::kDimensions(matrices.nibbles.empty() ? Dims() : dimension.list()),
               attr::kNibbles(matrices.nibbles), attr::kNibbleRun(matrices.run),
               attr::kSigned(term.has_signed_nibbles)});
}

// Gives f32 with the dimensions `dims`. Zero points may themselves be packed and shifted.
Instruction* BuildNumbers(Builder& b, const Numbers& numbers, Dims dims, double missing) {
  const Term& term = numbers.term;
  if (!term) return b.Splat(b.ArrayShape(kF32, dims), missing);
  const int rows = dims.size() - 2;
  StoredMatrices matrices = numbers.matrices;
  if (matrices.dims[1] == 1 && matrices.packed_dim != 1) {
    matrices.dims[1] = dims[rows];
    matrices.strides[1] = 0;
  }
  if (term.is_plain()) return b.Convert(BuildMatrices(b, term, matrices, rows == 1), kF32);
  DimVector one_group = dims;
  one_group[rows] = 1;
  const Shape shape = b.ArrayShape(kF32, one_group);
  Instruction* ones = b.Splat(shape, 1);
  return Dequantize(b, term, matrices, ones, b.Splat(shape, static_cast<double>(-term.offset)));
}

struct Leeway {
  bool may_be_input = false;
  bool may_refold = false;
};

// Activations may be quantised too, but only weights are packed.
bool AreWeights(const Instruction* source, bool may_be_input) {
  return IsConstantView(source) || (may_be_input && source->Is(kParameter));
}

Instruction* Build(Builder& b, Instruction* weights, Dims stack, Dims depth, Dims columns,
                   Leeway leeway) {
  if (weights->Is(kDequantize) || weights->shape().element_count() <= kTinyElements ||
      (weights->type() != kF32 && !IsHalf(weights->type()))) {
    return nullptr;
  }
  TempArena temp(b.arena());
  Terms terms(temp);
  Dequantized x = MatchDequantized(weights, terms);
  if (!x.values || !AreNarrowIntegers(x.values) || (x.is_bare() && x.values.is_plain()) ||
      !AreWeights(x.values.source, leeway.may_be_input) ||
      (x.needs_refolding() && !(leeway.may_refold && Refold(b, x)))) {
    return nullptr;
  }
  for (Term* term : {&x.values, &x.zero_points, &x.scales}) {
    if (!*term) continue;
    *term = terms.Transposed(*term, weights->dims(), Joined({stack, depth, columns}));
    if (!*term) return nullptr;
  }
  const auto size = [&](Dims some) { return Product(Pick(weights->dims(), some)); };
  const DimVector dims = {size(stack), size(depth), size(columns)};
  StoredMatrices values;
  Numbers scales;
  Numbers zero_points;
  if (!FindMatrices(x.values, dims, values) || !scales.Find(x.scales, dims, temp) ||
      !zero_points.Find(x.zero_points, dims, temp) ||
      Product(values.dims) != x.values.source->shape().element_count()) {
    return nullptr;
  }
  const int64_t group_depth = std::min(scales.group_depth, zero_points.group_depth);
  const int64_t longer = std::max(scales.group_depth, zero_points.group_depth);
  if (longer != group_depth && longer != dims[1]) return nullptr;

  const DimVector per_group = {dims[0], dims[1] / group_depth, dims[2]};
  const Dims kept = per_group.list().from(stack.empty() ? 1 : 0);
  Instruction* factors = BuildNumbers(b, scales, kept, 1);
  Instruction* shifts = BuildNumbers(b, zero_points, kept, static_cast<double>(-x.values.offset));
  return b.Convert(Dequantize(b, x.values, values, factors, shifts), x.rounded_type);
}

bool HasFloatSums(const Instruction* op) {
  return (op->type() == kF32 || IsHalf(op->type())) && op->shape().is_static() &&
         op->shape().element_count() > 0 && op->sharding() == nullptr;
}

bool MayRefold(const Instruction* product, bool has_fixed_weights) {
  return has_fixed_weights && product->Get(attr::kPrecision) != Precision::kHighest;
}

// Narrow weights [heads, depth, columns] are no matrix, but they are a stack of them.
Instruction* BatchOverHeads(Builder& b, Instruction* dot, int side) {
  const DotSide w(*dot, side);
  const DotSide x(*dot, 1 - side);
  if (w.value->rank() != 3 || w.contracting != Dims{1} || !w.batch.empty() ||
      w.value->dims()[0] < 2 || !IsWorthPacking(w.value->dims()[1], w.value->dims()[2]) ||
      !IsMadeOfNarrowWeights(w.value)) {
    return nullptr;
  }
  const DimVector spread = Joined({w.value->dims().first(1), x.value->dims()});
  const DimVector all = Sequence(spread.size());
  Instruction* input = b.Broadcast(dot->operand(1 - side), spread, all.list().from(1));
  Instruction* y =
      b.Op(Shape::Scalar(dot->type()), kDot, {input, dot->operand(side)},
           {attr::kLhsBatchDims({0}), attr::kRhsBatchDims({0}),
            attr::kLhsContractingDims({x.contracting[0] + 1}), attr::kRhsContractingDims({1}),
            attr::kPrecision(dot->Get(attr::kPrecision))});
  const Dims rows = all.list().from(1).first(x.free.size());
  const int64_t last = dot->rank() - 1;
  return b.Transpose(y, side == 0 ? Joined({{0, last}, rows}) : Joined({rows, {0, last}}));
}

Instruction* RaiseDot(Builder& b, Instruction* dot, int side, bool has_fixed_weights) {
  const DotSide w(*dot, side);
  const DotSide x(*dot, 1 - side);
  if (Instruction* batched = has_fixed_weights ? BatchOverHeads(b, dot, side) : nullptr)
    return batched;
  Instruction* weights = Build(b, dot->operand(side), w.batch, w.contracting, w.free,
                               {side == 1, MayRefold(dot, has_fixed_weights)});
  if (weights == nullptr || !b.ok()) return weights;
  const DimVector stack = Sequence(w.batch.empty() ? 0 : 1);
  const DimVector rows =
      Joined({weights->dims().first(stack.size()), Pick(x.value->dims(), x.free)});
  Instruction* input =
      b.Transpose(dot->operand(1 - side), Joined({x.batch, x.free, x.contracting}));
  input = b.Reshape(input, Joined({rows, {w.SizeOf(w.contracting)}}));
  Instruction* y =
      b.Op(Shape::Scalar(dot->type()), kDot, {input, weights},
           {attr::kLhsBatchDims(stack), attr::kRhsBatchDims(stack),
            attr::kLhsContractingDims({rows.size()}), attr::kRhsContractingDims({stack.size()}),
            attr::kPrecision(dot->Get(attr::kPrecision))});
  const DimVector all = Sequence(dot->rank());
  const Dims free = all.list().from(w.batch.size());
  const DimVector order = side == 1 ? all
                                    : Joined({all.list().first(w.batch.size()),
                                              free.from(w.free.size()), free.first(w.free.size())});
  return b.Transpose(b.Reshape(y, Pick(dot->dims(), order)), Inverse(order));
}

Instruction* RaiseRaggedDot(Builder& b, Instruction* op, bool has_fixed_weights) {
  const Dims group = op->Get(attr::kRhsGroupDims);
  const Dims depth = op->Get(attr::kRhsContractingDims);
  const DimVector columns = OtherDims(op->operand(1)->rank(), group, depth);
  if (op->operand(1)->rank() != 3 || group.size() != 1 || depth.size() != 1 ||
      columns.size() != 1 || !op->Get(attr::kRhsBatchDims).empty()) {
    return nullptr;
  }
  Instruction* weights = Build(b, op->operand(1), group, depth, columns,
                               {.may_refold = MayRefold(op, has_fixed_weights)});
  if (weights == nullptr) return nullptr;
  return b.Op(
      op->shape(), kRaggedDot, {op->operand(0), weights, op->operand(2)},
      {attr::kLhsRaggedDims(op->Get(attr::kLhsRaggedDims)),
       attr::kLhsContractingDims(op->Get(attr::kLhsContractingDims)), attr::kRhsGroupDims({0}),
       attr::kRhsContractingDims({1}), attr::kPrecision(op->Get(attr::kPrecision))});
}

bool IsRaised(const Instruction* value) {
  return (value->Is(kConvert) ? value->operand(0) : value)->Is(kDequantize);
}

template <bool kHasFixedWeights>
Instruction* Raise(Builder& b, Instruction* op) {
  if ((!op->Is(kDot) && !op->Is(kRaggedDot)) || !HasFloatSums(op) || IsRaised(op->operand(1)) ||
      !op->operand(0)->shape().is_static() || !op->operand(1)->shape().is_static() ||
      op->rank() == kMaxRank) {
    return nullptr;
  }
  if (op->Is(kRaggedDot)) return RaiseRaggedDot(b, op, kHasFixedWeights);
  Instruction* raised = RaiseDot(b, op, 1, kHasFixedWeights);
  return raised != nullptr ? raised : RaiseDot(b, op, 0, kHasFixedWeights);
}

}  // namespace
}  // namespace raising

Instruction* BuildDequantize(Builder& b, Instruction* weights, Dims stack, Dims depth, Dims columns,
                             const Instruction* product) {
  return raising::Build(b, weights, stack, depth, columns,
                        {.may_refold = raising::MayRefold(product, true)});
}

StatusOr<bool> RaiseDequantizeWith(Module& module, bool has_fixed_weights) {
  if (!module.MayHave({Opcode::kDot, Opcode::kRaggedDot})) return false;
  return ApplyRewrite(module, has_fixed_weights ? raising::Raise<true> : raising::Raise<false>);
}

}  // namespace picohlo
