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

}  // namespace

Instruction* SimplifyContractions(Builder& b, Instruction* op) {
  if (op->Is(Opcode::kConvolution)) return FoldPad(b, op);
  return op->Is(Opcode::kDot) && IsEmptyArray(op->operand(0)) ? b.Splat(op->shape(), 0) : nullptr;
}

}  // namespace picohlo::algebra
