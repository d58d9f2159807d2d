#include "interp/kernels/catalog/catalog.h"

#include "interp/kernels/contraction/general.h"
#include "interp/kernels/contraction/microkernels.h"
#include "interp/kernels/contraction/winograd.h"

namespace picohlo {
namespace {

constexpr const Kernel* kKernels[] = {
    // For loop and small arrays.
    &kLoopKernel,
    &kApplyKernel,
    &kCopyBytesKernel,
    &kCopyBlockKernel,
    &kRepackBitsKernel,
    &kJumpKernel,
    &kRepeatKernel,
    &kJumpUnlessKernel,
    &kSwitchKernel,
    &kSmallArraysKernel,
    &kRankDispatchKernel,
    &kCopyShapedKernel,

    // For tile ops.
    &kTileF32ArithmeticKernel,
    &kTileF32RareArithmeticKernel,
    &kTileF32MathKernel,
    &kTileF32RareMathKernel,
    &kTileF64ArithmeticKernel,
    &kTileF64MathKernel,
    &kTileInt32Kernel,
    &kTileRareInt32Kernel,
    &kTileInt64Kernel,
    &kTileSelect64Kernel,
    &kTileComplexKernel,
    &kTileConvertKernel,
    &kTileConvertAnyKernel,
    &kTileF32ReduceKernel,
    &kTileF64ReduceKernel,
    &kTileInt32ReduceKernel,
    &kTileInt64ReduceKernel,
    &kTileCopy32Kernel,
    &kTileCopyKernel,
    &kTileIotaKernel,
    &kRegisterChainKernel,

    // For GEMM and convolution.
    &kF32GemmKernel,
    &kF32DepthwiseGemmKernel,
    &kF32SmallGemmKernel,
    &kF32MatVecKernel,
    &kF32StageKernel,
    &kF32PackKernel,
    &kF32WinogradKernel,
    &kMatmulKernel,
    &kGemmBandKernel,
    &kWinogradBandKernel,
    &kNarrowMatVecKernel,
    &kNarrowStageKernel,
    &kNarrowPackKernel,
    &kRoundSumsKernel,
    &kF64GemmKernel,
    &kF64DepthwiseGemmKernel,
    &kF64SmallGemmKernel,
    &kF64MatVecKernel,
    &kF64StageKernel,
    &kF64PackKernel,
    &kInt16DotGemmKernel,
    &kInt8DotGemmKernel,
    &kIntegerDepthwiseGemmKernel,
    &kIntegerMatVecKernel,
    &kIntegerStageKernel,
    &kIntegerPackKernel,
    &kIntegerWinogradKernel,
    &kConvertOperandKernel,
    &kGeneralContractionKernel,

    // For image layers.
    &kSlidingDepthwiseKernel,
    &kSlidingDepthwiseBandKernel,
    &kPoolKernel,
    &kPoolBandKernel,
    &kPoolGradientKernel,
    &kLayerGroupKernel,

    // For transformers.
    &kAttentionKernel,
    &kGeluKernel,

    // For indexing, sorting, linear algebra, random numbers, collectives and dynamic sizes.
    &kGatherKernel,
    &kScatterArithmeticKernel,
    &kScatterAssignKernel,
    &kScatterCallKernel,
    &kScatterDenseTotalsKernel,
    &kScatterSortedTotalsKernel,
    &kScatterPoolGradientKernel,
    &kSelectAndScatterKernel,
    &kSortByCallKernel,
    &kSortByKeyKernel,
    &kTopKKernel,
    &kCholeskyKernel,
    &kFftF32Kernel,
    &kFftF64Kernel,
    &kTriangularSolveKernel,
    &kPhiloxKernel,
    &kRngNormalKernel,
    &kRngUniformKernel,
    &kThreeFryKernel,
    &kCollectiveKernel,
    &kPartitionIdKernel,
    &kAssertSizesKernel,
    &kClearPaddingKernel,
    &kPadToStaticKernel,
    &kSliceToDynamicKernel,

    // For the host's functions.
    &kInfeedKernel,
    &kOutfeedKernel,
    &kCustomCallKernel,
};

}  // namespace

List<const Kernel*> AllKernels() { return kKernels; }

}  // namespace picohlo
