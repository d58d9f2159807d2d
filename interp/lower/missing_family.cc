#include <array>

#include "hlo/dynamic/size_calls.h"
#include "interp/lower/built_in.h"

namespace picohlo {
namespace {

constexpr auto kFamilyOfOp = [] {
  using enum Opcode;
  std::array<FamilyId, kOpcodeCount> families = {};
#define PICOHLO_FAMILY(Name, name, Table, ...)                       \
  for (const Opcode op : std::initializer_list<Opcode>{__VA_ARGS__}) \
    families[static_cast<int>(op)] = FamilyId::k##Name;
#include "interp/lower/schedule/families.inc"
  return families;
}();

FamilyId ProductFamily(const Instruction& op, List<const KernelFamily*> listed) {
  // The fast families share their rules, so one that is listed has declined for them all.
  for (const KernelFamily* family : listed) {
    for (const LoweringRule& rule : family->rules) {
      if (rule.opcode == op.opcode()) return FamilyId::kGeneralProducts;
    }
  }
  switch (op.type()) {
    case ElementType::kF32:
      return FamilyId::kF32Products;
    case ElementType::kF16:
    case ElementType::kBf16:
      return FamilyId::kNarrowProducts;
    case ElementType::kF64:
      return FamilyId::kF64Products;
    case ElementType::kS32:
      return FamilyId::kInt8Products;
    default:
      return FamilyId::kGeneralProducts;
  }
}

}  // namespace

FamilyId MissingFamily(const Instruction& op, List<const KernelFamily*> listed) {
  if (op.Is(Opcode::kConvolution) || op.Is(Opcode::kDot)) return ProductFamily(op, listed);
  if (op.Is(Opcode::kCustomCall) && IsSizeCall(op)) return FamilyId::kDynamic;
  if (Info(op.opcode()).Has(OpInfo::kCollective)) return FamilyId::kCollectives;
  return kFamilyOfOp[static_cast<int>(op.opcode())];
}

}  // namespace picohlo
