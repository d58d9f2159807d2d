#include "interp/lower/contraction/gemm_family.h"
#include "interp/lower/schedule/kernel_family.h"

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

constinit const KernelFamily kF32ProductsKernels = {kF32ProductsFamily, kContractionRules, &kTable,
                                                    RaiseContractions, RaiseOrder::kEpilogues};

}  // namespace picohlo
