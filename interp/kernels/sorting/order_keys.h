// Elements as unsigned numbers that compare as the elements do.
#ifndef PICOHLO_INTERP_KERNELS_SORTING_ORDER_KEYS_H_
#define PICOHLO_INTERP_KERNELS_SORTING_ORDER_KEYS_H_

#include <cstddef>
#include <cstdint>

#include "hlo/types/element_type.h"

namespace picohlo {

enum class FloatOrder : uint8_t {
  // This is IEEE's total order.
  kTotal,
  // The zeros are equal; NaNs are equal, and greatest.
  kNanGreatest,
  // This is the order of `<`. Its keys are those of kNanGreatest, but NanKey() is neither above nor
  // below any.
  kPartial,
};

struct KeyOrder {
  uint64_t mask() const { return UINT64_MAX >> (64 - BitWidth(type)); }
  uint64_t NanKey() const { return descending ? 0 : mask(); }

  bool operator==(const KeyOrder&) const = default;

  // It is not complex.
  ElementType type = ElementType::kInvalid;
  FloatOrder floats = FloatOrder::kTotal;
  bool descending = false;
  uint8_t padding = 0;
};

// One of a sort's arrays, and the order that it is compared in.
struct SortKey {
  bool operator==(const SortKey&) const = default;

  int array = 0;
  KeyOrder order;
};

// The keys of `count` elements that lie `stride` elements apart. They fit in the type's bits.
void MakeOrderKeys(KeyOrder order, const std::byte* elements, int64_t stride, int64_t count,
                   uint64_t* keys);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_SORTING_ORDER_KEYS_H_
