// Gaussian elimination with partial pivoting. Each gives 0, or the position from 1 of the first
// pivot that is exactly zero.
#ifndef PICOHLO_INTERP_LAPACK_ALGORITHMS_ELIMINATION_H_
#define PICOHLO_INTERP_LAPACK_ALGORITHMS_ELIMINATION_H_

#include <cstdint>

#include "interp/kernels/linalg/matrix.h"

namespace picohlo::linalg {

// Replaces `a` with L and U. Row i was swapped with row `pivots[i] - 1`.
template <typename T>
int64_t FactorLu(Matrix<T> a, int32_t* pivots);

// Replaces `b`, which has rows, with the solution, and the diagonals with those of U: `lower` takes
// its second superdiagonal. With `perturb`, a pivot lost in rounding is enlarged, so it never
// fails.
template <typename T>
int64_t SolveTridiagonal(T* lower, T* diagonal, T* upper, Matrix<T> b, bool perturb);

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_LAPACK_ALGORITHMS_ELIMINATION_H_
