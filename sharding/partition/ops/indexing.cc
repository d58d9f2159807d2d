// Ops whose indices are known only in a run. Each partition serves those that fall in its tile.
#include <algorithm>

#include "hlo/analysis/reducers.h"
#include "hlo/match/match.h"
#include "sharding/algebra/gather_scatter.h"
#include "sharding/partition/ops/ops.h"

namespace picohlo::spmd {
namespace {

Instruction* Like(ShardBuilder& b, const Instruction* model, int64_t value) {
  return b.Spread(b.ScalarFromBits(model->type(), static_cast<uint64_t>(value)), model);
}

// In a signed type that is at least as wide as the index type. What does not fit stays too large.
Instruction* Widen(ShardBuilder& b, Instruction* index) {
  const ElementType type = index->type();
  if (type == ElementType::kU64) index = b.Min(index, Like(b, index, INT64_MAX));
  const bool is_wide = BitWidth(type) > 32 || type == ElementType::kU32;
  return b.Convert(index, is_wide ? ElementType::kS64 : b.index_type());
}

Instruction* Clamp(ShardBuilder& b, Instruction* index, int64_t most) {
  return b.Op(Opcode::kClamp, {Like(b, index, 0), index, Like(b, index, most)});
}

// Indices along a dimension of operand 0, counted from the start of this partition's tile.
Instruction* FromTileStart(SplitOp& s, Instruction* index, int64_t dim) {
  Instruction* offset = s.b.Offset(s.op.operand(0)->dims()[dim], s.SplitAt(0, dim));
  return s.b.Sub(index, s.b.Spread(s.b.Convert(offset, index->type()), index));
}

// Where a dynamic slice of `length` starts, as the whole array clamps it, in this partition's tile.
Instruction* LocalStart(SplitOp& s, int operand, int dim, int64_t length) {
  Instruction* start =
      Clamp(s.b, Widen(s.b, s.Operand(operand)), s.op.operand(0)->dims()[dim] - length);
  return FromTileStart(s, s.b.Convert(start, s.b.index_type()), dim);
}

// All the starts of a slice have one type. This one is of a dimension that is not indexed.
Instruction* PlainStart(SplitOp& s, int operand, int dim) {
  Instruction* start = Widen(s.b, s.Operand(operand));
  if (start->type() != s.b.index_type()) start = Clamp(s.b, start, s.op.operand(0)->dims()[dim]);
  return s.b.Convert(start, s.b.index_type());
}

// `x` where first + index is in [0, limit) along `dim`, and elsewhere `other`.
Instruction* KeepWithin(ShardBuilder& b, Instruction* x, int dim, Instruction* first, int64_t limit,
                        Instruction* other) {
  Instruction* index = b.Iota(b.ArrayShape(b.index_type(), {x->dims()[dim]}), 0);
  index = b.Add(index, b.Spread(first, index));
  Instruction* inside = b.Compare(Clamp(b, index, limit - 1), Comparison::kEq, index);
  return b.Select(b.Broadcast(inside, x->dims(), {dim}), x, other);
}

Instruction* PadBothEnds(ShardBuilder& b, Instruction* x, int dim, int64_t amount) {
  return b.WindowInDim(x, dim, x->dims()[dim] + 2 * amount, [&](int) { return -amount; });
}

// Rewrites the components of the index vectors whose dimensions of the operand are split.
Instruction* MapComponents(SplitOp& s, Instruction* indices, Dims targets,
                           FunctionRef<Instruction*(Instruction*, int64_t dim)> rewrite) {
  const DimVector window = WindowSizes(s.op);
  const auto is_cut = [&](int64_t dim) {
    return s.SplitAt(0, dim).is_split() && window[dim] < s.op.operand(0)->dims()[dim];
  };
  if (std::none_of(targets.begin(), targets.end(), is_cut)) return indices;
  indices = Widen(s.b, indices);
  if (targets.size() == 1) return rewrite(indices, targets[0]);
  const int64_t vector_dim = s.op.Get(attr::kIndexVectorDim);
  PerDim<Instruction*> components;
  for (int i = 0; i < targets.size(); ++i) {
    Instruction* component = s.b.SliceInDim(indices, vector_dim, i, i + 1);
    components.push_back(is_cut(targets[i]) ? rewrite(component, targets[i]) : component);
  }
  return s.b.Concatenate(components, vector_dim);
}

// A scatter's operand in the first of the partitions that split its updates, and in the others what
// changes nothing.
Instruction* CountedOnce(SplitOp& s, Instruction* x, Instruction* identity, Opcode combiner) {
  ShardBuilder& b = s.b;
  if (IsIdempotent(combiner) || (combiner == Opcode::kAdd && IsSplatOf(s.op.operand(0), 0)))
    return x;
  const Split across = s.Contracted();
  Instruction* is_first =
      b.Convert(b.Lookup([&](int p) { return across(p) == 0 ? 1 : 0; }), ElementType::kPred);
  Instruction* mask = b.Spread(is_first, x);
  return b.Select(mask, x, b.Spread(identity, x));
}

}  // namespace

Instruction* SplitDynamicSlice(SplitOp& s) {
  ShardBuilder& b = s.b;
  const DimVector sizes = s.ResultDims();
  const DimVector tile = s.TilingOf(0).ShardDims(s.op.operand(0)->dims());
  Instruction* x = s.Operand(0);
  PerDim<Instruction*> starts;
  PerDim<Instruction*> firsts = PerDim<Instruction*>::Filled(s.op.rank(), nullptr);
  for (int d = 0; d < s.op.rank(); ++d) {
    if (!s.IsSplitAs(FactorKind::kIndexed, 0, d)) {
      starts.push_back(PlainStart(s, 1 + d, d));
      continue;
    }
    // With this padding, the local slice clamps only a start whose slice misses the tile.
    firsts[d] = LocalStart(s, 1 + d, d, sizes[d]);
    x = PadBothEnds(b, x, d, sizes[d] - 1);
    starts.push_back(b.Add(firsts[d], b.Index(sizes[d] - 1)));
  }
  x = b.DynamicSlice(x, starts, sizes);
  for (int d = 0; d < s.op.rank(); ++d) {
    if (firsts[d] != nullptr) x = KeepWithin(b, x, d, firsts[d], tile[d], s.Blank(x));
  }
  return s.Merge(x);
}

// Rewrites only a stretch as long as the update, so that a cache is still updated in place.
Instruction* SplitDynamicUpdateSlice(SplitOp& s) {
  ShardBuilder& b = s.b;
  const Dims lengths = s.op.operand(1)->dims();
  Instruction* x = s.Operand(0);
  Instruction* update = s.Operand(1);
  DimVector sizes = s.TilingOf(1).ShardDims(lengths);
  PerDim<Instruction*> starts;
  PerDim<Instruction*> in_update;
  PerDim<Instruction*> firsts = PerDim<Instruction*>::Filled(s.op.rank(), nullptr);
  for (int d = 0; d < s.op.rank(); ++d) {
    if (!s.IsSplitAs(FactorKind::kIndexed, 0, d)) {
      starts.push_back(PlainStart(s, 2 + d, d));
      in_update.push_back(b.Index(0));
      continue;
    }
    const int64_t tile = ShardSize(s.op.dims()[d], s.SplitAt(0, d));
    sizes[d] = std::min(lengths[d], tile);
    Instruction* start = LocalStart(s, 2 + d, d, lengths[d]);
    starts.push_back(Clamp(b, start, tile - sizes[d]));
    firsts[d] = b.Sub(starts[d], start);
    update = PadBothEnds(b, update, d, sizes[d] - 1);
    in_update.push_back(b.Add(firsts[d], b.Index(sizes[d] - 1)));
  }
  update = b.DynamicSlice(update, in_update, sizes);
  Instruction* old = b.DynamicSlice(x, starts, sizes);
  for (int d = 0; d < s.op.rank(); ++d) {
    if (firsts[d] != nullptr) update = KeepWithin(b, update, d, firsts[d], lengths[d], old);
  }
  return b.DynamicUpdateSlice(x, update, starts);
}

Instruction* SplitGather(SplitOp& s) {
  ShardBuilder& b = s.b;
  const Dims whole = s.op.operand(0)->dims();
  const DimVector tile = s.TilingOf(0).ShardDims(whole);
  Instruction* owned = nullptr;
  Instruction* indices = MapComponents(
      s, s.Operand(1), s.op.Get(attr::kStartIndexMap), [&](Instruction* index, int64_t dim) {
        if (!s.IsSplitAs(FactorKind::kIndexed, 0, dim)) return FromTileStart(s, index, dim);
        index = FromTileStart(s, Clamp(b, index, whole[dim] - 1), dim);
        Instruction* inside = b.Compare(Clamp(b, index, tile[dim] - 1), Comparison::kEq, index);
        owned = owned != nullptr ? b.And(owned, inside) : inside;
        return index;
      });
  DimVector sizes = s.op.Get(attr::kSliceSizes);
  for (int d = 0; d < sizes.size(); ++d) sizes[d] = std::min(sizes[d], tile[d]);
  Instruction* result =
      s.Local({s.Operand(0), indices}, {attr::kSliceSizes(sizes), attr::kIndicesAreSorted(false)});
  if (owned == nullptr || !b.ok()) return result;
  const DimVector batch = OtherDims(result->rank(), s.op.Get(attr::kOffsetDims));
  owned = b.Broadcast(b.Reshape(owned, Pick(result->dims(), batch)), result->dims(), batch);
  return s.Merge(b.Select(owned, result, s.Blank(result)));
}

// An index outside the tile is out of bounds there, and so is skipped.
Instruction* SplitScatter(SplitOp& s) {
  const int count = s.operands.size() / 2;
  Vector<Instruction*> operands(s.temp);
  for (int i = 0; i < s.operands.size(); ++i) operands.push_back(s.Operand(i));
  if (!s.b.ok()) return nullptr;
  operands[count] =
      MapComponents(s, operands[count], s.op.Get(attr::kScatterDimsToOperandDims),
                    [&](Instruction* index, int64_t dim) { return FromTileStart(s, index, dim); });
  // Padding keeps neither promise.
  const Attribute promises[] = {attr::kIndicesAreSorted(false), attr::kUniqueIndices(false)};
  if (!s.Contracted().is_split()) return s.Local(operands, promises);

  const StatusOr<ScatterReduction> reduction = FindScatterReduction(s.b.arena(), s.op);
  if (!reduction.ok()) return nullptr;
  const Opcode opcode = reduction->opcode;
  Instruction* identity = s.PartialIdentity(*reduction);
  operands[0] = CountedOnce(s, s.b.Convert(operands[0], identity->type()), identity, opcode);
  operands[2] = s.FilledOperand(2, identity);
  return s.b.Convert(s.Combine(s.LocalPartial(operands, opcode, promises), opcode), s.op.type());
}

}  // namespace picohlo::spmd
