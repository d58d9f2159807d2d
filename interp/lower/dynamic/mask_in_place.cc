#include "interp/kernels/dynamic/kernels.h"
#include "interp/lower/dynamic/demand.h"
#include "interp/lower/lowering.h"

namespace picohlo {

bool TryMaskInPlace(Lowering& lowering, const Instruction& select, List<NeededPrefix> needed) {
  const Instruction* operand = select.operand(1);
  const View view = lowering.ViewOf(operand);
  const Dims dims = select.dims();
  DimVector strides = dims;
  if (!view.array->is_stored() || operand->sole_user() == nullptr || view.offset != 0 ||
      view.count() != view.array->count || IsComplex(select.type()) ||
      !select.operand(0)->Is(Opcode::kBroadcast) || select.operand(0)->operand(0)->rank() != 1 ||
      !select.operand(0)->operand(0)->Is(Opcode::kCompare) ||
      !FindStrides(view.segments, dims, strides.data()) || strides.Contains(0)) {
    return false;
  }
  const int64_t d = select.operand(0)->dimensions()[0];
  Literal fill;
  const NeededPrefix* kept = FindPrefix(MaskOf(lowering, &select, fill), dims, d);
  const NeededPrefix* read = FindPrefix(needed, dims, d);
  if (kept == nullptr || read == nullptr || fill.data() == nullptr ||
      LoadBits(fill.type(), fill.data()) != 0) {
    return false;
  }
  // A view of as many elements as its array, with no stride of 0 and no offset, only transposes it.
  const View copy = lowering.fuser().Duplicate(lowering.fuser().Whole(view.array));
  for (const Instruction* input : select.operands()) lowering.Consume(input);
  lowering.Define(select, 0, {copy.array, 0, view.segments});
  ClearPadding* step = lowering.AddStep(kClearPaddingKernel, select, "clear padding");
  if (step == nullptr) return true;
  step->runs = view.count() / (strides[d] * dims[d]);
  step->run_bytes = strides[d] * dims[d] * ByteWidth(view.array->type);
  lowering.BindOutput(step->array, copy.region());
  lowering.BindPrefix(kept, step->kept);
  lowering.BindPrefix(read, step->needed);
  return true;
}

}  // namespace picohlo
