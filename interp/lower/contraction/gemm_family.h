// What the families f32_products, narrow_products, f64_products and int8_products hold. They all
// have the same rules, which reach kernels only through these tables.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_GEMM_FAMILY_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_GEMM_FAMILY_H_

#include <algorithm>
#include <array>
#include <string_view>

#include "interp/kernels/contraction/microkernels.h"
#include "interp/lower/contraction/contraction.h"
#include "interp/lower/lowering.h"

namespace picohlo {

class Weights;

bool TakesContraction(Lowering& lowering, const Instruction& op);
Status LowerContraction(Lowering& lowering, const Instruction& op);
inline constexpr LoweringRule kContractionRules[] = {
    {Opcode::kFusedContraction, LowerContraction, TakesContraction},
    {Opcode::kDot, LowerContraction, TakesContraction},
    {Opcode::kConvolution, LowerContraction, TakesContraction},
};

// Fuses the epilogues that those rules can apply.
StatusOr<bool> RaiseContractions(Module& module, const LowerOptions& options, Target target);

// A row of the microkernels, and the name of a step that runs it.
struct GemmChoice {
  const Microkernel* microkernel = nullptr;
  std::string_view step_name;
};

// An entry is null where the family has none.
struct GemmFamily {
  // The first row of this kind that the target allows. There is one, unless it is an int8 dot.
  const Microkernel& Find(Target target, TileKind kind) const;

  List<Microkernel> microkernels;
  const StepKernel<SmallGemm>* small_gemm = nullptr;
  const StepKernel<MatVec>* matvec = nullptr;
  const StepKernel<Stage>* stage = nullptr;
  const StepKernel<RoundSums>* round_sums = nullptr;
  const Kernel* pack = nullptr;
  // Lowers a product whose weights stay narrow when they are packed. It gives false for any other.
  bool (*lower_packed)(Lowering&, const Contraction&, const Weights&) = nullptr;
  // Rounds packed f32 weights to a half type.
  void (*round_panels)(Isa isa, ElementType type, float* panels, ptrdiff_t count) = nullptr;
  // Gives the first 4-way int8 dot among the rows that the target allows, and that is exact for all
  // values that the operands can take. There may be none. The contraction is not depthwise.
  GemmChoice (*choose_int8_dot)(Lowering&, const Contraction&, List<Microkernel>) = nullptr;
};

// The rows with sums of one type. They are copied while compiling, so that a family links no other
// family's kernels.
template <ElementType kSumType>
inline constexpr auto kMicrokernelsFor = [] {
  using microkernels::kTable;
  constexpr auto kHasSums = [](const Microkernel& row) { return row.sum_type == kSumType; };
  std::array<Microkernel, std::count_if(std::begin(kTable), std::end(kTable), kHasSums)> rows = {};
  std::copy_if(std::begin(kTable), std::end(kTable), rows.begin(), kHasSums);
  return rows;
}();

// The family that makes sums of type `sum` from operands stored as `stored`. If it is not listed
// this gives null, and lowering has failed.
const GemmFamily* RequireGemmFamily(Lowering& lowering, ElementType stored, ElementType sum);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_GEMM_FAMILY_H_
