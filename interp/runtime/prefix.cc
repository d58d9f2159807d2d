#include "interp/runtime/prefix.h"

namespace picohlo {

int64_t Prefix::Of(int64_t whole, const Frame& frame) const {
  if (extent == 0) return whole;
  const int64_t given = *frame.At<int32_t>(size);
  const int64_t parts = given > at_least ? given : at_least;
  if (parts >= extent) return whole;
  return whole / extent * parts + CeilDiv(whole % extent * parts, extent);
}

}  // namespace picohlo
