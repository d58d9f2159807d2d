// Steps for bounded dimensions. The caller's arrays are dense at their actual sizes, while the
// program's are padded to their bounds.
#ifndef PICOHLO_INTERP_KERNELS_DYNAMIC_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_DYNAMIC_KERNELS_H_

#include <cstdint>

#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"

namespace picohlo {

struct ResizeParams {
  // Its dimensions are the bounds.
  ImageShape shape;
  Address from;
  Address to;
  // The address of the s32 that holds each dimension's actual size.
  ImageList<Address> sizes;
  // The one input that is padded, or the outputs that are cut.
  ImageList<int> arguments;
  // It is false if nothing reads the padding.
  bool clears_padding = true;
  Padding<7> padding;
};
// Writes the sizes, which the program has checked, and zeros for padding that is read.
extern const StepKernel<ResizeParams> kPadToStaticKernel;
// Fails, before it copies anything, on a size that the shape does not admit.
extern const StepKernel<ResizeParams> kSliceToDynamicKernel;

// In each of `runs` runs of `run_bytes`, it clears the parts that are needed but not kept.
struct ClearPadding {
  Address array;
  Word runs;
  Word run_bytes;
  Prefix kept;
  Prefix needed;
};
extern const StepKernel<ClearPadding> kClearPaddingKernel;

struct AssertParams {
  // The first is the pred that must hold, and the others are the s32 numbers of the message.
  ImageList<Address> operands;
  ImageText message;
};
extern const StepKernel<AssertParams> kAssertSizesKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_DYNAMIC_KERNELS_H_
