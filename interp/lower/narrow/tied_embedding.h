// An embedding that is tied to the output layer is looked up in that layer's packed weights.
#ifndef PICOHLO_INTERP_LOWER_NARROW_TIED_EMBEDDING_H_
#define PICOHLO_INTERP_LOWER_NARROW_TIED_EMBEDDING_H_

#include "interp/lower/narrow/packing.h"

namespace picohlo {

// Gives the values that an op will pack, if any.
using WeightsFinder = KnownMatrices (*)(Lowering& lowering, const Instruction& op);

// Whether the gather takes whole columns of a matrix that a later op packs.
bool IsTiedEmbedding(Lowering& lowering, const Instruction& gather, WeightsFinder weights_of);
Status LowerTiedEmbedding(Lowering& lowering, const Instruction& gather);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_NARROW_TIED_EMBEDDING_H_
