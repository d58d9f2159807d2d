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

// Activations may be quantised too, but only weights are packed.
bool AreWeights(const Instruction* source, bool may_be_input) {
  return IsConstantView(source) || (may_be_input && source->Is(kParameter));
}

Instruction* BuildMatched(Builder& b, Dequantized x, const Instruction* weights, Dims stack,
                          Dims depth, Dims columns, Terms& terms, Arena& temp) {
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

Instruction* RaiseDot(Builder& b, Instruction* dot, int side, DequantizeBuilder& builder) {
  const DotSide w(*dot, side);
  const DotSide x(*dot, 1 - side);
  if (Instruction* batched = builder.has_fixed_weights() ? BatchOverHeads(b, dot, side) : nullptr)
    return batched;
  Instruction* weights = builder.Build(b, dot, dot->operand(side), w.batch, w.contracting, w.free);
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

Instruction* RaiseRaggedDot(Builder& b, Instruction* op, DequantizeBuilder& builder) {
  const Dims group = op->Get(attr::kRhsGroupDims);
  const Dims depth = op->Get(attr::kRhsContractingDims);
  const DimVector columns = OtherDims(op->operand(1)->rank(), group, depth);
  if (op->operand(1)->rank() != 3 || group.size() != 1 || depth.size() != 1 ||
      columns.size() != 1 || !op->Get(attr::kRhsBatchDims).empty()) {
    return nullptr;
  }
  Instruction* weights = builder.Build(b, op, op->operand(1), group, depth, columns);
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

Instruction* Raise(Builder& b, Instruction* op, DequantizeBuilder& builder) {
  if ((!op->Is(kDot) && !op->Is(kRaggedDot)) || !HasFloatSums(op) || IsRaised(op->operand(1)) ||
      !op->operand(0)->shape().is_static() || !op->operand(1)->shape().is_static() ||
      op->rank() == kMaxRank) {
    return nullptr;
  }
  if (op->Is(kRaggedDot)) return RaiseRaggedDot(b, op, builder);
  Instruction* raised = RaiseDot(b, op, 1, builder);
  return raised != nullptr ? raised : RaiseDot(b, op, 0, builder);
}

}  // namespace
}  // namespace raising

Instruction* DequantizeBuilder::Build(Builder& b, const Instruction* product, Instruction* weights,
                                      Dims stack, Dims depth, Dims columns) {
  if (weights->Is(Opcode::kDequantize) || weights->shape().element_count() <= kTinyElements ||
      (weights->type() != ElementType::kF32 && !IsHalf(weights->type()))) {
    return nullptr;
  }
  const bool may_refold =
      has_fixed_weights_ && product->Get(attr::kPrecision) != Precision::kHighest;
  // Only the usual ranks are remembered, since their roles fit in a word.
  constexpr int kMostRemembered = 8;
  uint64_t roles = stack.size() * kMaxRank + depth.size();
  for (const int64_t dim : Joined({stack, depth, columns})) roles = roles * kMaxRank + dim;
  for (const Refolded& known : refolded_) {
    const bool is_removed = known.result != nullptr && known.result->parent() == nullptr;
    if (may_refold && known.weights_id == weights->id() && known.roles == roles && !is_removed)
      return known.result;
  }
  TempArena temp(b.arena());
  raising::Terms terms(temp, reads_left_);
  raising::Dequantized x = MatchDequantized(weights, terms);
  const bool may_be_input = weights == product->operand(1) && product->Is(Opcode::kDot);
  if (!x.values || !raising::AreNarrowIntegers(x.values) || (x.is_bare() && x.values.is_plain()) ||
      !raising::AreWeights(x.values.source, may_be_input) ||
      (x.needs_refolding() && !(may_refold && terms.MayRead(x.scales.source) && Refold(b, x)))) {
    return nullptr;
  }
  Instruction* result = raising::BuildMatched(b, x, weights, stack, depth, columns, terms, temp);
  if (x.needs_refolding() && weights->rank() <= kMostRemembered)
    refolded_[refolded_count_++ % kRemembered] = {weights->id(), roles, result};
  return result;
}

StatusOr<bool> RaiseDequantizeWith(Module& module, bool has_fixed_weights) {
  if (!module.MayHave({Opcode::kDot, Opcode::kRaggedDot})) return false;
  DequantizeBuilder builder(has_fixed_weights);
  return ApplyRewrite(module,
                      [&](Builder& b, Instruction* op) { return raising::Raise(b, op, builder); });
}

}  // namespace picohlo
