#include "interp/kernels/linalg/vectors.h"

#include <Eigen/Core>
#include <algorithm>

#include "interp/math/sum_order.h"

namespace picohlo::linalg {
namespace {

// Only elementwise expressions are left to Eigen: its sums and complex products round differently
// from one instruction set to the next.
constexpr int kLanes = 4;
template <typename R>
using Lanes = Eigen::Array<R, kLanes, 1>;
template <typename R>
using Input = Eigen::Map<const Lanes<R>>;
template <typename R>
using Output = Eigen::Map<Lanes<R>>;

template <typename T>
T ShortInnerProduct(int64_t count, const T* x, const T* y) {
  int64_t i = 0;
  T sum = 0;
  if constexpr (!kIsComplex<T>) {
    Lanes<T> sums = Lanes<T>::Zero();
    for (; i + kLanes <= count; i += kLanes) sums += Input<T>(x + i) * Input<T>(y + i);
    sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  for (; i < count; ++i) sum += Conj(x[i]) * y[i];
  return sum;
}

}  // namespace

template <typename T>
void AddMultiple(int64_t count, T factor, const T* x, T* y) {
  int64_t i = 0;
  if constexpr (!kIsComplex<T>) {
    for (; i + kLanes <= count; i += kLanes) Output<T>(y + i) += factor * Input<T>(x + i);
  }
  for (; i < count; ++i) y[i] += factor * x[i];
}

template <typename T>
T InnerProduct(int64_t count, const T* x, const T* y) {
  const int64_t block = SumBlockLength(count);
  T total = ShortInnerProduct(std::min(block, count), x, y);
  for (int64_t i = block; i < count; i += block) {
    total += ShortInnerProduct(std::min(block, count - i), x + i, y + i);
  }
  return total;
}

void Rotate(int64_t count, double c, double s, double* x, double* y) {
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const Lanes<double> old_x = Input<double>(x + i);
    const Lanes<double> old_y = Input<double>(y + i);
    Output<double>(x + i) = c * old_x + s * old_y;
    Output<double>(y + i) = c * old_y - s * old_x;
  }
  for (; i < count; ++i) {
    const double old_x = x[i];
    x[i] = c * old_x + s * y[i];
    y[i] = c * y[i] - s * old_x;
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PICOHLO_INSTANTIATE(T)                         \
  template void AddMultiple(int64_t, T, const T*, T*); \
  template T InnerProduct(int64_t, const T*, const T*);
// NOLINTEND(bugprone-macro-parentheses)
PICOHLO_FOR_EACH_SCALAR(PICOHLO_INSTANTIATE)

}  // namespace picohlo::linalg
