#include "sharding/partition/value.h"

#include "sharding/partition/emit/reshard.h"

namespace picohlo::spmd {
namespace {

// Bounds the search for the nearest.
constexpr int kMaxVersions = 8;

}  // namespace

const Value::Version& Value::Nearest(Mesh& mesh, const Tiling& tiling) const {
  const Version* nearest = &home_;
  for (const Version* version = &home_; version != nullptr; version = version->next) {
    if (version->local == nullptr) continue;
    if (version->tiling.dims == tiling.dims) return *version;
    if (ReshardCost(mesh, shape_.dims(), version->tiling, tiling) == 0) nearest = version;
  }
  return *nearest;
}

Tiling Value::SourceTiling(const Tiling& tiling) const {
  Tiling source = Tiling::Whole(source_->shape().rank());
  for (int d = 0; d < source.rank(); ++d) {
    const int64_t own = recipe_->dimensions()[d];
    if (source_->shape().dim(d) == shape_.dim(own)) source.dims[d] = tiling.dims[own];
  }
  return source;
}

int64_t Value::Cost(Mesh& mesh, const Tiling& tiling) const {
  if (is_recipe()) return source_ != nullptr ? source_->Cost(mesh, SourceTiling(tiling)) : 0;
  return ReshardCost(mesh, shape_.dims(), Nearest(mesh, tiling).tiling, tiling) *
         ByteWidth(shape_.type());
}

Instruction* Value::Make(ShardBuilder& b, const Tiling& tiling) {
  const DimVector dims = tiling.ShardDims(shape_.dims());
  if (source_ != nullptr) {
    return b.Broadcast(source_->In(b, SourceTiling(tiling)), dims, recipe_->dimensions());
  }
  const int64_t dim = recipe_->Get(attr::kIotaDimension);
  if (!tiling.dims[dim].is_split()) return b.Iota(b.ArrayShape(shape_.type(), dims), dim);
  Instruction* index = b.Iota(b.ArrayShape(b.index_type(), {dims[dim]}), 0);
  index = b.Add(index, b.Spread(b.Offset(shape_.dim(dim), tiling.dims[dim]), index));
  return b.Broadcast(b.Convert(index, shape_.type()), dims, {dim});
}

Instruction* Value::In(ShardBuilder& b, const Tiling& tiling) {
  const Version& nearest = Nearest(b.mesh(), tiling);
  if (nearest.local != nullptr && nearest.tiling.dims == tiling.dims) return nearest.local;
  const Tiling own = {tiling.dims, home_.tiling.manual};
  Instruction* local =
      is_recipe() ? Make(b, own) : Reshard(b, nearest.local, shape_.dims(), nearest.tiling, own);
  if (version_count_ < kMaxVersions) {
    ++version_count_;
    home_.next = b.mesh().arena().New<Version>(Version{own, local, home_.next});
  }
  return local;
}

}  // namespace picohlo::spmd
