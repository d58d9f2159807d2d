#include "interp/lower/contraction/gemm_family.h"
#include "interp/lower/schedule/kernel_family.h"

namespace picohlo {
namespace {

constexpr GemmFamily kTable = {
    .microkernels = kMicrokernelsFor<ElementType::kF64>,
    .small_gemm = &kF64SmallGemmKernel,
    .matvec = &kF64MatVecKernel,
    .stage = &kF64StageKernel,
    .pack = &kF64PackKernel,
};

}  // namespace

constinit const KernelFamily kF64ProductsKernels = {kF64ProductsFamily, kContractionRules, &kTable,
                                                    RaiseContractions, RaiseOrder::kEpilogues};

}  // namespace picohlo
