#include "interp/kernels/families.h"
#include "interp/lower/contraction/gemm_family.h"
#include "interp/lower/contraction/int8_dot.h"

namespace picohlo {
namespace {

constexpr GemmFamily kTable = {
    .microkernels = kMicrokernelsFor<ElementType::kS32>,
    .matvec = &kIntegerMatVecKernel,
    .stage = &kIntegerStageKernel,
    .pack = &kIntegerPackKernel,
    .choose_int8_dot = ChooseInt8Dot,
};

}  // namespace

constinit const KernelFamily kInt8ProductsKernels = {kContractionRules, "int8_products", &kTable};

}  // namespace picohlo
