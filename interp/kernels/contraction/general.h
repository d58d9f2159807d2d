// A grouped convolution of any rank and element type. A dot is one with no spatial dimension.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_GENERAL_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_GENERAL_H_

#include <cstdint>

#include "hlo/types/element_type.h"
#include "interp/runtime/frame.h"

namespace picohlo {

// Converts dense elements to `to_type`, which is a compute type.
struct ConvertOperand {
  Address from;
  Address to;
  int64_t count = 0;
  ElementType from_type = ElementType::kInvalid;
  ElementType to_type = ElementType::kInvalid;
  Padding<6> padding;
};

extern const StepKernel<ConvertOperand> kConvertOperandKernel;

struct GeneralSpatialDim {
  int64_t taps = 1;
  int64_t stride = 1;
  int64_t pad_low = 0;
  int64_t base_dilation = 1;
  int64_t window_dilation = 1;
  int64_t reversed = 0;
  int64_t input_size = 0;
  int64_t output_size = 0;
};

// The operands and the sums are of `sum_type`, and each sum is converted to `type`. Strides are in
// elements, and those of the depth in `lhs` and of the columns in `rhs` and `out` are 1. Pixels and
// taps are in row-major order.
struct GeneralContraction {
  static constexpr int kColumnBlock = 16;

  Address lhs;
  Address rhs;
  Address out;
  ElementType type = ElementType::kInvalid;
  ElementType sum_type = ElementType::kInvalid;
  Padding<2> padding;
  int tasks = 1;
  ImageList<GeneralSpatialDim> spatial;
  int64_t groups = 1;
  int64_t rows = 1;
  int64_t pixels = 1;
  // It is 0 if an operand is empty.
  int64_t taps = 1;
  int64_t depth = 1;
  int64_t columns = 1;
  int64_t lhs_group_stride = 0;
  int64_t lhs_row_stride = 0;
  int64_t lhs_pixel_stride = 0;
  int64_t rhs_group_stride = 0;
  int64_t rhs_depth_stride = 0;
  int64_t out_group_stride = 0;
  int64_t out_pixel_stride = 0;
};

extern const StepKernel<GeneralContraction> kGeneralContractionKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_GENERAL_H_
