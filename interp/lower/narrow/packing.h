// Packs narrow weights, and their scales and zero points, as interp/kernels/narrow lays them out.
#ifndef PICOHLO_INTERP_LOWER_NARROW_PACKING_H_
#define PICOHLO_INTERP_LOWER_NARROW_PACKING_H_

#include <cstdint>

#include "hlo/ir/dequantize.h"
#include "interp/kernels/narrow/packed_matrix.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// A stack of matrices whose elements are known while compiling, and cannot change.
struct KnownMatrices {
  explicit operator bool() const { return constant != nullptr; }
  // The type of an element, which may be a field of those of the constant.
  ElementType type() const;
  // Whether the two have the same elements in the same places, for sure.
  bool IsSameAs(const KnownMatrices& other) const;

  const Instruction* constant = nullptr;
  const std::byte* data = nullptr;
  int64_t count = 1;
  int64_t rows = 0;
  int64_t columns = 0;
  // These count elements of the constant.
  int64_t matrix_stride = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
  // Its `dim` is 0 for the rows, and 1 for the columns.
  NibblePacking packing;
  // It is added to each integer.
  int64_t offset = 0;
};

// The last two dimensions of `value` are the rows and the columns, and there may be one before
// them. It looks through a widening to f32, and through a `dequantize` that only unpacks and
// shifts.
KnownMatrices MatricesOf(Lowering& lowering, const Instruction* value);
// The values of a `dequantize`, before their zero points and scales.
KnownMatrices ValuesOf(Lowering& lowering, const Instruction& dequantize);

// Both fill in all of `packed` but its address, which is the region that they give. The values have
// a format, and whole steps. The numbers are f32, halves, or integers of up to 8 bits.
Region PackValues(Lowering& lowering, const KnownMatrices& values, PackedMatrix& packed);
Region PackPerGroup(Lowering& lowering, const KnownMatrices& numbers, PerGroup& packed);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_NARROW_PACKING_H_
