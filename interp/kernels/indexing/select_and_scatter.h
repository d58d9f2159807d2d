// For each element of the source, in row-major order, these select one element of its window of the
// operand, padding aside, and combine the source's element into that place of the result.
#ifndef PICOHLO_INTERP_KERNELS_INDEXING_SELECT_AND_SCATTER_H_
#define PICOHLO_INTERP_KERNELS_INDEXING_SELECT_AND_SCATTER_H_

#include <cstdint>

#include "hlo/types/element_type.h"
#include "interp/kernels/indexing/wide_totals.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct PoolDim {
  int64_t operand_size = 1;
  // It counts elements.
  int64_t operand_stride = 0;
  int64_t source_size = 1;
  int64_t window_size = 1;
  int64_t window_stride = 1;
  int64_t pad_low = 0;
  int64_t base_dilation = 1;
  int64_t window_dilation = 1;
};

// The dense arrays are seen as [batch, dims..., channels], where windows span only `dims`.
struct SelectAndScatterParams {
  int64_t batch = 1;
  ImageList<PoolDim> dims;
  int64_t channels = 1;
  // These count the elements of one item of the batch.
  int64_t operand_count = 0;
  int64_t source_count = 0;
  Address operand;
  Address source;
  Address initial;
  Address result;

  // If it is set, `totals` has WideTotals for all of the result, and takes the place of `scatter`.
  bool has_totals = false;
  Combiner combiner = Combiner::kAdd;
  ElementType type = ElementType::kInvalid;
  Padding<5> padding;
  Address totals;

  // The gradient of pooling selects by `>=` after multiplying by this, which is 1 or -1.
  float sign = 1;
  int tasks = 1;

  // Only kSelectAndScatterKernel calls these.
  Callee select;
  Callee scatter;
};

// The gradient of f32 max or min pooling: it combines by adding. `operand_count` fits in 31 bits.
extern const StepKernel<SelectAndScatterParams> kScatterPoolGradientKernel;
extern const StepKernel<SelectAndScatterParams> kSelectAndScatterKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_INDEXING_SELECT_AND_SCATTER_H_
