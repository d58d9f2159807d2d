#include "interp/lapack/algorithms/householder.h"

#include "interp/kernels/linalg/vectors.h"
#include "interp/lapack/algorithms/basics.h"

namespace picohlo::linalg {

template <typename T>
T MakeReflector(int64_t count, T* x) {
  if (Im(x[0]) == 0 && std::all_of(x + 1, x + count, [](T item) { return item == T(0); })) return 0;
  // Among subnormals there are too few digits for H to be unitary.
  constexpr double kTiny = 0x1p-900;
  double norm = Norm(count, x);
  const double scale = norm < kTiny ? kTiny : 1;
  if (scale != 1) {
    Scale(AsReal(Matrix<T>(x, count, 1)), 1 / scale);
    norm = Norm(count, x);
  }
  const double beta = -std::copysign(norm, Re(x[0]));
  const T gap = x[0] - T(beta);
  for (int64_t i = 1; i < count; ++i) x[i] = x[i] / gap;
  x[0] = beta * scale;
  return -gap / beta;
}

template <typename T>
void ReflectColumns(const T* v, T tau, Matrix<T> a) {
  if (tau == T(0)) return;
  // Most of the QR iteration's time goes here, where calls would cost more than the arithmetic.
  if (a.rows == 3) {
    for (int64_t j = 0; j < a.cols; ++j) {
      T* x = a.column(j);
      const T factor = tau * (x[0] + Conj(v[1]) * x[1] + Conj(v[2]) * x[2]);
      x[0] -= factor;
      x[1] -= factor * v[1];
      x[2] -= factor * v[2];
    }
    return;
  }
  for (int64_t j = 0; j < a.cols; ++j) {
    T* x = a.column(j);
    const T factor = -tau * (x[0] + InnerProduct(a.rows - 1, v + 1, x + 1));
    x[0] += factor;
    AddMultiple(a.rows - 1, factor, v + 1, x + 1);
  }
}

template <typename T>
void ReflectRows(const T* v, T tau, Matrix<T> a, T* work) {
  if (tau == T(0) || a.rows == 0) return;
  std::copy_n(a.column(0), a.rows, work);
  for (int64_t j = 1; j < a.cols; ++j) AddMultiple(a.rows, v[j], a.column(j), work);
  AddMultiple(a.rows, -tau, work, a.column(0));
  for (int64_t j = 1; j < a.cols; ++j) AddMultiple(a.rows, -tau * Conj(v[j]), work, a.column(j));
}

template <typename T>
void MultiplyReflectors(Matrix<T> vectors, const T* taus, int64_t count, int shift, Matrix<T> q) {
  for (int64_t j = 0; j < q.cols; ++j) {
    for (int64_t i = 0; i < q.rows; ++i) q(i, j) = i == j ? 1.0 : 0.0;
  }
  for (int64_t j = count - 1; j >= 0; --j) {
    ReflectColumns(vectors.column(j, j + shift), taus[j], q.From(j + shift, j + shift));
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PICOHLO_INSTANTIATE(T)                           \
  template T MakeReflector(int64_t, T*);                 \
  template void ReflectColumns(const T*, T, Matrix<T>);  \
  template void ReflectRows(const T*, T, Matrix<T>, T*); \
  template void MultiplyReflectors(Matrix<T>, const T*, int64_t, int, Matrix<T>);
// NOLINTEND(bugprone-macro-parentheses)
PICOHLO_INSTANTIATE(double)
PICOHLO_INSTANTIATE(Complex<double>)

}  // namespace picohlo::linalg
