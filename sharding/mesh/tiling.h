// A sharding as the passes work with it: a Split for each dimension.
#ifndef PICOHLO_SHARDING_MESH_TILING_H_
#define PICOHLO_SHARDING_MESH_TILING_H_

#include <cstdint>
#include <optional>

#include "hlo/sharding/sharding.h"
#include "hlo/types/shape.h"
#include "sharding/mesh/mesh.h"

namespace picohlo::spmd {

// All its splits are independent. Partitions that agree in all of them are replicas.
struct Tiling {
  static Tiling Whole(int rank, Split manual = {}) {
    return {PerDim<Split>::Filled(rank, Split()), manual};
  }

  int rank() const { return dims.size(); }
  bool is_split() const;
  // Of a shard of an array with these dimensions.
  DimVector ShardDims(Dims whole) const;

  PerDim<Split> dims;
  // In a `shard_map`: the groups of partitions that hold different arrays altogether.
  Split manual;
};

inline int64_t ShardSize(int64_t size, Split split) { return CeilDiv(size, split.count()); }

// Whether each tile of `fine` lies within a tile of `coarse`, so that a dimension of this size goes
// from one to the other by a local slice, or by an all-gather.
bool IsNested(Mesh& mesh, int64_t size, Split coarse, Split fine);

// `first` joined with all of `splits` but the one at `skipped`; none if they are not independent.
std::optional<Split> JoinAll(Mesh& mesh, Split first, List<Split> splits, int skipped = -1);

// Lengthens splits[index] to as long a prefix of `wanted` as is independent of the others and of
// `manual`, and says whether it did. Unless `divides` is 0, the new count divides it.
bool Refine(Mesh& mesh, Split* splits, int count, Split manual, int index, Split wanted,
            int64_t divides = 0);

// The sharding is of one array, and fits it and the mesh. A maximal one is taken as replicated: all
// partitions run the one program, so they may as well keep what it computes.
Tiling ToTiling(Mesh& mesh, const Sharding& sharding, int rank);
const Sharding* ToSharding(Mesh& mesh, const Tiling& tiling, Arena& arena);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_MESH_TILING_H_
