// Layers that run together, a band of lines at a time, so that the images between them are never
// whole and stay in the cache.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_CHAIN_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_CHAIN_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/list.h"
#include "interp/kernels/contraction/kernels.h"
#include "interp/kernels/tile/tile_op.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"

namespace picohlo {

// Elementwise ops that replace each f32 by a function of it. Slot 0 is the data, slots from 1 are
// registers, and slots from kFirstConstant are the constants.
struct Activation {
  static constexpr int kMaxOps = 10;
  static constexpr int kMaxConstants = 8;
  static constexpr int kFirstConstant = kMaxOps;
  static constexpr ptrdiff_t kRegisterBytes = 2048;

  List<TileOp> ops;
  List<float> constants;
  int registers = 0;
};

// Which lines of its input the lines of a layer's result read.
struct LineWindow {
  // The first line that `line` reads, and the end of those that the lines before it read.
  ptrdiff_t First(ptrdiff_t line) const { return line * stride - pad_low; }
  ptrdiff_t End(ptrdiff_t line) const { return First(line - 1) + span; }

  ptrdiff_t span = 1;
  ptrdiff_t stride = 1;
  ptrdiff_t pad_low = 0;
  // The layer makes whole runs of this many lines.
  ptrdiff_t granule = 1;
};

struct ChainLayer {
  BandKernel run = nullptr;
  ImageRef<void> params;
  LineWindow window;
  // Of one image of the result.
  ptrdiff_t lines = 1;
  ptrdiff_t line_elements = 1;
  // The rest are for all but the last layer. Each task has `held_elements` of `held`.
  Activation activation;
  Address held;
  ptrdiff_t held_elements = 0;
};

// Tasks share out the lines of the last layer. Each makes for itself all that those need.
struct LayerChain {
  static constexpr int kMaxLayers = 10;

  List<ChainLayer> layers;
  ptrdiff_t images = 1;
  Prefix needed_images;
  Prefix needed_lines;
  // Of the last layer, and a multiple of its granule.
  ptrdiff_t band_lines = 1;
  int tasks = 1;
  // For the activations.
  Address registers;
  ptrdiff_t register_bytes_per_task = 0;
};

void RunLayerChain(const LayerChain& chain, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_CHAIN_H_
