#ifndef PICOHLO_PASSES_UNRANKED_SPECIALIZATION_H_
#define PICOHLO_PASSES_UNRANKED_SPECIALIZATION_H_

#include "passes/pass.h"

namespace picohlo {

struct RankSpecializationOptions {
  // The highest rank of the minimum broadcast shapes that a run may have: 1 to kMaxRank.
  int max_target_rank = 8;
};

// Replaces each fusion that ClusterUnrankedOps() made with RankDispatch custom calls, whose
// computations are ranked. Results that depend on the same operands share one, so no operands need
// broadcast but those that meet in an op. docs/unranked.md lists the cases.
StatusOr<bool> SpecializeRanks(Module& module, const RankSpecializationOptions& options = {});

// With null, the default options.
constexpr Pass RankSpecializationPass(const RankSpecializationOptions* options = nullptr) {
  return {"rank-specialization", "Turns clusters of unranked ops into dispatches to ranked ones",
          [](Module& module, const void* given) {
            return given != nullptr
                       ? SpecializeRanks(module,
                                         *static_cast<const RankSpecializationOptions*>(given))
                       : SpecializeRanks(module);
          },
          options};
}

}  // namespace picohlo

#endif  // PICOHLO_PASSES_UNRANKED_SPECIALIZATION_H_
