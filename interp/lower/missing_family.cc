#include "hlo/dynamic/size_calls.h"
#include "interp/lower/lowerer.h"

namespace picohlo {
namespace {

std::string_view ProductFamily(const Instruction& op, List<const KernelFamily*> listed) {
  // The fast families share their rules, so one that is listed has declined for them all.
  for (const KernelFamily* family : listed) {
    for (const LoweringRule& rule : family->rules) {
      if (rule.opcode == op.opcode()) return "general_products";
    }
  }
  switch (op.type()) {
    case ElementType::kF32:
      return "f32_products";
    case ElementType::kF16:
    case ElementType::kBf16:
      return "narrow_products";
    case ElementType::kF64:
      return "f64_products";
    case ElementType::kS32:
      return "int8_products";
    default:
      return "general_products";
  }
}

}  // namespace

std::string_view MissingFamily(const Instruction& op, List<const KernelFamily*> listed) {
  switch (op.opcode()) {
    case Opcode::kConvolution:
    case Opcode::kDot:
      return ProductFamily(op, listed);
    case Opcode::kAttention:
      return "attention";
    case Opcode::kGelu:
      return "gelu";
    case Opcode::kGather:
    case Opcode::kScatter:
    case Opcode::kSelectAndScatter:
      return "indexing";
    case Opcode::kSort:
    case Opcode::kTopK:
      return "sorting";
    case Opcode::kCholesky:
    case Opcode::kFft:
    case Opcode::kTriangularSolve:
      return "linalg";
    case Opcode::kRng:
    case Opcode::kRngBitGenerator:
      return "random";
    case Opcode::kInfeed:
    case Opcode::kOutfeed:
      return "host";
    case Opcode::kCustomCall:
      return IsSizeCall(op) ? "dynamic" : "host";
    case Opcode::kPartitionId:
      return "collectives";
    default:
      return Info(op.opcode()).Has(OpInfo::kCollective) ? "collectives" : "";
  }
}

}  // namespace picohlo
