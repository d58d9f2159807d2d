#include "interp/kernels/families.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileF32RareMathKernel}};
constinit const KernelFamily kF32RareMathKernels = {{}, "f32_rare_math", &kTable};

}  // namespace picohlo
