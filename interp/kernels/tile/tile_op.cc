#include "interp/kernels/tile/tile_op.h"

#include "interp/kernels/tile/scalar/scalar_ops.h"
#include "interp/kernels/tile/vector/vector_ops.h"

namespace picohlo {
namespace {

bool IsArrayType(ElementType type) { return Info(type).kind != TypeKind::kNone; }
bool IsNarrow(ElementType type) { return IsArrayType(type) && BitWidth(type) < 32; }

// The arithmetic of pred is logic.
Opcode OpcodeFor(Opcode opcode, ElementType type) {
  if (type != ElementType::kPred) return opcode;
  if (opcode == Opcode::kAdd || opcode == Opcode::kMaximum) return Opcode::kOr;
  if (opcode == Opcode::kMultiply || opcode == Opcode::kMinimum) return Opcode::kAnd;
  return opcode;
}

TileOp Either(TileOp vector, TileOp scalar) { return vector.function != nullptr ? vector : scalar; }

}  // namespace

TileOp SelectElementwise(Isa isa, const ElementwiseSpec& spec) {
  if (!IsArrayType(spec.type) || !Info(spec.opcode).Accepts(spec.type)) return {};
  ElementwiseSpec op = spec;
  op.opcode = OpcodeFor(spec.opcode, spec.type);
  // A select only moves bits.
  if (op.opcode == Opcode::kSelect && BitWidth(op.type) == 64) op.type = ElementType::kF64;
  if (IsComplex(op.type)) return scalar::ComplexOp(op);
  if (IsFloat(op.type)) return Either(PICOHLO_FOR_ISA(isa, VectorFloatOp)(op), scalar::FloatOp(op));
  if (BitWidth(op.type) == 64) return scalar::IntegerOp(op);
  return Either(PICOHLO_FOR_ISA(isa, VectorIntegerOp)(op), scalar::IntegerOp(op));
}

TileOp SelectRound(Isa isa, ElementType type) {
  if (!IsNarrow(type) || type == ElementType::kPred) return {};
  return SelectConvert(isa, ComputeType(type), type);
}

TileOp SelectConvert(Isa isa, ElementType from, ElementType to) {
  if (!IsArrayType(from) || !IsArrayType(to)) return {};
  return Either(PICOHLO_FOR_ISA(isa, VectorConvert)(from, to), scalar::Convert(from, to));
}

TileOp SelectWiden(Isa isa, ElementType type) {
  if (!IsNarrow(type)) return {};
  return Either(PICOHLO_FOR_ISA(isa, VectorWiden)(type), scalar::Widen(type));
}

TileOp SelectNarrow(Isa isa, ElementType type) {
  if (!IsNarrow(type)) return {};
  return Either(PICOHLO_FOR_ISA(isa, VectorNarrow)(type), scalar::Narrow(type));
}

TileOp SelectCopy(Isa isa, int width) { return PICOHLO_FOR_ISA(isa, VectorCopy)(width); }

TileOp SelectIota(Isa isa, ElementType type) { return PICOHLO_FOR_ISA(isa, VectorIota)(type); }

TileOp SelectRowReduce(Isa isa, Opcode opcode, ElementType type) {
  opcode = OpcodeFor(opcode, type);
  return Either(PICOHLO_FOR_ISA(isa, VectorRowReduce)(opcode, type),
                scalar::RowReduce(opcode, type));
}

}  // namespace picohlo
