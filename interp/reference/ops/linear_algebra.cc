// Cholesky, triangular-solve and fft by their definitions, in c128, rounded once.
#include <algorithm>
#include <limits>
#include <numbers>

#include "interp/reference/ops/number.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

using math::C128;

C128 Conjugate(C128 z) { return {z.re, -z.im}; }
C128 Plus(C128 a, C128 b) { return {a.re + b.re, a.im + b.im}; }
C128 Minus(C128 a, C128 b) { return {a.re - b.re, a.im - b.im}; }
// Real numbers stay real, even infinite ones.
C128 Times(C128 a, C128 b) {
  return a.im == 0 && b.im == 0 ? C128{a.re * b.re, 0} : math::Multiply(a, b);
}
C128 Over(C128 a, C128 b) {
  return a.im == 0 && b.im == 0 ? C128{a.re / b.re, 0} : math::Divide(a, b);
}

C128 Read(const Literal& x, int64_t position) { return LoadComplex(x.type(), x.at(position)); }
void Write(const Output& out, int64_t position, C128 value) {
  StoreComplex(out.type(), value, out.at(position));
}

// Replaces the lower triangle of `l` with its factor. Says whether it was positive definite.
bool Factor(C128* l, int64_t n) {
  for (int64_t i = 0; i < n; ++i) {
    for (int64_t j = 0; j <= i; ++j) {
      C128 rest = l[i * n + j];
      for (int64_t k = 0; k < j; ++k) {
        rest = Minus(rest, Times(l[i * n + k], Conjugate(l[j * n + k])));
      }
      if (i == j && !(rest.re > 0)) return false;
      l[i * n + j] = i == j ? C128{math::Sqrt(rest.re), 0} : Over(rest, l[j * n + j]);
    }
  }
  return true;
}

// Solves a x = b in place, where a(i, j) is triangular.
void Substitute(FunctionRef<C128(int64_t, int64_t)> a, bool lower, bool unit_diagonal, int64_t n,
                C128* x) {
  for (int64_t step = 0; step < n; ++step) {
    const int64_t i = lower ? step : n - 1 - step;
    for (int64_t j = lower ? 0 : i + 1; j < (lower ? i : n); ++j) {
      x[i] = Minus(x[i], Times(a(i, j), x[j]));
    }
    if (!unit_diagonal) x[i] = Over(x[i], a(i, i));
  }
}

// The discrete Fourier transform of `values`, of `dims`, along one dimension, in place.
Status Transform(Op& op, C128* values, Dims dims, int dimension, bool inverse) {
  const int64_t n = dims[dimension];
  const int64_t stride = Product(dims.from(dimension + 1));
  auto* roots = op.Scratch<C128>(n);
  auto* line = op.Scratch<C128>(n);
  PICOHLO_RETURN_IF_ERROR(op.status());
  const auto length = static_cast<double>(n);
  for (int64_t k = 0; k < n; ++k) {
    const double angle = (inverse ? 2 : -2) * std::numbers::pi * static_cast<double>(k) / length;
    roots[k] = {math::Cos(angle), math::Sin(angle)};
  }
  for (int64_t i = 0; i < Product(dims) / n; ++i) {
    C128* first = values + i / stride * stride * n + i % stride;
    for (int64_t k = 0; k < n; ++k) line[k] = first[k * stride];
    for (int64_t k = 0; k < n; ++k) {
      C128 sum = {0, 0};
      for (int64_t j = 0, turn = 0; j < n; ++j, turn = (turn + k) % n) {
        sum = Plus(sum, Times(line[j], roots[turn]));
      }
      first[k * stride] = inverse ? C128{sum.re / length, sum.im / length} : sum;
    }
  }
  return OkStatus();
}

// Fills in the upper half of each row of a real signal's spectrum.
void MirrorRows(C128* values, int64_t rows, int64_t n) {
  for (C128* row = values; row < values + rows * n; row += n) {
    for (int64_t k = n / 2 + 1; k < n; ++k) row[k] = Conjugate(row[n - k]);
  }
}

}  // namespace

