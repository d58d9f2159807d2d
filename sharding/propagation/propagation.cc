#include "sharding/propagation/propagation.h"

#include "sharding/algebra/specificity.h"
#include "sharding/propagation/analysis.h"

namespace picohlo {
namespace {

const Sharding* ShardingOf(const Instruction& op, const spmd::Analysis& analysis,
                           spmd::Mesh& mesh) {
  Arena& arena = op.parent()->arena();
  TempArena temp(arena);
  Vector<const Sharding*> leaves(temp);
  for (const spmd::Slot* slot : analysis.SlotsOf(&op)) {
    const Sharding* found = spmd::ToSharding(mesh, slot->tiling, arena);
    const Sharding* given = op.sharding() != nullptr ? op.sharding()->leaf(leaves.size()) : nullptr;
    // What was written keeps its metadata, and stays maximal, unless more is now known.
    const bool stays = given != nullptr && !IsShardingMoreSpecific(found, given);
    leaves.push_back(stays ? given : found);
  }
  if (leaves.empty()) return Sharding::Replicated();
  return op.shape().is_tuple() ? Sharding::Tuple(arena, leaves) : leaves[0];
}

}  // namespace

StatusOr<bool> PropagateShardings(Module& module) {
  TempArena temp(module.arena());
  spmd::Mesh mesh(temp, module.num_partitions);
  spmd::Analysis analysis(module, mesh);
  const int computations = module.computation_id_limit();
  PICOHLO_RETURN_IF_ERROR(analysis.Run());
  bool changed = module.computation_id_limit() != computations;
  for (const Computation* computation : module.computations()) {
    if (!analysis.Covers(*computation)) continue;
    for (Instruction* op : computation->instructions()) {
      const Sharding* sharding = ShardingOf(*op, analysis, mesh);
      PICOHLO_RETURN_IF_ERROR(temp.status());
      changed |= !SameSharding(sharding, op->sharding());
      op->set_sharding(sharding);
    }
  }
  return changed;
}

}  // namespace picohlo
