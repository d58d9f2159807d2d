// Reflectors H = I - tau v v^H, with LAPACK's conventions, for double and Complex<double>.
// The first item of v is 1, whatever is stored in its place.
#ifndef PICOHLO_INTERP_LAPACK_ALGORITHMS_HOUSEHOLDER_H_
#define PICOHLO_INTERP_LAPACK_ALGORITHMS_HOUSEHOLDER_H_

#include <cstdint>

#include "interp/kernels/linalg/matrix.h"

namespace picohlo::linalg {

// Gives the tau for which H^H x = (beta, 0, ...) with a real beta, and replaces x with beta and the
// rest of v.
template <typename T>
T MakeReflector(int64_t count, T* x);

// a = H a.
template <typename T>
void ReflectColumns(const T* v, T tau, Matrix<T> a);
// a = a H. `work` is as long as a column.
template <typename T>
void ReflectRows(const T* v, T tau, Matrix<T> a, T* work);

// Sets `q` to the first columns of H_0 ... H_(count-1), where v_j starts at vectors(j + shift, j).
template <typename T>
void MultiplyReflectors(Matrix<T> vectors, const T* taus, int64_t count, int shift, Matrix<T> q);

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_LAPACK_ALGORITHMS_HOUSEHOLDER_H_
