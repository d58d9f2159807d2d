#include "interp/kernels/families.h"
#include "interp/lower/contraction/gemm_family.h"
#include "interp/lower/contraction/narrow_panels.h"

namespace picohlo {
namespace {

constexpr GemmFamily kTable = {
    .matvec = &kNarrowMatVecKernel,
    .stage = &kNarrowStageKernel,
    .round_sums = &kRoundSumsKernel,
    .pack = &kNarrowPackKernel,
    .pack_narrow = PackNarrowPanels,
};

}  // namespace

constinit const KernelFamily kNarrowProductsKernels = {kContractionRules, "narrow_products",
                                                       &kTable};

}  // namespace picohlo
