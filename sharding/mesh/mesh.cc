#include "sharding/mesh/mesh.h"

#include <algorithm>

namespace picohlo::spmd {
namespace {

constexpr uint16_t kNoLabel = UINT16_MAX;

}  // namespace

Mesh::Mesh(Arena& arena, int partitions)
    : arena_(arena),
      partitions_(partitions),
      tiles_(arena.NewArray<uint16_t>(partitions)),
      counts_(arena.NewArray<uint16_t>(partitions)),
      labels_(arena.NewArray<uint16_t>(partitions)),
      splits_(arena),
      memos_(arena) {}

std::optional<Split> Mesh::Make(int count, FunctionRef<int(int)> tile_of) {
  if (count <= 1 || arena_.exhausted()) return Split();
  if (partitions_ % count != 0) return std::nullopt;
  std::fill_n(counts_, count, 0);
  for (int p = 0; p < partitions_; ++p) {
    tiles_[p] = static_cast<uint16_t>(tile_of(p));
    if (++counts_[tiles_[p]] > partitions_ / count) return std::nullopt;
  }
  const List<uint16_t> tiles(tiles_, partitions_);
  const uint64_t hash = HashBytes(tiles_, partitions_ * sizeof(uint16_t));
  const Split* known = splits_.Find(
      hash, [&](Split other) { return List<uint16_t>(other.data_->tiles, partitions_) == tiles; });
  if (known != nullptr) return *known;
  const Split made(
      arena_.New<Split::Data>(Split::Data{arena_.Copy(tiles).data(), count, splits_.size() + 1}));
  return made.is_split() && splits_.Insert(hash, made) ? made : Split();
}

std::optional<Split> Mesh::Memoized(Operation operation, int a, int b,
                                    FunctionRef<std::optional<Split>()> make) {
  const uint64_t key = static_cast<uint64_t>(a) << 33 | static_cast<uint64_t>(b) << 2 |
                       static_cast<uint64_t>(operation);
  const uint64_t hash = HashCombine(0, key);
  const Memo* memo = memos_.Find(hash, [key](const Memo& other) { return other.key == key; });
  if (memo != nullptr) return memo->result;
  const std::optional<Split> result = make();
  memos_.Insert(hash, {key, result});
  return result;
}

Split Mesh::Each() {
  return Make(partitions_, [](int p) { return p; }).value_or(Split());
}

std::optional<Split> Mesh::Join(Split major, Split minor) {
  if (!major.is_split()) return minor;
  if (!minor.is_split()) return major;
  return Memoized(Operation::kJoin, major.id(), minor.id(), [&] {
    return Make(major.count() * minor.count(),
                [&](int p) { return major(p) * minor.count() + minor(p); });
  });
}

Split Mesh::Major(Split split, int count) {
  if (count <= 1) return {};
  if (count >= split.count()) return split;
  const auto make = [&] {
    return Make(count, [&](int p) { return split(p) * count / split.count(); });
  };
  return Memoized(Operation::kMajor, split.id(), count, make).value_or(Split());
}

Split Mesh::Minor(Split split, int count) {
  if (count <= 1) return {};
  if (count >= split.count()) return split;
  const auto make = [&] { return Make(count, [&](int p) { return split(p) % count; }); };
  return Memoized(Operation::kMinor, split.id(), count, make).value_or(Split());
}

bool Mesh::IsPrefix(Split major, Split split) {
  return split.count() % major.count() == 0 && Major(split, major.count()) == major;
}

bool Mesh::Determines(Split whole, Split part) {
  if (arena_.exhausted()) return false;
  std::fill_n(labels_, whole.count(), kNoLabel);
  for (int p = 0; p < partitions_; ++p) {
    uint16_t& label = labels_[whole(p)];
    if (label != kNoLabel && label != part(p)) return false;
    label = static_cast<uint16_t>(part(p));
  }
  return true;
}

Split Mesh::Rest(Split whole, Split part) {
  if (!part.is_split()) return whole;
  const auto make = [&]() -> std::optional<Split> {
    if (!Determines(whole, part)) return std::nullopt;
    // That left, for each tile of `whole`, its tile of `part`.
    std::fill_n(counts_, part.count(), 0);
    for (int tile = 0; tile < whole.count(); ++tile) labels_[tile] = counts_[labels_[tile]]++;
    return Make(whole.count() / part.count(), [&](int p) { return labels_[whole(p)]; });
  };
  return Memoized(Operation::kRest, whole.id(), part.id(), make).value_or(Split());
}

Split Mesh::Renumbered(Split split) {
  if (!split.is_split() || arena_.exhausted()) return {};
  std::fill_n(labels_, split.count(), kNoLabel);
  uint16_t next = 0;
  const auto label_of = [&](int p) {
    uint16_t& label = labels_[split(p)];
    if (label == kNoLabel) label = next++;
    return label;
  };
  return Make(split.count(), label_of).value_or(Split());
}

}  // namespace picohlo::spmd
