// Kernels that make f32 images a line at a time. Channels are adjacent, and strides count elements.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_COMPUTE_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_COMPUTE_KERNELS_H_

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
  ptrdiff_t input_size = 1;
  ptrdiff_t output_size = 1;
  ptrdiff_t taps = 1;
  ptrdiff_t stride = 1;
  ptrdiff_t pad_low = 0;
  ptrdiff_t in_stride = 0;
  ptrdiff_t out_stride = 0;
  Prefix needed;
};

struct ImageWindow {
  // Strides in the input and the output.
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

  ProductOperands operands;
  ImageWindow window;
  bool turned = false;
};

enum class Pooling : uint8_t { kMaximum, kMinimum, kSum };

// Padding is left out. A sum starts from `initial` and runs in row-major order.
struct Pool {
  Address in;
  Address out;
  ImageWindow window;
  ptrdiff_t channels = 1;
  Pooling pooling = Pooling::kMaximum;
  float initial = 0;
  int tasks = 1;
};

// Adds each element of `pool.out`, which it only reads, to the place in `result` of its window's
// first maximum or minimum. `result` lies as `pool.in` does, densely, and starts as `pool.initial`.
struct PoolGradient {
  Pool pool;
  Address result;
};

// Each takes the parameters that it is named after.
PICOHLO_DECLARE_PER_ISA(void RunSlidingDepthwise(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunPool(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunPoolGradient(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunSlidingDepthwiseBand(const void* params, const Frame& frame,
                                                     const LineBand& band))
PICOHLO_DECLARE_PER_ISA(void RunPoolBand(const void* params, const Frame& frame,
                                         const LineBand& band))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_COMPUTE_KERNELS_H_
