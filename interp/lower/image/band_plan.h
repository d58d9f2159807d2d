// Decides which layers of a `layer-group` run together, and sizes their bands.
#ifndef PICOHLO_INTERP_LOWER_IMAGE_BAND_PLAN_H_
#define PICOHLO_INTERP_LOWER_IMAGE_BAND_PLAN_H_

#include <cstdint>

#include "hlo/base/list.h"
#include "interp/kernels/image/layer_group.h"
#include "interp/lower/lowering.h"

namespace picohlo {

enum class LayerKind : uint8_t { kDirect, kWinograd, kDepthwise, kPool };

struct PlannedLayer {
  // It gives the dimensions of the input and the result as images, lines, pixels and channels.
  Dims order() const;

  const Instruction* op = nullptr;
  // This is the `fusion` between it and the next layer, if there is one.
  const Instruction* activation = nullptr;
  LayerKind kind = LayerKind::kDirect;
  bool channels_are_last = true;
  bool has_residual = false;
  LineWindow window;
  int64_t lines = 1;
  int64_t pixels = 1;
  int64_t channels = 1;
  int64_t multiply_adds = 0;
  // A task holds at most this many lines of its result.
  int64_t held_lines = 0;
};

struct BandPlan {
  int64_t multiply_adds() const;

  InlineVector<PlannedLayer, LayerGroup::kMaxLayers> layers;
  int64_t band_lines = 1;
};

// Plans the most layers from the convolution `first` on that are worth running as one step, and
// says whether they are two or more. They and their activations are consecutive instructions.
bool PlanBands(Lowering& lowering, const Instruction& first, BandPlan& plan);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_IMAGE_BAND_PLAN_H_
