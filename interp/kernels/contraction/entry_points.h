// The functions behind the records of this folder. Each is compiled for every instruction set.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_ENTRY_POINTS_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_ENTRY_POINTS_H_

#include "interp/kernels/contraction/microkernels.h"
#include "interp/kernels/contraction/winograd.h"

namespace picohlo {

// The operands that an entry point takes, as in the names of the records.
enum class GemmTypes : uint8_t { kF32, kNarrow, kF64, kInteger };

// It gives null if the instruction set has no such row of the microkernels. T is the sums' type.
PICOHLO_DECLARE_PER_ISA(template <typename T, TileKind> StepFunction GemmFunction())
PICOHLO_DECLARE_PER_ISA(template <typename T> void RunSmallGemm(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(template <typename T> void RunWinograd(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(template <GemmTypes> void RunMatVec(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(template <GemmTypes> void RunStage(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunMatmul(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunRaggedGemm(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunRoundSums(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunGemmBand(const void* params, const Frame& frame,
                                         const LineBand& band))
PICOHLO_DECLARE_PER_ISA(void RunWinogradBand(const void* params, const Frame& frame,
                                             const LineBand& band))
PICOHLO_DECLARE_PER_ISA(template <GemmTypes> void PackPanels(const PanelSource& source,
                                                             const std::byte* data,
                                                             const std::byte* scale,
                                                             ptrdiff_t columns, std::byte* panels))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_ENTRY_POINTS_H_
