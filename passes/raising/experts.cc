#include "passes/raising/experts.h"

#include <algorithm>

#include "hlo/analysis/dim_orders.h"
#include "hlo/expand/ragged_dot.h"
#include "hlo/ir/dequantize.h"
#include "hlo/ir/ragged_dot.h"
#include "hlo/match/match.h"
#include "passes/raising/dequantize.h"
#include "passes/support/constants.h"
#include "passes/support/dead_code.h"

namespace picohlo {
namespace {

using enum Opcode;

// A smaller expert is copied in less time than its rows are sorted.
constexpr int64_t kFewestWeights = 4096;

bool IsFloatArray(const Instruction* value) {
  return (value->type() == ElementType::kF32 || IsHalf(value->type())) &&
         value->shape().is_static() && value->shape().element_count() > 0;
}

Instruction* RaggedDot(Builder& b, const Instruction* dot, Instruction* x, int64_t x_depth,
                       Instruction* stack, int64_t expert_dim, int64_t depth_dim,
                       Instruction* sizes) {
  return b.Op(Shape::Scalar(dot->type()), kRaggedDot, {x, stack, sizes},
              {attr::kLhsRaggedDims({1 - x_depth}), attr::kLhsContractingDims({x_depth}),
               attr::kRhsGroupDims({expert_dim}), attr::kRhsContractingDims({depth_dim}),
               attr::kPrecision(dot->Get(attr::kPrecision))});
}

// Whether `starts` is 0 and then all but the last of `ends`.
bool AreConsecutive(Instruction* starts, Instruction* ends) {
  return Match(starts, m::Op(kConcatenate, m::Splat(0), m::Op(kSlice, m::Same(&ends)))) &&
         starts->operand(0)->dims()[0] == 1 &&
         starts->operand(1)->Get(attr::kSlice)[0].start == 0 &&
         starts->operand(1)->Get(attr::kSlice)[0].stride == 1;
}

// dot(select(starts <= row < ends, broadcast(x), 0), stack), summed over the experts too
Instruction* RaiseMasked(Builder& b, Instruction* dot) {
  const DotSide lhs(*dot, 0);
  const DotSide rhs(*dot, 1);
  if (!lhs.batch.empty() || lhs.contracting.size() != 2 || lhs.free.size() != 1 ||
      rhs.free.size() != 1) {
    return nullptr;
  }
  Instruction* masked = dot->operand(0);
  if (masked->Is(kConvert) && masked->type() == ElementType::kF32) masked = masked->operand(0);
  Instruction* x = nullptr;
  Instruction* starts = nullptr;
  Instruction* ends = nullptr;
  const auto is_row = [&](Instruction* value) {
    return value->Is(kIota) && value->Get(attr::kIotaDimension) == lhs.free[0];
  };
  const auto is = [](Comparison direction) {
    return [=](Instruction* compare) { return compare->Get(attr::kDirection) == direction; };
  };
  const auto spread = [](Instruction** bounds) {
    return m::Capture(bounds, m::Op(kBroadcast, m::Any()));
  };
  const auto mask =
      m::Op(kAnd, m::AllOf(m::Op(kCompare, spread(&starts), is_row), is(Comparison::kLe)),
            m::AllOf(m::Op(kCompare, is_row, spread(&ends)), is(Comparison::kLt)));
  if (!Match(masked, m::Op(kSelect, mask, spread(&x), m::Splat(0))) || !IsFloatArray(masked) ||
      ends->type() != ElementType::kS32 || ends->dimensions().size() != 1 ||
      ends->dimensions() != starts->dimensions()) {
    return nullptr;
  }
  const int64_t expert_dim = ends->dimensions()[0];
  const int expert = lhs.contracting.IndexOf(expert_dim);
  if (expert < 0 || x->dimensions().Contains(expert_dim) ||
      ends->operand(0)->dims()[0] != masked->dims()[expert_dim] ||
      !AreConsecutive(starts->operand(0), ends->operand(0))) {
    return nullptr;
  }
  DimVector mapping = x->dimensions();
  for (int64_t& dim : mapping) dim -= dim > expert_dim ? 1 : 0;
  Instruction* rows =
      b.Broadcast(x->operand(0), Pick(x->dims(), OtherDims(3, {expert_dim})), mapping);
  // The sums of the sizes are then the ends, even if those have wrapped.
  Instruction* wide_ends = b.Convert(ends->operand(0), ElementType::kS64);
  Instruction* sizes = b.Sub(wide_ends, b.Convert(starts->operand(0), ElementType::kS64));
  return RaggedDot(b, dot, rows, lhs.contracting[1 - expert] > lhs.free[0] ? 1 : 0, dot->operand(1),
                   rhs.contracting[expert], rhs.contracting[1 - expert], sizes);
}

// An operand whose leading dimensions run over the experts that a list of indices has chosen.
class Choice {
 public:
  // It looks for the lookup along the operands that are no broadcasts.
  explicit Choice(Instruction* value) {
    for (int depth = 0; depth < kMaxDepth && indices_ == nullptr; ++depth) {
      if (IsLookup(value)) {
        indices_ = value->operand(1);
        experts_ = value->operand(0)->dims()[0];
        count_ = indices_->shape().element_count();
      } else if (IsFollowed(value)) {
        const List<Instruction*> operands = value->operands();
        value = operands[0]->Is(kBroadcast) ? operands.back() : operands[0];
      }
    }
  }

