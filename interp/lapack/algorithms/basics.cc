#include "interp/lapack/algorithms/basics.h"

#include <bit>

#include "interp/kernels/linalg/vectors.h"

namespace picohlo::linalg {
namespace {

// Squares of numbers between this and its inverse can be summed as they are.
constexpr double kSafeMagnitude = 0x1p450;

bool IsSafe(double norm) { return norm > 1 / kSafeMagnitude && norm < kSafeMagnitude; }

// NaN if there is one.
double LargestMagnitude(int64_t count, const double* x, double largest) {
  for (int64_t i = 0; i < count; ++i) {
    if (std::isnan(x[i])) return x[i];
    largest = std::max(largest, std::abs(x[i]));
  }
  return largest;
}

}  // namespace

void Scale(Matrix<double> a, double factor) {
  for (int64_t j = 0; j < a.cols; ++j) {
    for (int64_t i = 0; i < a.rows; ++i) a(i, j) *= factor;
  }
}

double Normalize(Matrix<double> a) {
  double largest = 0;
  for (int64_t j = 0; j < a.cols; ++j) largest = LargestMagnitude(a.rows, a.column(j), largest);
  if (!std::isfinite(largest)) return 0;
  constexpr uint64_t kExponentBits = uint64_t{0x7ff} << 52;
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(largest) & kExponentBits);
  const double scale = std::clamp(power, 0x1p-1022, 0x1p1022);
  Scale(a, 1 / scale);
  return scale;
}

double Norm(int64_t count, const double* x) {
  const double plain = std::sqrt(InnerProduct(count, x, x));
  if (IsSafe(plain)) return plain;
  const double largest = LargestMagnitude(count, x, 0);
  if (largest == 0 || !std::isfinite(largest)) return largest;
  double sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += (x[i] / largest) * (x[i] / largest);
  return largest * std::sqrt(sum);
}

Rotation RotationOnto(double x, double y) {
  double length = std::sqrt(x * x + y * y);
  if (IsSafe(length)) return {x / length, y / length, length};
  const double largest = std::max(std::abs(x), std::abs(y));
  if (largest == 0) return {};
  x /= largest;
  y /= largest;
  length = std::sqrt(x * x + y * y);
  return {x / length, y / length, length * largest};
}

void RotateColumns(Matrix<double> a, int64_t i, int64_t j, const Rotation& rotation) {
  Rotate(a.rows, rotation.c, rotation.s, a.column(i), a.column(j));
}

}  // namespace picohlo::linalg
