#include "interp/kernels/simd/isa.h"

namespace picohlo {

Isa BestIsa() {
#if defined(__x86_64__)
  // Every CPU with both of these has F16C.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Isa::kAvx2;
#endif
  return Isa::kBase;
}

}  // namespace picohlo
