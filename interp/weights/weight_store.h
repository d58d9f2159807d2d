#ifndef PICOHLO_INTERP_WEIGHTS_WEIGHT_STORE_H_
#define PICOHLO_INTERP_WEIGHTS_WEIGHT_STORE_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "hlo/base/arena.h"
#include "hlo/base/function_ref.h"
#include "hlo/base/hash_table.h"

namespace picohlo {

// Packed weights, kept once for all the programs that are compiled with this store: other sizes of
// a model, or its prompt and decode steps. A weight is shared when it has the same parameter number
// and the same contents, wherever they lie, so several models may use one store. The arena's bytes
// outlive the programs. Compiling with one store is not thread-safe; running is.
class WeightStore {
 public:
  explicit WeightStore(Arena& arena) : arena_(&arena), entries_(arena) {}

  // Stands for an array's contents in a key. It is a fast hash, not a cryptographic one.
  using Digest = std::array<int64_t, 4>;
  Digest DigestOf(const std::byte* data, int64_t bytes) const { return hash_(data, bytes); }

  // The bytes, aligned to 64, that `pack` wrote for this key, which says what the weight is and how
  // it is transformed.
  StatusOr<const std::byte*> FindOrPack(List<int64_t> key, int64_t bytes,
                                        FunctionRef<void(std::byte*)> pack);

 private:
  struct Entry {
    List<int64_t> key;
    int64_t bytes = 0;
    const std::byte* data = nullptr;
  };

  static Digest Hash(const std::byte* data, int64_t bytes);

  // Through a pointer, so that a firmware that makes no store does not link it.
  decltype(&Hash) hash_ = Hash;
  Arena* arena_;
  HashTable<Entry> entries_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_WEIGHTS_WEIGHT_STORE_H_
