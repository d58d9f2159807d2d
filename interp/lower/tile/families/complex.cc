#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {.elementwise = {&kTileComplexKernel},
                                .with_c_library = &kTileComplexKernel};
constinit const KernelFamily kComplexKernels = {kComplexFamily, {}, &kTable};

}  // namespace picohlo
