// What the header of every instruction set starts from.
#ifndef PICOHLO_INTERP_SIMD_UNALIGNED_H_
#define PICOHLO_INTERP_SIMD_UNALIGNED_H_

#include "interp/simd/instruction_sets.h"

// A source that is not part of a picohlo_isa_library is compiled for the baseline.
#ifndef PICOHLO_ISA
#define PICOHLO_ISA base
#endif

#define PICOHLO_INLINE inline __attribute__((always_inline))

namespace picohlo::PICOHLO_ISA {

// Copies of a fixed size are single moves that need no alignment and may alias anything.
template <typename T>
PICOHLO_INLINE T Read(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
PICOHLO_INLINE void Write(void* to, T value) {
  __builtin_memcpy(to, &value, sizeof(T));
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_UNALIGNED_H_
