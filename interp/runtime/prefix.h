#ifndef PICOHLO_INTERP_RUNTIME_PREFIX_H_
#define PICOHLO_INTERP_RUNTIME_PREFIX_H_

#include <cstdint>

#include "interp/runtime/frame.h"

namespace picohlo {

// How many of `extent` equal parts of a result are needed in this run. By default all are.
struct Prefix {
  // The same share of `whole` things, rounded up.
  int64_t Of(int64_t whole, const Frame& frame) const;

  // The address of an s32. The parts that are needed are max(size * scale + offset, at_least).
  Address size;
  int32_t at_least = 0;
  int32_t extent = 0;
  int32_t scale = 1;
  int32_t offset = 0;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_PREFIX_H_
