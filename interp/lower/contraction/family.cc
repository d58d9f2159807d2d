// Chooses among the fast kernels.
#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/epilogue.h"
#include "interp/lower/contraction/patches.h"
#include "interp/lower/contraction/products.h"
#include "interp/lower/contraction/tables.h"
#include "interp/lower/contraction/weights.h"

namespace picohlo {
namespace {

const Instruction* Claim(Lowering& lowering, const Instruction& op) {
  Contraction contraction;
  InputPadding padding;
  if (!Describe(op, contraction) || !ChoosePadding(contraction, padding)) return nullptr;
  return ClaimEpilogue(lowering, contraction);
}

Status LowerContraction(Lowering& lowering, const Instruction& op, const Instruction& last) {
  Contraction contraction;
  Describe(op, contraction);
  const Weights weights(lowering, contraction);
  if (contraction.IsTiny()) return LowerTinyGemm(lowering, contraction, weights, last);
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

constinit const LoweringRule kProductRules[2] = {
    {Opcode::kDot, LowerContraction, Claim},
    {Opcode::kConvolution, LowerContraction, Claim},
};

ProductKernels ProductKernelsFor(Lowering& lowering, ElementType stored, ElementType sum) {
  std::string_view family = stored == sum ? "f32_products" : "narrow_products";
  if (sum != ElementType::kF32)
    family = sum == ElementType::kF64 ? "f64_products" : "int8_products";
  const auto* table = static_cast<const ProductTable*>(lowering.RequireFamily(family));
  return table != nullptr ? table->kernels(lowering.isa()) : ProductKernels();
}

}  // namespace picohlo
