// Chooses among the fast kernels.
#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/epilogue.h"
#include "interp/lower/contraction/gemm_family.h"
#include "interp/lower/contraction/patches.h"
#include "interp/lower/contraction/products.h"
#include "interp/lower/contraction/weights.h"

namespace picohlo {
namespace {

const Instruction* Claim(Lowering& lowering, const Instruction& op) {
  Contraction contraction;
  InputPadding padding;
  if (!Describe(op, lowering.target(), contraction) || !ChoosePadding(contraction, padding))
    return nullptr;
  return ClaimEpilogue(lowering, contraction);
}

Status LowerContraction(Lowering& lowering, const Instruction& op, const Instruction& last) {
  Contraction contraction;
  Describe(op, lowering.target(), contraction);
  const Weights weights(lowering, contraction);
  if (contraction.IsSmall()) return LowerSmallGemm(lowering, contraction, weights, last);
  if (IsMatVec(contraction, weights)) return LowerMatVec(lowering, contraction, weights, last);
  if (WinogradTileSize(lowering, contraction, weights) != 0) {
    const auto* table = static_cast<const WinogradTable*>(lowering.RequireFamily("winograd"));
    return table != nullptr ? table->lower(lowering, contraction, weights, last)
                            : lowering.status();
  }
  if (IsMatmul(contraction, weights, last)) {
    const auto* table = static_cast<const MatmulTable*>(lowering.FindFamily("matmul"));
    if (table != nullptr && table->lower(lowering, contraction, weights, last)) {
      return lowering.status();
    }
  }
  return LowerGemm(lowering, contraction, weights, last);
}

}  // namespace

constinit const LoweringRule kContractionRules[2] = {
    {Opcode::kDot, LowerContraction, Claim},
    {Opcode::kConvolution, LowerContraction, Claim},
};

const Microkernel& GemmFamily::Find(Target target, TileKind kind) const {
  const Microkernel* row = microkernels.begin();
  while (row->kind != kind || !row->RunsOn(target)) ++row;
  return *row;
}

const GemmFamily* RequireGemmFamily(Lowering& lowering, ElementType stored, ElementType sum) {
  std::string_view name = stored == sum ? "f32_products" : "narrow_products";
  if (sum != ElementType::kF32) name = sum == ElementType::kF64 ? "f64_products" : "int8_products";
  return static_cast<const GemmFamily*>(lowering.RequireFamily(name));
}

}  // namespace picohlo
