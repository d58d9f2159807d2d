#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileF32MathKernel}};
constinit const KernelFamily kF32MathKernels = {kF32MathFamily, {}, &kTable};

}  // namespace picohlo
