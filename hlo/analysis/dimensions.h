// Which dimensions of a verified op's operands and result correspond.
#ifndef PICOHLO_HLO_ANALYSIS_DIMENSIONS_H_
#define PICOHLO_HLO_ANALYSIS_DIMENSIONS_H_

#include <cstdint>

#include "hlo/ir/instruction.h"

namespace picohlo {

// The dimensions of one operand of a dot. The result has the batch dimensions, then the free ones
// of the left operand, then those of the right.
struct DotSide {
  DotSide(const Instruction& dot, int operand)
      : value(dot.operand(operand)),
        batch(dot.Get(operand == 0 ? attr::kLhsBatchDims : attr::kRhsBatchDims)),
        contracting(dot.Get(operand == 0 ? attr::kLhsContractingDims : attr::kRhsContractingDims)),
        free(OtherDims(value->rank(), batch, contracting)) {}
  int64_t SizeOf(Dims dims) const { return Product(Pick(value->dims(), dims)); }

  const Instruction* value;
  Dims batch;
  Dims contracting;
  DimVector free;
};

// The attributes in which a gather and a scatter say the same things under different names.
struct IndexingKeys {
  AttributeKey<Dims> window_dims;
  AttributeKey<Dims> collapsed_dims;
  AttributeKey<Dims> index_map;
  AttributeKey<Dims> operand_batching_dims;
  AttributeKey<Dims> indices_batching_dims;
};
inline constexpr IndexingKeys kGatherKeys = {attr::kOffsetDims, attr::kCollapsedSliceDims,
                                             attr::kStartIndexMap, attr::kOperandBatchingDims,
                                             attr::kStartIndicesBatchingDims};
inline constexpr IndexingKeys kScatterKeys = {
    attr::kUpdateWindowDims, attr::kInsertedWindowDims, attr::kScatterDimsToOperandDims,
    attr::kInputBatchingDims, attr::kScatterIndicesBatchingDims};

// The dimension numbers of a gather or a scatter. "The windows" are the array that has one window
// of the operand for each index vector: a gather's result, or a scatter's updates.
struct IndexingDims {
  explicit IndexingDims(const Instruction& op) {
    const bool gathers = op.Is(Opcode::kGather);
    const IndexingKeys& keys = gathers ? kGatherKeys : kScatterKeys;
    const int array_count = op.operand_count() / 2;
    indices = op.operand(array_count);
    operand_sizes = op.operand(0)->dims();
    windows_sizes = gathers ? op.dims() : op.operand(array_count + 1)->dims();
    vector_dim = op.Get(attr::kIndexVectorDim);
    window_dims = op.Get(keys.window_dims);
    index_map = op.Get(keys.index_map);
    collapsed = op.Get(keys.collapsed_dims);
    operand_batching = op.Get(keys.operand_batching_dims);
    indices_batching = op.Get(keys.indices_batching_dims);
  }

  // These two correspond, item by item.
  DimVector BatchDimsOfIndices() const { return OtherDims(indices->rank(), {vector_dim}); }
  DimVector BatchDimsOfWindows() const { return OtherDims(windows_sizes.size(), window_dims); }
  // These correspond to `window_dims`.
  DimVector WindowDimsOfOperand() const {
    return OtherDims(operand_sizes.size(), collapsed, operand_batching);
  }

  const Instruction* indices;
  Dims operand_sizes;
  Dims windows_sizes;
  // The dimension of the indices along which an index vector lies, which may be past their last.
  int64_t vector_dim;
  // The dimensions of the windows along which one window extends.
  Dims window_dims;
  // The dimension of the operand that each component of an index vector gives the start of.
  Dims index_map;
  // The dimensions of the operand in which a window has one element, and so no dimension.
  Dims collapsed;
  // These two correspond, item by item.
  Dims operand_batching;
  Dims indices_batching;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_ANALYSIS_DIMENSIONS_H_
