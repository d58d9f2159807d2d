// Scaling, norms and plane rotations, in double precision.
#ifndef PICOHLO_INTERP_LAPACK_ALGORITHMS_BASICS_H_
#define PICOHLO_INTERP_LAPACK_ALGORITHMS_BASICS_H_

#include <algorithm>
#include <cstdint>
#include <limits>

#include "interp/kernels/linalg/matrix.h"

namespace picohlo::linalg {

inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// A complex column is seen as twice as many real numbers.
template <typename T>
Matrix<double> AsReal(Matrix<T> a) {
  constexpr int kParts = kIsComplex<T> ? 2 : 1;
  Matrix<double> parts(reinterpret_cast<double*>(a.data), kParts * a.rows, a.cols);
  parts.stride = kParts * a.stride;
  return parts;
}

template <typename T>
void SwapColumns(Matrix<T> a, int64_t i, int64_t j) {
  if (i != j) std::swap_ranges(a.column(i), a.column(i, a.rows), a.column(j));
}

template <typename T>
void SwapRows(Matrix<T> a, int64_t i, int64_t j) {
  for (int64_t k = 0; i != j && k < a.cols; ++k) std::swap(a(i, k), a(j, k));
}

void Scale(Matrix<double> a, double factor);

// Divides by a power of two that brings the largest element near 1, and gives it; or gives 0 if an
// element is not finite.
double Normalize(Matrix<double> a);

// The Euclidean norm, with no needless overflow or underflow.
double Norm(int64_t count, const double* x);
inline double Norm(int64_t count, const Complex<double>* x) {
  return Norm(2 * count, reinterpret_cast<const double*>(x));
}

// What Rotate() needs to take (x, y) to (length, 0).
struct Rotation {
  double c = 1;
  double s = 0;
  double length = 0;
};
Rotation RotationOnto(double x, double y);
void RotateColumns(Matrix<double> a, int64_t i, int64_t j, const Rotation& rotation);

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_LAPACK_ALGORITHMS_BASICS_H_
