#include "interp/kernels/families.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileSelect64Kernel, &kTileInt64Kernel}, &kTileInt64ReduceKernel};
constinit const KernelFamily kInt64Kernels = {{}, "int64", &kTable};

}  // namespace picohlo
