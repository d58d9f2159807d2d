#ifndef PICOHLO_INTERP_MATH_SERIES_H_
#define PICOHLO_INTERP_MATH_SERIES_H_

namespace picohlo::math {

// first + x * (second + x * ...), with no fused operation, so that soft floats give the same bits.
// T is double, or a vector of them.
template <typename T, typename... Rest>
[[gnu::always_inline]] inline T Series(T x, double first, double second, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return x * second + first;
  } else {
    return x * Series(x, second, rest...) + first;
  }
}

}  // namespace picohlo::math

#endif  // PICOHLO_INTERP_MATH_SERIES_H_
