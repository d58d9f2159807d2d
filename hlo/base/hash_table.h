// Hashing, and a table that leaves keys and equality to its user.
#ifndef PICOHLO_HLO_BASE_HASH_TABLE_H_
#define PICOHLO_HLO_BASE_HASH_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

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

// Items found by hash. There is no iteration, so no result can depend on the table's order.
//
// Hashes have no secret key, so a model can choose them. To keep time linear all the same, no item
// lies more than kMaxProbes slots from its place: one that would is refused as if the arena were
// full. That takes hundreds of equal hashes, or luck below 2^-64, so hash all that tells items
// apart.
template <typename T>
class HashTable {
 public:
  static constexpr uint32_t kMaxProbes = 512;

  explicit HashTable(Arena& arena) : arena_(&arena) {}

  int size() const { return size_; }

  // An item that was inserted with `hash` and that `matches`, or null. Valid until the next Insert.
  template <typename Matches>
  T* Find(uint64_t hash, const Matches& matches) const {
    if (size_ == 0) return nullptr;
    const uint32_t tag = Tag(hash);
    for (uint32_t i = tag; i != tag + kMaxProbes && slots_[i & mask_].tag != 0; ++i) {
      Slot& slot = slots_[i & mask_];
      if (slot.tag == tag && matches(slot.item)) return &slot.item;
    }
    return nullptr;
  }

  // Says whether there was room.
  bool Insert(uint64_t hash, const T& item) {
    if (2 * static_cast<uint32_t>(size_) >= mask_ && !Grow()) return false;
    if (!Place({Tag(hash), item})) return false;
    ++size_;
    return true;
  }

 private:
  struct Slot {
    uint32_t tag = 0;  // 0 is an empty slot.
    T item = T();
  };

  // It is mixed once more, so that hashes which differ only in their high bits spread too.
  static uint32_t Tag(uint64_t hash) {
    return static_cast<uint32_t>(HashCombine(hash, hash >> 29)) | 0x80000000;
  }

  bool Place(const Slot& slot) {
    for (uint32_t i = slot.tag; i != slot.tag + kMaxProbes; ++i) {
      if (slots_[i & mask_].tag != 0) continue;
      slots_[i & mask_] = slot;
      return true;
    }
    arena_->Allocate(UINT64_MAX, 1);
    return false;
  }

  bool Grow() {
    const uint32_t old_count = slots_ == nullptr ? 0 : mask_ + 1;
    const uint32_t count = old_count == 0 ? 16 : 2 * old_count;
    Slot* grown = arena_->NewArray<Slot>(count);
    if (grown == nullptr) return false;
    Slot* const old = slots_;
    slots_ = grown;
    mask_ = count - 1;
    for (uint32_t i = 0; i < old_count; ++i) {
      if (old[i].tag == 0 || Place(old[i])) continue;
      slots_ = old;
      mask_ = old_count - 1;
      return false;
    }
    return true;
  }

  Arena* arena_;
  Slot* slots_ = nullptr;
  uint32_t mask_ = 0;
  int size_ = 0;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_HASH_TABLE_H_
