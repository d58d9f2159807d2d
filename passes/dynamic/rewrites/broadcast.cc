// In a binary op, a dynamic dimension of size 1 broadcasts against another dynamic one.
#include "passes/dynamic/rewrites/rewrites.h"

namespace picohlo::dynamic {
namespace {

Instruction* RepeatFirst(SizeBuilder& b, Instruction* x, int64_t d) {
  const DimVector others = OtherDims(x->rank(), {d});
  Instruction* first = b.Reshape(b.SliceInDim(x, d, 0, 1), Pick(x->dims(), others));
  return b.Broadcast(first, x->dims(), others);
}

}  // namespace

Instruction* RewriteBinary(const Padded& p) {
  const Sizes sizes[] = {p.In(0), p.In(1)};
  for (int i = 0; i < 2; ++i) {
    Instruction* x = p.op->operand(i);
    for (int d = 0; d < p.op->rank() && p.b.ok(); ++d) {
      Instruction* size = sizes[i][d];
      if (size == nullptr || SameSize(size, p.Out()[d]) || x->dims()[d] <= 1 ||
          KnownSize(size).value_or(1) != 1) {
        continue;
      }
      Instruction* is_one = p.b.Broadcast(p.b.Equals(size, 1), x->dims());
      x = p.b.Select(is_one, RepeatFirst(p.b, x, d), x);
    }
    p.SetOperand(i, x);
  }
  return p.op;
}

}  // namespace picohlo::dynamic
