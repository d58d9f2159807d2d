#include "interp/runtime/prefix.h"

namespace picohlo {

int64_t Prefix::Of(int64_t whole, const Frame& frame) const {
  if (extent == 0) return whole;
  const int64_t given = *frame.At<int32_t>(size);
  const int64_t wanted = (given < 0 && scale > 1 ? 0 : given * scale) + offset;
  const int64_t parts = wanted > at_least ? wanted : at_least;
  // The offset may stand for a sum in s32, which wraps at such a size.
  if (parts >= extent || given < INT32_MIN / 2) return whole;
  return whole / extent * parts + CeilDiv(whole % extent * parts, extent);
}

}  // namespace picohlo
