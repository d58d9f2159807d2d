#include "interp/kernels/tile/scalar/loop.h"

namespace picohlo::scalar {
namespace {

std::byte* At(const TileSlot& slot, ptrdiff_t row, ptrdiff_t col) {
  return slot.data + row * slot.row_stride + col * slot.col_stride;
}

// The first stands in for those that the function does not have.
const TileSlot& Input(const TileOp& op, const TileSlot* slots, int index, int arity) {
  return slots[op.in[index < arity ? index : 0]];
}

[[gnu::noinline]] void ForEachElementOfTile(const TileOp& op, const TileSlot* slots, ptrdiff_t rows,
                                            ptrdiff_t cols, ElementFunction function, int arity) {
  const TileSlot out = slots[op.out];
  const TileSlot a = Input(op, slots, 0, arity);
  const TileSlot b = Input(op, slots, 1, arity);
  const TileSlot c = Input(op, slots, 2, arity);
  for (ptrdiff_t row = 0; row < rows; ++row) {
    for (ptrdiff_t col = 0; col < cols; ++col) {
      function(op, At(out, row, col), At(a, row, col), At(b, row, col), At(c, row, col));
    }
  }
}

}  // namespace

void ForEachElement(const TileOp& op, const TileSlot* slots, ptrdiff_t rows, ptrdiff_t cols,
                    ElementFunction function, int arity) {
  if ((rows | cols) != 1) return ForEachElementOfTile(op, slots, rows, cols, function, arity);
  function(op, slots[op.out].data, Input(op, slots, 0, arity).data, Input(op, slots, 1, arity).data,
           Input(op, slots, 2, arity).data);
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
