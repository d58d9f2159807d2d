#include "passes/dynamic/dimension_sizes.h"

namespace picohlo {
namespace {

constexpr Sizes kStatic;

}  // namespace

DimMask Sizes::dynamic_dims() const {
  DimMask mask = 0;
  for (int d = 0; d < kMaxRank; ++d) mask |= DimMask{sizes_[d] != nullptr} << d;
  return mask;
}

Sizes Sizes::Only(Dims dimensions) const {
  Sizes result;
  for (const int64_t d : dimensions) result[d] = sizes_[d];
  return result;
}

const Sizes& DimensionSizes::Of(const Instruction* value, int leaf) const {
  const Sizes* const* leaves = Find(value).leaves;
  return leaves != nullptr && leaves[leaf] != nullptr ? *leaves[leaf] : kStatic;
}

void DimensionSizes::Set(const Instruction* value, const Sizes& sizes, int leaf) {
  if (sizes == Of(value, leaf)) return;
  SetLeaf(value, leaf, sizes == kStatic ? nullptr : arena_.New<Sizes>(sizes));
}

void DimensionSizes::Forward(const Instruction* from, const Instruction* to, int first_leaf) {
  const Sizes* const* leaves = Find(from).leaves;
  for (int i = 0; leaves != nullptr && i < to->shape().leaf_count(); ++i) {
    if (leaves[first_leaf + i] != nullptr && !SetLeaf(to, i, leaves[first_leaf + i])) return;
  }
}

void DimensionSizes::MarkSource(const Instruction* value) {
  if (Reserve(value)) entries_[value->id()].is_source = true;
}

bool DimensionSizes::Reserve(const Instruction* value) {
  while (entries_.size() <= value->id()) {
    if (!entries_.push_back({})) return false;
  }
  return true;
}

bool DimensionSizes::SetLeaf(const Instruction* value, int leaf, const Sizes* sizes) {
  const int leaf_count = value->shape().leaf_count();
  if (leaf >= leaf_count || !Reserve(value)) return false;
  const Sizes**& leaves = entries_[value->id()].leaves;
  if (leaves == nullptr) leaves = arena_.NewArray<const Sizes*>(leaf_count);
  if (leaves != nullptr) leaves[leaf] = sizes;
  return leaves != nullptr;
}

}  // namespace picohlo
