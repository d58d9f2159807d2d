// Finds the layers that are worth running as a chain, and sizes their bands.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_RULES_CHAIN_PLAN_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_RULES_CHAIN_PLAN_H_

#include <cstdint>

#include "hlo/base/list.h"
#include "interp/kernels/image/chain.h"
#include "interp/kernels/image/rules/activation.h"
#include "interp/lower/lowering.h"

namespace picohlo {

enum class LayerKind : uint8_t { kDirect, kWinograd, kDepthwise, kPool };

struct PlannedLayer {
  // The dimensions of its input and result as images, lines, pixels and channels.
  Dims order() const;

  const Instruction* op = nullptr;
  // The end of its longest epilogue.
  const Instruction* last = nullptr;
  LayerKind kind = LayerKind::kDirect;
  bool channels_are_last = true;
  bool has_residual = false;
  LineWindow window;
  int64_t lines = 1;
  int64_t pixels = 1;
  int64_t channels = 1;
  int64_t multiply_adds = 0;
  // The most lines of its result that a task holds.
  int64_t held_lines = 0;
};

struct ChainPlan {
  int64_t multiply_adds() const;

  InlineVector<PlannedLayer, LayerChain::kMaxLayers> layers;
  int64_t band_lines = 1;
};

// Claims the longest chain that starts at a convolution, and gives its end. Null if there is none.
const Instruction* ClaimChain(Lowering& lowering, const Instruction& first);

// The chain that ClaimChain() ended at `last`.
Status PlanClaimedChain(Lowering& lowering, const Instruction& first, const Instruction& last,
                        ChainPlan& plan);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_RULES_CHAIN_PLAN_H_
