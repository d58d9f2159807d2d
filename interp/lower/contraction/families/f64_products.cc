#include "interp/kernels/families.h"
#include "interp/lower/contraction/gemm_family.h"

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

constinit const KernelFamily kF64ProductsKernels = {kContractionRules, "f64_products", &kTable,
                                                    RaiseContractions, RaiseOrder::kEpilogues};

}  // namespace picohlo
