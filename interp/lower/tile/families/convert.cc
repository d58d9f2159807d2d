#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {{&kTileConvertKernel}};
constinit const KernelFamily kConvertKernels = {kConvertFamily, {}, &kTable};

}  // namespace picohlo
