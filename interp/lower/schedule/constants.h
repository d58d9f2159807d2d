// The read-only data of a program: constants, and weights as kernels want them.
#ifndef PICOHLO_INTERP_LOWER_SCHEDULE_CONSTANTS_H_
#define PICOHLO_INTERP_LOWER_SCHEDULE_CONSTANTS_H_

#include "hlo/base/hash_table.h"
#include "interp/lower/schedule/schedule.h"
#include "interp/weights/weight_store.h"

namespace picohlo {

class Constants {
 public:
  Constants(Schedule& schedule, ConstantBlock* block)
      : schedule_(schedule),
        block_(block),
        start_(block != nullptr ? reinterpret_cast<uintptr_t>(block->start()) : 0),
        entries_(schedule.temp()),
        contents_(schedule.temp()) {}

  // The literal's elements as they are. `weight_index` is -1 for anything but a bound weight.
  Region Plain(Literal literal, int64_t weight_index);
  // What `pack` makes of a constant, aligned to 64 bytes. It is called once for each `transform`, a
  // list that says all that `pack` does. A bound weight's goes to the options' store, if any.
  Region Packed(const Instruction* constant, List<int64_t> transform, int64_t bytes,
                FunctionRef<void(std::byte*)> pack) {
    return Packed(constant->literal(), constant->Get(attr::kWeightIndex), transform, bytes, pack);
  }
  // A constant that `fill` writes the first time that `key` is asked for, so that all the steps
  // that need it share it. The key starts with the opcode that it serves.
  Region SharedTable(List<int64_t> key, int64_t bytes, FunctionRef<void(std::byte*)> fill) {
    return Packed({}, -1, key, bytes, fill);
  }
  // The bytes of a region that Packed() gave, or null after an error.
  const std::byte* ContentsOf(Region packed) const {
    if (!schedule_.ok()) return nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the space may start at address 0.
    return reinterpret_cast<const std::byte*>(start_ + packed.buffer->address.offset);
  }

 private:
  struct Entry {
    const std::byte* source = nullptr;
    List<int64_t> key;
    Buffer* buffer = nullptr;
  };

  struct Contents {
    const std::byte* data = nullptr;
    int64_t bytes = 0;
    WeightStore::Digest digest = {};
  };

  Region Packed(Literal literal, int64_t weight_index, List<int64_t> transform, int64_t bytes,
                FunctionRef<void(std::byte*)> pack);
  Region RegionAt(const std::byte* data, int64_t bytes);
  // Gives new memory, in the block or the persistent arena, that `fill` has written.
  const std::byte* Keep(int64_t bytes, size_t alignment, FunctionRef<void(std::byte*)> fill);
  WeightStore::Digest Identify(Literal weight);

  Schedule& schedule_;
  ConstantBlock* block_;
  // The address at which the space of constants starts.
  uintptr_t start_;
  HashTable<Entry> entries_;
  HashTable<Contents> contents_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_SCHEDULE_CONSTANTS_H_
