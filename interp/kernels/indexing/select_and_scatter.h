// For each element of the source, in row-major order, these select one element of its window of the
// operand, padding aside, and combine the source's element into that place of the result.
#ifndef PICOHLO_INTERP_KERNELS_INDEXING_SELECT_AND_SCATTER_H_
#define PICOHLO_INTERP_KERNELS_INDEXING_SELECT_AND_SCATTER_H_

#include <cstdint>

#include "hlo/base/list.h"
#include "hlo/ir/opcode.h"
#include "hlo/types/element_type.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct PoolDim {
  int64_t operand_size = 1;
  // In elements.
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
  List<PoolDim> dims;
  int64_t channels = 1;
  // The elements of one item of the batch.
  int64_t operand_count = 0;
  int64_t source_count = 0;
  Address operand;
  Address source;
  Address initial;
  Address result;

  // If it is set, `totals` has WideTotals for all of the result, and takes the place of `scatter`.
  bool has_totals = false;
  Opcode opcode = Opcode::kAdd;
  ElementType type = ElementType::kInvalid;
  Address totals;

  // RunPoolGradient() selects by `>=` after multiplying by this, which is 1 or -1.
  float sign = 1;
  int tasks = 1;

  // For RunSelectAndScatter().
  Callee select;
  Callee scatter;
};

// The gradient of f32 max or min pooling: it combines by adding. `operand_count` fits in 31 bits.
void RunPoolGradient(const SelectAndScatterParams& params, Frame& frame);
void RunSelectAndScatter(const SelectAndScatterParams& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_INDEXING_SELECT_AND_SCATTER_H_
