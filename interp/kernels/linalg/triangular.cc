#include "interp/kernels/linalg/triangular.h"

#include <algorithm>

#include "interp/kernels/linalg/matrix.h"
#include "interp/kernels/linalg/vectors.h"

namespace picohlo::linalg {
namespace {

template <typename T>
int64_t FactorLower(Matrix<T> a) {
  const int64_t n = a.rows;
  for (int64_t j = 0; j < n; ++j) {
    for (int64_t k = 0; k < j; ++k)
      AddMultiple(n - j, -Conj(a(j, k)), a.column(k, j), a.column(j, j));
    if (!(Re(a(j, j)) > 0)) return j + 1;
    const Real<T> root = std::sqrt(Re(a(j, j)));
    a(j, j) = root;
    for (int64_t i = j + 1; i < n; ++i) a(i, j) = a(i, j) / root;
  }
  return 0;
}

// The upper factor of a matrix is the transpose of the lower factor of its transpose.
template <typename T>
int64_t CholeskyAs(const CholeskyProblem& problem, const void* a, void* factor, T* scratch) {
  const int64_t n = problem.size;
  const Matrix<T> matrix(scratch, n, n);
  Load(problem.type, a, matrix, {.transposed = !problem.lower});
  const int64_t failure = FactorLower(matrix);
  if (!problem.keep_rest) {
    for (int64_t j = 0; j < n; ++j) std::fill_n(matrix.column(j), j, T(0));
    if (failure != 0) std::fill_n(scratch, n * n, NotANumber<T>());
  }
  Store(matrix, problem.type, factor, {.transposed = !problem.lower});
  return failure;
}

template <typename T>
void Substitute(Matrix<T> a, bool lower, bool unit_diagonal, T* x) {
  const int64_t n = a.rows;
  for (int64_t step = 0; step < n; ++step) {
    const int64_t k = lower ? step : n - 1 - step;
    if (!unit_diagonal) x[k] = x[k] / a(k, k);
    const int64_t first = lower ? k + 1 : 0;
    AddMultiple(n - 1 - step, -x[k], a.column(k, first), x + first);
  }
}

// x op(a) = b is solved as its transpose.
template <typename T>
void SolveAs(const TriangularProblem& problem, const void* a, const void* b, void* x, T* scratch) {
  const int64_t n = problem.size();
  const bool flipped = !problem.left_side;
  const bool transposed = problem.transposed != flipped;
  const Matrix<T> triangle(scratch, n, n);
  const Matrix<T> sides(scratch + n * n, n, flipped ? problem.rows : problem.cols);
  Load(problem.type, a, triangle, {transposed, problem.conjugated});
  Load(problem.type, b, sides, {.transposed = flipped});
  for (int64_t j = 0; j < sides.cols && n > 0; ++j) {
    Substitute(triangle, problem.lower != transposed, problem.unit_diagonal, sides.column(j));
  }
  Store(sides, problem.type, x, {.transposed = flipped});
}

}  // namespace

int64_t Cholesky(const CholeskyProblem& problem, const void* a, void* factor, void* scratch) {
  return WithScalar(problem.type, [&]<typename T>(T) {
    return CholeskyAs(problem, a, factor, static_cast<T*>(scratch));
  });
}

void SolveTriangular(const TriangularProblem& problem, const void* a, const void* b, void* x,
                     void* scratch) {
  WithScalar(problem.type,
             [&]<typename T>(T) { SolveAs(problem, a, b, x, static_cast<T*>(scratch)); });
}

}  // namespace picohlo::linalg
