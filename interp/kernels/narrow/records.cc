#include "interp/kernels/narrow/kernels.h"

namespace picohlo {

PICOHLO_DEFINE_PER_ISA(kPackedMatVecKernel, RunPackedMatVec);
PICOHLO_DEFINE_PER_ISA(kUnpackKernel, UnpackPanels);

}  // namespace picohlo
