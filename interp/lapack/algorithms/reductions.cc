#include "interp/lapack/algorithms/reductions.h"

#include "interp/kernels/linalg/vectors.h"
#include "interp/lapack/algorithms/basics.h"
#include "interp/lapack/algorithms/householder.h"

namespace picohlo::linalg {
namespace {

// Clears column j below the diagonal, and gives the reflector's tau.
template <typename T>
T ClearColumn(Matrix<T> a, int64_t j) {
  const T tau = MakeReflector(a.rows - j, a.column(j, j));
  ReflectColumns(a.column(j, j), Conj(tau), a.From(j, j + 1));
  return tau;
}

template <typename T>
int64_t LongestColumn(Matrix<T> a) {
  int64_t longest = 0;
  double largest = 0;
  for (int64_t j = 0; j < a.cols; ++j) {
    const double norm = Norm(a.rows, a.column(j));
    if (norm > largest) {
      longest = j;
      largest = norm;
    }
  }
  return longest;
}

// a = H^H a H on the lower triangle, as a -= v w^H + w v^H. Here v holds its 1.
template <typename T>
void ReflectHermitian(const T* v, T tau, Matrix<T> a, T* w) {
  const int64_t n = a.rows;
  std::fill_n(w, n, T(0));
  for (int64_t j = 0; j < n; ++j) {
    AddMultiple(n - j - 1, tau * v[j], a.column(j, j + 1), w + j + 1);
    w[j] += tau * (Re(a(j, j)) * v[j] + InnerProduct(n - j - 1, a.column(j, j + 1), v + j + 1));
  }
  AddMultiple(n, -0.5 * tau * InnerProduct(n, w, v), v, w);
  for (int64_t j = 0; j < n; ++j) {
    AddMultiple(n - j, -Conj(w[j]), v + j, a.column(j, j));
    AddMultiple(n - j, -Conj(v[j]), w + j, a.column(j, j));
  }
}

}  // namespace

template <typename T>
void FactorQr(Matrix<T> a, T* taus) {
  for (int64_t j = 0; j < std::min(a.rows, a.cols); ++j) taus[j] = ClearColumn(a, j);
}

template <typename T>
void FactorPivotedQr(Matrix<T> a, const int32_t* leading, int32_t* order, T* taus) {
  const auto swap = [&](int64_t i, int64_t j) {
    SwapColumns(a, i, j);
    std::swap(order[i], order[j]);
  };
  int64_t fixed = 0;
  for (int64_t j = 0; j < a.cols; ++j) {
    order[j] = static_cast<int32_t>(j + 1);
    if (leading[j] != 0) swap(j, fixed++);
  }
  for (int64_t j = 0; j < std::min(a.rows, a.cols); ++j) {
    if (j >= fixed) swap(j, j + LongestColumn(a.From(j, j)));
    taus[j] = ClearColumn(a, j);
  }
}

template <typename T>
void ReduceToHessenberg(Matrix<T> a, int64_t begin, int64_t end, T* taus, T* work) {
  for (int64_t j = 0; j + 1 < a.rows; ++j) {
    taus[j] = 0;
    const int64_t length = end - j - 1;
    if (j < begin || length <= 0) continue;
    T* v = a.column(j, j + 1);
    taus[j] = MakeReflector(length, v);
    ReflectRows(v, taus[j], a.Block(0, j + 1, end, length), work);
    ReflectColumns(v, Conj(taus[j]), a.Block(j + 1, j + 1, length, a.cols - j - 1));
  }
}

template <typename T>
void ReduceToTridiagonal(Matrix<T> a, double* d, double* e, T* taus, T* work) {
  for (int64_t j = 0; j < a.rows; ++j) {
    d[j] = Re(a(j, j));
    a(j, j) = d[j];
    if (j + 1 == a.rows) break;
    T* v = a.column(j, j + 1);
    taus[j] = MakeReflector(a.rows - j - 1, v);
    e[j] = Re(v[0]);
    v[0] = 1;
    if (taus[j] != T(0)) ReflectHermitian(v, taus[j], a.From(j + 1, j + 1), work);
    v[0] = e[j];
  }
}

template <typename T>
void ReduceToBidiagonal(Matrix<T> a, Matrix<T> row_reflectors, double* d, double* e, T* taus,
                        T* work) {
  const int64_t n = a.cols;
  for (int64_t j = 0; j < n; ++j) {
    taus[j] = ClearColumn(a, j);
    d[j] = Re(a(j, j));
    if (j + 1 == n) break;
    for (int64_t k = j + 1; k < n; ++k) row_reflectors(k, j) = Conj(a(j, k));
    T* v = row_reflectors.column(j, j + 1);
    taus[n + j] = MakeReflector(n - j - 1, v);
    e[j] = Re(v[0]);
    ReflectRows(v, taus[n + j], a.From(j + 1, j + 1), work);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PICOHLO_INSTANTIATE(T)                                            \
  template void FactorQr(Matrix<T>, T*);                                  \
  template void FactorPivotedQr(Matrix<T>, const int32_t*, int32_t*, T*); \
  template void ReduceToHessenberg(Matrix<T>, int64_t, int64_t, T*, T*);  \
  template void ReduceToTridiagonal(Matrix<T>, double*, double*, T*, T*); \
  template void ReduceToBidiagonal(Matrix<T>, Matrix<T>, double*, double*, T*, T*);
// NOLINTEND(bugprone-macro-parentheses)
PICOHLO_INSTANTIATE(double)
PICOHLO_INSTANTIATE(Complex<double>)

}  // namespace picohlo::linalg
