// The generators as steps.
#ifndef PICOHLO_INTERP_KERNELS_RANDOM_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_RANDOM_KERNELS_H_

#include <cstdint>

#include "hlo/base/list.h"
#include "interp/kernels/random/generators.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct RandomBitsParams {
  decltype(&PhiloxBits) generate = nullptr;
  int state_words = 0;
  ElementType type = ElementType::kInvalid;
  Dims dims;
  Address state;
  Address new_state;
  Address output;
};
void RunRandomBits(const RandomBitsParams& params, Frame& frame);

struct RngParams {
  decltype(&RngUniform) draw = nullptr;
  ElementType type = ElementType::kInvalid;
  int64_t count = 0;
  // The bounds, or the mean and the deviation.
  Address first;
  Address second;
  Address output;
};
void RunRng(const RngParams& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_RANDOM_KERNELS_H_
