// Reductions to condensed forms by reflectors, for double and Complex<double>. As in LAPACK, each
// reflector's vector is left where it made zeros. `work` is as long as a column.
#ifndef PICOHLO_INTERP_LAPACK_ALGORITHMS_REDUCTIONS_H_
#define PICOHLO_INTERP_LAPACK_ALGORITHMS_REDUCTIONS_H_

#include <cstdint>

#include "interp/kernels/linalg/matrix.h"

namespace picohlo::linalg {

// a = Q R.
template <typename T>
void FactorQr(Matrix<T> a, T* taus);

// a P = Q R. The columns for which `leading` is not 0 come first, and then at each step the one of
// largest norm. Column j of a P is column `order[j] - 1` of a.
template <typename T>
void FactorPivotedQr(Matrix<T> a, const int32_t* leading, int32_t* order, T* taus);

// a = Q H Q^H, for a matrix that is triangular outside the rows and columns [begin, end).
template <typename T>
void ReduceToHessenberg(Matrix<T> a, int64_t begin, int64_t end, T* taus, T* work);

// a = Q T Q^H, for a Hermitian matrix's lower triangle. T is real, with the diagonals `d` and `e`.
template <typename T>
void ReduceToTridiagonal(Matrix<T> a, double* d, double* e, T* taus, T* work);

// a = Q B P^H, for a matrix that is not wide. B is real, with the diagonal `d` and `e` above it.
// P's vectors go below the diagonal of the square `row_reflectors`, and its taus after Q's.
template <typename T>
void ReduceToBidiagonal(Matrix<T> a, Matrix<T> row_reflectors, double* d, double* e, T* taus,
                        T* work);

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_LAPACK_ALGORITHMS_REDUCTIONS_H_
