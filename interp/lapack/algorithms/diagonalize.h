// Implicitly shifted QR iteration on a real matrix of two diagonals, `d` and `e`, whose norm is
// near
// 1. The rotations are applied to the columns of the vectors, which may have no rows. Each says
// whether it converged within 30 sweeps a value.
#ifndef PICOHLO_INTERP_LAPACK_ALGORITHMS_DIAGONALIZE_H_
#define PICOHLO_INTERP_LAPACK_ALGORITHMS_DIAGONALIZE_H_

#include "interp/kernels/linalg/matrix.h"

namespace picohlo::linalg {

// A symmetric matrix of size `vectors.cols`. Leaves its eigenvalues in `d`, ascending.
bool DiagonalizeTridiagonal(double* d, double* e, Matrix<double> vectors);

// An upper bidiagonal matrix of size `v.cols`. Leaves its singular values in `d`, descending.
bool DiagonalizeBidiagonal(double* d, double* e, Matrix<double> u, Matrix<double> v);

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_LAPACK_ALGORITHMS_DIAGONALIZE_H_
