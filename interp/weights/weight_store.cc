#include "interp/weights/weight_store.h"

namespace picohlo {

StatusOr<const std::byte*> WeightStore::FindOrPack(List<int64_t> key, int64_t bytes,
                                                   FunctionRef<void(std::byte*)> pack) {
  const uint64_t hash = HashBytes(key.data(), key.size() * sizeof(int64_t));
  const Entry* found = entries_.Find(
      hash, [&](const Entry& entry) { return entry.key == key && entry.bytes == bytes; });
  if (found != nullptr) return found->data;

  const List<int64_t> kept_key = arena_->Copy(key);
  auto* data = static_cast<std::byte*>(arena_->Allocate(bytes, 64));
  if (data == nullptr || !entries_.Insert(hash, {kept_key, bytes, data})) return arena_->status();
  pack(data);
  return data;
}

}  // namespace picohlo
