// Ops that combine elements: padding that they would read becomes a value that changes nothing.
#include "hlo/analysis/reducers.h"
#include "passes/dynamic/rewrites/rewrites.h"

namespace picohlo::dynamic {
namespace {

void Mask(const Padded& p, int operand, Dims dims, FunctionRef<Instruction*()> fill) {
  const Sizes sizes = p.In(operand).Only(dims);
  if (sizes.dynamic_dims() == 0) return;
  p.SetOperand(operand, p.b.Mask(p.op->operand(operand), sizes, fill()));
}

void MaskWithZero(const Padded& p, int operand, Dims dims) {
  p.SetOperand(operand, p.b.MaskWithZero(p.op->operand(operand), p.In(operand).Only(dims)));
}

// The initial value stands in, unless the reducer is one for which it would count each time.
Instruction* Identity(SizeBuilder& b, const Computation& reducer, Instruction* init) {
  if (reducer.parameter_count() != 2 || !HasBothParameters(reducer.root(), reducer)) return init;
  const Opcode opcode = reducer.root()->opcode();
  if (opcode == Opcode::kMultiply) return b.Scalar(init->type(), 1);
  return opcode == Opcode::kAdd || opcode == Opcode::kXor ? b.Scalar(init->type(), 0) : init;
}

void MaskReduce(const Padded& p) {
  const int count = p.op->operand_count() / 2;
  for (int i = 0; i < count; ++i) {
    Mask(p, i, p.op->dimensions(),
         [&] { return Identity(p.b, *p.op->callee(), p.op->operand(count + i)); });
  }
}

// With no padding at the high end, a window that reaches past the size is itself past the result's.
void MaskReduceWindow(const Padded& p) {
  const List<WindowDim> window = p.op->Get(attr::kWindow);
  DimVector dims;
  for (int d = 0; d < window.size(); ++d) {
    if (window[d].pad_high > 0) dims.push_back(d);
  }
  const int count = p.op->operand_count() / 2;
  for (int i = 0; i < count; ++i) Mask(p, i, dims, [&] { return p.op->operand(count + i); });
}

void MaskPad(const Padded& p) {
  DimVector dims;
  for (int d = 0; d < p.op->rank(); ++d) {
    if (p.op->Get(attr::kPadding)[d].high > 0) dims.push_back(d);
  }
  Mask(p, 0, dims, [&] { return p.op->operand(1); });
}

// Any wide window needs it: a kernel such as Winograd's mixes the inputs of neighbouring windows.
void MaskConvolution(const Padded& p) {
  const ConvDims labels(p.op->Get(attr::kDimLabels));
  DimVector dims = {labels.input[1]};
  for (int i = 0; i < labels.spatial_rank(); ++i) {
    const WindowDim& w = p.op->Get(attr::kWindow)[i];
    if (w.size > 1 || w.pad_high > 0) dims.push_back(labels.input[2 + i]);
  }
  MaskWithZero(p, 0, dims);
  MaskWithZero(p, 1, {labels.kernel[0]});
}

// The end of the total order, in which NaNs lie beyond the infinities. Ties go to the lower index.
uint64_t LastInOrder(ElementType type, bool largest) {
  const FloatEncoding encoding = Info(type).encoding;
  if (IsFloat(type) && encoding <= FloatEncoding::kAllOnesNan) {
    return UINT64_MAX >> (64 - BitWidth(type) + (largest ? 0 : 1));
  }
  return largest ? LowestBits(type) : HighestBits(type);
}

// The matrices grow by a block of the identity.
void MaskSquare(const Padded& p) {
  SizeBuilder& b = p.b;
  Instruction* a = p.op->operand(0);
  const int rows = a->rank() - 2;
  Instruction* within = b.Within(a->dims(), p.In(0).Only({rows, rows + 1}));
  if (within == nullptr) return;
  Instruction* row = b.Positions(a->dims(), rows);
  Instruction* diagonal = b.Compare(row, Comparison::kEq, b.Positions(a->dims(), rows + 1));
  p.SetOperand(0, b.Select(within, a, b.Convert(diagonal, a->type())));
  if (p.op->operand_count() > 1) MaskWithZero(p, 1, {p.op->Get(attr::kLeftSide) ? rows : rows + 1});
}

}  // namespace

Instruction* MaskOperands(const Padded& p) {
  Instruction* op = p.op;
  switch (op->opcode()) {
    case Opcode::kCholesky:
    case Opcode::kTriangularSolve:
      MaskSquare(p);
      break;
    case Opcode::kConvolution:
      MaskConvolution(p);
      break;
    case Opcode::kDot:
      // Both, since 0 times a NaN is a NaN.
      MaskWithZero(p, 0, op->Get(attr::kLhsContractingDims));
      MaskWithZero(p, 1, op->Get(attr::kRhsContractingDims));
      break;
    case Opcode::kPad:
      MaskPad(p);
      break;
    case Opcode::kReduce:
      MaskReduce(p);
      break;
    case Opcode::kReduceWindow:
      MaskReduceWindow(p);
      break;
    case Opcode::kSelectAndScatter:
      // Inference has left only those that add, and whose windows hold no padding.
      MaskWithZero(p, 1, Sequence(op->rank()));
      break;
    case Opcode::kTopK:
      Mask(p, 0, {op->operand(0)->rank() - 1}, [&] {
        const ElementType type = op->operand(0)->type();
        return p.b.ScalarFromBits(type, LastInOrder(type, op->Get(attr::kLargest)));
      });
      break;
    default:
      break;
  }
  return op;
}

}  // namespace picohlo::dynamic
