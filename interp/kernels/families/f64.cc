#include "interp/kernels/families.h"
#include "interp/kernels/tile/scalar/scalar_ops.h"
#include "interp/kernels/tile/tables.h"
#include "interp/kernels/tile/vector/vector_ops.h"

namespace picohlo {
namespace {

TileOp Elementwise(Isa isa, const ElementwiseSpec& spec) {
  const TileOp vector = PICOHLO_FOR_ISA(isa, VectorF64Op)(spec);
  return vector.function != nullptr ? vector : scalar::F64Op(spec);
}

TileOp RowReduce(Isa isa, Opcode opcode, ElementType /*type*/) {
  return PICOHLO_FOR_ISA(isa, VectorF64Reduce)(opcode);
}

constexpr ArithmeticTable kTable = {Elementwise, RowReduce};

}  // namespace

constinit const KernelFamily kF64Kernels = {{}, "f64", &kTable};

}  // namespace picohlo
