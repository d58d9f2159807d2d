#include "interp/kernels/families.h"
#include "interp/kernels/tile/register_chain.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileF32ArithmeticKernel, &kTileF32RareArithmeticKernel},
                                &kTileF32ReduceKernel,
                                &kRegisterChainKernel};
constinit const KernelFamily kF32Kernels = {{}, "f32", &kTable};

}  // namespace picohlo