  bool exists() const { return indices_ != nullptr; }
  int64_t experts() const { return experts_; }
  int64_t count() const { return count_; }
  bool computes() const { return computes_; }

  // How many of the first dimensions hold the chosen experts, or -1 if no number does.
  int LeadingRank(Dims dims) const {
    for (int rank = 0; rank <= dims.size(); ++rank) {
      if (Product(dims.first(rank)) == count_) return rank;
    }
    return -1;
  }

  // Gives what `value` would be if each expert were chosen once, in order; or null.
  Instruction* BuildStack(Builder& b, Instruction* value, int depth = 0) {
    const int leading = LeadingRank(value->dims());
    if (leading < 0 || depth == kMaxDepth || --visits_left_ < 0 || value->rank() == kMaxRank)
      return nullptr;
    const DimVector dims = Joined({{experts_}, value->dims().from(leading)});
    if (IsLookup(value)) {
      const bool is_alike =
          value->operand(1) == indices_ && value->operand(0)->dims()[0] == experts_;
      if (!is_alike) return nullptr;
      Instruction* table = value->operand(0);
      if (table->Is(kConvert) && !Computes(table) && IsConstantView(table->operand(0)))
        return b.Convert(b.Reshape(table->operand(0), dims), table->type());
      computes_ |= !IsConstantView(table);
      return b.Reshape(table, dims);
    }
    if (value->Is(kBroadcast)) return BuildBroadcast(b, value, dims, depth);
    if (!IsFollowed(value) || value->operand_count() > kMaxOperands) return nullptr;
    InlineVector<Instruction*, kMaxOperands> operands;
    for (Instruction* operand : value->operands()) {
      // A scalar that a `clamp` or a `select` spreads would no longer be one.
      if (operand->rank() != value->rank() && !value->Is(kReshape)) return nullptr;
      operands.push_back(BuildStack(b, operand, depth + 1));
      if (operands.back() == nullptr) return nullptr;
    }
    if (value->Is(kReshape)) return b.Reshape(operands[0], dims);
    computes_ |= Computes(value);
    if (!value->Is(kConcatenate)) return b.Like(value, operands, b.ArrayShape(value->type(), dims));
    const int64_t dim = value->dimensions()[0];
    return dim < leading ? nullptr : b.Concatenate(operands, dim - leading + 1);
  }

  // Gives s32[count], clamped as a lookup clamps.
  Instruction* BuildIndices(Builder& b) const {
    Instruction* indices = b.Reshape(indices_, {count_});
    Instruction* zero = b.Splat(indices->shape(), 0);
    return b.Op(kClamp,
                {zero, indices, b.Splat(indices->shape(), static_cast<double>(experts_ - 1))});
  }

