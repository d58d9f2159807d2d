#include "hlo/ir/ragged_dot.h"

namespace picohlo {

StatusOr<RaggedDotDims> RaggedDotDims::Of(const Instruction& op, const Arena& arena) {
  const Shape lhs = op.operand(0)->shape();
  const Shape rhs = op.operand(1)->shape();
  const Shape sizes = op.operand(2)->shape();
  const Dims ragged = op.Get(attr::kLhsRaggedDims);
  if (ragged.size() != 1 || ragged[0] < 0 || ragged[0] >= lhs.rank()) {
    return InvalidArgument(arena, "lhs_ragged_dims=", ragged, ", expected one dimension of ", lhs);
  }
  const Dims batch = op.Get(attr::kLhsBatchDims);
  const Dims contracting = op.Get(attr::kLhsContractingDims);
  Mode mode = batch.Contains(ragged[0]) ? Mode::kBatch : Mode::kNonContracting;
  DimVector order = batch;
  if (contracting.Contains(ragged[0])) {
    mode = Mode::kContracting;
    order.append(contracting);
  } else {
    order.append(OtherDims(lhs.rank(), batch, contracting));
  }
  const Dims outer = order.list().first(order.list().IndexOf(ragged[0]));

  const int last = sizes.rank() - 1;
  const DimVector leading = Pick(lhs.dims(), outer);
  if (!IsInteger(sizes.type()) || last < 0 || (last > 0 && leading != sizes.dims().first(last))) {
    return InvalidArgument(arena, "the group sizes are ", sizes,
                           ", expected a vector of integers, or one for each index of ", leading);
  }
  const Dims group = op.Get(attr::kRhsGroupDims);
  if (mode != Mode::kNonContracting && !group.empty()) {
    return InvalidArgument(arena, "rhs_group_dims is only for a ragged dimension of rows");
  }
  const DimVector free =
      OtherDims(rhs.rank(), op.Get(attr::kRhsBatchDims), op.Get(attr::kRhsContractingDims));
  if (mode == Mode::kNonContracting &&
      (group.size() != 1 || !free.Contains(group[0]) || rhs.dim(group[0]) != sizes.dim(last))) {
    return InvalidArgument(arena, "rhs_group_dims=", group, ", expected one free dimension of ",
                           rhs, " of size ", sizes.dim(last));
  }
  return RaggedDotDims{ragged[0], mode, outer};
}

}  // namespace picohlo
