// Hashing, and a table that leaves keys and equality to its user.
#ifndef PICOHLO_HLO_BASE_HASH_TABLE_H_
#define PICOHLO_HLO_BASE_HASH_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>

#include "hlo/base/arena.h"

namespace picohlo {

constexpr uint64_t HashCombine(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

inline uint64_t HashBytes(const void* data, size_t size, uint64_t hash = 0) {
  const auto* bytes = static_cast<const unsigned char*>(data);
  hash = HashCombine(hash, size);
  for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), bytes += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof(word));
    hash = HashCombine(hash, word);
  }
  uint64_t tail = 0;
  for (size_t i = 0; i < size; ++i) tail = tail << 8 | bytes[i];
  return HashCombine(hash, tail);
}

inline uint64_t HashText(std::string_view text) { return HashBytes(text.data(), text.size()); }

// The growth of a HashTable, in one copy for all types of item. A slot starts with a 32-bit tag,
// which is 0 while it is empty.
class UntypedHashTable {
 public:
  static constexpr uint32_t kMaxProbes = 512;

  int size() const { return size_; }

 protected:
  explicit UntypedHashTable(Arena& arena) : arena_(&arena) {}

  // It is mixed once more, so that hashes which differ only in their high bits spread too.
  static uint32_t Tag(uint64_t hash) {
    return static_cast<uint32_t>(HashCombine(hash, hash >> 29)) | 0x80000000;
  }

  // Counts one more item, and gives the empty slot for it; or null.
  void* Claim(uint32_t tag, size_t slot_bytes, size_t alignment);

  Arena* arena_;
  std::byte* slots_ = nullptr;
  uint32_t mask_ = 0;
  int size_ = 0;

 private:
  bool Grow(size_t slot_bytes, size_t alignment);
};

// Items found by hash. There is no iteration, so no result can depend on the table's order.
//
// Hashes have no secret key, so a model can choose them. To keep time linear all the same, no item
// lies more than kMaxProbes slots from its place: one that would is refused as if the arena were
// full. That takes hundreds of equal hashes, or luck below 2^-64, so hash all that tells items
// apart.
template <typename T>
class HashTable : public UntypedHashTable {
 public:
  explicit HashTable(Arena& arena) : UntypedHashTable(arena) {}

  // An item that was inserted with `hash` and that `matches`, or null. Valid until the next Insert.
  template <typename Matches>
  T* Find(uint64_t hash, const Matches& matches) const {
    if (size_ == 0) return nullptr;
    auto* slots = reinterpret_cast<Slot*>(slots_);
    const uint32_t tag = Tag(hash);
    for (uint32_t i = tag; i != tag + kMaxProbes && slots[i & mask_].tag != 0; ++i) {
      Slot& slot = slots[i & mask_];
      if (slot.tag == tag && matches(slot.item)) return &slot.item;
    }
    return nullptr;
  }

  // Starts to fetch what a later Find() will read, which in a large table is not in the cache.
  void Prefetch(uint64_t hash) const {
    if (size_ != 0) __builtin_prefetch(slots_ + (Tag(hash) & mask_) * sizeof(Slot));
  }

  // Says whether there was room.
  bool Insert(uint64_t hash, const T& item) {
    static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>);
    const uint32_t tag = Tag(hash);
    void* slot = Claim(tag, sizeof(Slot), alignof(Slot));
    if (slot == nullptr) return false;
    new (slot) Slot{tag, item};
    return true;
  }

 private:
  struct Slot {
    uint32_t tag;
    T item;
  };
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_HASH_TABLE_H_
