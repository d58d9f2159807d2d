// Layers that run together, a band of lines at a time, so that the images between them are never
// whole and stay in the cache.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_LAYER_GROUP_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_LAYER_GROUP_H_

#include <cstddef>

#include "interp/kernels/contraction/kernels.h"
#include "interp/kernels/loop/loop.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"

namespace picohlo {

// It says which lines of its input the lines of a layer's result read.
struct LineWindow {
  // These give the first line that `line` reads, and the end of those that the lines before it
  // read.
  ptrdiff_t First(ptrdiff_t line) const { return line * stride - pad_low; }
  ptrdiff_t End(ptrdiff_t line) const { return First(line - 1) + span; }

  Word span = 1;
  Word stride = 1;
  Word pad_low = 0;
  // The layer makes whole runs of this many lines.
  Word granule = 1;
};

struct Layer {
  KernelRef<BandKernel> run;
  ImageRef<void> parameters;
  LineWindow window;
  // These are the sizes of one image of the result.
  Word lines = 1;
  Word line_elements = 1;
  // The last layer has none of the rest. Each task has `held_elements` of `held`.
  Address held;
  Word held_elements = 0;
  // If there is one, it is the bytecode of a tile of one row. It reads and overwrites the new
  // lines, which a slot names by an address in no space.
  ImageRef<Loop> activation;
  Padding<4> padding;
};

// Tasks share out the lines of the last layer. Each makes for itself all that those need.
struct LayerGroup {
  static constexpr int kMaxLayers = 10;

  ImageList<Layer> layers;
  Word images = 1;
  Prefix needed_images;
  Prefix needed_lines;
  // A band has this many lines of the last layer, which is a multiple of its granule.
  Word band_lines = 1;
  // This has the slots and registers of the activations.
  Address scratch;
  Word bytes_per_task = 0;
  int tasks = 1;
  Padding<4> padding;
};

extern const StepKernel<LayerGroup> kLayerGroupKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_LAYER_GROUP_H_
