#include "interp/lower/tile/select.h"

#include <bit>

#include "hlo/ir/module.h"

namespace picohlo {
namespace {

bool IsArrayType(ElementType type) { return Info(type).kind != TypeKind::kNone; }
bool IsNarrow(ElementType type) { return IsArrayType(type) && BitWidth(type) < 32; }

// The arithmetic of pred is logic.
TileCode CodeFor(Opcode opcode, ElementType type) {
  if (type == ElementType::kPred) {
    if (opcode == Opcode::kAdd || opcode == Opcode::kMaximum) return TileCode::kOr;
    if (opcode == Opcode::kMultiply || opcode == Opcode::kMinimum) return TileCode::kAnd;
  }
  return TileCodeOf(opcode);
}

// A limit that the element type already meets has no effect, even on its subnormals.
uint8_t PrecisionLimit(int64_t wanted, int own) {
  return wanted >= 0 && wanted < own ? static_cast<uint8_t>(wanted) : UINT8_MAX;
}

// The families that may have an op, commonest first. Each is needed only if those before it
// decline.
using Candidates = List<FamilyKey<TileKernels>>;
constexpr FamilyKey<TileKernels> kF32[] = {kF32Family, kF32MathFamily, kF32RareMathFamily};
constexpr FamilyKey<TileKernels> kF64[] = {kF64Family};
constexpr FamilyKey<TileKernels> kInt32[] = {kInt32Family};
constexpr FamilyKey<TileKernels> kInt64[] = {kInt64Family};
constexpr FamilyKey<TileKernels> kComplex[] = {kComplexFamily};
constexpr FamilyKey<TileKernels> kConversions[] = {kConvertFamily, kConvertAnyFamily};

Candidates ArithmeticOf(ElementType type) {
  if (IsComplex(type)) return kComplex;
  if (type == ElementType::kF64) return kF64;
  if (IsFloat(type)) return kF32;
  return BitWidth(type) == 64 ? Candidates(kInt64) : kInt32;
}

TileChoice Select(Schedule& schedule, Candidates families, TileVariant variant,
                  bool reduces = false) {
  const auto number = std::bit_cast<uint32_t>(variant);
  for (const FamilyKey<TileKernels> family : families) {
    const auto* table = schedule.RequireFamily(family);
    if (table == nullptr || (reduces && table->row_reduce == nullptr)) break;
    for (const Kernel* kernel :
         reduces ? List<const Kernel*>(&table->row_reduce, 1) : table->elementwise) {
      // Every instruction set has the same variants, and this host may not run the target's code.
      if (kernel == nullptr || kernel->find(Isa::kPortable, number) == nullptr) continue;
      return {kernel,
              number,
              {Info(variant.type).bits, static_cast<uint8_t>(variant.relation)},
              kernel == table->with_c_library};
    }
  }
  return {};
}

TileChoice SelectConversion(Schedule& schedule, TileCode code, ElementType from, ElementType to) {
  if (!(code == TileCode::kConvert ? IsArrayType(from) && IsArrayType(to) : IsNarrow(to)))
    return {};
  TileChoice choice = Select(schedule, kConversions, {code, from, to});
  choice.immediate[0] = Info(to).bits;
  choice.immediate[1] = static_cast<uint8_t>(ComputeType(from));
  choice.immediate[2] = static_cast<uint8_t>(to);
  return choice;
}

}  // namespace

TileOp TileChoice::Import(ImageWriter& image) const {
  TileOp imported = op();
  if (kernel != nullptr) imported.function = image.Import<TileFunction>(*kernel, variant);
  return imported;
}

TileCode TileCodeOf(Opcode opcode) {
#define PICOHLO_OPCODE(code) Opcode::code,
  static constexpr Opcode kOpcodes[] = {PICOHLO_ELEMENTWISE_TILE_CODES(PICOHLO_OPCODE)};
#undef PICOHLO_OPCODE
  const int code = List<Opcode>(kOpcodes).IndexOf(opcode);
  return code >= 0 ? static_cast<TileCode>(code) : TileCode::kNone;
}

ElementwiseSpec ElementwiseSpec::Of(Opcode opcode, ElementType type, const Instruction* source) {
  ElementwiseSpec spec = {opcode, type};
  if (opcode == Opcode::kCompare) {
    spec.direction = source->Get(attr::kDirection);
    spec.order = source->Get(attr::kComparisonOrder);
  } else if (opcode == Opcode::kReducePrecision) {
    spec.exponent_bits = source->Get(attr::kExponentBits);
    spec.mantissa_bits = source->Get(attr::kMantissaBits);
  }
  return spec;
}

#define PICOHLO_IS_SAME(name) static_cast<Relation>(Comparison::name) == Relation::name
static_assert(PICOHLO_IS_SAME(kEq) && PICOHLO_IS_SAME(kNe) && PICOHLO_IS_SAME(kGe) &&
              PICOHLO_IS_SAME(kGt) && PICOHLO_IS_SAME(kLe) && PICOHLO_IS_SAME(kLt));
#undef PICOHLO_IS_SAME

TileChoice SelectElementwise(Schedule& schedule, const ElementwiseSpec& spec) {
  if (!IsArrayType(spec.type) || !Info(spec.opcode).Accepts(spec.type)) return {};
  TileVariant variant = {CodeFor(spec.opcode, spec.type), spec.type, ElementType::kInvalid,
                         static_cast<Relation>(spec.direction)};
  if (spec.opcode == Opcode::kCompare && spec.order == ComparisonOrder::kTotal &&
      IsFloat(spec.type)) {
    variant.code = TileCode::kCompareTotally;
  }
  // A select only moves bits.
  if (spec.opcode == Opcode::kSelect && spec.type == ElementType::kC64) {
    variant.type = ElementType::kS64;
  }
  TileChoice choice = Select(schedule, ArithmeticOf(variant.type), variant);
  if (spec.opcode == Opcode::kReducePrecision) {
    choice.immediate[1] = PrecisionLimit(spec.exponent_bits, Info(spec.type).exponent_bits);
    choice.immediate[2] = PrecisionLimit(spec.mantissa_bits, Info(spec.type).mantissa_bits);
  }
  return choice;
}

TileChoice SelectRound(Schedule& schedule, ElementType type) {
  if (!IsNarrow(type) || type == ElementType::kPred) return {};
  return SelectConvert(schedule, ComputeType(type), type);
}

TileChoice SelectConvert(Schedule& schedule, ElementType from, ElementType to) {
  return SelectConversion(schedule, TileCode::kConvert, from, to);
}

TileChoice SelectWiden(Schedule& schedule, ElementType type) {
  return SelectConversion(schedule, TileCode::kWiden, type, type);
}

TileChoice SelectNarrow(Schedule& schedule, ElementType type) {
  return SelectConversion(schedule, TileCode::kNarrow, type, type);
}

TileChoice SelectRowReduce(Schedule& schedule, Opcode opcode, ElementType type) {
  if (!IsArrayType(type) || (IsNarrow(type) && type != ElementType::kPred)) return {};
  return Select(schedule, ArithmeticOf(type), {CodeFor(opcode, type), type}, /*reduces=*/true);
}

TileChoice SelectRegisterChain(Schedule& schedule) {
  const auto* table = schedule.FindFamily(kF32Family);
  return {table != nullptr && schedule.isa() != Isa::kPortable ? table->register_chain : nullptr};
}

}  // namespace picohlo
