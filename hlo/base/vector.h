#ifndef PICOHLO_HLO_BASE_VECTOR_H_
#define PICOHLO_HLO_BASE_VECTOR_H_

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "hlo/base/arena.h"
#include "hlo/base/assert.h"
#include "hlo/base/list.h"

namespace picohlo {

// The growth of a Vector, in one copy for all types of item.
class UntypedVector {
 protected:
  explicit UntypedVector(Arena& arena) : arena_(&arena) {}

  bool Reserve(int64_t capacity, size_t item_bytes, size_t alignment);
  bool Grow(size_t item_bytes, size_t alignment);

  Arena* arena_;
  void* items_ = nullptr;
  int size_ = 0;
  int capacity_ = 0;
};

// A growing array in an arena. Where there is no room an item is dropped and the arena is
// exhausted: check its status() before indexing by anything but size(). A copy shares the items.
template <typename T>
class Vector : private UntypedVector {
 public:
  explicit Vector(Arena& arena) : UntypedVector(arena) {}

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return static_cast<T*>(items_); }
  const T* data() const { return static_cast<const T*>(items_); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](int64_t i) {
    PICOHLO_ASSERT_INDEX(i, size_);
    return data()[i];
  }
  const T& operator[](int64_t i) const {
    PICOHLO_ASSERT_INDEX(i, size_);
    return data()[i];
  }
  T& back() {
    PICOHLO_ASSERT_INDEX(0, size_);
    return data()[size_ - 1];
  }
  const T& back() const {
    PICOHLO_ASSERT_INDEX(0, size_);
    return data()[size_ - 1];
  }
  List<T> list() const { return *this; }

  // These say whether there was room.
  bool reserve(int64_t capacity) { return Reserve(capacity, sizeof(T[1]), alignof(T)); }
  bool push_back(const T& item) {
    static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>);
    // The old items stay where they are, so `item` may be one of them.
    if (size_ == capacity_ && !Grow(sizeof(T[1]), alignof(T))) return false;
    new (data() + size_++) T(item);
    return true;
  }
  bool append(List<T> items) {
    for (const T& item : items) {
      if (!push_back(item)) return false;
    }
    return true;
  }

  void pop_back() {
    PICOHLO_ASSERT_INDEX(0, size_);
    --size_;
  }
  // Keeps the first `size` items.
  void truncate(int size) { size_ = size < size_ ? size : size_; }
  void clear() { size_ = 0; }
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_VECTOR_H_
