// Elements as unsigned numbers that compare as the elements do.
#ifndef PICOHLO_INTERP_KERNELS_SORTING_ORDER_KEYS_H_
#define PICOHLO_INTERP_KERNELS_SORTING_ORDER_KEYS_H_

#include <cstddef>
#include <cstdint>

#include "hlo/types/element_type.h"

namespace picohlo {

struct KeyOrder {
  // Not complex.
  ElementType type = ElementType::kInvalid;
  // For floats: IEEE's total order. Otherwise the zeros are equal, and NaNs equal and greatest.
  bool total = false;
  bool descending = false;
};

// The keys of `count` elements that lie `stride` elements apart. They fit in the type's bits.
void MakeOrderKeys(KeyOrder order, const std::byte* elements, int64_t stride, int64_t count,
                   uint64_t* keys);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_SORTING_ORDER_KEYS_H_
