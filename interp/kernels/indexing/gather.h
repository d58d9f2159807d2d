#ifndef PICOHLO_INTERP_KERNELS_INDEXING_GATHER_H_
#define PICOHLO_INTERP_KERNELS_INDEXING_GATHER_H_

#include "interp/kernels/indexing/index_walk.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct GatherParams {
  IndexWalk walk;
  int width = 0;
  int tasks = 1;
  Address operand;
  Address result;
};

// Copies windows of the operand, whose starts are clamped, to the result.
extern const StepKernel<GatherParams> kGatherKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_INDEXING_GATHER_H_
