#include "interp/kernels/transformer/gelu.h"

namespace picohlo {

PICOHLO_DEFINE_PER_ISA(kGeluKernel, RunGelu);

}  // namespace picohlo
