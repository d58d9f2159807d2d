#ifndef PICOHLO_INTERP_KERNELS_RANDOM_ROUNDS_H_
#define PICOHLO_INTERP_KERNELS_RANDOM_ROUNDS_H_

#include "interp/runtime/frame.h"
#include "interp/simd/isa.h"

namespace picohlo {

// The step runs ThreeFryRounds() in place on two dense u32 arrays, which have a key for each row.
struct ThreeFryRoundsParams {
  Word rows;
  Word columns;
  int tasks = 1;
  Padding<4> padding;
  Address keys[3];
  Address words[2];
};
extern const StepKernel<ThreeFryRoundsParams> kThreeFryRoundsKernel;

PICOHLO_DECLARE_PER_ISA(void RunThreeFryRounds(const void* params, Frame& frame))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_RANDOM_ROUNDS_H_
