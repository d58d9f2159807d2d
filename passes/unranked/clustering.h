#ifndef PICOHLO_PASSES_UNRANKED_CLUSTERING_H_
#define PICOHLO_PASSES_UNRANKED_CLUSTERING_H_

#include "passes/pass.h"

namespace picohlo {

// Gathers the elementwise ops that have an unranked or unbounded operand, with their scalar
// constants, into `fusion`s. Ops are together if one uses the other or they share such an operand,
// unless that would make a cycle or pass the limits of hlo/types/broadcast.h. Each fusion gives a
// tuple of the values that are used outside it. It looks only at the entry, so it follows inlining.
StatusOr<bool> ClusterUnrankedOps(Module& module);

inline constexpr Pass kRankClustering = MakePass<ClusterUnrankedOps>(
    "rank-clustering", "Gathers elementwise ops on unranked arrays into fusions");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_UNRANKED_CLUSTERING_H_
