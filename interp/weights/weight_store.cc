#include "interp/weights/weight_store.h"

#include <bit>
#include <cstring>

namespace picohlo {
namespace {

// With the two multiplications of xxHash's round. With HashCombine()'s one, a changed sign in one
// word and two in the next would cancel.
int64_t Mix(uint64_t state, const std::byte* data) {
  uint64_t word = 0;
  std::memcpy(&word, data, sizeof(word));
  return static_cast<int64_t>(std::rotl(state + word * 0xd1b54a32d192ed03, 31) *
                              0x9e3779b97f4a7c15);
}

}  // namespace

// Four independent lanes keep the multiplier busy.
WeightStore::Digest WeightStore::DigestOf(const std::byte* data, int64_t bytes) {
  constexpr int64_t kBlockBytes = sizeof(Digest);
  Digest lanes = {bytes, bytes + 1, bytes + 2, bytes + 3};
  std::byte last[kBlockBytes] = {};
  for (; bytes > 0; bytes -= kBlockBytes, data += kBlockBytes) {
    if (bytes < kBlockBytes) data = static_cast<const std::byte*>(std::memcpy(last, data, bytes));
    lanes = {Mix(lanes[0], data), Mix(lanes[1], data + 8), Mix(lanes[2], data + 16),
             Mix(lanes[3], data + 24)};
  }
  return lanes;
}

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
