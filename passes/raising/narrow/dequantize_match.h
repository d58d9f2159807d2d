#ifndef PICOHLO_PASSES_RAISING_NARROW_DEQUANTIZE_MATCH_H_
#define PICOHLO_PASSES_RAISING_NARROW_DEQUANTIZE_MATCH_H_

#include "passes/raising/narrow/terms.h"

namespace picohlo::raising {

// An array that is (values - zero_points) * scales, and is then rounded to `rounded_type`. Either
// of those two terms may be missing.
struct Dequantized {
  bool is_bare() const { return !zero_points && !scales && rounded_type == ElementType::kF32; }

  Term values;
  Term zero_points;
  Term scales;
  ElementType rounded_type = ElementType::kF32;
};

// Takes `value` apart as far as no op on the way wraps or rounds, but for the last multiplication.
// What it cannot take apart is the source of a term. `values` has none only if the arena is full.
Dequantized MatchDequantized(Instruction* value, Terms& terms);

}  // namespace picohlo::raising

#endif  // PICOHLO_PASSES_RAISING_NARROW_DEQUANTIZE_MATCH_H_
