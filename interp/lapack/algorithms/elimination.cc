#include "interp/lapack/algorithms/elimination.h"

#include <algorithm>
#include <limits>

#include "interp/kernels/linalg/vectors.h"
#include "interp/lapack/algorithms/basics.h"

namespace picohlo::linalg {
namespace {

template <typename T>
void EliminateLower(T* lower, T* diagonal, T* upper, Matrix<T> b) {
  for (int64_t i = 0; i + 1 < b.rows; ++i) {
    T second_upper = 0;
    const bool swaps = Abs1(lower[i]) > Abs1(diagonal[i]);
    if (swaps) {
      std::swap(diagonal[i], lower[i]);
      std::swap(upper[i], diagonal[i + 1]);
      if (i + 2 < b.rows) std::swap(second_upper, upper[i + 1]);
      SwapRows(b, i, i + 1);
    }
    const T factor = lower[i] == T(0) ? T(0) : lower[i] / diagonal[i];
    diagonal[i + 1] -= factor * upper[i];
    if (swaps && i + 2 < b.rows) upper[i + 1] -= factor * second_upper;
    for (int64_t j = 0; j < b.cols; ++j) b(i + 1, j) -= factor * b(i, j);
    lower[i] = second_upper;
  }
}

template <typename T>
void EnlargePivots(int64_t n, const T* second_upper, T* diagonal, const T* upper) {
  Real<T> largest = Abs1(diagonal[n - 1]);
  for (int64_t i = 0; i + 1 < n; ++i) {
    largest = std::max({largest, Abs1(diagonal[i]), Abs1(upper[i]), Abs1(second_upper[i])});
  }
  const Real<T> least = std::numeric_limits<Real<T>>::epsilon() * (largest > 0 ? largest : 1);
  for (int64_t i = 0; i < n; ++i) {
    if (Abs1(diagonal[i]) < least) diagonal[i] = Re(diagonal[i]) < 0 ? -least : least;
  }
}

}  // namespace

template <typename T>
int64_t FactorLu(Matrix<T> a, int32_t* pivots) {
  int64_t first_zero = 0;
  for (int64_t k = 0; k < std::min(a.rows, a.cols); ++k) {
    int64_t pivot = k;
    for (int64_t i = k + 1; i < a.rows; ++i) {
      if (Abs1(a(i, k)) > Abs1(a(pivot, k))) pivot = i;
    }
    pivots[k] = static_cast<int32_t>(pivot + 1);
    if (a(pivot, k) == T(0)) {
      if (first_zero == 0) first_zero = k + 1;
      continue;
    }
    SwapRows(a, k, pivot);
    for (int64_t i = k + 1; i < a.rows; ++i) a(i, k) = a(i, k) / a(k, k);
    for (int64_t j = k + 1; j < a.cols; ++j) {
      AddMultiple(a.rows - k - 1, -a(k, j), a.column(k, k + 1), a.column(j, k + 1));
    }
  }
  return first_zero;
}

template <typename T>
int64_t SolveTridiagonal(T* lower, T* diagonal, T* upper, Matrix<T> b, bool perturb) {
  const int64_t n = b.rows;
  EliminateLower(lower, diagonal, upper, b);
  if (perturb) EnlargePivots(n, lower, diagonal, upper);
  for (int64_t i = 0; i < n; ++i) {
    if (diagonal[i] == T(0)) return i + 1;
  }
  for (int64_t j = 0; j < b.cols; ++j) {
    T* x = b.column(j);
    for (int64_t i = n - 1; i >= 0; --i) {
      if (i + 1 < n) x[i] -= upper[i] * x[i + 1];
      if (i + 2 < n) x[i] -= lower[i] * x[i + 2];
      x[i] = x[i] / diagonal[i];
    }
  }
  return 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PICOHLO_INSTANTIATE(T)                    \
  template int64_t FactorLu(Matrix<T>, int32_t*); \
  template int64_t SolveTridiagonal(T*, T*, T*, Matrix<T>, bool);
// NOLINTEND(bugprone-macro-parentheses)
PICOHLO_FOR_EACH_SCALAR(PICOHLO_INSTANTIATE)

}  // namespace picohlo::linalg
