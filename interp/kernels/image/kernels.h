// Kernels that make f32 images a line at a time. Channels are adjacent, and strides count elements.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "interp/kernels/contraction/kernels.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"
#include "interp/simd/isa.h"

namespace picohlo {

// One spatial axis of an undilated window. Each padding is from 0 to `taps` - 1, so that every
// window meets the input.
struct ImageAxis {
  Word input_size = 1;
  Word output_size = 1;
  Word taps = 1;
  Word stride = 1;
  Word pad_low = 0;
  Word in_stride = 0;
  Word out_stride = 0;
  Prefix needed;
};

struct ImageWindow {
  // The strides are those in the input and the output.
  PairLoop images;
  Prefix needed_images;
  ImageAxis lines;
  ImageAxis pixels;
};

// A depthwise convolution with no residual, whose channels are a multiple of kChannels. A panel of
// `b` holds the taps line by line. A sum takes them pixel by pixel, and for each the lines in
// order. In a turned one, lines and pixels change places in all that, and in Takes().
struct SlidingDepthwise {
  static constexpr int kChannels = 8;

  static constexpr bool Takes(int64_t line_taps, int64_t pixel_taps, int64_t pixel_stride) {
    return (pixel_taps == 3 || pixel_taps == 5) &&
           (pixel_stride == 1 ? line_taps == pixel_taps || line_taps == 1
                              : line_taps == pixel_taps && pixel_stride == 2);
  }

  GemmOperands operands;
  ImageWindow window;
  bool turned = false;
  Padding<7> padding;
};

enum class Pooling : uint8_t { kMaximum, kMinimum, kSum };

// Padding is left out. A sum starts from `initial` and runs in row-major order.
struct Pool {
  Address in;
  Address out;
  ImageWindow window;
  Word channels = 1;
  Pooling pooling = Pooling::kMaximum;
  Padding<7> padding;
  float initial = 0;
  int tasks = 1;
};

// Adds each element of `pool.out`, which it only reads, to the place in `result` of its window's
// first maximum or minimum. `result` lies as `pool.in` does, densely, and starts as `pool.initial`.
struct PoolGradient {
  Pool pool;
  Address result;
};

extern const StepKernel<SlidingDepthwise> kSlidingDepthwiseKernel;
extern const StepKernel<Pool> kPoolKernel;
extern const StepKernel<PoolGradient> kPoolGradientKernel;
// These are the BandKernels of the first two, for a layer group.
extern const Kernel kSlidingDepthwiseBandKernel, kPoolBandKernel;

// These are the functions behind those records.
PICOHLO_DECLARE_PER_ISA(void RunSlidingDepthwise(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunPool(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunPoolGradient(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunSlidingDepthwiseBand(const void* params, const Frame& frame,
                                                     const LineBand& band))
PICOHLO_DECLARE_PER_ISA(void RunPoolBand(const void* params, const Frame& frame,
                                         const LineBand& band))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_KERNELS_H_
