#ifndef PICOHLO_PASSES_FEED_FORWARD_SPLITTING_H_
#define PICOHLO_PASSES_FEED_FORWARD_SPLITTING_H_

#include "passes/pass.h"

namespace picohlo {

// Takes dense layers that widen, any elementwise ops, and a dense layer that narrows again. It
// computes a band of the hidden units at a time and adds up what each band gives, so the hidden
// activation is never whole and stays in the cache. Each weight is still read once.
StatusOr<bool> SplitFeedForward(Module& module);

inline constexpr Pass kFeedForwardSplitting = MakePass<SplitFeedForward>(
    "split-feed-forward", "Computes wide hidden layers a band of units at a time");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_FEED_FORWARD_SPLITTING_H_
