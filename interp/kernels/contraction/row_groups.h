// The rows of a ragged product, which are cut into groups at run time. See RowGroups.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_ROW_GROUPS_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_ROW_GROUPS_H_

#include "hlo/types/element.h"
#include "interp/kernels/contraction/output.h"

namespace picohlo::PICOHLO_ISA {

PICOHLO_INLINE void ClearRows(const GemmOperands& operands, const Frame& frame) {
  const ptrdiff_t rows = frame.Get(operands.row_groups)->rows;
  __builtin_memset(frame.At(operands.out), 0, rows * operands.columns * sizeof(float));
}

// Calls `visit` with the offset in `b` and the rows of each group that has any.
template <typename Visitor>
PICOHLO_INLINE void ForEachRowGroup(const GemmOperands& operands, const Frame& frame,
                                    Visitor visit) {
  const RowGroups& groups = *frame.Get(operands.row_groups);
  const std::byte* size = frame.At(groups.sizes);
  uint64_t total = 0;
  for (ptrdiff_t group = 0, begin = 0; group < groups.count; ++group) {
    total += LoadInteger(groups.size_type, size + group * ByteWidth(groups.size_type));
    const auto wanted = static_cast<int64_t>(total);
    const ptrdiff_t rows = groups.rows;
    const ptrdiff_t end = wanted < 0 ? 0 : (wanted < rows ? static_cast<ptrdiff_t>(wanted) : rows);
    if (begin < end) visit(group * groups.b_stride, Share(begin, end));
    begin = end;
  }
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_ROW_GROUPS_H_
