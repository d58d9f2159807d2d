#ifndef PICOHLO_INTERP_LOWER_FUSION_EMIT_LOOP_H_
#define PICOHLO_INTERP_LOWER_FUSION_EMIT_LOOP_H_

#include "interp/lower/fusion/cluster.h"
#include "interp/lower/schedule/schedule.h"

namespace picohlo {

// Adds the step that computes what the stores need of a cluster. Every array that is loaded or
// stored has its region by now.
void EmitLoop(Schedule& schedule, const Cluster& cluster, List<Store> stores);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_FUSION_EMIT_LOOP_H_
