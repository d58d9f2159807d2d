#include "interp/kernels/linalg/matrix.h"

#include "hlo/types/element.h"

namespace picohlo::linalg {
namespace {

template <typename R>
R LoadPart(ElementType type, const void* array, int64_t position) {
  if (type == ElementType::kF32) return static_cast<const float*>(array)[position];
  if (type == ElementType::kF64) return static_cast<R>(static_cast<const double*>(array)[position]);
  return static_cast<R>(
      LoadAsDouble(type, static_cast<const std::byte*>(array) + position * ByteWidth(type)));
}

template <typename R>
void StorePart(R value, ElementType type, void* array, int64_t position) {
  if (type == ElementType::kF32) {
    static_cast<float*>(array)[position] = static_cast<float>(value);
  } else if (type == ElementType::kF64) {
    static_cast<double*>(array)[position] = value;
  } else {
    StoreDouble(type, value, static_cast<std::byte*>(array) + position * ByteWidth(type));
  }
}

// Calls `visit(element, position in the array)`.
template <typename T, typename Visit>
void ForEachElement(Matrix<T> matrix, bool transposed, Visit visit) {
  const int64_t row_step = transposed ? 1 : matrix.cols;
  const int64_t column_step = transposed ? matrix.rows : 1;
  for (int64_t j = 0; j < matrix.cols && matrix.rows > 0; ++j) {
    for (int64_t i = 0; i < matrix.rows; ++i) visit(matrix(i, j), i * row_step + j * column_step);
  }
}

}  // namespace

template <typename T>
void Load(ElementType type, const void* array, Matrix<T> matrix, Orientation orientation) {
  const ElementType part = RealType(type);
  ForEachElement(matrix, orientation.transposed, [&](T& element, int64_t at) {
    if constexpr (kIsComplex<T>) {
      element = {LoadPart<Real<T>>(part, array, 2 * at),
                 LoadPart<Real<T>>(part, array, 2 * at + 1)};
      if (orientation.conjugated) element = Conj(element);
    } else {
      element = LoadPart<T>(part, array, at);
    }
  });
}

template <typename T>
void Store(Matrix<T> matrix, ElementType type, void* array, Orientation orientation) {
  const ElementType part = RealType(type);
  ForEachElement(matrix, orientation.transposed, [&](T element, int64_t at) {
    if constexpr (kIsComplex<T>) {
      StorePart(element.re, part, array, 2 * at);
      StorePart(orientation.conjugated ? -element.im : element.im, part, array, 2 * at + 1);
    } else {
      StorePart(element, part, array, at);
    }
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PICOHLO_INSTANTIATE(T)                                          \
  template void Load(ElementType, const void*, Matrix<T>, Orientation); \
  template void Store(Matrix<T>, ElementType, void*, Orientation);
// NOLINTEND(bugprone-macro-parentheses)
PICOHLO_FOR_EACH_SCALAR(PICOHLO_INSTANTIATE)

}  // namespace picohlo::linalg
