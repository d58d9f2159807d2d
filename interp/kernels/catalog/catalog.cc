#include "interp/kernels/catalog/catalog.h"

namespace picohlo {
namespace {

constexpr const Kernel* kKernels[] = {
    // For loop and small arrays.
    &kCopyBytesKernel,

    // For tile ops.

    // For GEMM and convolution.

    // For image layers.

    // For transformers.

    // For indexing, sorting, linear algebra, random numbers, collectives and dynamic sizes.

    // For the host's functions.
    &kInfeedKernel,
    &kOutfeedKernel,
    &kCustomCallKernel,
};

}  // namespace

List<const Kernel*> AllKernels() { return kKernels; }

}  // namespace picohlo
