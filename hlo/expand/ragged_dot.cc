#include "hlo/expand/ragged_dot.h"

#include "hlo/ir/ragged_dot.h"

namespace picohlo {
namespace {

// Clears the elements of `x` whose position along `ragged` is outside the group that they have
// along `group`. `outer` are the dimensions that `sizes` has before its last, if it has any.
Instruction* KeepOwnGroup(Builder& b, Instruction* x, int64_t ragged, int64_t group,
                          Instruction* sizes, Dims outer) {
  // The sizes' own type may be too narrow for their sum, or for a position.
  constexpr ElementType kIndex = ElementType::kS64;
  sizes = b.Convert(sizes, kIndex);
  if (!b.ok()) return x;
  const int64_t count = sizes->dims().back();
  Instruction* ends = sizes;
  if (count > 1) {
    PerDim<WindowDim> window = PerDim<WindowDim>::Filled(sizes->rank(), {});
    window.back() = {.size = count, .pad_low = count - 1};
    Instruction* zero = b.Scalar(kIndex, 0);
    ends = b.Op(Opcode::kReduceWindow, {sizes, zero}, {attr::kWindow(window)},
                {b.Reducer(Opcode::kAdd, kIndex)});
  }
  // The mask has only the dimensions that it varies along.
  DimVector varied = outer.first(sizes->rank() - 1);
  varied.append({group, ragged});
  const DimVector dims = Pick(x->dims(), varied);
  const auto spread = [&](Instruction* bounds) {
    return b.Broadcast(bounds, dims, Sequence(dims.size() - 1));
  };
  Instruction* position = b.Iota(b.ArrayShape(kIndex, dims), dims.size() - 1);
  Instruction* has_begun = b.Compare(position, Comparison::kGe, spread(b.Sub(ends, sizes)));
  Instruction* mask = b.And(has_begun, b.Compare(position, Comparison::kLt, spread(ends)));
  mask = b.Broadcast(mask, x->dims(), varied);
  return b.Select(mask, x, b.Broadcast(b.Scalar(x->type(), 0), x->dims()));
}

// An operand of a dot, with the dimensions that it shares with the other one.
struct Side {
  Instruction* value;
  DimVector batch;
  DimVector contracting;
};

// Gives the operand a first batch dimension with a copy for each group, which is zero outside that
// group's part of contracting dimension number `ragged`.
void SplitIntoGroups(Builder& b, Side& side, int ragged, Instruction* sizes) {
  if (side.value->rank() == kMaxRank) {
    return b.Update(Unimplemented(b, "with its groups, the rank is above ", kMaxRank));
  }
  DimVector dims = side.value->dims();
  dims.insert(0, sizes->dims().back());
  for (int64_t& dim : side.batch) ++dim;
  for (int64_t& dim : side.contracting) ++dim;
  DimVector outer = side.batch;
  outer.append(side.contracting.list().first(ragged));
  Instruction* copies = b.Broadcast(side.value, dims, Sequence(dims.size()).list().from(1));
  side.value = KeepOwnGroup(b, copies, side.contracting[ragged], 0, sizes, outer);
  side.batch.insert(0, 0);
}

}  // namespace

Instruction* BuildRaggedDot(Builder& b, const Instruction& op) {
  using enum RaggedDotDims::Mode;
  const StatusOr<RaggedDotDims> checked = RaggedDotDims::Of(op, b.arena());
  b.Update(checked.status());
  if (!b.ok()) return b.computation()->module().poison();
  const RaggedDotDims& dims = *checked;
  Side lhs = {op.operand(0), op.Get(attr::kLhsBatchDims), op.Get(attr::kLhsContractingDims)};
  Side rhs = {op.operand(1), op.Get(attr::kRhsBatchDims), op.Get(attr::kRhsContractingDims)};
  Instruction* sizes = op.operand(2);
  if (dims.mode == kContracting) {
    // Zeros on one side alone would let a NaN in one group reach the others.
    const int ragged = lhs.contracting.list().IndexOf(dims.ragged);
    for (Side* side : {&lhs, &rhs}) SplitIntoGroups(b, *side, ragged, sizes);
  }
  Instruction* product =
      b.Op(Shape::Scalar(op.type()), Opcode::kDot, {lhs.value, rhs.value},
           {attr::kLhsBatchDims(lhs.batch), attr::kRhsBatchDims(rhs.batch),
            attr::kLhsContractingDims(lhs.contracting), attr::kRhsContractingDims(rhs.contracting),
            attr::kPrecision(op.Get(attr::kPrecision))});
  if (dims.mode != kNonContracting || !b.ok()) return product;

  // Each row has met every group's slice, and keeps its own product.
  const DimVector free = OtherDims(rhs.value->rank(), rhs.batch, rhs.contracting);
  const int64_t group =
      product->rank() - free.size() + free.list().IndexOf(op.Get(attr::kRhsGroupDims)[0]);
  const int rows = dims.outer.size();
  Instruction* kept = KeepOwnGroup(b, product, rows, group, sizes, Sequence(rows));
  return b.Reduce(kept, b.Scalar(op.type(), 0), {group}, Opcode::kAdd);
}

}  // namespace picohlo
