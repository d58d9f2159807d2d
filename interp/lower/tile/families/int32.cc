#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileInt32Kernel, &kTileRareInt32Kernel},
                                &kTileInt32ReduceKernel};
constinit const KernelFamily kInt32Kernels = {kInt32Family, {}, &kTable};

}  // namespace picohlo
