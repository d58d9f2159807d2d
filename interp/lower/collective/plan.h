#ifndef PICOHLO_INTERP_LOWER_COLLECTIVE_PLAN_H_
#define PICOHLO_INTERP_LOWER_COLLECTIVE_PLAN_H_

#include "hlo/ir/module.h"
#include "interp/kernels/collective/exchange.h"

namespace picohlo::collective {

// Plans the groups of a verified collective, which must fit the module's num_partitions. The
// verifier cannot ask that: a module may be told its partitions later. `groups` is set to a view of
// the instruction's.
StatusOr<Plan> PlanGroups(const Instruction& op, const Arena& arena, Dims& groups);

// Gives `plan` with the sizes for an operand of this static shape.
Plan ForOperand(Plan plan, const Instruction& op, Shape operand);

}  // namespace picohlo::collective

#endif  // PICOHLO_INTERP_LOWER_COLLECTIVE_PLAN_H_
