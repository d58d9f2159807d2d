#include "interp/kernels/tile/tile_op.h"

#include <string_view>

#include "interp/kernels/tile/chain.h"
#include "interp/kernels/tile/tables.h"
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

// The families that may have an op, commonest first. Each is needed only if those before it
// decline.
using Candidates = List<std::string_view>;
constexpr std::string_view kF32[] = {"f32", "f32_math", "f32_rare_math"};
constexpr std::string_view kF64[] = {"f64"};
constexpr std::string_view kInt32[] = {"int32"};
constexpr std::string_view kInt64[] = {"int64"};
constexpr std::string_view kComplex[] = {"complex"};
constexpr std::string_view kConversions[] = {"convert", "convert_any"};

Candidates ArithmeticOf(ElementType type) {
  if (IsComplex(type)) return kComplex;
  if (type == ElementType::kF64) return kF64;
  if (IsFloat(type)) return kF32;
  return BitWidth(type) == 64 ? Candidates(kInt64) : kInt32;
}

template <typename Table, typename Function, typename... Arguments>
TileOp Select(KernelSource& kernels, Candidates families, Function Table::*function,
              const Arguments&... arguments) {
  for (const std::string_view family : families) {
    const auto* table = static_cast<const Table*>(kernels.RequireFamily(family));
    if (table == nullptr || table->*function == nullptr) break;
    const TileOp op = (table->*function)(kernels.isa(), arguments...);
    if (op.function != nullptr) return op;
  }
  return {};
}

}  // namespace

TileOp SelectElementwise(KernelSource& kernels, const ElementwiseSpec& spec) {
  if (!IsArrayType(spec.type) || !Info(spec.opcode).Accepts(spec.type)) return {};
  ElementwiseSpec op = spec;
  op.opcode = OpcodeFor(spec.opcode, spec.type);
  // A select only moves bits.
  if (op.opcode == Opcode::kSelect && op.type == ElementType::kC64) op.type = ElementType::kS64;
  return Select(kernels, ArithmeticOf(op.type), &ArithmeticTable::elementwise, op);
}

TileFunction chain::SelectHead(KernelSource& kernels) {
  const auto* table = static_cast<const ArithmeticTable*>(kernels.FindFamily(kF32[0]));
  return table != nullptr ? table->chain_head(kernels.isa()) : nullptr;
}

TileOp SelectRound(KernelSource& kernels, ElementType type) {
  if (!IsNarrow(type) || type == ElementType::kPred) return {};
  return SelectConvert(kernels, ComputeType(type), type);
}

TileOp SelectConvert(KernelSource& kernels, ElementType from, ElementType to) {
  if (!IsArrayType(from) || !IsArrayType(to)) return {};
  return Select(kernels, kConversions, &ConversionTable::convert, from, to);
}

TileOp SelectWiden(KernelSource& kernels, ElementType type) {
  return IsNarrow(type) ? Select(kernels, kConversions, &ConversionTable::widen, type) : TileOp();
}

TileOp SelectNarrow(KernelSource& kernels, ElementType type) {
  return IsNarrow(type) ? Select(kernels, kConversions, &ConversionTable::narrow, type) : TileOp();
}

TileOp SelectCopy(Isa isa, int width) { return PICOHLO_FOR_ISA(isa, VectorCopy)(width); }

TileOp SelectIota(Isa isa, ElementType type) { return PICOHLO_FOR_ISA(isa, VectorIota)(type); }

TileOp SelectRowReduce(KernelSource& kernels, Opcode opcode, ElementType type) {
  if (!IsArrayType(type) || (IsNarrow(type) && type != ElementType::kPred)) return {};
  return Select(kernels, ArithmeticOf(type), &ArithmeticTable::row_reduce, OpcodeFor(opcode, type),
                type);
}

}  // namespace picohlo
