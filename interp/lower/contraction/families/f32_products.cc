#include "interp/kernels/families.h"
#include "interp/lower/contraction/gemm_family.h"

namespace picohlo {
namespace {

constexpr GemmFamily kTable = {
    .microkernels = kMicrokernelsFor<ElementType::kF32>,
    .small_gemm = &kF32SmallGemmKernel,
    .matvec = &kF32MatVecKernel,
    .stage = &kF32StageKernel,
    .pack = &kF32PackKernel,
};

}  // namespace

constinit const KernelFamily kF32ProductsKernels = {kContractionRules, "f32_products", &kTable,
                                                    RaiseContractions, RaiseOrder::kEpilogues};

}  // namespace picohlo
