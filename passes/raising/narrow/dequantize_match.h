#ifndef PICOHLO_PASSES_RAISING_NARROW_DEQUANTIZE_MATCH_H_
#define PICOHLO_PASSES_RAISING_NARROW_DEQUANTIZE_MATCH_H_

#include "passes/raising/narrow/terms.h"

namespace picohlo::raising {

// An array that is (values - zero_points) * scales, and is then rounded to `rounded_type`. Either
// of those two terms may be missing.
struct Dequantized {
  bool is_bare() const { return !zero_points && !scales && rounded_type == ElementType::kF32; }
  bool needs_refolding() const { return divides || factor != 1 || biases; }

  Term values;
  Term zero_points;
  Term scales;
  ElementType rounded_type = ElementType::kF32;
  // The scales may divide instead. The result may then be multiplied by a factor, and have biases
  // added or taken off, all in f32.
  bool divides = false;
  double factor = 1;
  Term biases;
  int bias_sign = 1;
};

// Takes `value` apart as far as no op on the way wraps or rounds, but for the scaling.
// What it cannot take apart is the source of a term. `values` has none only if the arena is full.
Dequantized MatchDequantized(Instruction* value, Terms& terms);

}  // namespace picohlo::raising

#endif  // PICOHLO_PASSES_RAISING_NARROW_DEQUANTIZE_MATCH_H_
