// Products of f32 rows with packed narrow weights. No weight is widened but in a register, or in a
// block that a task is about to use.
#ifndef PICOHLO_INTERP_KERNELS_NARROW_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_NARROW_KERNELS_H_

#include "interp/kernels/contraction/kernels.h"
#include "interp/kernels/narrow/packed_matrix.h"

namespace picohlo {

// A weight is (value - zero point) * scale in f32, and is then rounded to `rounded_type`. Only
// integers have the other three.
struct PackedWeights {
  PackedMatrix values;
  PerGroup scales;
  PerGroup zero_points;
  Word groups;
  // It is a whole number of steps.
  Word group_depth;
  ElementType rounded_type = ElementType::kF32;
  // The zero points, if there are any, are whole numbers of up to 16 bits.
  bool has_whole_zero_points = true;
  Padding<6> padding;
};

// A few rows, each multiplied by weights that are read once. A group's sum is scaled, not its
// weights; where that gives no finite result, the kernel sums again as the program says.
struct PackedMatVec {
  // Offsets in `b` count panels.
  GemmOperands operands;
  // The strides are those in `a` and `out`. The depth of `a` is adjacent.
  PairLoop rows;
  PackedWeights weights;
  // These mean what they do in Gemm.
  Prefix needed_columns;
  Prefix needed_groups;
};

extern const StepKernel<PackedMatVec> kPackedMatVecKernel;
// This is an UnpackFunction, whose parameters are PackedWeights.
extern const Kernel kUnpackKernel;

PICOHLO_DECLARE_PER_ISA(void RunPackedMatVec(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void UnpackPanels(const void* params, const Frame& frame, ptrdiff_t first,
                                          ptrdiff_t count, float* panels))
// Rounds each element to f16 or bf16. `count` is a multiple of a panel's columns.
PICOHLO_DECLARE_PER_ISA(void RoundPanels(ElementType type, float* elements, ptrdiff_t count))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_NARROW_KERNELS_H_
