#include "interp/kernels/tile/register_chain.h"
#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileF32ArithmeticKernel, &kTileF32RareArithmeticKernel},
                                &kTileF32ReduceKernel,
                                &kRegisterChainKernel};
constinit const KernelFamily kF32Kernels = {kF32Family, {}, &kTable};

}  // namespace picohlo
