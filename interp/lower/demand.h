// Which elements of each value can reach the result.
//
// A padded program masks or cuts off what lies past a run-time size. Working backwards from those
// masks and cuts shows which rows of earlier values nothing needs, so their kernels may stop short
// and leave the rest unwritten.
#ifndef PICOHLO_INTERP_LOWER_DEMAND_H_
#define PICOHLO_INTERP_LOWER_DEMAND_H_

#include <cstdint>

#include "hlo/clone/instruction_map.h"
#include "hlo/ir/computation.h"

namespace picohlo {

class Lowerer;
struct NeededPrefix;

// In row-major order, element i is needed only if (i / stride) % extent is below
// max(size * scale + offset, at_least). Reshapes therefore change nothing in it.
struct Demand {
  int64_t period() const { return stride * extent; }

  // An s32 scalar, or null for 0.
  const Instruction* size = nullptr;
  int64_t at_least = 0;
  int64_t stride = 1;
  int64_t extent = 1;
  int64_t scale = 1;
  int64_t offset = 0;
};

// All of them hold at once: such as one for a batch, and two for the sides of attention's scores.
using Demands = InlineVector<Demand, 4>;

// The prefixes outside which a predicate is false. Each is exactly its size.
Demands WhereTrue(const Instruction* predicate);

// Whether they leave nothing needed past the s32[] `size` along that dimension of an array.
bool EndsWithin(List<Demand> demands, Dims dims, int64_t dimension, const Instruction* size);

// Sets the demands of the computation's instructions that have any. Those of a sort hold for each
// of its results.
void FindDemands(const Computation& computation, Arena& arena,
                 InstructionMap<const Demands*>& demands);

// Lowers a `select` that masks an array in memory with zeros, if nothing else reads that array, and
// only a prefix of the result is needed. It then writes just the zeros. Says whether it was that.
bool TryMaskInPlace(Lowerer& lowerer, const Instruction& select, List<NeededPrefix> needed);

// The table of the family "dynamic", which alone links these functions. Without that family every
// element is computed.
struct DemandTable {
  decltype(&FindDemands) find;
  decltype(&WhereTrue) where_true;
  decltype(&EndsWithin) ends_within;
  decltype(&TryMaskInPlace) mask_in_place;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_DEMAND_H_
