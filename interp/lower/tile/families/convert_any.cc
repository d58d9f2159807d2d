#include "interp/kernels/families.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileConvertAnyKernel}};
constinit const KernelFamily kConvertAnyKernels = {{}, "convert_any", &kTable};

}  // namespace picohlo
