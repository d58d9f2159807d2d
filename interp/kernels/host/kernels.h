// Steps that hand arrays to the caller's functions.
#ifndef PICOHLO_INTERP_KERNELS_HOST_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_HOST_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "interp/api/custom_call.h"
#include "interp/runtime/frame.h"

namespace picohlo {

// The arrays of a value, without its tokens.
struct HostArrays {
  ImageList<ImageShape> shapes;
  ImageList<Address> addresses;
};
extern const StepKernel<HostArrays> kInfeedKernel;
extern const StepKernel<HostArrays> kOutfeedKernel;

struct CustomCallParams {
  // The scratch starts with the lists of pointers that the function is given.
  static constexpr int64_t PointerBytes(int64_t array_count) {
    return RoundUp(array_count * 8, 16);
  }

  // The number of the call, for Frame::custom_call().
  int call = 0;
  Padding<4> padding;
  ImageList<Address> operands;
  ImageList<Address> results;
  Address scratch;
};
extern const StepKernel<CustomCallParams> kCustomCallKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_HOST_KERNELS_H_
