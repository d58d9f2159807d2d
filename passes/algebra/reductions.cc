#include "hlo/analysis/reducers.h"
#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {
namespace {

// The op of a reducer that is one commutative op on its two parameters, or null.
const Instruction* PlainReducer(const Instruction* reduction) {
  const Instruction* root = SoleOp(*reduction->callee());
  const bool is_plain = root != nullptr && Info(root->opcode()).Has(OpInfo::kCommutative) &&
                        root->type() == reduction->operand(0)->type();
  return is_plain ? root : nullptr;
}

Instruction* SimplifyReduce(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  Instruction* init = op->operand(1);
  if (IsEmptyArray(x)) return b.Broadcast(init, op->dims());
  const Instruction* reducer = PlainReducer(op);
  if (reducer == nullptr || Product(Pick(x->dims(), op->dimensions())) != 1) return nullptr;
  Instruction* inits = b.Broadcast(init, op->dims());
  return b.Op(reducer->opcode(), {inits, b.Reshape(x, op->dims())});
}

// A window that in each dimension takes one element at a time, or has one position => reduce.
Instruction* WindowAsReduce(Builder& b, Instruction* op) {
  Instruction* x = op->operand(0);
  PerDim<SliceDim> covered;
  DimVector reduced;
  for (int i = 0; i < op->rank(); ++i) {
    const WindowDim window = op->Get(attr::kWindow)[i];
    if (window.pad_low != 0 || window.pad_high != 0 || window.base_dilation != 1 ||
        window.window_dilation != 1 || window.reversed != 0 ||
        (window.size > 1 && op->dims()[i] > 1)) {
      return nullptr;
    }
    if (window.size > 1) reduced.push_back(i);
    covered.push_back(window.size > 1 ? SliceDim{0, window.size}
                                      : SliceDim{0, x->dims()[i], window.stride});
  }
  Instruction* reduce = b.Op(Opcode::kReduce, {b.Slice(x, covered), op->operand(1)},
                             {attr::kDimensions(reduced)}, op->callees());
  return b.Reshape(reduce, op->dims());
}

// A pad with the reducer's identity, which is also the initial value, is the window's own padding.
Instruction* FoldPad(Builder& b, Instruction* op) {
  Instruction* pad = op->operand(0);
  const Instruction* reducer = PlainReducer(op);
  if (!pad->Is(Opcode::kPad) || reducer == nullptr) return nullptr;
  const auto is_identity = [reducer](Instruction* value) {
    return IsRightIdentity(reducer->opcode(), value);
  };
  // A sum that starts from +0 is never -0, so another +0 leaves it alone.
  const auto is_plus_zero = [](Instruction* value) {
    return IsRightIdentity(Opcode::kSubtract, value);
  };
  Instruction* init = op->operand(1);
  if (!(is_identity(init) && is_identity(pad->operand(1))) &&
      !(reducer->Is(Opcode::kAdd) && is_plus_zero(init) && is_plus_zero(pad->operand(1)))) {
    return nullptr;
  }
  PerDim<WindowDim> window = op->Get(attr::kWindow);
  for (int i = 0; i < window.size(); ++i) {
    if (!AddPadding(pad->Get(attr::kPadding)[i], window[i])) return nullptr;
  }
  return b.Op(Opcode::kReduceWindow, {pad->operand(0), init}, {attr::kWindow(window)},
              op->callees());
}

}  // namespace

Instruction* SimplifyReductions(Builder& b, Instruction* op) {
  if (!op->shape().is_array() || op->has_side_effect()) return nullptr;
  if (op->Is(Opcode::kReduce)) return SimplifyReduce(b, op);
  if (!op->Is(Opcode::kReduceWindow)) return nullptr;
  Instruction* reduce = WindowAsReduce(b, op);
  return reduce != nullptr ? reduce : FoldPad(b, op);
}

}  // namespace picohlo::algebra
