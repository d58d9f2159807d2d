#ifndef PICOHLO_INTERP_REFERENCE_VALUE_POOL_H_
#define PICOHLO_INTERP_REFERENCE_VALUE_POOL_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/arena.h"
#include "hlo/types/literal.h"

namespace picohlo::reference {

// Counted blocks for the elements of arrays and tuples. A block that is no longer held serves the
// next request of its size, rounded up to a power of two, so the pool stops growing in a loop.
// Values that lie elsewhere, as arguments and constants do, may be retained and released freely.
class ValuePool {
 public:
  static constexpr size_t kAlignment = 16;

  explicit ValuePool(Arena& arena) : arena_(arena) {}

  // A block that is held once, or null.
  std::byte* Allocate(uint64_t bytes);
  void Free(const void* data);

  // Retain() gives its argument. A tuple holds each of its elements once.
  Literal Retain(Literal value);
  void Release(Literal value);

  // Gives a fresh block the hold on another, until it is freed itself.
  void Attach(const void* data, const void* attachment);
  // Null if there is none.
  const void* AttachmentOf(const void* data) const;

 private:
  struct alignas(kAlignment) Header {
    Header* link;  // The next free block, or while it is held its attachment.
    int holders;
    int size_log2;
  };

  // Null for what is not of this pool.
  Header* HeaderOf(const void* data) const;

  Arena& arena_;
  uintptr_t lowest_ = UINTPTR_MAX;
  uintptr_t highest_ = 0;
  Header* free_[8 * sizeof(size_t)] = {};
};

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_VALUE_POOL_H_
