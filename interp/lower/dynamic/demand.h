// Which elements of each value can reach the result.
//
// A padded program masks or cuts off what lies past a run-time size. Working backwards from those
// masks and cuts shows which rows of earlier values nothing needs, so their kernels may stop short
// and leave the rest unwritten.
#ifndef PICOHLO_INTERP_LOWER_DYNAMIC_DEMAND_H_
#define PICOHLO_INTERP_LOWER_DYNAMIC_DEMAND_H_

#include <cstdint>

#include "interp/lower/needed.h"

namespace picohlo {

// The prefixes outside which a predicate is false. Each is exactly its size.
Demands WhereTrue(const Instruction* predicate);

// Whether they leave nothing needed past the s32[] `size` along that dimension of an array.
bool EndsWithin(List<Demand> demands, Dims dims, int64_t dimension, const Instruction* size);

// Sets the demands of the module's instructions that have any. Those of a sort hold for each
// of its results.
void FindDemands(const Module& module, Arena& arena, InstructionMap<const Demands*>& demands);

// Lowers a `select` that masks an array in memory with zeros, if nothing else reads that array, and
// only a prefix of the result is needed. It then writes just the zeros. Says whether it was that.
bool TryMaskInPlace(Lowering& lowering, const Instruction& select, List<NeededPrefix> needed);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_DYNAMIC_DEMAND_H_
