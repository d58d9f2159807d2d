#include "interp/kernels/tile/scalar/loop.h"

namespace picohlo::scalar {
namespace {

std::byte* At(const TileSlot& slot, ptrdiff_t row, ptrdiff_t col) {
  return slot.data + row * slot.row_stride + col * slot.col_stride;
}

}  // namespace

void ForEachElement(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols,
                    ElementFunction function, int arity) {
  const TileSlot& out = slots[op.out];
  const TileSlot& a = slots[op.in[0]];
  const TileSlot& b = slots[op.in[arity > 1 ? 1 : 0]];
  const TileSlot& c = slots[op.in[arity > 2 ? 2 : 0]];
  if ((rows | cols) == 1) return function(op, out.data, a.data, b.data, c.data);
  for (ptrdiff_t row = 0; row < rows; ++row) {
    for (ptrdiff_t col = 0; col < cols; ++col) {
      function(op, At(out, row, col), At(a, row, col), At(b, row, col), At(c, row, col));
    }
  }
}

void FoldRows(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols,
              ElementFunction combine) {
  for (ptrdiff_t row = 0; row < rows; ++row) {
    std::byte* out = At(slots[op.out], row, 0);
    const std::byte* so_far = At(slots[op.in[1]], row, 0);
    for (ptrdiff_t col = 0; col < cols; ++col, so_far = out) {
      combine(op, out, so_far, At(slots[op.in[0]], row, col), nullptr);
    }
  }
}

}  // namespace picohlo::scalar
