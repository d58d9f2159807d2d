#include "interp/kernels/families.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileF32MathKernel}};
constinit const KernelFamily kF32MathKernels = {{}, "f32_math", &kTable};

}  // namespace picohlo