 private:
  static constexpr int kMaxDepth = 16;
  static constexpr int kMaxOperands = 8;

  static bool Computes(const Instruction* op) {
    return !op->Is(kConvert) || op->type() != ElementType::kF32 ||
           BitWidth(op->operand(0)->type()) > 16;
  }

  static bool IsFollowed(const Instruction* op) {
    return op->Is(kReshape) || op->Is(kConcatenate) || IsElementwise(op->opcode());
  }

  // It takes whole slices of the first dimension of some weights, and they come last in its result.
  static bool IsLookup(const Instruction* op) {
    if ((!op->Is(kGather) && !op->Is(kDynamicSlice)) || op->operand(0)->rank() == 0) return false;
    const Instruction* table = op->operand(0);
    const Dims sizes = op->Is(kGather) ? op->Get(attr::kSliceSizes) : op->dims();
    const Dims window = op->Get(attr::kOffsetDims);
    return (IsConstantView(table) || IsMadeOfNarrowWeights(table)) &&
           op->operand(1)->type() == ElementType::kS32 && sizes[0] == 1 &&
           table->dims()[0] <= INT32_MAX && sizes.from(1) == table->dims().from(1) &&
           (op->Is(kDynamicSlice) || (op->Get(attr::kStartIndexMap) == Dims{0} &&
                                      op->Get(attr::kOperandBatchingDims).empty() &&
                                      (window.empty() || window[0] == op->rank() - window.size())));
  }

  Instruction* BuildBroadcast(Builder& b, Instruction* broadcast, Dims dims, int depth) {
    Instruction* operand = broadcast->operand(0);
    const int leading = LeadingRank(broadcast->dims());
    const bool is_shared = IsConstantView(operand);
    const int own = is_shared ? 0 : LeadingRank(operand->dims());
    if (own < 0) return nullptr;
    DimVector mapping = Sequence(is_shared ? 0 : 1);
    for (int d = 0; d < operand->rank(); ++d) {
      const int64_t to = broadcast->dimensions()[d];
      if ((d < own) != (to < leading) || (d > 0 && to < broadcast->dimensions()[d - 1]))
        return nullptr;
      if (d >= own) mapping.push_back(to - leading + 1);
    }
    if (!is_shared) operand = BuildStack(b, operand, depth + 1);
    return operand != nullptr ? b.Broadcast(operand, dims, mapping) : nullptr;
  }

