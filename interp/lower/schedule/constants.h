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
  // See Lowering::Packed().
  Region Packed(Literal literal, int64_t weight_index, List<int64_t> transform, int64_t bytes,
                FunctionRef<void(std::byte*)> pack);
  const std::byte* ContentsOf(const Buffer& buffer) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the space may start at address 0.
    return reinterpret_cast<const std::byte*>(start_ + buffer.address.offset);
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
