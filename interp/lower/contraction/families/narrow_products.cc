#include "interp/kernels/families.h"
#include "interp/lower/contraction/narrow_panels.h"
#include "interp/lower/contraction/tables.h"

namespace picohlo {
namespace {

constexpr ProductTypes kTypes = ProductTypes::kNarrow;

ProductKernels Kernels(Isa isa) {
  return {
      .matvec = PICOHLO_FOR_ISA(isa, RunMatVec<kTypes>),
      .stage = PICOHLO_FOR_ISA(isa, RunStage<kTypes>),
      .round_sums = PICOHLO_FOR_ISA(isa, RunRoundSums),
      .pack = PICOHLO_FOR_ISA(isa, PackPanels<kTypes>),
      .pack_narrow = PackNarrowPanels,
  };
}

constexpr ProductTable kTable = {Kernels};

}  // namespace

constinit const KernelFamily kNarrowProductsKernels = {kProductRules, "narrow_products", &kTable};

}  // namespace picohlo
