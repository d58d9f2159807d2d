// Raises a dot or convolution and the epilogue after it to a `fused-contraction`.
#ifndef PICOHLO_PASSES_RAISING_EPILOGUES_H_
#define PICOHLO_PASSES_RAISING_EPILOGUES_H_

#include "passes/pass.h"

namespace picohlo {

// Says whether to fuse this dot or convolution at all. If so, it gives the dimensions of the result
// that the kernel takes as its output channels, along which a scale or a bias may vary.
using ChannelFinder = bool (*)(const Instruction& contraction, DimVector& channels);

// hlo/analysis/epilogue.h says what an epilogue is. An op that two contractions could take goes to
// the earlier one.
StatusOr<bool> RaiseEpiloguesWith(Module& module, ChannelFinder find_channels);

// It takes the channels to be a convolution's features, or the free dimensions of a dot's right
// operand.
StatusOr<bool> RaiseEpilogues(Module& module);

inline constexpr Pass kEpilogueRaising = MakePass<RaiseEpilogues>(
    "raise-epilogues", "Fuses a dot or convolution with its scale, bias, residuals and bounds");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_RAISING_EPILOGUES_H_
