#include "interp/lower/schedule/constants.h"

#include <cstring>

#include "interp/weights/weight_store.h"

namespace picohlo {

Region Constants::RegionAt(const std::byte* data, int64_t bytes) {
  const Address address = {Address::kAbsolute, reinterpret_cast<uintptr_t>(data)};
  return {schedule_.NewBufferAt(Buffer::Home::kReadOnly, address, bytes, 1)};
}

Region Constants::Plain(Literal literal, int64_t weight_index) {
  const int64_t bytes = literal.shape().byte_size();
  if (weight_index >= 0 && schedule_.options().weights_in_place) {
    return RegionAt(literal.data(), bytes);
  }
  if (bytes <= 16) {
    void* copy = schedule_.persistent().Allocate(bytes, kElementAlignment);
    if (copy != nullptr) std::memcpy(copy, literal.data(), bytes);
    return RegionAt(static_cast<const std::byte*>(copy), bytes);
  }
  return Packed(literal, weight_index, {}, bytes,
                [&](std::byte* copy) { std::memcpy(copy, literal.data(), bytes); });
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
  if (WeightStore* store = schedule_.options().weight_store; store && weight_index >= 0) {
    const StatusOr<const std::byte*> stored = store->FindOrPack(key, bytes, pack);
    if (!stored.ok()) schedule_.Update(Prefixed(schedule_, stored.status(), "weight store's "));
    data = *stored;
  } else if (auto* fresh = static_cast<std::byte*>(schedule_.persistent().Allocate(bytes, 64))) {
    pack(fresh);
    data = fresh;
  }
  const Region region = RegionAt(data, bytes);
  entries_.Insert(hash, {literal.data(), key, region.buffer});
  return region;
}

const void* Constants::SharedTable(List<int64_t> key, FunctionRef<const void*()> make) {
  const uint64_t hash = HashBytes(key.data(), key.size() * sizeof(int64_t));
  const Table* found = tables_.Find(hash, [&](const Table& table) { return table.key == key; });
  if (found != nullptr) return found->data;
  const void* data = make();
  tables_.Insert(hash, {schedule_.temp().Copy(key), data});
  return data;
}

}  // namespace picohlo
