// Binds weights that BindWeightArrays() cannot: those that are not the first parameters, those that
// are left out, and 4-bit ones that are packed two to a byte.
#ifndef PICOHLO_PASSES_PLACE_WEIGHTS_H_
#define PICOHLO_PASSES_PLACE_WEIGHTS_H_

#include <cstddef>
#include <cstdint>

#include "hlo/ir/module.h"
#include "interp/api/run_options.h"

namespace picohlo {

// Weight i is for the array at `positions[i]` among the entry's parameters; with no positions they
// are the first. A weight with no bytes may stand for a parameter that CanBeLeftOut().
//
// A packed weight has half the bytes, rounded up, and is unpacked into the module's arena. But
// `in_place`, it stays a parameter for now: the result has the bytes of each such weight, which are
// for BindPackedWeights() once the passes have run.
StatusOr<List<const void*>> PlaceWeights(Module& module, List<InputArray> weights,
                                         List<int> positions, bool in_place);

// Whether BindWeightArrays() alone would do.
bool AreWholeAndFirst(const Computation& entry, List<InputArray> weights, List<int> positions);

// Replaces the first parameters by views of these bytes. A run unpacks each just before its first
// use, so they need not all be in the workspace at once.
Status BindPackedWeights(Module& module, List<const void*> packed);

// Gives each of `count` elements a byte. The first of a pair is in the low four bits.
void Unpack4Bits(const void* packed, int64_t count, std::byte* elements);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_PLACE_WEIGHTS_H_
