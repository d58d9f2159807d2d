#ifndef PICOHLO_SHARDING_SHARDY_SHARDY_H_
#define PICOHLO_SHARDING_SHARDY_SHARDY_H_

#include "passes/pass.h"

namespace picohlo {

// Turns the Shardy annotations that JAX emits (`xla.sdy.*` frontend attributes and custom calls)
// into plain ones, and so must run before calls are inlined:
//
// - A sharding replaces the instruction's own. One that is wholly open is dropped.
// - A constraint, or a result's sharding, becomes a `Sharding` custom call. Its open dimensions are
//   listed as backend_config="unspecified_dims=[0,1]".
// - A manual computation gets `Sharding` and `SPMDFullToShardShape` calls on each operand, and
//   `Sharding` and `SPMDShardToFullShape` calls on each result. The shardings within it get manual
//   subgroups. A result that is unreduced is summed, and an operand that is gives its whole value
//   to one of the devices and zeros to the rest.
// - A member of a sharding group gets a `Sharding` call with `{unknown shard_as N}`.
// - Propagation barriers, priorities and custom calls' sharding rules are ignored.
StatusOr<bool> ImportShardy(Module& module);

inline constexpr Pass kImportShardy =
    MakePass<ImportShardy>("import-shardy", "Turns Shardy's annotations into plain shardings");

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_SHARDY_SHARDY_H_
