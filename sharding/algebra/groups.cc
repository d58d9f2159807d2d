#include "sharding/algebra/groups.h"

#include "sharding/algebra/grid.h"

namespace picohlo {
namespace {

int64_t GridDim(int rank, int64_t dim) { return dim < 0 ? rank + 2 + dim : dim; }

// Calls `visit` with each position of the whole grid, its group, and its position in `inner_grid`.
void ForEachMember(const GroupedSharding& grouped, Dims grid, Dims inner_grid,
                   FunctionRef<void(int64_t, int64_t, int64_t)> visit) {
  const int64_t count = Product(grid);
  for (int64_t position = 0; position < count; ++position) {
    GridVector index = IndexInGrid(grid, position);
    int64_t group = 0;
    for (int i = 0; i < grouped.group_dims.size(); ++i) {
      const int64_t dim = GridDim(grouped.rank, grouped.group_dims[i]);
      group = group * grouped.group_dim_sizes[i] + index[dim] / inner_grid[dim];
      index[dim] %= inner_grid[dim];
    }
    visit(position, group, PositionInGrid(inner_grid, index));
  }
}

}  // namespace

std::optional<GroupedSharding> GroupShardingOnDims(Arena& arena, const Sharding* sharding,
                                                   Dims dims, Dims tiles_kept) {
  if (!sharding->is_tiled()) return std::nullopt;
  const int rank = sharding->rank();
  GroupedSharding grouped = {.group_dims = dims, .rank = rank};
  GridVector inner_grid(sharding->grid());
  for (int i = 0; i < dims.size(); ++i) {
    const int64_t kept = tiles_kept.empty() ? 1 : tiles_kept[i];
    int64_t& count = inner_grid[GridDim(rank, dims[i])];
    if (kept < 1 || count % kept != 0) return std::nullopt;
    grouped.group_dim_sizes.push_back(count / kept);
    count = kept;
  }

  const Devices devices = sharding->devices();
  const int64_t size = Product(inner_grid);
  auto* members = arena.AllocateArray<int64_t>(devices.size());
  if (members == nullptr) return std::nullopt;
  ForEachMember(grouped, sharding->grid(), inner_grid,
                [&](int64_t position, int64_t group, int64_t member) {
                  members[group * size + member] = devices[position];
                });
  grouped.devices = {members, devices.size()};

  TempArena temp(arena);
  const Sharding* inner = size == 1 ? Sharding::Replicated()
                                    : Sharding::Tiled(arena, inner_grid.list().first(rank),
                                                      IotaDevices(temp, size), inner_grid[rank]);
  grouped.sharding = WithMetadataOf(arena, inner, sharding);
  return grouped;
}

std::optional<GroupedSharding> GroupManualSubgroups(Arena& arena, const Sharding* sharding) {
  if (!sharding->has_manual_subgroups()) return std::nullopt;
  return GroupShardingOnDims(arena, sharding, {kManualDim});
}

const Sharding* UngroupSharding(Arena& arena, const GroupedSharding& grouped) {
  const Sharding* inner = grouped.sharding;
  const int rank = grouped.rank;
  GridVector inner_grid(inner->grid());
  if (!inner->is_tiled()) {
    inner_grid = GridVector::Filled(rank + 2, 1);
    inner_grid[GridDim(rank, inner->is_manual() ? kManualDim : kReplicaDim)] = grouped.group_size();
  }
  GridVector grid = inner_grid;
  for (int i = 0; i < grouped.group_dims.size(); ++i) {
    grid[GridDim(rank, grouped.group_dims[i])] *= grouped.group_dim_sizes[i];
  }

  TempArena temp(arena);
  auto* devices = temp.AllocateArray<int64_t>(grouped.devices.size());
  if (devices == nullptr) return Sharding::Replicated();
  ForEachMember(grouped, grid, inner_grid, [&](int64_t position, int64_t group, int64_t member) {
    devices[position] = grouped.group(group)[inner->is_tiled() ? inner->devices()[member] : member];
  });
  const Sharding* whole = Sharding::Tiled(arena, grid.list().first(rank),
                                          {devices, grouped.devices.size()}, grid[rank]);
  return WithMetadataOf(arena, whole, inner);
}

bool DeviceGroupsMatch(Arena& arena, const GroupedSharding& a, const GroupedSharding& b,
                       bool ignore_group_order) {
  if (a.group_count() != b.group_count() || a.devices.size() != b.devices.size()) return false;
  TempArena temp(arena);
  const DevicePositions positions(temp, a.devices);
  const int size = a.group_size();
  for (int64_t i = 0; i < b.group_count(); ++i) {
    const int64_t group = ignore_group_order ? positions[b.group(i)[0]] / size : i;
    for (const int64_t device : b.group(i)) {
      if (positions[device] < 0 || positions[device] / size != group) return false;
    }
  }
  return true;
}

void AppendTo(TextWriter& out, const GroupedSharding& grouped) {
  out << "groups";
  for (int64_t i = 0; i < grouped.group_count(); ++i) out << ' ' << grouped.group(i);
  out << " along " << grouped.group_dims.list() << " of rank " << grouped.rank << ", each "
      << *grouped.sharding;
}

}  // namespace picohlo
