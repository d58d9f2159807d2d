#include "interp/kernels/families.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileConvertKernel}};
constinit const KernelFamily kConvertKernels = {{}, "convert", &kTable};

}  // namespace picohlo
