#include "interp/lapack/algorithms/diagonalize.h"

#include <utility>

#include "interp/lapack/algorithms/basics.h"

namespace picohlo::linalg {
namespace {

constexpr int64_t kSweepsPerValue = 30;
// Far below the rounding of the matrix, yet its cube does not underflow.
constexpr double kNegligible = 0x1p-200;

// The first index of the block that ends at `last` and has no negligible e.
int64_t BlockStart(const double* d, double* e, int64_t last) {
  for (int64_t k = last; k > 0; --k) {
    if (std::abs(e[k - 1]) <= kEpsilon / 2 * (std::abs(d[k - 1]) + std::abs(d[k])) + kNegligible) {
      e[k - 1] = 0;
      return k;
    }
  }
  return 0;
}

// Calls `sweep(first, last)` on the last block that is not diagonal, until there is none.
template <typename Sweep>
bool Iterate(int64_t n, const double* d, double* e, Sweep sweep) {
  int64_t sweeps_left = kSweepsPerValue * n;
  for (int64_t last = n - 1; last > 0;) {
    const int64_t first = BlockStart(d, e, last);
    if (first == last) {
      --last;
    } else if (sweeps_left-- == 0) {
      return false;
    } else {
      sweep(first, last);
    }
  }
  return true;
}

// The eigenvalue of ((a, b), (b, c)) that is nearer to c. b is not 0.
double WilkinsonShift(double a, double b, double c) {
  const double half_gap = (a - c) / 2;
  return c - b * (b / (half_gap + std::copysign(Hypot(half_gap, b), half_gap)));
}

void SweepTridiagonal(double* d, double* e, int64_t first, int64_t last, Matrix<double> vectors) {
  double x = d[first] - WilkinsonShift(d[last - 1], e[last - 1], d[last]);
  double bulge = e[first];
  for (int64_t k = first; k < last; ++k) {
    const Rotation g = RotationOnto(x, bulge);
    if (k > first) e[k - 1] = g.length;
    const double t = g.s * (d[k + 1] - d[k]) + 2 * g.c * e[k];
    d[k] += g.s * t;
    d[k + 1] -= g.s * t;
    x = e[k] = g.c * t - e[k];
    if (k + 1 < last) {
      bulge = g.s * e[k + 1];
      e[k + 1] *= g.c;
    }
    RotateColumns(vectors, k, k + 1, g);
  }
}

struct Bidiagonal {
  double* d;
  double* e;
  Matrix<double> u;
  Matrix<double> v;
};

// Golub and Kahan's step: that of B^T B, which is never formed.
void SweepBidiagonal(const Bidiagonal& b, int64_t first, int64_t last) {
  double* d = b.d;
  double* e = b.e;
  const double above = last - 1 > first ? e[last - 2] : 0;
  const double shift =
      WilkinsonShift(d[last - 1] * d[last - 1] + above * above, d[last - 1] * e[last - 1],
                     d[last] * d[last] + e[last - 1] * e[last - 1]);
  double x = d[first] * d[first] - shift;
  double bulge = d[first] * e[first];
  for (int64_t k = first; k < last; ++k) {
    const Rotation right = RotationOnto(x, bulge);
    if (k > first) e[k - 1] = right.length;
    const Rotation left = RotationOnto(right.c * d[k] + right.s * e[k], right.s * d[k + 1]);
    const double upper = right.c * e[k] - right.s * d[k];
    const double lower = right.c * d[k + 1];
    d[k] = left.length;
    x = e[k] = left.c * upper + left.s * lower;
    d[k + 1] = left.c * lower - left.s * upper;
    if (k + 1 < last) {
      bulge = left.s * e[k + 1];
      e[k + 1] *= left.c;
    }
    RotateColumns(b.v, k, k + 1, right);
    RotateColumns(b.u, k, k + 1, left);
  }
}

// Splits the block at a zero on its diagonal, by rotating away the rest of that row, or of the last
// column.
void SplitAtZero(const Bidiagonal& b, int64_t first, int64_t last, int64_t zero) {
  const bool in_row = zero < last;
  const int64_t step = in_row ? 1 : -1;
  const int64_t end = in_row ? last : first;
  b.d[zero] = 0;
  double bulge = std::exchange(b.e[in_row ? zero : zero - 1], 0);
  for (int64_t k = zero + step;; k += step) {
    const Rotation g = RotationOnto(b.d[k], bulge);
    b.d[k] = g.length;
    RotateColumns(in_row ? b.u : b.v, k, zero, g);
    if (k == end) return;
    double& next = b.e[in_row ? k : k - 1];
    bulge = -g.s * next;
    next *= g.c;
  }
}

}  // namespace

bool DiagonalizeTridiagonal(double* d, double* e, Matrix<double> vectors) {
  const int64_t n = vectors.cols;
  const auto sweep = [&](int64_t first, int64_t last) {
    SweepTridiagonal(d, e, first, last, vectors);
  };
  if (!Iterate(n, d, e, sweep)) return false;
  for (int64_t i = 0; i < n; ++i) {
    const int64_t least = std::min_element(d + i, d + n) - d;
    std::swap(d[i], d[least]);
    SwapColumns(vectors, i, least);
  }
  return true;
}

bool DiagonalizeBidiagonal(double* d, double* e, Matrix<double> u, Matrix<double> v) {
  const int64_t n = v.cols;
  const Bidiagonal b = {d, e, u, v};
  const auto sweep = [&](int64_t first, int64_t last) {
    for (int64_t k = last; k >= first; --k) {
      if (std::abs(d[k]) <= kEpsilon * kEpsilon) return SplitAtZero(b, first, last, k);
    }
    SweepBidiagonal(b, first, last);
  };
  if (!Iterate(n, d, e, sweep)) return false;
  for (int64_t i = 0; i < n; ++i) {
    if (d[i] < 0) Scale(v.Block(0, i, v.rows, 1), -1);
    d[i] = std::abs(d[i]);
  }
  for (int64_t i = 0; i < n; ++i) {
    const int64_t greatest = std::max_element(d + i, d + n) - d;
    std::swap(d[i], d[greatest]);
    SwapColumns(u, i, greatest);
    SwapColumns(v, i, greatest);
  }
  return true;
}

}  // namespace picohlo::linalg
