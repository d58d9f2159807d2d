// Weights that are narrower than f32, packed in the same way for every target, every kernel that
// reads them, and any number of rows.
//
// A panel has 16 columns and their whole depth, and is a run of steps. A step has 32 bits of each
// column, which are 8, 4 or 2 terms. The panels of a stack of matrices follow each other.
#ifndef PICOHLO_INTERP_KERNELS_NARROW_PACKED_MATRIX_H_
#define PICOHLO_INTERP_KERNELS_NARROW_PACKED_MATRIX_H_

#include <cstdint>

#include "hlo/types/element_type.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct WeightFormat {
  constexpr uint32_t mask() const { return (1U << bits) - 1; }
  // Where a weight lies in its step. The low halves of a column's four bytes are its first four
  // terms, as a 4-way int8 dot wants them. Kernels of every instruction set call this.
  [[gnu::always_inline]] constexpr int FirstBit(int term, int column) const {
    if (is_planar) return (term * 16 + column) * bits;
    return column * 32 + (bits == 4 ? term % 4 * 8 + term / 4 * 4 : term * bits);
  }

  ElementType type = ElementType::kInvalid;
  int bits = 0;
  // A signed weight is stored with this added, so that it is not negative.
  uint32_t offset = 0;
  // The columns of a term are adjacent, because that is how processors convert them.
  bool is_planar = false;
};

inline constexpr WeightFormat kWeightFormats[] = {
    {ElementType::kS4, 4, 8}, {ElementType::kU4, 4},    {ElementType::kS8, 8, 128},
    {ElementType::kU8, 8},    {ElementType::kBf16, 16}, {ElementType::kF16, 16, 0, true},
};

// It has no bits if the type has no format.
constexpr WeightFormat FormatOf(ElementType type) {
  for (const WeightFormat& format : kWeightFormats) {
    if (format.type == type) return format;
  }
  return {};
}

struct PackedMatrix {
  static constexpr int kPanelColumns = 16;
  static constexpr int kStepBytes = 4 * kPanelColumns;

  Address panels;
  // It is a whole number of steps.
  Word depth;
  Word columns;
  // These are those of a format.
  int bits = 8;
  ElementType type = ElementType::kS8;
  Padding<3> padding;
};

// A number for each column and each group of terms. Each panel has those of its 16 columns for one
// group after another.
struct PerGroup {
  Address panels;
  // It is f32, f16 or bf16, or kInvalid if there are none.
  ElementType type = ElementType::kInvalid;
  Padding<7> padding;
};

// It copies whole columns to the rows of a matrix of their type. An index is clamped to the
// columns. So an embedding that is tied to the output layer exists only as that layer's packed
// weights.
struct TakeColumns {
  PackedMatrix weights;
  Address indices;
  Address out;
  Word count;
};
extern const StepKernel<TakeColumns> kTakeColumnsKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_NARROW_PACKED_MATRIX_H_
