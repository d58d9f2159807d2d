#include "sharding/algebra/transforms.h"

#include "sharding/algebra/grid.h"

namespace picohlo {
namespace {

// `order` has some tile dimensions, in the order in which they make up `tile_dims`. The rest join
// the replicas.
const Sharding* Rearrange(Arena& arena, const Sharding* sharding, Dims order, Dims tile_dims) {
  const int rank = sharding->rank();
  GridVector whole_order(order);
  whole_order.push_back(rank);
  whole_order.append(OtherDims(rank, order));
  whole_order.push_back(rank + 1);
  TempArena temp(arena);
  return Retile(arena, sharding, tile_dims,
                TransposeDevices(temp, sharding->devices(), sharding->grid(), whole_order));
}

// The tiles of a reshape's result. A row-major position is a number in a mixed radix; tiling a
// dimension evenly fixes its leading digits, which must lead a dimension of the result too. Places
// are measured by the product of the sizes before them.
class ReshapedTiles {
 public:
  explicit ReshapedTiles(Dims dims) : dims_(dims), tiles_(DimVector::Filled(dims.size(), 1)) {}

  Dims tiles() const { return tiles_; }

  // An even split may run over several dimensions.
  bool AddEven(int64_t place, int64_t count) {
    int64_t start = 1;
    for (int i = 0; i < dims_.size() && count > 1; start *= dims_[i++]) {
      const int64_t room = dims_[i] / tiles_[i];
      if (start * tiles_[i] != place || dims_[i] % tiles_[i] != 0) continue;
      const int64_t taken = count < room ? count : room;
      if (room % taken != 0 || count % taken != 0) return false;
      tiles_[i] *= taken;
      place *= taken;
      count /= taken;
    }
    return count == 1;
  }

  // An uneven one needs its dimension to be kept.
  bool AddUneven(int64_t place, int64_t size, int64_t count) {
    int64_t start = 1;
    for (int i = 0; i < dims_.size(); start *= dims_[i++]) {
      if (start != place || dims_[i] != size || tiles_[i] != 1) continue;
      tiles_[i] = count;
      return true;
    }
    return false;
  }

 private:
  Dims dims_;
  DimVector tiles_;
};

}  // namespace

const Sharding* MapSharding(Arena& arena, const Sharding* sharding, Dims sources) {
  if (!sharding->is_tiled()) return sharding;
  DimVector order;
  DimVector tile_dims;
  bool moves = false;
  for (int i = 0; i < sources.size(); ++i) {
    if (sources[i] >= 0) order.push_back(sources[i]);
    tile_dims.push_back(sources[i] >= 0 ? sharding->tiles(sources[i]) : 1);
    moves = moves || (tile_dims[i] > 1 && sources[i] != i);
  }
  if (!moves && tile_dims == sharding->tile_dims()) return sharding;
  return Rearrange(arena, sharding, order, tile_dims);
}

const Sharding* TransposeShardingWithCollapsedDims(Arena& arena, const Sharding* sharding,
                                                   Dims sources) {
  for (const int64_t dim : OtherDims(sharding->rank(), sources)) {
    if (sharding->tiles(dim) > 1) return nullptr;
  }
  return MapSharding(arena, sharding, sources);
}

const Sharding* RemoveShardingDims(Arena& arena, const Sharding* sharding, Dims dims) {
  return TransposeShardingWithCollapsedDims(arena, sharding, OtherDims(sharding->rank(), dims));
}

const Sharding* ReshapeSharding(Arena& arena, const Sharding* sharding, Dims from, Dims to) {
  if (!sharding->is_tiled() || from == to) return sharding;
  if (sharding->tile_count() > 1 && Product(from) == 0) return nullptr;
  ReshapedTiles result(to);
  DimVector order;
  // Even splits that adjoin are one, which the result may divide differently.
  int64_t run_place = 1;
  int64_t run_count = 1;
  int64_t place = 1;
  for (int i = 0; i < from.size(); place *= from[i++]) {
    const int64_t count = sharding->tiles(i);
    if (count == 1) continue;
    if (from[i] % count == 0) {
      if (place != run_place * run_count) {
        if (!result.AddEven(run_place, run_count)) return nullptr;
        run_place = place;
        run_count = 1;
      }
      run_count *= count;
    } else if (!result.AddUneven(place, from[i], count)) {
      if (from[i] == 1) continue;
      return nullptr;
    }
    order.push_back(i);
  }
  if (!result.AddEven(run_place, run_count)) return nullptr;
  return Rearrange(arena, sharding, order, result.tiles());
}

const Sharding* ReverseSharding(Arena& arena, const Sharding* sharding, Dims dims) {
  if (!sharding->is_tiled() || dims.empty()) return sharding;
  const Devices devices = sharding->devices();
  TempArena temp(arena);
  auto* reversed = temp.AllocateArray<int64_t>(devices.size());
  if (reversed == nullptr) return Sharding::Replicated();
  for (int i = 0; i < devices.size(); ++i) {
    GridVector index = IndexInGrid(sharding->grid(), i);
    for (const int64_t dim : dims) index[dim] = sharding->tiles(dim) - 1 - index[dim];
    reversed[PositionInGrid(sharding->grid(), index)] = devices[i];
  }
  return Retile(arena, sharding, sharding->tile_dims(), {reversed, devices.size()});
}

const Sharding* ReshapeToTileDimension(Arena& arena, const Sharding* sharding, int64_t dim,
                                       Dims dims) {
  if (!sharding->is_tiled()) return sharding;
  DimVector tile_dims(sharding->tile_dims());
  DimVector order = OtherDims(sharding->rank(), dims, {dim});
  int position = 0;
  while (position < order.size() && order[position] < dim) ++position;
  order.insert(position++, dim);
  for (int other = 0; other < sharding->rank(); ++other) {
    if (other == dim || !dims.Contains(other)) continue;
    order.insert(position++, other);
    tile_dims[dim] *= tile_dims[other];
    tile_dims[other] = 1;
  }
  return Rearrange(arena, sharding, order, tile_dims);
}

const Sharding* SplitShardingDimension(Arena& arena, const Sharding* sharding, int64_t dim,
                                       int64_t major_tiles) {
  if (major_tiles < 1 || sharding->tiles(dim) % major_tiles != 0) return nullptr;
  if (!sharding->is_tiled()) return sharding;
  if (sharding->rank() == kMaxRank) return nullptr;
  const int64_t minor_tiles = sharding->tiles(dim) / major_tiles;
  const int64_t before = Product(sharding->grid().first(static_cast<int>(dim)));
  const int64_t after = Product(sharding->grid().from(static_cast<int>(dim) + 1));
  DimVector tile_dims(sharding->tile_dims());
  tile_dims[dim] = major_tiles;
  tile_dims.insert(static_cast<int>(dim), minor_tiles);
  TempArena temp(arena);
  return Retile(arena, sharding, tile_dims,
                TransposeDevices(temp, sharding->devices(),
                                 {before, major_tiles, minor_tiles, after}, {0, 2, 1, 3}));
}

const Sharding* MergeShardingDimension(Arena& arena, const Sharding* sharding, int64_t dim) {
  if (!sharding->is_tiled()) return sharding;
  DimVector order = Sequence(sharding->rank());
  order[dim] = dim + 1;
  order[dim + 1] = dim;
  DimVector tile_dims(sharding->tile_dims());
  tile_dims[dim + 1] *= tile_dims[dim];
  tile_dims.erase(static_cast<int>(dim));
  return Rearrange(arena, sharding, order, tile_dims);
}

}  // namespace picohlo
