#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_NARROW_PANELS_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_NARROW_PANELS_H_

#include "interp/lower/contraction/weights.h"

namespace picohlo {

// Packs known narrow weights for MatVec without widening or scaling them; 4-bit ones take half a
// byte. The strides of `panels` count the units that are stored. False if they are better read
// where they lie.
bool PackNarrowPanels(Lowering& lowering, const Weights& weights, Placed& panels);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_NARROW_PANELS_H_
