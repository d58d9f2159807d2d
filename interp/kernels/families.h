// The kernel families, for Lower(). Each is a constant and a Bazel target: kF32MathKernels is
// //interp/kernels:f32_math. interp/lower/schedule/families.inc says what each one has, and
// `picohlo plan` prints those that a model needs. Data movement and control flow need none.
#ifndef PICOHLO_INTERP_KERNELS_FAMILIES_H_
#define PICOHLO_INTERP_KERNELS_FAMILIES_H_

#include "interp/lower/schedule/kernel_family.h"

#endif  // PICOHLO_INTERP_KERNELS_FAMILIES_H_
