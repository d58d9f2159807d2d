#ifndef PICOHLO_INTERP_LOWER_FUSION_EMIT_LOOP_H_
#define PICOHLO_INTERP_LOWER_FUSION_EMIT_LOOP_H_

#include "interp/lower/fusion/cluster.h"
#include "interp/lower/schedule/schedule.h"

namespace picohlo {

struct Loop;

// Adds the step that computes what the stores need of a cluster. Every array that is loaded or
// stored has its region by now. With `without_step` it fills that in instead: see
// Bytecode::Assemble().
void EmitLoop(Schedule& schedule, const Cluster& cluster, List<Store> stores,
              Loop* without_step = nullptr);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_FUSION_EMIT_LOOP_H_
