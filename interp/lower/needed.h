// Which parts of a value are needed at run-time sizes. interp/lower/dynamic/demand.h explains it.
#ifndef PICOHLO_INTERP_LOWER_NEEDED_H_
#define PICOHLO_INTERP_LOWER_NEEDED_H_

#include <cstdint>

#include "hlo/clone/instruction_map.h"
#include "hlo/ir/module.h"

namespace picohlo {

class Lowering;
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

// Only that family links these functions. Without it every element is computed.
struct DemandTable {
  void (*find)(const Module&, Arena&, InstructionMap<const Demands*>&);
  Demands (*where_true)(const Instruction* predicate);
  bool (*ends_within)(List<Demand>, Dims, int64_t dimension, const Instruction* size);
  bool (*mask_in_place)(Lowering&, const Instruction& select, List<NeededPrefix>);
};

// The prefixes of a result that are needed. It may emit the steps that compute the sizes.
List<NeededPrefix> NeededOf(Lowering& lowering, const Instruction* value);
// It is false only if nothing needs what lies past the s32[] `size` along that dimension.
bool IsNeededPast(Lowering& lowering, const Instruction* value, int64_t dimension,
                  const Instruction* size);
// If `value` is a select, the prefixes outside which it takes its last operand. `fill` becomes the
// element of that if it is a splat. It may emit the steps that compute the sizes.
List<NeededPrefix> MaskOf(Lowering& lowering, const Instruction* value, Literal& fill);
// The step that `user` will add depends on just this prefix of `value`, which it has yet to read.
void UsesOnly(Lowering& lowering, const Instruction& user, const Instruction* value,
              const NeededPrefix& prefix);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_NEEDED_H_
