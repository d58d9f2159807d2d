#include "interp/kernels/dynamic/kernels.h"
#include "interp/lower/dynamic/demand.h"
#include "interp/lower/lowerer.h"

namespace picohlo {

bool TryMaskInPlace(Lowerer& lowerer, const Instruction& select, List<NeededPrefix> needed) {
  const Instruction* operand = select.operand(1);
  const View view = lowerer.ViewOf(operand);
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
  const NeededPrefix* kept = FindPrefix(lowerer.MaskOf(&select, fill), dims, d);
  const NeededPrefix* read = FindPrefix(needed, dims, d);
  if (kept == nullptr || read == nullptr || fill.data() == nullptr ||
      LoadBits(fill.type(), fill.data()) != 0) {
    return false;
  }
  // A view of as many elements as its array, with no stride of 0 and no offset, only transposes it.
  const View copy = lowerer.fuser().Duplicate(lowerer.fuser().Whole(view.array));
  for (const Instruction* input : select.operands()) lowerer.Consume(input);
  lowerer.Define(select, 0, {copy.array, 0, view.segments});
  ClearPadding* step = lowerer.AddStep(kClearPaddingKernel, select, "clear padding");
  if (step == nullptr) return true;
  step->runs = view.count() / (strides[d] * dims[d]);
  step->run_bytes = strides[d] * dims[d] * ByteWidth(view.array->type);
  lowerer.BindOutput(step->array, copy.region());
  BindPrefix(lowerer, kept, step->kept);
  BindPrefix(lowerer, read, step->needed);
  return true;
}

}  // namespace picohlo