  Instruction* indices_ = nullptr;
  int64_t experts_ = 0;
  int64_t count_ = 0;
  // It does more than widen what it looks up.
  bool computes_ = false;
  int visits_left_ = 128;
};

// Gives the positions that would sort an s32 vector.
Instruction* Argsort(Builder& b, Instruction* keys) {
  Computation* less = b.Callee("less", [](Builder& inner) {
    Instruction* parameters[4];
    for (int i = 0; i < 4; ++i)
      parameters[i] = inner.Parameter(i, Shape::Scalar(ElementType::kS32));
    return inner.Compare(parameters[0], Comparison::kLt, parameters[1]);
  });
  return b.Element(b.Op(kSort, {keys, b.Iota(keys->shape(), 0)},
                        {attr::kDimensions({0}), attr::kIsStable(true)}, {less}),
                   1);
}

Instruction* TakeRows(Builder& b, Instruction* matrix, Instruction* rows) {
  if (!b.ok()) return matrix;
  return b.Op(kGather, {matrix, rows},
              {attr::kOffsetDims({1}), attr::kCollapsedSliceDims({0}), attr::kStartIndexMap({0}),
               attr::kIndexVectorDim(1), attr::kSliceSizes({1, matrix->dims()[1]})});
}

// Multiplies each row of `x`, which is `rows` rows of the product, by the expert that it has
// chosen.
Instruction* MultiplySorted(Builder& b, const Instruction* dot, const Choice& choice,
                            Instruction* x, int64_t rows, Instruction* stack) {
  const int64_t count = choice.count();
  Instruction* indices = choice.BuildIndices(b);
  const Shape pairs = b.ArrayShape(ElementType::kS32, {choice.experts(), count});
  Instruction* spread = b.Broadcast(indices, pairs.dims(), {1});
  Instruction* chosen = b.Compare(spread, Comparison::kEq, b.Iota(pairs, 0));
  Instruction* some = b.Splat(pairs, static_cast<double>(rows));
  Instruction* counts = b.Select(chosen, some, b.Splat(pairs, 0));
  Instruction* sizes = b.Reduce(counts, b.Scalar(ElementType::kS32, 0), {1}, kAdd);
  Instruction* order = count > 1 ? Argsort(b, indices) : nullptr;
  if (order != nullptr) x = TakeRows(b, x, order);
  if (!b.ok()) return x;
  x = b.Reshape(x, {count * rows, stack->dims()[1]});
  Instruction* y = RaggedDot(b, dot, x, 1, stack, 0, 1, sizes);
  y = b.Reshape(y, {count, rows * stack->dims()[2]});
  return order != nullptr ? TakeRows(b, y, Argsort(b, order)) : y;
}

// Gives [experts, depth, columns], or null if the kernels would widen every expert.
Instruction* BuildMatrices(Builder& b, const Instruction* dot, Choice& choice, Instruction* weights,
                           const DotSide& w, int leading, DequantizeBuilder& builder) {
  const auto in_stack = [&](Dims dims) {
    DimVector moved;
    for (const int64_t dim : dims) {
      if (dim >= leading) moved.push_back(dim - leading + 1);
    }
    return moved;
  };
  const DimVector depth = in_stack(w.contracting);
  const DimVector columns = in_stack(Joined({w.batch, w.free}));
  Instruction* stack = choice.BuildStack(b, weights);
  if (stack == nullptr || !b.ok()) return nullptr;
  if (!choice.computes()) {
    const DimVector dims = {choice.experts(), Product(Pick(stack->dims(), depth)),
                            Product(Pick(stack->dims(), columns))};
    const DimVector order = Joined({{0}, depth, columns});
    // The kernels look for a widening beneath no reshape.
    Instruction* stored = stack->Is(kConvert) ? stack->operand(0) : stack;
    if (!IsConstantView(stored)) return nullptr;
    return b.Convert(b.Reshape(b.Transpose(stored, order), dims), stack->type());
  }
  stack = builder.has_fixed_weights() ? builder.Build(b, dot, stack, {0}, depth, columns) : nullptr;
  if (stack == nullptr || !b.ok()) return nullptr;
  const Instruction* op = stack->Is(kConvert) ? stack->operand(0) : stack;
  return IsWorthPacking(GroupDepth(*op), op->dims()[2]) ? stack : nullptr;
}

// dot(x, lookup(stack, indices)), where the weights are operand `side`
Instruction* RaiseLookup(Builder& b, Instruction* dot, int side, const ExpertsOptions& options,
                         DequantizeBuilder& builder) {
  const DotSide w(*dot, side);
  const DotSide x(*dot, 1 - side);
  Choice choice(dot->operand(side));
  const int leading = choice.exists() ? choice.LeadingRank(w.value->dims()) : -1;
  if (leading < 0 || IsConstantView(x.value) || leading + x.value->rank() > kMaxRank)
    return nullptr;
  // Each choice is compared with every expert, which must cost less than reading one of them.
  const int64_t weights = w.value->shape().element_count() / choice.count();
  if (weights < std::max(kFewestWeights, choice.experts()) ||
      weights > options.max_elements / choice.experts()) {
    return nullptr;
  }
  for (int d = 0; d < w.value->rank(); ++d) {
    if (w.value->dims()[d] > 1 && (d < leading ? w.contracting : w.batch).Contains(d))
      return nullptr;
  }
  const int64_t rows = x.SizeOf(x.free);
  const int64_t depth = x.SizeOf(x.contracting);
  if (rows > std::min<int64_t>(options.max_elements / depth, INT32_MAX) / choice.count())
    return nullptr;
  Instruction* stack = BuildMatrices(b, dot, choice, dot->operand(side), w, leading, builder);
  if (stack == nullptr || !b.ok()) return nullptr;

  // The product is made with the dimensions of the choices, then those of `x`, and then the
  // columns.
  const int batch = w.batch.size();
  const auto in_result = [&](int64_t dim) {
    if (w.batch.Contains(dim)) return w.batch.IndexOf(dim);
    return batch + (side == 0 ? 0 : x.free.size()) + w.free.list().IndexOf(dim);
  };
  DimVector order;
  DimVector kept;
  DimVector mapping;
  for (int d = 0; d < leading; ++d) {
    if (w.contracting.Contains(d)) continue;
    if (w.batch.Contains(d)) kept.push_back(x.batch[w.batch.IndexOf(d)]);
    if (w.batch.Contains(d)) mapping.push_back(order.size());
    order.push_back(in_result(d));
  }
  DimVector spread = Pick(dot->dims(), order);
  mapping.push_back(spread.size());
  spread.push_back(rows * depth);
  for (int i = 0; i < x.free.size(); ++i)
    order.push_back(batch + (side == 0 ? w.free.size() : 0) + i);
  for (const int64_t d : Joined({w.batch, w.free})) {
    if (d >= leading) order.push_back(in_result(d));
  }
  const DimVector rest = Joined({OtherDims(x.value->rank(), kept, x.contracting), x.contracting});
  Instruction* input = b.Transpose(dot->operand(1 - side), Joined({kept, rest}));
  input = b.Reshape(input, Joined({Pick(x.value->dims(), kept), {rows * depth}}));
  input = b.Reshape(b.Broadcast(input, spread, mapping), {choice.count(), rows * depth});
  Instruction* y = MultiplySorted(b, dot, choice, input, rows, stack);
  return b.Transpose(b.Reshape(y, Pick(dot->dims(), order)), Inverse(order));
}

Instruction* Raise(Builder& b, Instruction* op, const ExpertsOptions& options,
                   DequantizeBuilder& builder) {
  if (op->Is(kRaggedDot))
    return IsProductOfExperts(*op, options.max_elements) ? nullptr : BuildRaggedDot(b, *op);
  if (!op->Is(kDot) || op->sharding() != nullptr) return nullptr;
  for (const Instruction* value : {op, op->operand(0), op->operand(1)}) {
    if (!IsFloatArray(value) || value->shape().element_count() > options.max_elements)
      return nullptr;
  }
  Instruction* raised = RaiseMasked(b, op);
  for (int side = 1; side >= 0 && raised == nullptr; --side)
    raised = RaiseLookup(b, op, side, options, builder);
  return raised;
}

}  // namespace

bool IsProductOfExperts(const Instruction& op, int64_t max_elements) {
  const Instruction* const arrays[] = {&op, op.operand(0), op.operand(1)};
  for (const Instruction* value : arrays) {
    if (!IsFloatArray(value) || value->shape().element_count() > max_elements) return false;
  }
  const StatusOr<RaggedDotDims> dims = RaggedDotDims::Of(op, op.parent()->arena());
  return dims.ok() && dims->mode == RaggedDotDims::Mode::kNonContracting && op.rank() == 2 &&
         op.operand(0)->rank() == 2 && op.operand(1)->rank() == 3 && op.operand(2)->rank() == 1 &&
         op.Get(attr::kLhsContractingDims).size() == 1;
}

StatusOr<bool> RaiseExpertsWith(Module& module, const ExpertsOptions& options) {
  if (!module.MayHave({kDynamicSlice, kGather, kIota, kRaggedDot})) return false;
  DequantizeBuilder builder(options.packs_weights);
  bool changed = false;
  for (Computation* computation : module.computations()) {
    const int count = module.id_limit();
    for (Instruction* op : computation->instructions()) {
      Builder b = Builder::Before(op);
      Instruction* raised = Raise(b, op, options, builder);
      if (!b.ok()) return Prefixed(module.arena(), b.status(), *op, ": ");
      if (raised == nullptr) continue;
      raised->set_name(op->name());
      op->ReplaceAllUsesWith(raised);
      changed = true;
    }
    if (module.id_limit() != count) RemoveDeadInstructions(*computation);
  }
  return changed;
}

}  // namespace picohlo
