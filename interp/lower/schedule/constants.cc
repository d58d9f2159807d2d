#include "interp/lower/schedule/constants.h"

#include <cstring>

namespace picohlo {

Region Constants::RegionAt(const std::byte* data, int64_t bytes) {
  const auto offset = static_cast<ptrdiff_t>(reinterpret_cast<uintptr_t>(data) - start_);
  return {schedule_.NewBufferAt(Buffer::Home::kReadOnly, {Address::kConstants, offset}, bytes, 1)};
}

const std::byte* Constants::Keep(int64_t bytes, size_t alignment,
                                 FunctionRef<void(std::byte*)> fill) {
  if (block_ != nullptr) {
    const StatusOr<const std::byte*> added = block_->Add(bytes, alignment, fill);
    schedule_.Update(added.status());
    return *added;
  }
  auto* fresh = static_cast<std::byte*>(schedule_.persistent().Allocate(bytes, alignment));
  if (fresh != nullptr) fill(fresh);
  return fresh;
}

Region Constants::Plain(Literal literal, int64_t weight_index) {
  const int64_t bytes = literal.shape().byte_size();
  if (weight_index >= 0 && schedule_.options().weights_in_place && block_ == nullptr) {
    return RegionAt(literal.data(), bytes);
  }
  const auto copy = [&](std::byte* to) { std::memcpy(to, literal.data(), bytes); };
  if (bytes <= 16) return RegionAt(Keep(bytes, kElementAlignment, copy), bytes);
  return Packed(literal, weight_index, {}, bytes, copy);
}

// An address says nothing, for another model may have been read into the same memory. A weight
// is hashed once, however many views of it are packed.
WeightStore::Digest Constants::Identify(Literal weight) {
  if (const int64_t id = schedule_.options().weights_id; id != 0) return {id};
  const int64_t bytes = weight.shape().byte_size();
  const uint64_t hash = HashCombine(bytes, reinterpret_cast<uintptr_t>(weight.data()));
  const Contents* found = contents_.Find(hash, [&](const Contents& contents) {
    return contents.data == weight.data() && contents.bytes == bytes;
  });
  if (found != nullptr) return found->digest;
  const WeightStore::Digest digest =
      schedule_.options().weight_store->DigestOf(weight.data(), bytes);
  contents_.Insert(hash, {weight.data(), bytes, digest});
  return digest;
}

Region Constants::Packed(Literal literal, int64_t weight_index, List<int64_t> transform,
                         int64_t bytes, FunctionRef<void(std::byte*)> pack) {
  Vector<int64_t> key(schedule_.temp());
  key.reserve(transform.size() + 3);
  key.append({weight_index, bytes, static_cast<int64_t>(literal.type())});
  key.append(transform);
  if (!schedule_.ok()) return RegionAt(nullptr, 0);
  const uint64_t hash = HashBytes(key.data(), key.size() * sizeof(int64_t),
                                  reinterpret_cast<uintptr_t>(literal.data()));
  const Entry* found = entries_.Find(hash, [&](const Entry& entry) {
    return entry.source == literal.data() && entry.key == key.list();
  });
  if (found != nullptr) return {found->buffer};

  const std::byte* data = nullptr;
  if (WeightStore* store = schedule_.options().weight_store;
      store != nullptr && weight_index >= 0 && block_ == nullptr) {
    const WeightStore::Digest digest = Identify(literal);
    Vector<int64_t> stored_key(schedule_.temp());
    stored_key.reserve(key.size() + static_cast<int>(digest.size()));
    stored_key.append(key);
    stored_key.append(digest);
    if (!schedule_.ok()) return RegionAt(nullptr, 0);
    const StatusOr<const std::byte*> stored = store->FindOrPack(stored_key, bytes, pack);
    if (!stored.ok()) schedule_.Update(Prefixed(schedule_, stored.status(), "weight store's "));
    data = *stored;
  } else {
    data = Keep(bytes, kDataAlignment, pack);
  }
  const Region region = RegionAt(data, bytes);
  entries_.Insert(hash, {literal.data(), key, region.buffer});
  return region;
}

}  // namespace picohlo
