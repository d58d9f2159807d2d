#include "interp/kernels/families.h"
#include "interp/kernels/tile/scalar/scalar_ops.h"
#include "interp/kernels/tile/tables.h"
#include "interp/kernels/tile/vector/vector_ops.h"

namespace picohlo {
namespace {

TileOp Elementwise(Isa isa, const ElementwiseSpec& spec) {
  return spec.opcode == Opcode::kSelect ? PICOHLO_FOR_ISA(isa, VectorSelect64)()
                                        : scalar::Int64Op(spec);
}

TileOp RowReduce(Isa /*isa*/, Opcode opcode, ElementType type) {
  return scalar::RowReduce(opcode, type);
}

constexpr ArithmeticTable kTable = {Elementwise, RowReduce};

}  // namespace

constinit const KernelFamily kInt64Kernels = {{}, "int64", &kTable};

}  // namespace picohlo
