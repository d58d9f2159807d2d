// Turns the other formulas for quantised weights into (values - zero_points) * scales.
#ifndef PICOHLO_PASSES_RAISING_NARROW_REFOLDING_H_
#define PICOHLO_PASSES_RAISING_NARROW_REFOLDING_H_

#include "passes/raising/narrow/dequantize_match.h"

namespace picohlo::raising {

// Gives `x` new constants as its scales and zero points, which stand for its divisor, factor and
// biases. A weight may move by a rounding or two. It gives false if a number is not known, or is so
// large, small or near zero that it could move by more.
bool Refold(Builder& b, Dequantized& x);

}  // namespace picohlo::raising

#endif  // PICOHLO_PASSES_RAISING_NARROW_REFOLDING_H_
