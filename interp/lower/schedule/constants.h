// The read-only data of a program: constants, and weights as kernels want them.
#ifndef PICOHLO_INTERP_LOWER_SCHEDULE_CONSTANTS_H_
#define PICOHLO_INTERP_LOWER_SCHEDULE_CONSTANTS_H_

#include "hlo/base/hash_table.h"
#include "interp/lower/schedule/schedule.h"
#include "interp/weights/weight_store.h"

namespace picohlo {

class Constants {
 public:
  explicit Constants(Schedule& schedule)
      : schedule_(schedule),
        entries_(schedule.temp()),
        contents_(schedule.temp()),
        tables_(schedule.temp()) {}

  // The literal's elements as they are. `weight_index` is -1 for anything but a bound weight.
  Region Plain(Literal literal, int64_t weight_index);
  // See Lowering::Packed().
  Region Packed(Literal literal, int64_t weight_index, List<int64_t> transform, int64_t bytes,
                FunctionRef<void(std::byte*)> pack);
  // See Lowering::SharedTable().
  const void* SharedTable(List<int64_t> key, FunctionRef<const void*()> make);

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

  struct Table {
    List<int64_t> key;
    const void* data = nullptr;
  };

  Region RegionAt(const std::byte* data, int64_t bytes);
  WeightStore::Digest Identify(Literal weight);

  Schedule& schedule_;
  HashTable<Entry> entries_;
  HashTable<Contents> contents_;
  HashTable<Table> tables_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_SCHEDULE_CONSTANTS_H_
