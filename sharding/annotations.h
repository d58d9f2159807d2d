// The custom calls by which a module speaks of sharding, and two passes over its annotations.
#ifndef PICOHLO_SHARDING_ANNOTATIONS_H_
#define PICOHLO_SHARDING_ANNOTATIONS_H_

#include <string_view>

#include "passes/pass.h"

namespace picohlo {

// Gives its operand, with the call's sharding.
inline constexpr std::string_view kShardingCall = "Sharding";
// The way into a `shard_map`, where an array is its own shard, and the way out.
inline constexpr std::string_view kFullToShardCall = "SPMDFullToShardShape";
inline constexpr std::string_view kShardToFullCall = "SPMDShardToFullShape";

// Whether it is one of those three.
bool IsShardingCall(const Instruction& op);
// Refuses one whose result cannot be its operand's.
Status CheckShardingCall(const Instruction& op);

// Refuses an annotation that is not for the module's `num_partitions`.
Status CheckShardingsFitPartitions(const Module& module);

// Moves each annotation that inlining or the simplification of tuples would drop, such as a call's,
// to a `Sharding` call of its own.
StatusOr<bool> AnchorShardings(Module& module);

// Removes every annotation and `Sharding` call, so that one device runs the module. A `shard_map`
// over several devices is INVALID_ARGUMENT: it has no meaning until it is partitioned.
StatusOr<bool> RemoveShardings(Module& module);

inline constexpr Pass kAnchorShardings = MakePass<AnchorShardings>(
    "anchor-shardings", "Moves the shardings of calls and tuples to Sharding custom calls");
inline constexpr Pass kRemoveShardings =
    MakePass<RemoveShardings>("remove-shardings", "Drops all sharding annotations");

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_ANNOTATIONS_H_
