// Factorisations whose Q is kept as Householder vectors.
#include <algorithm>

#include "interp/lapack/algorithms/householder.h"
#include "interp/lapack/algorithms/reductions.h"
#include "interp/lapack/routines/routines.h"

namespace picohlo::linalg {
namespace {

constexpr ElementType kS32 = ElementType::kS32;

template <typename T>
void QrAs(Call& call, bool pivoted) {
  const int64_t m = call.operand_dim(0, 0);
  const int64_t n = call.operand_dim(0, 1);
  const Matrix<T> a = call.NewMatrix<T>(m, n);
  const Matrix<T> taus = call.NewMatrix<T>(std::min(m, n), 1);
  const ArraySpec matrix = {call.type(), {m, n}};
  const ArraySpec order = {kS32, {n}};
  const ArraySpec scales = {call.type(), {taus.rows}};
  if (pivoted ? !call.Declare({matrix, order}, {matrix, order, scales})
              : !call.Declare({matrix}, {matrix, scales})) {
    return;
  }
  call.Read(0, a);
  if (pivoted) {
    FactorPivotedQr(a, static_cast<const int32_t*>(call.operand(1)),
                    static_cast<int32_t*>(call.result(1)), taus.data);
  } else {
    FactorQr(a, taus.data);
  }
  call.Write(0, a);
  call.Write(pivoted ? 2 : 1, taus);
}

template <typename T>
void OrgqrAs(Call& call) {
  const int64_t m = call.operand_dim(0, 0);
  const int64_t n = call.operand_dim(0, 1);
  const int64_t k = call.operand_dim(1, 0);
  call.Require(m >= n && n >= k,
               "it needs no fewer rows than columns, nor columns than reflectors");
  const Matrix<T> a = call.NewMatrix<T>(m, n);
  const Matrix<T> taus = call.NewMatrix<T>(k, 1);
  const Matrix<T> q = call.NewMatrix<T>(m, n);
  const ArraySpec matrix = {call.type(), {m, n}};
  if (!call.Declare({matrix, {call.type(), {k}}}, {matrix})) return;
  call.Read(0, a);
  call.Read(1, taus);
  MultiplyReflectors(a, taus.data, k, 0, q);
  call.Write(0, q);
}

template <typename T>
void OrmqrAs(Call& call) {
  const bool left = call.Number("left", 0, 1) == 1;
  const bool adjoint = call.Number("transpose", 0, 1) == 1;
  const int64_t k = call.operand_dim(1, 0);
  const Matrix<T> c = call.NewMatrix<T>(call.operand_dim(2, 0), call.operand_dim(2, 1));
  const Matrix<T> a = call.NewMatrix<T>(left ? c.rows : c.cols, call.operand_dim(0, 1));
  const Matrix<T> taus = call.NewMatrix<T>(k, 1);
  T* work = call.NewVector<T>(c.rows);
  call.Require(k <= a.rows && k <= a.cols, "it needs a row and a column for each reflector");
  const ArraySpec product = {call.type(), {c.rows, c.cols}};
  if (!call.Declare({{call.type(), {a.rows, a.cols}}, {call.type(), {k}}, product}, {product}))
    return;
  call.Read(0, a);
  call.Read(1, taus);
  call.Read(2, c);
  for (int64_t step = 0; step < k; ++step) {
    const int64_t j = left == adjoint ? step : k - 1 - step;
    const T tau = adjoint ? Conj(taus.data[j]) : taus.data[j];
    if (left) {
      ReflectColumns(a.column(j, j), tau, c.From(j, 0));
    } else {
      ReflectRows(a.column(j, j), tau, c.From(0, j), work);
    }
  }
  call.Write(0, c);
}

template <typename T>
void GehrdAs(Call& call) {
  const int64_t n = call.operand_dim(0, 0);
  const int64_t low = call.Number("low", 1, std::max<int64_t>(n, 1));
  const int64_t high = call.Number("high", std::clamp<int64_t>(low, 0, n), n);
  const Matrix<T> a = call.NewMatrix<T>(n, n);
  const Matrix<T> taus = call.NewMatrix<T>(std::max<int64_t>(n - 1, 0), 1);
  T* work = call.NewVector<T>(n);
  const ArraySpec matrix = {call.type(), {n, n}};
  if (!call.Declare({matrix}, {matrix, {call.type(), {taus.rows}}, {kS32}})) return;
  call.Read(0, a);
  ReduceToHessenberg(a, low - 1, high, taus.data, work);
  call.Write(0, a);
  call.Write(1, taus);
}

template <typename T>
void Reverse(Matrix<T> a) {
  std::reverse(a.data, a.data + a.rows * a.cols);
}

// LAPACK's upper form is the lower form with all indices counted backwards.
template <typename T>
void SytrdAs(Call& call) {
  const bool upper = call.Letter("uplo", "LU") == 'U';
  const int64_t n = call.operand_dim(0, 0);
  const int64_t k = std::max<int64_t>(n - 1, 0);
  const Matrix<T> a = call.NewMatrix<T>(n, n);
  const Matrix<double> d = call.NewMatrix<double>(n, 1);
  const Matrix<double> e = call.NewMatrix<double>(k, 1);
  const Matrix<T> taus = call.NewMatrix<T>(k, 1);
  T* work = call.NewVector<T>(n);
  const ArraySpec matrix = {call.type(), {n, n}};
  if (!call.Declare(
          {matrix},
          {matrix, {call.real_type(), {n}}, {call.real_type(), {k}}, {call.type(), {k}}, {kS32}})) {
    return;
  }
  call.Read(0, a);
  if (upper) Reverse(a);
  ReduceToTridiagonal(a, d.data, e.data, taus.data, work);
  if (upper) {
    Reverse(a);
    Reverse(d);
    Reverse(e);
    Reverse(taus);
  }
  call.Write(0, a);
  call.Write(1, d);
  call.Write(2, e);
  call.Write(3, taus);
}

}  // namespace

void Gehrd(Call& call) {
  WithDoubleScalar(call, [&]<typename T>(T) { GehrdAs<T>(call); });
}

void Geqp3(Call& call) {
  WithDoubleScalar(call, [&]<typename T>(T) { QrAs<T>(call, true); });
}

void Geqrf(Call& call) {
  WithDoubleScalar(call, [&]<typename T>(T) { QrAs<T>(call, false); });
}

void Orgqr(Call& call) {
  WithDoubleScalar(call, [&]<typename T>(T) { OrgqrAs<T>(call); });
}

void Ormqr(Call& call) {
  WithDoubleScalar(call, [&]<typename T>(T) { OrmqrAs<T>(call); });
}

void Sytrd(Call& call) {
  WithDoubleScalar(call, [&]<typename T>(T) { SytrdAs<T>(call); });
}

}  // namespace picohlo::linalg
