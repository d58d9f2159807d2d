#include "interp/kernels/image/kernels.h"

namespace picohlo {

PICOHLO_DEFINE_PER_ISA(kSlidingDepthwiseKernel, RunSlidingDepthwise);
PICOHLO_DEFINE_PER_ISA(kSlidingDepthwiseBandKernel, RunSlidingDepthwiseBand);
PICOHLO_DEFINE_PER_ISA(kPoolKernel, RunPool);
PICOHLO_DEFINE_PER_ISA(kPoolBandKernel, RunPoolBand);
PICOHLO_DEFINE_PER_ISA(kPoolGradientKernel, RunPoolGradient);

}  // namespace picohlo
