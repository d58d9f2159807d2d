// One kernel source, compiled once for each instruction set (see picohlo_isa_library).
//
// A header declares an entry point with PICOHLO_DECLARE_PER_ISA, the source defines it in the
// namespace picohlo::PICOHLO_ISA, and lowering picks a copy with PICOHLO_FOR_ISA. All else in such
// a source is in that namespace or an unnamed one. It must not call an inline function or template
// from outside that does float arithmetic or has a loop, `std::` included: the linker keeps one
// copy of each, which may be the one that needs AVX2. //tools/dist:no_isa_leaks_test checks this.
#ifndef PICOHLO_INTERP_SIMD_ISA_H_
#define PICOHLO_INTERP_SIMD_ISA_H_

#include "interp/simd/instruction_sets.h"

namespace picohlo {

// It makes `isa` used on a platform that has one copy.
template <typename Function>
constexpr Function* BaselineCopy(Isa /*isa*/, Function* function) {
  return function;
}

}  // namespace picohlo

#define PICOHLO_DECLARE_IN(set, copy, ...) \
  namespace copy {                         \
  __VA_ARGS__;                             \
  }
// Use it in the namespace picohlo.
#define PICOHLO_DECLARE_PER_ISA(...)      \
  PICOHLO_DECLARE_IN(, base, __VA_ARGS__) \
  PICOHLO_FURTHER_COPIES(PICOHLO_DECLARE_IN, __VA_ARGS__)

#define PICOHLO_COPY_IF(set, copy, isa, ...) \
  (isa) == ::picohlo::Isa::set ? ::picohlo::copy::__VA_ARGS__:
// An instruction set that this platform has no copy for gets the baseline's.
#define PICOHLO_FOR_ISA(isa, ...)                             \
  (PICOHLO_FURTHER_COPIES(PICOHLO_COPY_IF, isa, __VA_ARGS__)( \
      ::picohlo::BaselineCopy(isa, ::picohlo::base::__VA_ARGS__)))

// Defines a Kernel whose one variant is this entry point.
#define PICOHLO_DEFINE_PER_ISA(name, ...)                                                \
  PICOHLO_DEFINE_KERNEL(name, [](::picohlo::Isa isa, uint32_t variant) {                 \
    return variant == 0 ? ::picohlo::Erase(PICOHLO_FOR_ISA(isa, __VA_ARGS__)) : nullptr; \
  })

#endif  // PICOHLO_INTERP_SIMD_ISA_H_
