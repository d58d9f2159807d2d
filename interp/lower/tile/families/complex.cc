#include "interp/kernels/families.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

constexpr TileKernels kTable = {.elementwise = {&kTileComplexKernel},
                                .with_c_library = &kTileComplexKernel};
constinit const KernelFamily kComplexKernels = {{}, "complex", &kTable};

}  // namespace picohlo
