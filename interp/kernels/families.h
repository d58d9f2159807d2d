// The kernel families, for Lower(). Each is a Bazel target: kF32MathKernels is
// //interp/kernels:f32_math. `picohlo plan` prints those that a model needs. Data movement and
// control flow need none.
#ifndef PICOHLO_INTERP_KERNELS_FAMILIES_H_
#define PICOHLO_INTERP_KERNELS_FAMILIES_H_

#include "interp/lower/kernel_family.h"

namespace picohlo {

// Elementwise ops and reductions. Narrower types compute as f32 or as 32-bit integers, and also
// need kConvertKernels.

// Arithmetic, comparisons, rounding, `sqrt` and `rsqrt`.
extern const KernelFamily kF32Kernels;
// Exponentials, logarithms, `power`, `tanh`, `logistic`, `erf`, `erfc`, `sine` and `cosine`.
extern const KernelFamily kF32MathKernels;
// All other ops on f32, such as `atan2`, `remainder` and `reduce-precision`.
extern const KernelFamily kF32RareMathKernels;
extern const KernelFamily kF64Kernels;
// With `pred`.
extern const KernelFamily kInt32Kernels;
extern const KernelFamily kInt64Kernels;
extern const KernelFamily kComplexKernels;
// Among f32, f16, bf16, `pred` and integers of up to 32 bits.
extern const KernelFamily kConvertKernels;
// All other conversions, and floats of 8 bits and fewer.
extern const KernelFamily kConvertAnyKernels;

// `dot` and `convolution`, with up to three spatial dimensions.

// Faster f32 pooling and depthwise convolution, and layer groups that need less workspace. List
// it before the families of products, which it needs too, and before kIndexingKernels. With
// `weights_in_place` it changes no result.
extern const KernelFamily kImageKernels;
extern const KernelFamily kF32ProductsKernels;
// What f32 products need for f16, bf16 and quantised operands.
extern const KernelFamily kNarrowProductsKernels;
extern const KernelFamily kF64ProductsKernels;
// s8, u8 and s16 operands with s32 sums.
extern const KernelFamily kInt8ProductsKernels;
// Faster 3x3 convolutions whose weights are packed while compiling. It changes the last bits.
extern const KernelFamily kWinogradKernels;
// Saves the workspace of an f32 product of two arrays that is a result. It changes no bit.
extern const KernelFamily kMatmulKernels;
// One slow kernel for every type and attribute. It takes all that reaches it, so list it last.
extern const KernelFamily kGeneralProductsKernels;

// Single kernels for patterns of f32 ops. Without them the other families take those ops one by
// one, and the last bits differ.

// `attention`, to which it raises two dots with a softmax between them.
extern const KernelFamily kAttentionKernels;
// `gelu`, to which it raises the arithmetic of `jax.nn.gelu`, exact or approximate.
extern const KernelFamily kGeluKernels;

// Other ops, for every element type.

// `gather`, `scatter` and `select-and-scatter`.
extern const KernelFamily kIndexingKernels;
// Cumulative sums, products, extrema and log-sum-exp in linear time. Without it each result is
// reduced afresh, and the last bits differ.
extern const KernelFamily kCumulativeKernels;
// `sort` and `topk`.
extern const KernelFamily kSortingKernels;
// `fft`, `cholesky` and `triangular-solve`.
extern const KernelFamily kLinalgKernels;
// `rng` and `rng-bit-generator`.
extern const KernelFamily kRandomKernels;
// `infeed`, `outfeed` and `custom-call`.
extern const KernelFamily kHostKernels;
// The collectives, and `partition-id` in a module of several partitions.
extern const KernelFamily kCollectivesKernels;
// Pads the inputs of a module with bounded dimensions, checks its sizes and cuts its outputs.
extern const KernelFamily kDynamicKernels;
// Arrays whose shapes come at run time.
extern const KernelFamily kUnrankedKernels;
// Makes one step of a run of ops on small arrays, with its loops and branches. No model needs it,
// but it sums small products in its own order.
extern const KernelFamily kSmallArraysKernels;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_FAMILIES_H_
