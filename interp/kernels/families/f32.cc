#include "interp/kernels/families.h"
#include "interp/kernels/tile/tables.h"
#include "interp/kernels/tile/vector/vector_ops.h"

namespace picohlo {
namespace {

TileOp Elementwise(Isa isa, const ElementwiseSpec& spec) {
  return PICOHLO_FOR_ISA(isa, VectorF32Op)(spec);
}

TileOp RowReduce(Isa isa, Opcode opcode, ElementType /*type*/) {
  return PICOHLO_FOR_ISA(isa, VectorF32Reduce)(opcode);
}

TileFunction ChainHead(Isa isa) { return PICOHLO_FOR_ISA(isa, VectorChain)(); }

constexpr ArithmeticTable kTable = {Elementwise, RowReduce, ChainHead};

}  // namespace

constinit const KernelFamily kF32Kernels = {{}, "f32", &kTable};

}  // namespace picohlo
