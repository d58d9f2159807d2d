// Column-major matrices in scratch, and their exchange with the row-major arrays of a program.
#ifndef PICOHLO_INTERP_KERNELS_LINALG_MATRIX_H_
#define PICOHLO_INTERP_KERNELS_LINALG_MATRIX_H_

#include <cstddef>
#include <cstdint>

#include "hlo/types/element_type.h"
#include "interp/kernels/linalg/scalar.h"

namespace picohlo::linalg {

// It views its elements, and owns nothing.
template <typename T>
struct Matrix {
  Matrix() = default;
  Matrix(T* first, int64_t row_count, int64_t column_count)
      : data(first), rows(row_count), cols(column_count), stride(row_count) {}

  T& operator()(int64_t row, int64_t col) const { return data[row + col * stride]; }
  // The part of a column from `row` down.
  T* column(int64_t col, int64_t row = 0) const { return data + row + col * stride; }
  Matrix Block(int64_t row, int64_t col, int64_t row_count, int64_t column_count) const {
    Matrix block = *this;
    block.rows = row_count;
    block.cols = column_count;
    if (row_count > 0 && column_count > 0) block.data = column(col, row);
    return block;
  }
  // The block from this element to the last.
  Matrix From(int64_t row, int64_t col) const { return Block(row, col, rows - row, cols - col); }

  T* data = nullptr;
  int64_t rows = 0;
  int64_t cols = 0;
  // The distance from one column to the next.
  int64_t stride = 0;
};

// How a matrix relates to the array that it is loaded from or stored to.
struct Orientation {
  bool transposed = false;
  bool conjugated = false;
};

// The array is dense. Its type is any float type for a real T, and any complex one otherwise.
template <typename T>
void Load(ElementType type, const void* array, Matrix<T> matrix, Orientation orientation = {});
template <typename T>
void Store(Matrix<T> matrix, ElementType type, void* array, Orientation orientation = {});

// Calls `visit` with a value of ComputeType(type), for a float or complex type.
template <typename Visit>
auto WithScalar(ElementType type, Visit visit) {
  if (type == ElementType::kC128) return visit(Complex<double>());
  if (type == ElementType::kC64) return visit(Complex<float>());
  return type == ElementType::kF64 ? visit(double()) : visit(float());
}

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_KERNELS_LINALG_MATRIX_H_
