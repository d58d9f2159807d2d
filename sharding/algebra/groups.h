// Seeing a tiled sharding as groups of devices, each of which shards its own part of the array in
// the same way. A partitioner can then treat one group as if it were all the devices.
#ifndef PICOHLO_SHARDING_ALGEBRA_GROUPS_H_
#define PICOHLO_SHARDING_ALGEBRA_GROUPS_H_

#include <cstdint>
#include <optional>

#include "hlo/sharding/sharding.h"

namespace picohlo {

// The last two dimensions of a sharding's grid, whatever its rank.
inline constexpr int64_t kManualDim = -2;
inline constexpr int64_t kReplicaDim = -1;

struct GroupedSharding {
  int64_t group_count() const { return Product(group_dim_sizes); }
  int group_size() const { return static_cast<int>(devices.size() / group_count()); }
  Devices group(int64_t i) const {
    return devices.from(static_cast<int>(i) * group_size()).first(group_size());
  }

  // One group after another.
  Devices devices;
  // The groups form a row-major array, which lies along these dimensions of the grid.
  GridVector group_dims;
  GridVector group_dim_sizes;
  // Of the array.
  int rank = 0;
  // Of a group's part of the array. Its devices are positions within the group.
  const Sharding* sharding = nullptr;
};

// Makes a group of the devices that agree along `dims`. If `tiles_kept` is given, that many tiles
// of each of those dimensions stay within a group. None if the sharding is not tiled, or they do
// not divide its tiles.
std::optional<GroupedSharding> GroupShardingOnDims(Arena& arena, const Sharding* sharding,
                                                   Dims dims, Dims tiles_kept = {});

// A group for each manual subgroup; none if there are no such.
std::optional<GroupedSharding> GroupManualSubgroups(Arena& arena, const Sharding* sharding);

// The inverse of both. `sharding` may have been replaced by another over as many devices, and
// `rank` and `group_dims` by those of another array. One that is not tiled or manual is taken as
// replicated.
const Sharding* UngroupSharding(Arena& arena, const GroupedSharding& grouped);

// Whether the same sets of devices are groups in both. The arena is for scratch.
bool DeviceGroupsMatch(Arena& arena, const GroupedSharding& a, const GroupedSharding& b,
                       bool ignore_group_order = true);

// "groups {0,1} {2,3} along {0} of rank 2, each {devices=[1,2]<=[2]}"
void AppendTo(TextWriter& out, const GroupedSharding& grouped);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_ALGEBRA_GROUPS_H_
