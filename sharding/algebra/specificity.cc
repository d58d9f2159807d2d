#include "sharding/algebra/specificity.h"

#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"
#include "sharding/algebra/grid.h"

namespace picohlo {
namespace {

int64_t Specificity(const Sharding* sharding) {
  if (sharding->is_unknown()) return 0;
  if (sharding->is_replicated()) return 1;
  return sharding->is_maximal() ? 2 : 2 + sharding->tile_count();
}

int LeafCount(const Sharding* a, const Sharding* b) {
  return (a->is_tuple() ? a : b)->leaves().size();
}

// The grid of the merger but for its replicas, or an empty one.
GridVector MergeCounts(const Sharding* a, const Sharding* b) {
  if (a->rank() != b->rank() || a->manual_count() != b->manual_count()) return {};
  GridVector counts;
  for (int i = 0; i <= a->rank(); ++i) {
    const int64_t count = a->grid()[i];
    const int64_t other = b->grid()[i];
    if (count != other && count != 1 && other != 1) return {};
    counts.push_back(count == 1 ? other : count);
  }
  return counts;
}

// Puts each device in the cell of `counts` that both shardings point to. Gives none if they differ
// or a cell overflows.
Devices MergeDevices(Arena& temp, const Sharding* a, const Sharding* b, Dims counts) {
  const Devices devices = a->devices();
  const int64_t cells = Product(counts);
  const int64_t replicas = devices.size() / cells;
  const DevicePositions positions_in_b(temp, b->devices());
  auto* merged = temp.AllocateArray<int64_t>(devices.size());
  int* filled = temp.NewArray<int>(cells);
  if (temp.exhausted()) return {};
  for (int i = 0; i < devices.size(); ++i) {
    if (positions_in_b[devices[i]] < 0) return {};
    GridVector index = IndexInGrid(a->grid(), i);
    const GridVector other = IndexInGrid(b->grid(), positions_in_b[devices[i]]);
    for (int dim = 0; dim < counts.size(); ++dim) {
      if (a->grid()[dim] == 1) index[dim] = other[dim];
      if (b->grid()[dim] > 1 && index[dim] != other[dim]) return {};
    }
    const int64_t cell = PositionInGrid(counts, index);
    if (filled[cell] == replicas) return {};
    merged[cell * replicas + filled[cell]++] = devices[i];
  }
  return {merged, devices.size()};
}

List<std::string_view> JoinMetadata(Arena& temp, const Sharding* a, const Sharding* b) {
  Vector<std::string_view> joined(temp);
  HashTable<std::string_view> seen(temp);
  for (const Sharding* sharding : {a, b}) {
    for (const std::string_view entry : sharding->notes().metadata) {
      const uint64_t hash = HashText(entry);
      if (seen.Find(hash, [&](std::string_view other) { return other == entry; })) continue;
      seen.Insert(hash, entry);
      joined.push_back(entry);
    }
  }
  return joined;
}

const Sharding* MergeTuples(Arena& arena, const Sharding* old, const Sharding* candidate,
                            bool may_combine) {
  TempArena temp(arena);
  Vector<const Sharding*> leaves(temp);
  bool changed = false;
  for (int i = 0; i < LeafCount(old, candidate); ++i) {
    const Sharding* merged = MergeSharding(arena, old->leaf(i), candidate->leaf(i), may_combine);
    changed = changed || merged != nullptr;
    leaves.push_back(merged != nullptr ? merged : old->leaf(i));
  }
  return changed ? Sharding::Tuple(arena, leaves) : nullptr;
}

}  // namespace

bool IsShardingMoreSpecific(const Sharding* a, const Sharding* b) {
  if (a->is_tuple() || b->is_tuple()) {
    bool some_more = false;
    for (int i = 0; i < LeafCount(a, b); ++i) {
      if (IsShardingMoreSpecific(b->leaf(i), a->leaf(i))) return false;
      some_more = some_more || IsShardingMoreSpecific(a->leaf(i), b->leaf(i));
    }
    return some_more;
  }
  if (a->is_manual() || b->is_manual()) return b->is_unknown();
  return Specificity(a) > Specificity(b);
}

const Sharding* MergeShardingIfCompatible(Arena& arena, const Sharding* base,
                                          const Sharding* addition, int64_t minimum_tiles) {
  if (!addition->is_tiled()) return nullptr;
  if (base->is_whole() || base->is_unknown()) {
    return addition->tile_count() >= minimum_tiles ? addition : nullptr;
  }
  const int device_count = base->devices().size();
  if (!base->is_partially_replicated() || addition->devices().size() != device_count) {
    return nullptr;
  }
  const GridVector counts = MergeCounts(base, addition);
  if (counts.empty() || device_count % Product(counts) != 0) return nullptr;
  const Dims tile_dims = counts.list().first(base->rank());
  if (Product(tile_dims) < minimum_tiles) return nullptr;

  TempArena temp(arena);
  const Devices devices = MergeDevices(temp, base, addition, counts);
  if (devices.empty()) return nullptr;
  return Sharding::Tiled(arena, tile_dims, devices, base->manual_count())
      ->WithNotes(arena, {.metadata = JoinMetadata(temp, base, addition)});
}

const Sharding* MergeSharding(Arena& arena, const Sharding* old, const Sharding* candidate,
                              bool may_combine) {
  if (old->is_tuple() || candidate->is_tuple()) {
    return MergeTuples(arena, old, candidate, may_combine);
  }
  const bool is_better = IsShardingMoreSpecific(candidate, old);
  if (may_combine && old->is_partially_replicated() && candidate->is_partially_replicated()) {
    const int64_t most_tiles = (is_better ? candidate : old)->tile_count();
    const Sharding* merged = MergeShardingIfCompatible(arena, candidate, old, most_tiles + 1);
    if (merged != nullptr) return merged;
  }
  return is_better ? candidate : nullptr;
}

}  // namespace picohlo
