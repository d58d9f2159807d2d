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
template <typename T>
class HashTable {
 public:
  explicit HashTable(Arena& arena) : arena_(&arena) {}

  int size() const { return size_; }

  // An item that was inserted with `hash` and that `matches`, or null. Valid until the next Insert.
  template <typename Matches>
  T* Find(uint64_t hash, const Matches& matches) const {
    if (size_ == 0) return nullptr;
    const uint32_t tag = Tag(hash);
    for (uint32_t i = tag & mask_; slots_[i].tag != 0; i = (i + 1) & mask_) {
      if (slots_[i].tag == tag && matches(slots_[i].item)) return &slots_[i].item;
    }
    return nullptr;
  }

  // Says whether there was room.
  bool Insert(uint64_t hash, const T& item) {
    if (2 * static_cast<uint32_t>(size_) >= mask_ && !Grow()) return false;
    Place({Tag(hash), item});
    ++size_;
    return true;
  }

 private:
  struct Slot {
    uint32_t tag = 0;  // 0 is an empty slot.
    T item = T();
  };

  static uint32_t Tag(uint64_t hash) { return static_cast<uint32_t>(hash) | 0x80000000; }

  void Place(const Slot& slot) {
    uint32_t i = slot.tag & mask_;
    while (slots_[i].tag != 0) i = (i + 1) & mask_;
    slots_[i] = slot;
  }

  bool Grow() {
    const uint32_t old_count = slots_ == nullptr ? 0 : mask_ + 1;
    const uint32_t count = old_count == 0 ? 16 : 2 * old_count;
    Slot* grown = arena_->NewArray<Slot>(count);
    if (grown == nullptr) return false;
    const Slot* old = slots_;
    slots_ = grown;
    mask_ = count - 1;
    for (uint32_t i = 0; i < old_count; ++i) {
      if (old[i].tag != 0) Place(old[i]);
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
