#include "interp/lower/tile/select.h"

#include <bit>
#include <string_view>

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

TileChoice Select(KernelSource& kernels, Candidates families, TileVariant variant,
                  bool reduces = false) {
  const auto number = std::bit_cast<uint32_t>(variant);
  for (const std::string_view family : families) {
    const auto* table = static_cast<const TileKernels*>(kernels.RequireFamily(family));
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

TileChoice SelectConversion(KernelSource& kernels, TileCode code, ElementType from,
                            ElementType to) {
  if (!(code == TileCode::kConvert ? IsArrayType(from) && IsArrayType(to) : IsNarrow(to)))
    return {};
  TileChoice choice = Select(kernels, kConversions, {code, from, to});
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

TileChoice SelectElementwise(KernelSource& kernels, const ElementwiseSpec& spec) {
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
  TileChoice choice = Select(kernels, ArithmeticOf(variant.type), variant);
  if (spec.opcode == Opcode::kReducePrecision) {
    choice.immediate[1] = PrecisionLimit(spec.exponent_bits, Info(spec.type).exponent_bits);
    choice.immediate[2] = PrecisionLimit(spec.mantissa_bits, Info(spec.type).mantissa_bits);
  }
  return choice;
}

TileChoice SelectRound(KernelSource& kernels, ElementType type) {
  if (!IsNarrow(type) || type == ElementType::kPred) return {};
  return SelectConvert(kernels, ComputeType(type), type);
}

TileChoice SelectConvert(KernelSource& kernels, ElementType from, ElementType to) {
  return SelectConversion(kernels, TileCode::kConvert, from, to);
}

TileChoice SelectWiden(KernelSource& kernels, ElementType type) {
  return SelectConversion(kernels, TileCode::kWiden, type, type);
}

TileChoice SelectNarrow(KernelSource& kernels, ElementType type) {
  return SelectConversion(kernels, TileCode::kNarrow, type, type);
}

TileChoice SelectRowReduce(KernelSource& kernels, Opcode opcode, ElementType type) {
  if (!IsArrayType(type) || (IsNarrow(type) && type != ElementType::kPred)) return {};
  return Select(kernels, ArithmeticOf(type), {CodeFor(opcode, type), type}, /*reduces=*/true);
}

TileChoice SelectRegisterChain(KernelSource& kernels) {
  const auto* table = static_cast<const TileKernels*>(kernels.FindFamily(kF32[0]));
  return {table != nullptr && kernels.isa() != Isa::kPortable ? table->register_chain : nullptr};
}

}  // namespace picohlo
