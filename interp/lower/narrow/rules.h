// The rules that only the family narrow_products has.
#ifndef PICOHLO_INTERP_LOWER_NARROW_RULES_H_
#define PICOHLO_INTERP_LOWER_NARROW_RULES_H_

#include "interp/lower/contraction/weights.h"
#include "interp/lower/narrow/packing.h"

namespace picohlo {

// It is the family's GemmFamily::lower_packed.
bool LowerPackedProduct(Lowering& lowering, const Contraction& c, const Weights& weights);
// It is a WeightsFinder for the ops that the rule above takes.
KnownMatrices PackedValuesOf(Lowering& lowering, const Instruction& op);

// It defines the op as a fused loop would compute it. That loop is emitted only if something reads
// the weights, which a product that packs them does not.
Status LowerDequantize(Lowering& lowering, const Instruction& op);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_NARROW_RULES_H_
