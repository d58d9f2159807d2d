#include "sharding/mesh/tiling.h"

namespace picohlo::spmd {

bool Tiling::is_split() const {
  for (const Split split : dims) {
    if (split.is_split()) return true;
  }
  return false;
}

DimVector Tiling::ShardDims(Dims whole) const {
  DimVector sizes = whole;
  for (int d = 0; d < rank(); ++d) {
    if (dims[d].is_split()) sizes[d] = ShardSize(whole[d], dims[d]);
  }
  return sizes;
}

bool IsNested(Mesh& mesh, int64_t size, Split coarse, Split fine) {
  if (!coarse.is_split()) return true;
  return mesh.IsPrefix(coarse, fine) &&
         ShardSize(size, coarse) == ShardSize(size, fine) * (fine.count() / coarse.count());
}

std::optional<Split> JoinAll(Mesh& mesh, Split first, List<Split> splits, int skipped) {
  std::optional<Split> joined = first;
  for (int i = 0; i < splits.size() && joined; ++i) {
    if (i != skipped) joined = mesh.Join(*joined, splits[i]);
  }
  return joined;
}

bool Refine(Mesh& mesh, Split* splits, int count, Split manual, int index, Split wanted,
            int64_t divides) {
  const Split now = splits[index];
  if (wanted.count() <= now.count() || !mesh.IsPrefix(now, wanted)) return false;
  const std::optional<Split> others = JoinAll(mesh, manual, {splits, count}, index);
  if (!others) return false;
  for (int tiles = wanted.count(); tiles > now.count(); tiles -= now.count()) {
    if (wanted.count() % tiles != 0 || divides % tiles != 0) continue;
    const Split prefix = mesh.Major(wanted, tiles);
    if (prefix.count() == tiles && mesh.Join(*others, prefix)) {
      splits[index] = prefix;
      return true;
    }
  }
  return false;
}

Tiling ToTiling(Mesh& mesh, const Sharding& sharding, int rank) {
  Tiling tiling = Tiling::Whole(rank, sharding.is_manual() ? mesh.Each() : Split());
  if (!sharding.is_tiled()) return tiling;
  TempArena temp(mesh.arena());
  int* position = temp.NewArray<int>(mesh.partitions());
  if (position == nullptr) return tiling;
  for (int i = 0; i < mesh.partitions(); ++i) position[sharding.devices()[i]] = i;
  int stride = mesh.partitions();
  for (int d = 0; d <= rank; ++d) {
    const auto count = static_cast<int>(sharding.grid()[d]);
    stride /= count;
    (d < rank ? tiling.dims[d] : tiling.manual) =
        mesh.Make(count, [&](int p) { return position[p] / stride % count; }).value_or(Split());
  }
  tiling.manual = mesh.Renumbered(tiling.manual);
  return tiling;
}

const Sharding* ToSharding(Mesh& mesh, const Tiling& tiling, Arena& arena) {
  if (!tiling.is_split() && !tiling.manual.is_split()) return Sharding::Replicated();
  const Split tile = JoinAll(mesh, {}, tiling.dims).value_or(Split());
  const Split held = mesh.Join(tile, tiling.manual).value_or(Split());
  const Split replica = mesh.Rest(mesh.Each(), held);
  TempArena temp(arena);
  auto* devices = temp.NewArray<int64_t>(mesh.partitions());
  if (devices == nullptr) return Sharding::Replicated();
  for (int p = 0; p < mesh.partitions(); ++p) devices[held(p) * replica.count() + replica(p)] = p;
  DimVector counts;
  for (const Split split : tiling.dims) counts.push_back(split.count());
  return Sharding::Tiled(arena, counts, {devices, mesh.partitions()}, tiling.manual.count());
}

}  // namespace picohlo::spmd
