#include "interp/kernels/families.h"
#include "interp/lower/contraction/quads.h"
#include "interp/lower/contraction/tables.h"

namespace picohlo {
namespace {

constexpr ProductTypes kTypes = ProductTypes::kInteger;

ProductKernels Kernels(Isa isa) {
  return {
      .gemm = PICOHLO_FOR_ISA(isa, RunGemm<int32_t>),
      .matvec = PICOHLO_FOR_ISA(isa, RunMatVec<kTypes>),
      .stage = PICOHLO_FOR_ISA(isa, RunStage<kTypes>),
      .pack = PICOHLO_FOR_ISA(isa, PackPanels<kTypes>),
      .choose_quads = ChooseQuadKernel,
  };
}

constexpr ProductTable kTable = {Kernels};

}  // namespace

constinit const KernelFamily kInt8ProductsKernels = {kProductRules, "int8_products", &kTable};

}  // namespace picohlo
