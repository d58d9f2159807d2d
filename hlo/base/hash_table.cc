#include "hlo/base/hash_table.h"

namespace picohlo {
namespace {

uint32_t TagAt(const std::byte* slot) {
  uint32_t tag = 0;
  std::memcpy(&tag, slot, sizeof(tag));
  return tag;
}

// Null, with the arena exhausted, if there is none near enough.
std::byte* FindEmptySlot(std::byte* slots, uint32_t mask, size_t slot_bytes, uint32_t tag,
                         Arena& arena) {
  for (uint32_t i = tag; i != tag + UntypedHashTable::kMaxProbes; ++i) {
    std::byte* slot = slots + (i & mask) * slot_bytes;
    if (TagAt(slot) == 0) return slot;
  }
  arena.Allocate(UINT64_MAX, 1);
  return nullptr;
}

}  // namespace

bool UntypedHashTable::Grow(size_t slot_bytes, size_t alignment) {
  const uint32_t old_count = slots_ == nullptr ? 0 : mask_ + 1;
  const uint64_t count = old_count == 0 ? 16 : uint64_t{2} * old_count;
  auto* grown = static_cast<std::byte*>(arena_->Allocate(count * slot_bytes, alignment));
  if (grown == nullptr) return false;
  std::memset(grown, 0, static_cast<size_t>(count * slot_bytes));
  const auto mask = static_cast<uint32_t>(count - 1);
  for (size_t i = 0; i < old_count; ++i) {
    const std::byte* old = slots_ + i * slot_bytes;
    if (TagAt(old) == 0) continue;
    std::byte* slot = FindEmptySlot(grown, mask, slot_bytes, TagAt(old), *arena_);
    if (slot == nullptr) return false;
    std::memcpy(slot, old, slot_bytes);
  }
  slots_ = grown;
  mask_ = mask;
  return true;
}

void* UntypedHashTable::Claim(uint32_t tag, size_t slot_bytes, size_t alignment) {
  if (2 * static_cast<uint32_t>(size_) >= mask_ && !Grow(slot_bytes, alignment)) return nullptr;
  void* slot = FindEmptySlot(slots_, mask_, slot_bytes, tag, *arena_);
  if (slot != nullptr) ++size_;
  return slot;
}

}  // namespace picohlo
