#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileF32RareMathKernel}};
constinit const KernelFamily kF32RareMathKernels = {kF32RareMathFamily, {}, &kTable};

}  // namespace picohlo
