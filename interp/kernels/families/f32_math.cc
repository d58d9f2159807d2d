#include "interp/kernels/families.h"
#include "interp/kernels/tile/tables.h"
#include "interp/kernels/tile/vector/vector_ops.h"

namespace picohlo {
namespace {

TileOp Elementwise(Isa isa, const ElementwiseSpec& spec) {
  return PICOHLO_FOR_ISA(isa, VectorF32Math)(spec);
}

constexpr ArithmeticTable kTable = {Elementwise};

}  // namespace

constinit const KernelFamily kF32MathKernels = {{}, "f32_math", &kTable};

}  // namespace picohlo
