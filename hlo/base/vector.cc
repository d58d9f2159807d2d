#include "hlo/base/vector.h"

#include <cstring>

namespace picohlo {

bool UntypedVector::Reserve(int64_t capacity, size_t item_bytes, size_t alignment) {
  if (capacity <= capacity_) return true;
  const uint64_t bytes =
      capacity <= INT32_MAX ? static_cast<uint64_t>(capacity) * item_bytes : UINT64_MAX;
  void* items = arena_->Allocate(bytes, alignment);
  if (items == nullptr) return false;
  if (size_ != 0) std::memcpy(items, items_, size_ * item_bytes);
  items_ = items;
  capacity_ = static_cast<int>(capacity);
  return true;
}

bool UntypedVector::Grow(size_t item_bytes, size_t alignment) {
  return Reserve(size_ == 0 ? 4 : int64_t{2} * size_, item_bytes, alignment);
}

}  // namespace picohlo
