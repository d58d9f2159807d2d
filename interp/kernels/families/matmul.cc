#include "interp/kernels/contraction/rules/products.h"
#include "interp/kernels/families.h"

namespace picohlo {
namespace {

constexpr MatmulTable kTable = {LowerMatmul};

}  // namespace

constinit const KernelFamily kMatmulKernels = {{}, "matmul", &kTable};

}  // namespace picohlo
