// Ops that take or put slices. A slice as long as the bound is the whole dimension.
#include "hlo/analysis/dimensions.h"
#include "passes/dynamic/inference/walker.h"

namespace picohlo::dynamic {
namespace {

constexpr const char* kSliceTooLong = "a slice must fit, but the size and the slice's are";

// Pairs the batching dimensions of the operand and the indices.
void AgreeBatching(Site& site, Sizes& operand, Dims of_operand, Sizes& indices, Dims of_indices) {
  for (int i = 0; i < of_operand.size(); ++i) {
    operand[of_operand[i]] = indices[of_indices[i]] =
        site.Agree(operand[of_operand[i]], indices[of_indices[i]]);
  }
}

bool RefusesIndexVector(Site& site, int indices) {
  const int64_t d = site.op->Get(attr::kIndexVectorDim);
  const bool is_dynamic = d < site.Bounds(indices).size() && site.In(indices)[d] != nullptr;
  if (is_dynamic) site.Refuse("the index vector");
  return is_dynamic;
}

// With no indices, nothing is read.
void RequireSlicesFit(Site& site, Instruction* size, int64_t length, const Sizes& indices) {
  SizeBuilder& b = site.b;
  if (KnownSize(size) >= length || site.Bounds(1).Contains(0)) return;
  Instruction* least = b.Int(length);
  Instruction* holds = b.Compare(size, Comparison::kGe, least);
  for (int d = 0; d < site.Bounds(1).size(); ++d) {
    if (indices[d] != nullptr) holds = b.Or(holds, b.Equals(indices[d], 0));
  }
  site.Require(holds, kSliceTooLong, size, least);
}

}  // namespace

void InferDynamicSlice(Site& site) {
  Sizes sizes;
  for (int d = 0; d < site.op->rank(); ++d) {
    const int64_t length = site.op->dims()[d];
    if (length == site.Bounds(0)[d]) {
      sizes[d] = site.In(0)[d];
    } else if (site.In(0)[d] != nullptr) {
      site.RequireAtLeast(site.In(0)[d], length, kSliceTooLong);
    }
  }
  site.Give(sizes);
}

void InferGather(Site& site) {
  const Instruction* op = site.op;
  if (RefusesIndexVector(site, 1)) return;
  const Dims bounds = site.Bounds(0);
  const Dims lengths = op->Get(attr::kSliceSizes);
  const IndexingDims dims(*op);
  Sizes operand = site.In(0);
  Sizes indices = site.In(1);
  AgreeBatching(site, operand, dims.operand_batching, indices, dims.indices_batching);
  for (const int64_t d : OtherDims(bounds.size(), dims.operand_batching)) {
    if (operand[d] == nullptr || (lengths[d] == bounds[d] && !dims.collapsed.Contains(d))) continue;
    RequireSlicesFit(site, operand[d], lengths[d], indices);
    operand[d] = nullptr;
  }
  const DimVector window_dims = dims.WindowDimsOfOperand();
  const DimVector index_dims = dims.BatchDimsOfIndices();
  Sizes sizes;
  for (int d = 0, windows = 0; d < op->rank(); ++d) {
    sizes[d] = dims.window_dims.Contains(d) ? operand[window_dims[windows++]]
                                            : indices[index_dims[d - windows]];
  }
  site.Give(sizes);
}

void InferScatter(Site& site) {
  const Instruction* op = site.op;
  const int count = op->operand_count() / 2;
  if (RefusesIndexVector(site, count)) return;
  Sizes operand = site.AgreeOperands(0, count);
  Sizes indices = site.In(count);
  Sizes updates = site.AgreeOperands(count + 1, count);
  const IndexingDims dims(*op);
  const DimVector row_dims = dims.BatchDimsOfWindows();
  const DimVector index_dims = dims.BatchDimsOfIndices();
  AgreeBatching(site, updates, row_dims, indices, index_dims);
  AgreeBatching(site, operand, dims.operand_batching, indices, dims.indices_batching);
  for (int i = 0; i < row_dims.size(); ++i) updates[row_dims[i]] = indices[index_dims[i]];
  site.Conform(0, operand);
  site.Conform(count, indices);
  site.Conform(count + 1, updates);
  site.Give(operand);
}

}  // namespace picohlo::dynamic
