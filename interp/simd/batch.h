// Four vectors with the operations of one. A long chain of dependent instructions, such as a
// polynomial, fills the CPU's scheduler before its pipes; on a Batch, four chains are interleaved.
#ifndef PICOHLO_INTERP_SIMD_BATCH_H_
#define PICOHLO_INTERP_SIMD_BATCH_H_

#include <type_traits>

#include "interp/simd/vec.h"

namespace picohlo::PICOHLO_ISA {

template <typename T>
struct Batch {
  static constexpr int kLanes = 4 * Vec<T>::kLanes;

  PICOHLO_INLINE static Batch Repeat(Vec<T> x) { return {x, x, x, x}; }
  PICOHLO_INLINE static Batch Splat(T value) { return Repeat(Vec<T>::Splat(value)); }

  Vec<T> v0, v1, v2, v3;
};

template <typename T>
PICOHLO_INLINE Batch<T> MakeBatch(Vec<T> v0, Vec<T> v1, Vec<T> v2, Vec<T> v3) {
  return {v0, v1, v2, v3};
}

#define PICOHLO_BATCH_OPERATOR(op)                                            \
  template <typename T>                                                       \
  PICOHLO_INLINE auto operator op(Batch<T> a, Batch<T> b) {                   \
    return MakeBatch(a.v0 op b.v0, a.v1 op b.v1, a.v2 op b.v2, a.v3 op b.v3); \
  }                                                                           \
  template <typename T>                                                       \
  PICOHLO_INLINE auto operator op(Batch<T> a, std::type_identity_t<T> b) {    \
    return a op Batch<T>::Splat(b);                                           \
  }
PICOHLO_BATCH_OPERATOR(+)
PICOHLO_BATCH_OPERATOR(-)
PICOHLO_BATCH_OPERATOR(*)
PICOHLO_BATCH_OPERATOR(/)
PICOHLO_BATCH_OPERATOR(<<)
PICOHLO_BATCH_OPERATOR(>>)
PICOHLO_BATCH_OPERATOR(&)
PICOHLO_BATCH_OPERATOR(|)
PICOHLO_BATCH_OPERATOR(^)
PICOHLO_BATCH_OPERATOR(==)
PICOHLO_BATCH_OPERATOR(<)
PICOHLO_BATCH_OPERATOR(>)
#undef PICOHLO_BATCH_OPERATOR

#define PICOHLO_BATCH_FUNCTION(Function)                                                           \
  template <typename... To, typename First, typename... Rest>                                      \
  PICOHLO_INLINE auto Function(Batch<First> first, Batch<Rest>... rest) {                          \
    return MakeBatch(Function<To...>(first.v0, rest.v0...), Function<To...>(first.v1, rest.v1...), \
                     Function<To...>(first.v2, rest.v2...),                                        \
                     Function<To...>(first.v3, rest.v3...));                                       \
  }
PICOHLO_BATCH_FUNCTION(AtLeast)
PICOHLO_BATCH_FUNCTION(AtMost)
PICOHLO_BATCH_FUNCTION(BitCast)
PICOHLO_BATCH_FUNCTION(Convert)
PICOHLO_BATCH_FUNCTION(Fma)
PICOHLO_BATCH_FUNCTION(Select)
#undef PICOHLO_BATCH_FUNCTION

template <typename T>
PICOHLO_INLINE bool Any(Batch<T> mask) {
  return Any((mask.v0 | mask.v1) | (mask.v2 | mask.v3));
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_SIMD_BATCH_H_
