#include <algorithm>

#include "hlo/analysis/dimensions.h"
#include "hlo/match/match.h"
#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {
namespace {

// convolution(pad(x, 0), w) => convolution(x, w), with the padding in its window.
Instruction* FoldPad(Builder& b, Instruction* op) {
  Instruction* pad = op->operand(0);
  if (!Match(pad, m::Op(Opcode::kPad, m::Any(), m::Splat(0)))) return nullptr;
  const ConvDims labels(op->Get(attr::kDimLabels));
  const List<PadDim> padding = pad->Get(attr::kPadding);
  for (const int64_t dim : labels.input.first(2)) {
    if (padding[dim].low != 0 || padding[dim].high != 0 || padding[dim].interior != 0) {
      return nullptr;
    }
  }
  PerDim<WindowDim> window = op->Get(attr::kWindow);
  for (int i = 0; i < window.size(); ++i) {
    if (!AddPadding(padding[labels.input[2 + i]], window[i])) return nullptr;
  }
  InlineVector<Attribute, OpInfo::kMaxAttributes + 1> attributes = op->attributes();
  attributes.push_back(attr::kWindow(window));
  return b.Op(op->shape(), Opcode::kConvolution, {pad->operand(0), op->operand(1)}, attributes);
}

// dot(x, repeat(y)) along a batch dimension => the repeats become a free dimension of x. This is
// how heads share their keys and values.
Instruction* ShareSide(Builder& b, Instruction* dot, int side) {
  const DotSide shared(*dot, side);
  const DotSide other(*dot, 1 - side);
  Instruction* joined = dot->operand(side);
  if (joined->Is(Opcode::kConvert)) joined = joined->operand(0);
  if (!Match(joined, m::Op(Opcode::kReshape, m::Op(Opcode::kBroadcast, m::Any()))) ||
      std::max(dot->rank(), other.value->rank()) == kMaxRank) {
    return nullptr;
  }
  const Instruction* spread = joined->operand(0);
  for (int i = 0; spread->rank() == joined->rank() + 1 && i < shared.batch.size(); ++i) {
    const auto dim = static_cast<int>(shared.batch[i]);
    const int64_t repeats = spread->dims()[dim + 1];
    DimVector dims = spread->dims();
    dims.erase(dim + 1);
    if (repeats < 2 || spread->dimensions().Contains(dim + 1) ||
        dims.list().first(dim) != joined->dims().first(dim) ||
        dims.list().from(dim + 1) != joined->dims().from(dim + 1)) {
      continue;
    }
    const auto moved = [](Dims some, int64_t after, int by) {
      DimVector result = some;
      for (int64_t& d : result) d += d > after ? by : 0;
      return result;
    };
    Instruction* operands[2];
    operands[side] = b.Broadcast(spread->operand(0), dims, moved(spread->dimensions(), dim, -1));
    operands[side] = b.Convert(operands[side], shared.value->type());
    const auto split = static_cast<int>(other.batch[i]);
    dims = other.value->dims();
    dims[split] /= repeats;
    dims.insert(split + 1, repeats);
    operands[1 - side] = b.Reshape(dot->operand(1 - side), dims);
    const DimVector batch = moved(other.batch, split, 1);
    const DimVector summed = moved(other.contracting, split, 1);
    Instruction* y =
        b.Op(Shape::Scalar(dot->type()), Opcode::kDot, operands,
             {attr::kLhsBatchDims(side == 0 ? shared.batch : batch.list()),
              attr::kRhsBatchDims(side == 1 ? shared.batch : batch.list()),
              attr::kLhsContractingDims(side == 0 ? shared.contracting : summed.list()),
              attr::kRhsContractingDims(side == 1 ? shared.contracting : summed.list()),
              attr::kPrecision(dot->Get(attr::kPrecision))});
    const int at = batch.size() + (side == 0 ? shared.free.size() : 0) +
                   OtherDims(dims.size(), batch, summed).list().IndexOf(split + 1);
    DimVector order = OtherDims(dot->rank() + 1, {at});
    order.insert(i + 1, at);
    return b.Reshape(b.Transpose(y, order), dot->dims());
  }
  return nullptr;
}

}  // namespace

Instruction* ShareRepeats(Builder& b, Instruction* op) {
  for (int side = 0; op->Is(Opcode::kDot) && side < 2 && !IsEmptyArray(op->operand(side)); ++side) {
    if (Instruction* shared = ShareSide(b, op, side)) return shared;
  }
  return nullptr;
}

Instruction* SimplifyContractions(Builder& b, Instruction* op) {
  if (op->Is(Opcode::kConvolution)) return FoldPad(b, op);
  return op->Is(Opcode::kDot) && IsEmptyArray(op->operand(0)) ? b.Splat(op->shape(), 0) : nullptr;
}

}  // namespace picohlo::algebra
