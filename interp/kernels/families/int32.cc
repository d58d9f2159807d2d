#include "interp/kernels/families.h"
#include "interp/kernels/tile/scalar/scalar_ops.h"
#include "interp/kernels/tile/tables.h"
#include "interp/kernels/tile/vector/vector_ops.h"

namespace picohlo {
namespace {

TileOp Elementwise(Isa isa, const ElementwiseSpec& spec) {
  const TileOp vector = PICOHLO_FOR_ISA(isa, VectorIntegerOp)(spec);
  return vector.function != nullptr ? vector : scalar::Int32Op(spec);
}

TileOp RowReduce(Isa isa, Opcode opcode, ElementType type) {
  return PICOHLO_FOR_ISA(isa, VectorIntegerReduce)(opcode, type);
}

constexpr ArithmeticTable kTable = {Elementwise, RowReduce};

}  // namespace

constinit const KernelFamily kInt32Kernels = {{}, "int32", &kTable};

}  // namespace picohlo
