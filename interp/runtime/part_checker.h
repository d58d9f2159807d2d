// Checks offsets that came from a file before they are followed.
#ifndef PICOHLO_INTERP_RUNTIME_PART_CHECKER_H_
#define PICOHLO_INTERP_RUNTIME_PART_CHECKER_H_

#include <cstddef>
#include <cstdint>

#include "interp/runtime/image.h"

namespace picohlo {

// Reads a block of bytes as a PartReader does. A part that does not lie in the block reads as
// empty, and ok() is false from then on.
class PartChecker {
 public:
  PartChecker(const void* start, size_t bytes) : parts_(start), bytes_(bytes) {}

  bool ok() const { return ok_; }
  bool Require(bool condition) { return ok_ = ok_ && condition; }

  template <typename T>
  auto Get(ImageList<T> list) {
    return parts_.Get(Holds(list.offset, list.count, sizeof(T), alignof(T)) ? list
                                                                            : ImageList<T>());
  }
  // For a long list that nothing else refers to. Such lists fit in the block together, so walking
  // them all takes linear time.
  template <typename T>
  List<T> Take(ImageList<T> list) {
    const List<T> items = Get(list);
    taken_ += items.size() * sizeof(T);
    return Require(taken_ <= bytes_) ? items : List<T>();
  }
  // It gives null if the part is not there.
  template <typename T>
  const T* Get(ImageRef<T> ref) {
    return Holds(ref.offset, 1, sizeof(T), alignof(T)) ? parts_.Get(ref) : nullptr;
  }

 private:
  bool Holds(uint32_t offset, int count, size_t item_bytes, size_t alignment) {
    return Require(offset % alignment == 0 && offset <= bytes_ && count >= 0 &&
                   static_cast<size_t>(count) <= (bytes_ - offset) / item_bytes);
  }

  PartReader parts_;
  size_t bytes_;
  size_t taken_ = 0;
  bool ok_ = true;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_PART_CHECKER_H_
