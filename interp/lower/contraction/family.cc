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
  const auto* winograd = static_cast<const WinogradTable*>(lowering.FindFamily("winograd"));
  if (winograd != nullptr && winograd->choose_tile(lowering, contraction, weights) != 0) {
    return winograd->lower(lowering, contraction, weights, last);
  }
  const auto* matmul = static_cast<const MatmulTable*>(lowering.FindFamily("matmul"));
  if (matmul != nullptr && matmul->lower(lowering, contraction, weights, last))
    return lowering.status();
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
