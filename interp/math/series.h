#ifndef PICOHLO_INTERP_MATH_SERIES_H_
#define PICOHLO_INTERP_MATH_SERIES_H_

namespace picohlo::math {

// first + x * (second + x * ...), with no fused operation, so that soft floats give the same bits.
template <typename... Rest>
inline double Series([[maybe_unused]] double x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return first + x * Series(x, rest...);
  }
}

}  // namespace picohlo::math

#endif  // PICOHLO_INTERP_MATH_SERIES_H_
