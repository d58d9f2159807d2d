// Between the caller's arrays, which are dense at their actual sizes, and arrays at their bounds.
#ifndef PICOHLO_INTERP_KERNELS_DYNAMIC_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_DYNAMIC_KERNELS_H_

#include <string_view>

#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"

namespace picohlo {

struct ResizeParams {
  // Its dimensions are the bounds.
  Shape shape;
  Address from;
  Address to;
  // An s32 for each dimension.
  const Address* sizes = nullptr;
  // Of PadToStatic: the input that it reads. Of SliceToDynamic: the outputs that it gives.
  List<int> arguments;
  // For PadToStatic: false if nothing reads the padding.
  bool clears_padding = true;
};

// Writes the sizes, which the program has checked, and zeros for padding that is read.
void RunPadToStatic(const ResizeParams& params, Frame& frame);
// Fails, before it copies anything, on a size that the shape does not admit.
void RunSliceToDynamic(const ResizeParams& params, Frame& frame);

// In each of `runs` runs of `run_bytes`, clears the parts that are needed but not kept.
struct ClearPadding {
  Address array;
  size_t runs = 0;
  size_t run_bytes = 0;
  Prefix kept;
  Prefix needed;
};
void RunClearPadding(const ClearPadding& clear, Frame& frame);

struct AssertParams {
  // The pred, and then the s32 numbers of the message.
  List<Address> operands;
  std::string_view message;
};

void RunAssertSizes(const AssertParams& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_DYNAMIC_KERNELS_H_
