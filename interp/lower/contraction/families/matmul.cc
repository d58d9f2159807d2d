#include "interp/kernels/families.h"
#include "interp/lower/contraction/products.h"

namespace picohlo {
namespace {

constexpr MatmulTable kTable = {LowerMatmul};

}  // namespace

constinit const KernelFamily kMatmulKernels = {{}, "matmul", &kTable};

}  // namespace picohlo
