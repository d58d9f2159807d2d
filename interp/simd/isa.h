// One kernel source, compiled once for each instruction set (see picohlo_isa_library).
//
// A header declares an entry point with PICOHLO_DECLARE_PER_ISA, the source defines it in the
// namespace picohlo::PICOHLO_ISA, and lowering picks a copy with PICOHLO_FOR_ISA. All else in such
// a source is in that namespace or an unnamed one. It must not call an inline function or template
// from outside that does float arithmetic or has a loop, `std::` included: the linker keeps one
// copy of each, which may be the one that needs AVX2.
#ifndef PICOHLO_INTERP_SIMD_ISA_H_
#define PICOHLO_INTERP_SIMD_ISA_H_

#include "interp/runtime/target.h"

namespace picohlo {

template <typename Function>
constexpr Function* OnlyCopy(Isa /*isa*/, Function* function) {
  return function;
}

}  // namespace picohlo

// For use in the namespace picohlo.
#define PICOHLO_DECLARE_PER_ISA(...) \
  namespace base {                   \
  __VA_ARGS__;                       \
  }                                  \
  namespace avx2 {                   \
  __VA_ARGS__;                       \
  }

#if defined(__x86_64__)
#define PICOHLO_FOR_ISA(isa, ...) \
  ((isa) == ::picohlo::Isa::kAvx2 ? ::picohlo::avx2::__VA_ARGS__ : ::picohlo::base::__VA_ARGS__)
#else
#define PICOHLO_FOR_ISA(isa, ...) ::picohlo::OnlyCopy(isa, ::picohlo::base::__VA_ARGS__)
#endif

// Defines a Kernel whose one variant is this entry point.
#define PICOHLO_DEFINE_PER_ISA(name, ...)                                                \
  PICOHLO_DEFINE_KERNEL(name, [](::picohlo::Isa isa, uint32_t variant) {                 \
    return variant == 0 ? ::picohlo::Erase(PICOHLO_FOR_ISA(isa, __VA_ARGS__)) : nullptr; \
  })

#endif  // PICOHLO_INTERP_SIMD_ISA_H_
