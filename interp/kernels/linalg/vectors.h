// The inner loops of every factorisation, on contiguous vectors that do not overlap. The order of
// their operations does not depend on the platform's vector width.
#ifndef PICOHLO_INTERP_KERNELS_LINALG_VECTORS_H_
#define PICOHLO_INTERP_KERNELS_LINALG_VECTORS_H_

#include <cstdint>

#include "interp/kernels/linalg/scalar.h"

namespace picohlo::linalg {

// y += factor * x.
template <typename T>
void AddMultiple(int64_t count, T factor, const T* x, T* y);

// The sum of conj(x) * y.
template <typename T>
T InnerProduct(int64_t count, const T* x, const T* y);

// (x, y) = (c x + s y, c y - s x).
void Rotate(int64_t count, double c, double s, double* x, double* y);

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_KERNELS_LINALG_VECTORS_H_
