#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileConvertAnyKernel}};
constinit const KernelFamily kConvertAnyKernels = {kConvertAnyFamily, {}, &kTable};

}  // namespace picohlo
