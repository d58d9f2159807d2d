#include "interp/kernels/families.h"
#include "interp/lower/contraction/tables.h"

namespace picohlo {
namespace {

constexpr ProductTypes kTypes = ProductTypes::kF32;

ProductKernels Kernels(Isa isa) {
  return {
      .gemm = PICOHLO_FOR_ISA(isa, RunGemm<float>),
      .tiny_gemm = PICOHLO_FOR_ISA(isa, RunTinyGemm<float>),
      .matvec = PICOHLO_FOR_ISA(isa, RunMatVec<kTypes>),
      .stage = PICOHLO_FOR_ISA(isa, RunStage<kTypes>),
      .pack = PICOHLO_FOR_ISA(isa, PackPanels<kTypes>),
  };
}

constexpr ProductTable kTable = {Kernels};

}  // namespace

constinit const KernelFamily kF32ProductsKernels = {kProductRules, "f32_products", &kTable};

}  // namespace picohlo
