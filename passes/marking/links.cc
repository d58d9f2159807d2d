#include "passes/marking/links.h"

namespace picohlo::marking {
namespace {

using Visit = FunctionRef<void(const Link&)>;

void LinkInOrder(int operand, Dims dimensions, int64_t first_axis, Visit visit) {
  for (int i = 0; i < dimensions.size(); ++i) visit({operand, dimensions[i], first_axis + i, true});
}

void LinkTo(int operand, Dims dimensions, Dims axes, Visit visit) {
  for (int i = 0; i < dimensions.size(); ++i) visit({operand, dimensions[i], axes[i], true});
}

// Dimension d of each of the first `count` operands goes to dimension d of the result.
void LinkAligned(const Instruction& op, int count, Visit visit) {
  const Shape result = op.shape().is_tuple() ? op.shape().element(0) : op.shape();
  for (int i = 0; i < count; ++i) {
    const Dims dims = op.operand(i)->dims();
    for (int d = 0; d < dims.size() && d < result.rank(); ++d) {
      const bool takes_one = op.Is(Opcode::kSlice) && result.dim(d) == 1;
      const bool is_joined = op.Is(Opcode::kConcatenate) && op.dimensions()[0] == d;
      const bool is_same = dims[d] == result.dim(d) && !is_joined;
      if (takes_one || (op.Is(Opcode::kDynamicSlice) && !is_same)) continue;
      visit({i, d, d, is_same});
    }
  }
}

void LinkReduce(const Instruction& op, Visit visit) {
  const DimVector kept = OtherDims(op.operand(0)->rank(), op.dimensions());
  for (int i = 0; i < op.operand_count() / 2; ++i) {
    LinkInOrder(i, kept, 0, visit);
    LinkInOrder(i, op.dimensions(), kMaxRank, visit);
  }
}

void LinkDot(const Instruction& op, Visit visit) {
  int64_t next = op.Get(attr::kLhsBatchDims).size();
  for (int i = 0; i < 2; ++i) {
    const Dims batch = op.Get(i == 0 ? attr::kLhsBatchDims : attr::kRhsBatchDims);
    const Dims summed = op.Get(i == 0 ? attr::kLhsContractingDims : attr::kRhsContractingDims);
    const DimVector free = OtherDims(op.operand(i)->rank(), batch, summed);
    LinkInOrder(i, batch, 0, visit);
    LinkInOrder(i, summed, kMaxRank, visit);
    LinkInOrder(i, free, next, visit);
    next += free.size();
  }
}

void LinkConvolution(const Instruction& op, Visit visit) {
  const ConvDims labels(op.Get(attr::kDimLabels));
  for (int i = 0; i < op.rank(); ++i) {
    const bool is_same = op.operand(0)->dims()[labels.input[i]] == op.dims()[labels.output[i]];
    if (i != 1) visit({0, labels.input[i], labels.output[i], is_same});
  }
  visit({0, labels.input[1], kMaxRank, true});
  visit({1, labels.kernel[0], kMaxRank, true});
  visit({1, labels.kernel[1], labels.output[1], true});
}

void LinkGather(const Instruction& op, Visit visit) {
  const Dims offsets = op.Get(attr::kOffsetDims);
  const Dims batching = op.Get(attr::kOperandBatchingDims);
  const Dims dims = op.operand(0)->dims();
  const DimVector windows = OtherDims(dims.size(), op.Get(attr::kCollapsedSliceDims), batching);
  for (int i = 0; i < windows.size(); ++i) {
    if (op.dims()[offsets[i]] == dims[windows[i]]) visit({0, windows[i], offsets[i], true});
  }
  const DimVector index_dims = OtherDims(op.operand(1)->rank(), {op.Get(attr::kIndexVectorDim)});
  const DimVector batch_axes = OtherDims(op.rank(), offsets);
  LinkTo(1, index_dims, batch_axes, visit);
  for (int i = 0; i < batching.size(); ++i) {
    const int position = index_dims.list().IndexOf(op.Get(attr::kStartIndicesBatchingDims)[i]);
    visit({0, batching[i], batch_axes[position], true});
  }
}

void LinkScatter(const Instruction& op, Visit visit) {
  const int count = op.operand_count() / 2;
  LinkAligned(op, count, visit);
  LinkInOrder(count, OtherDims(op.operand(count)->rank(), {op.Get(attr::kIndexVectorDim)}),
              kMaxRank, visit);
  for (int i = count + 1; i < op.operand_count(); ++i) {
    LinkInOrder(i, OtherDims(op.operand(i)->rank(), op.Get(attr::kUpdateWindowDims)), kMaxRank,
                visit);
  }
}

}  // namespace

void ForEachLink(const Instruction& op, Visit visit) {
  switch (op.opcode()) {
    case Opcode::kBroadcast:
      return LinkTo(0, Sequence(op.dimensions().size()), op.dimensions(), visit);
    case Opcode::kTranspose:
      return LinkInOrder(0, op.dimensions(), 0, visit);
    case Opcode::kReduce:
      return LinkReduce(op, visit);
    case Opcode::kDot:
      return LinkDot(op, visit);
    case Opcode::kConvolution:
      return LinkConvolution(op, visit);
    case Opcode::kGather:
      return LinkGather(op, visit);
    case Opcode::kScatter:
      return LinkScatter(op, visit);
    case Opcode::kBatchNormGrad:
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining:
    case Opcode::kBitcastConvert:
    case Opcode::kCholesky:
    case Opcode::kDynamicSlice:
    case Opcode::kDynamicUpdateSlice:
    case Opcode::kFft:
    case Opcode::kPad:
    case Opcode::kReverse:
    case Opcode::kSelectAndScatter:
    case Opcode::kSetDimensionSize:
    case Opcode::kSlice:
    case Opcode::kTopK:
      return LinkAligned(op, 1, visit);
    case Opcode::kConcatenate:
    case Opcode::kMap:
    case Opcode::kReduceWindow:
    case Opcode::kSort:
    case Opcode::kTriangularSolve:
      return LinkAligned(op, op.operand_count(), visit);
    default:
      if (IsElementwise(op.opcode())) LinkAligned(op, op.operand_count(), visit);
  }
}

}  // namespace picohlo::marking
