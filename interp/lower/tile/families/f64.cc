#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileF64ArithmeticKernel, &kTileF64MathKernel},
                                &kTileF64ReduceKernel,
                                nullptr,
                                &kTileF64MathKernel};
constinit const KernelFamily kF64Kernels = {kF64Family, {}, &kTable};

}  // namespace picohlo
