#include "sharding/rules/rule.h"

#include <algorithm>

namespace picohlo::spmd {

Rule::Rule(Arena& arena, List<Shape> arrays, int operand_count)
    : arrays_(arrays), operand_count_(operand_count), factors_(arena) {
  for (const Shape array : arrays) stride_ = std::max(stride_, array.rank());
  map_ = arena.NewArray<int8_t>(int64_t{stride_} * arrays.size(), kNone);
}

int Rule::Add(const Factor& factor) {
  PICOHLO_ASSERT(factors_.size() < kMaxFactors, "no op has more than kMaxFactors factors");
  return map_ != nullptr && factors_.push_back(factor) ? factors_.size() - 1 : kNone;
}

void Rule::Bind(int array, int64_t dim, int factor) {
  if (factor != kNone) map_[array * stride_ + dim] = static_cast<int8_t>(factor);
}

int Rule::DimOf(int array, int factor) const {
  for (int d = 0; d < arrays_[array].rank(); ++d) {
    if (FactorOf(array, d) == factor) return d;
  }
  return kNone;
}

bool Rule::IsContracted(int factor) const { return DimOf(operand_count_, factor) == kNone; }

Split Rule::SplitOf(Mesh& mesh, int array, const Tiling& tiling, int factor) const {
  Split split;
  for (int d = 0; d < tiling.rank(); ++d) {
    if (FactorOf(array, d) != factor) continue;
    split = mesh.Join(split, tiling.dims[d]).value_or(split);
    // A tile is contiguous only if it has one index of each dimension before its last.
    if (tiling.dims[d].count() != arrays_[array].dim(d)) break;
  }
  if (array != outer_array) return split;
  const Split prefix = factors_[factor].manual_prefix;
  return mesh.IsPrefix(prefix, split) ? mesh.Minor(split, split.count() / prefix.count()) : Split();
}

Tiling Rule::TilingOf(Mesh& mesh, int array, List<Split> splits) const {
  const Shape shape = arrays_[array];
  Tiling tiling = Tiling::Whole(shape.rank());
  // A run of dimensions hands on what is left of its split; dimensions of size 1 may lie between.
  int previous = kNone;
  for (int d = 0; d < shape.rank(); ++d) {
    const int factor = FactorOf(array, d);
    if (factor == kNone) continue;
    if (previous == kNone || FactorOf(array, previous) != factor) {
      const Split prefix = array == outer_array ? factors_[factor].manual_prefix : Split();
      tiling.dims[d] = mesh.Join(prefix, splits[factor]).value_or(prefix);
    } else if (const Split left = tiling.dims[previous]; left.count() % shape.dim(previous) == 0) {
      const auto size = static_cast<int>(shape.dim(previous));
      tiling.dims[previous] = mesh.Major(left, size);
      tiling.dims[d] = mesh.Minor(left, left.count() / size);
    }
    previous = d;
  }
  return tiling;
}

}  // namespace picohlo::spmd
