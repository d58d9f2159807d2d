// What the functions of the algebra share.
#ifndef PICOHLO_SHARDING_ALGEBRA_GRID_H_
#define PICOHLO_SHARDING_ALGEBRA_GRID_H_

#include <cstdint>

#include "hlo/sharding/sharding.h"

namespace picohlo {

inline const Sharding* WithMetadataOf(Arena& arena, const Sharding* sharding,
                                      const Sharding* source) {
  return sharding->WithNotes(arena, {.metadata = source->notes().metadata});
}

// Another tiling, with the manual subgroups and metadata of `source`.
inline const Sharding* Retile(Arena& arena, const Sharding* source, Dims tile_dims,
                              Devices devices) {
  return WithMetadataOf(arena, Sharding::Tiled(arena, tile_dims, devices, source->manual_count()),
                        source);
}

inline GridVector IndexInGrid(Dims grid, int64_t position) {
  GridVector index(grid);
  for (int i = grid.size() - 1; i >= 0; position /= grid[i--]) index[i] = position % grid[i];
  return index;
}

inline int64_t PositionInGrid(Dims grid, Dims index) {
  int64_t position = 0;
  for (int i = 0; i < grid.size(); ++i) position = position * grid[i] + index[i];
  return position;
}

// A table from device to its position in `devices`, or -1. It is empty if there is no room.
class DevicePositions {
 public:
  DevicePositions(Arena& arena, Devices devices) {
    int64_t limit = 0;
    for (const int64_t device : devices) limit = device < limit ? limit : device + 1;
    positions_ = arena.NewArray<int>(limit, -1);
    if (positions_ == nullptr) return;
    limit_ = limit;
    for (int i = 0; i < devices.size(); ++i) positions_[devices[i]] = i;
  }

  int operator[](int64_t device) const {
    return device >= 0 && device < limit_ ? positions_[device] : -1;
  }

 private:
  int* positions_ = nullptr;
  int64_t limit_ = 0;
};

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_ALGEBRA_GRID_H_
