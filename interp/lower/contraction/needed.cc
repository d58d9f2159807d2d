#include "interp/lower/contraction/needed.h"

#include <algorithm>

namespace picohlo {
namespace {

// The prefix of an operand's major contracting dimension past which it is zero.
const NeededPrefix* NonzeroTerms(Lowering& lowering, const Contraction& c, int side) {
  const Instruction* x = c.result->operand(side);
  const Dims summed = c.op->Get(side == 0 ? attr::kLhsContractingDims : attr::kRhsContractingDims);
  Literal fill;
  const List<NeededPrefix> kept = summed.empty() ? List<NeededPrefix>() : MaskOf(lowering, x, fill);
  return fill.data() != nullptr && fill.GetDouble() == 0 ? FindPrefix(kept, x->dims(), summed[0])
                                                         : nullptr;
}

}  // namespace

const NeededPrefix* NeededAlong(const Contraction& c, List<NeededPrefix> prefixes, Axis axis) {
  if (c.is_convolution()) {
    // The result's order is the batch, the spatial dimensions that it has, and the features.
    const int position = axis == kRowAxis ? 0 : c.op->rank() - 2 - (kXAxis - axis);
    const bool exists = axis == kRowAxis || (axis >= kZAxis && axis <= kXAxis && position > 0);
    return exists ? FindPrefix(prefixes, c.op->dims(), c.out.order[position]) : nullptr;
  }
  // Rows and groups run in the result's own order only if its leading dimensions are theirs.
  if (c.out.order != Sequence(c.op->rank()) && c.rows() != 1) return nullptr;
  if (axis == kXAxis) {
    const auto* found =
        std::find_if(prefixes.begin(), prefixes.end(), [&](const NeededPrefix& needed) {
          const int64_t rows = needed.period / c.columns();
          return needed.period % (c.columns() * needed.prefix.extent) == 0 && rows < c.rows() &&
                 c.rows() % rows == 0;
        });
    return found != prefixes.end() ? found : nullptr;
  }
  const int64_t count = axis == kGroupAxis ? c.groups() : c.out.sizes[axis];
  const int64_t inner = axis == kGroupAxis ? c.rows() * c.columns()
                        : axis == kRowAxis ? c.columns()
                                           : 1;
  for (const NeededPrefix& needed : prefixes) {
    const bool cuts = axis == kGroupAxis ? count % needed.prefix.extent == 0 : count > 1;
    if (cuts && needed.period == count * inner) return &needed;
  }
  return nullptr;
}

const NeededPrefix* LimitDepth(Lowering& lowering, const Contraction& c) {
  if (c.is_convolution() || c.sum_type == ElementType::kS32) return nullptr;
  const NeededPrefix* lhs = NonzeroTerms(lowering, c, 0);
  const NeededPrefix* rhs = lhs != nullptr ? NonzeroTerms(lowering, c, 1) : nullptr;
  if (rhs == nullptr || lhs->prefix.extent != rhs->prefix.extent ||
      lhs->size.buffer != rhs->size.buffer || lhs->size.byte_offset != rhs->size.byte_offset) {
    return nullptr;
  }
  // The kernels take at least one term.
  auto* used = lowering.temp().NewArray<NeededPrefix>(2);
  if (used == nullptr) return nullptr;
  for (int side = 0; side < 2; ++side) {
    used[side] = side == 0 ? *lhs : *rhs;
    used[side].prefix.at_least = 1;
  }
  // One array may be summed along two of its dimensions.
  const List<Instruction*> operands = c.result->operands();
  if (operands[0] == operands[1] && lhs->period != rhs->period) return used;
  for (int side = 0; side < 2; ++side) {
    // The epilogue may read the rest of it.
    if (operands.from(2).Contains(operands[side])) continue;
    UsesOnly(lowering, *c.result, operands[side], used[side]);
  }
  return used;
}

}  // namespace picohlo
