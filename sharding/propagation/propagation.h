#ifndef PICOHLO_SHARDING_PROPAGATION_PROPAGATION_H_
#define PICOHLO_SHARDING_PROPAGATION_PROPAGATION_H_

#include "passes/pass.h"

namespace picohlo {

// Gives a sharding to every instruction of the entry, and of what its control flow runs, for the
// module's `num_partitions`. Annotations stay as they are, but for their `unspecified_dims`.
StatusOr<bool> PropagateShardings(Module& module);

inline constexpr Pass kShardingPropagation = MakePass<PropagateShardings>(
    "propagate-shardings", "Gives every instruction a sharding, from the few that have one");

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_PROPAGATION_PROPAGATION_H_
