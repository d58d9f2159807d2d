#include "interp/weights/weight_store.h"

#include <bit>
#include <cstring>

namespace picohlo {
namespace {

constexpr uint64_t kSeed = 0x9e3779b97f4a7c15;
constexpr uint64_t kMask = 0xd1b54a32d192ed03;

// Takes in 16 bytes. HashCombine() is too weak for weights: a changed sign in one word and two in
// the next would cancel.
int64_t Mix(uint64_t state, const std::byte* data) {
  uint64_t words[2];
  std::memcpy(words, data, sizeof(words));
#ifdef __SIZEOF_INT128__
  const __uint128_t product = static_cast<__uint128_t>(state ^ words[0]) * (words[1] ^ kMask);
  state += static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
#else
  for (const uint64_t word : words) state = std::rotl(state + word * kMask, 31) * kSeed;
#endif
  return static_cast<int64_t>(state);
}

}  // namespace

// With four independent lanes and a prefetch, it runs at nearly the speed of memory.
WeightStore::Digest WeightStore::Hash(const std::byte* data, int64_t bytes) {
  constexpr int64_t kBlockBytes = 64;
  constexpr int64_t kPrefetchBytes = 2048;
  Digest lanes;
  lanes.fill(static_cast<int64_t>(kSeed + bytes));
  std::byte last[kBlockBytes] = {};
  for (; bytes > 0; bytes -= kBlockBytes, data += kBlockBytes) {
    if (bytes > kPrefetchBytes) __builtin_prefetch(data + kPrefetchBytes);
    if (bytes < kBlockBytes) data = static_cast<const std::byte*>(std::memcpy(last, data, bytes));
    lanes = {Mix(lanes[0], data), Mix(lanes[1], data + 16), Mix(lanes[2], data + 32),
             Mix(lanes[3], data + 48)};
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
