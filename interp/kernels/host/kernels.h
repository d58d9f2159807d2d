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
  List<Shape> shapes;
  Address* addresses = nullptr;
};

void RunInfeed(const HostArrays& arrays, Frame& frame);
void RunOutfeed(const HostArrays& arrays, Frame& frame);

struct CustomCallParams {
  // The scratch starts with the lists of pointers that the function is given.
  int64_t pointer_bytes() const {
    return RoundUp((int64_t{site.operands.size()} + site.results.size()) * int64_t{sizeof(void*)},
                   16);
  }

  CustomCall function;
  CustomCallSite site;
  const Address* operands = nullptr;
  const Address* results = nullptr;
  // What the function asked for.
  size_t scratch_bytes = 0;
  Address scratch;
};

void RunCustomCall(const CustomCallParams& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_HOST_KERNELS_H_