// The other triangle is zero. A matrix that is not positive definite gives NaN throughout.
Status Cholesky(Op& op) {
  const Output out = op.out();
  if (out.count() == 0) return OkStatus();
  const int64_t n = out.dims().back();
  const bool lower = op.Get(attr::kLower);
  auto* l = op.Scratch<C128>(n * n);
  PICOHLO_RETURN_IF_ERROR(op.status());
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  for (int64_t first = 0; first < out.count(); first += n * n) {
    // The upper factor of a matrix is the transposed lower factor of its transpose.
    const auto position = [&](int64_t i) { return first + (lower ? i : i % n * n + i / n); };
    for (int64_t i = 0; i < n * n; ++i) {
      l[i] = i % n <= i / n ? Read(op.operand(0), position(i)) : C128{0, 0};
    }
    const bool definite = Factor(l, n);
    for (int64_t i = 0; i < n * n; ++i) Write(out, position(i), definite ? l[i] : C128{kNan, kNan});
  }
  return OkStatus();
}

// x op(a) = b is solved as op(a)^T x^T = b^T.
Status TriangularSolve(Op& op) {
  const Output out = op.out();
  if (out.count() == 0) return OkStatus();
  const int64_t n = op.operand_dims(0).back();
  const int64_t columns = out.dims().back();
  const int64_t matrix_size = out.dims()[out.rank() - 2] * columns;
  const bool left = op.Get(attr::kLeftSide);
  const TransposeMode mode = op.Get(attr::kTransposeA);
  const bool transposed = (mode != TransposeMode::kNone) == left;
  auto* x = op.Scratch<C128>(n);
  PICOHLO_RETURN_IF_ERROR(op.status());
  for (int64_t batch = 0; batch < out.count() / matrix_size; ++batch) {
    const auto a = [&](int64_t i, int64_t j) {
      const C128 value = Read(op.operand(0), batch * n * n + (transposed ? j * n + i : i * n + j));
      return mode == TransposeMode::kAdjoint ? Conjugate(value) : value;
    };
    for (int64_t line = 0; line < matrix_size / n; ++line) {
      const auto position = [&](int64_t i) {
        return batch * matrix_size + (left ? i * columns + line : line * columns + i);
      };
      for (int64_t i = 0; i < n; ++i) x[i] = Read(op.operand(1), position(i));
      Substitute(a, op.Get(attr::kLower) != transposed, op.Get(attr::kUnitDiagonal), n, x);
      for (int64_t i = 0; i < n; ++i) Write(out, position(i), x[i]);
    }
  }
  return OkStatus();
}

// The real kinds are complex transforms of which only the lower half of each row is stored.
Status Fft(Op& op) {
  const Output out = op.out();
  const FftType type = op.Get(attr::kFftType);
  const bool inverse = type == FftType::kIfft || type == FftType::kIrfft;
  const Dims dims = type == FftType::kIrfft ? out.dims() : op.operand_dims(0);
  std::memset(out.at(0), 0, op.result().shape().byte_size());
  if (dims.Contains(0)) return OkStatus();
  auto* values = op.Scratch<C128>(Product(dims));
  PICOHLO_RETURN_IF_ERROR(op.status());
  std::fill_n(values, Product(dims), C128{0, 0});
  for (const Dims index : Indices(op.operand_dims(0))) {
    values[Position(dims, index)] = LoadComplex(op.operand(0).type(), At(op.operand(0), index));
  }
  for (int d = dims.size() - op.Get(attr::kFftLength).size(); d < dims.size(); ++d) {
    if (type == FftType::kIrfft && d == dims.size() - 1) {
      MirrorRows(values, Product(dims.first(d)), dims[d]);
    }
    PICOHLO_RETURN_IF_ERROR(Transform(op, values, dims, d, inverse));
  }
  for (const Dims index : Indices(out.dims())) {
    StoreComplex(out.type(), values[Position(dims, index)], out.at(index));
  }
  return OkStatus();
}

}  // namespace picohlo::reference
