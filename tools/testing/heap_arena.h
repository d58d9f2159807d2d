#ifndef PICOHLO_TOOLS_TESTING_HEAP_ARENA_H_
#define PICOHLO_TOOLS_TESTING_HEAP_ARENA_H_

#include <cstddef>
#include <memory>

#include "hlo/base/arena.h"

namespace picohlo::test {

inline constexpr size_t kDefaultArenaBytes = size_t{24} << 20;

// A base of HeapArena, so that the bytes outlive the arena in them.
struct HeapBytes {
  std::unique_ptr<std::byte[]> heap_bytes;
};

// An arena that owns its bytes.
class HeapArena : private HeapBytes, public Arena {
 public:
  explicit HeapArena(size_t bytes = kDefaultArenaBytes)
      : HeapBytes{std::unique_ptr<std::byte[]>(new std::byte[bytes])},
        Arena({heap_bytes.get(), bytes}) {}
};

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_HEAP_ARENA_H_
