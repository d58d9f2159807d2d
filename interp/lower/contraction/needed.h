// The parts of a dot or convolution that a run with dynamic sizes needs. Each function gives null
// for all.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_NEEDED_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_NEEDED_H_

#include "interp/lower/contraction/contraction.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// The one of the result's `prefixes` that cuts this axis. In a dot, kGroupAxis stands for both axes
// of groups, and kXAxis for a minor part of the rows, such as the length of each of a batch of
// sequences.
const NeededPrefix* NeededAlong(const Contraction& c, List<NeededPrefix> prefixes, Axis axis);

// The terms past which both operands of a dot of floats are masked with zeros. The rest of the
// operands may then go unwritten, so the kernel must stop there. Call it before they are read.
const NeededPrefix* LimitDepth(Lowering& lowering, const Contraction& c);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_NEEDED_H_
