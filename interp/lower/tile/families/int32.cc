#include "interp/kernels/families.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileInt32Kernel, &kTileRareInt32Kernel},
                                &kTileInt32ReduceKernel};
constinit const KernelFamily kInt32Kernels = {{}, "int32", &kTable};

}  // namespace picohlo
