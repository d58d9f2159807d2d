#ifndef PICOHLO_HLO_BASE_VECTOR_H_
#define PICOHLO_HLO_BASE_VECTOR_H_

#include <cstdint>
#include <new>

#include "hlo/base/arena.h"
#include "hlo/base/list.h"

namespace picohlo {

// A growing array in an arena. Where there is no room an item is dropped and the arena is
// exhausted: check its status() before indexing by anything but size(). A copy shares the items.
template <typename T>
class Vector {
 public:
  explicit Vector(Arena& arena) : arena_(&arena) {}

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }
  T& operator[](int64_t i) { return items_[i]; }
  const T& operator[](int64_t i) const { return items_[i]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }
  List<T> list() const { return *this; }

  // These say whether there was room.
  bool reserve(int64_t capacity) {
    if (capacity <= capacity_) return true;
    T* items = arena_->AllocateArray<T>(capacity <= INT32_MAX ? capacity : -1);
    if (items == nullptr) return false;
    for (int i = 0; i < size_; ++i) new (items + i) T(items_[i]);
    items_ = items;
    capacity_ = static_cast<int>(capacity);
    return true;
  }
  bool push_back(const T& item) {
    // The old items stay where they are, so `item` may be one of them.
    if (size_ == capacity_ && !reserve(size_ == 0 ? 4 : int64_t{2} * size_)) return false;
    new (items_ + size_++) T(item);
    return true;
  }
  bool append(List<T> items) {
    for (const T& item : items) {
      if (!push_back(item)) return false;
    }
    return true;
  }

  void pop_back() { --size_; }
  // Keeps the first `size` items.
  void truncate(int size) { size_ = size < size_ ? size : size_; }
  void clear() { size_ = 0; }

 private:
  Arena* arena_;
  T* items_ = nullptr;
  int size_ = 0;
  int capacity_ = 0;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_VECTOR_H_
