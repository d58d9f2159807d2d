#include "interp/kernels/image/rules/activation.h"

#include <algorithm>

#include "interp/lower/contraction/epilogue.h"
#include "interp/lower/tile/select.h"

namespace picohlo {
namespace {

bool IsOfActivations(const Instruction& op) {
  switch (op.opcode()) {
    case Opcode::kCompare:
      return op.operand(0)->type() == ElementType::kF32;
    case Opcode::kAbs:
    case Opcode::kAdd:
    case Opcode::kClamp:
    case Opcode::kDivide:
    case Opcode::kErf:
    case Opcode::kExp:
    case Opcode::kExpm1:
    case Opcode::kLog1p:
    case Opcode::kLogistic:
    case Opcode::kMaximum:
    case Opcode::kMinimum:
    case Opcode::kMultiply:
    case Opcode::kNegate:
    case Opcode::kSelect:
    case Opcode::kSubtract:
    case Opcode::kTanh:
      return op.type() == ElementType::kF32;
    default:
      return false;
  }
}

// A user of one of `ops` that can follow them, and how many constants it takes; null if none can.
const Instruction* NextOp(Lowering& lowering, const ActivationOps& ops, int& constants) {
  const auto is_constant = [&](const Instruction* value) {
    double number = 0;
    return value->type() == ElementType::kF32 && IsSplat(lowering, value, number);
  };
  for (const Instruction* op : ops) {
    int seen = 0;
    for (const Use* use : op->uses()) {
      if (++seen > Activation::kMaxOps) return nullptr;
      const Instruction* user = use->user();
      if (ops.list().Contains(user) || !IsOfActivations(*user)) continue;
      // A clamp is run as two ops, of which the first must have an operand that varies.
      if (user->Is(Opcode::kClamp) && !ops.list().Contains(user->operand(1))) continue;
      int others = 0;
      constants = 0;
      for (const Instruction* operand : user->operands()) {
        if (!ops.list().Contains(operand)) ++(is_constant(operand) ? constants : others);
      }
      if (others == 0) return user;
    }
  }
  return nullptr;
}

// Whether nothing else uses any but the last.
bool IsClosed(const ActivationOps& ops) {
  for (const Instruction* op : ops.list().first(ops.size() - 1)) {
    if (op->is_root()) return false;
    for (const Use* use : op->uses()) {
      if (!ops.list().Contains(use->user())) return false;
    }
  }
  return true;
}

// Gives each op a register, or the data's own place once nothing later reads what is there.
class Assembler {
 public:
  Assembler(Lowering& lowering, const ActivationOps& ops) : lowering_(lowering), ops_(ops) {}

  Activation Assemble() {
    for (int i = 1; i < ops_.size(); ++i) {
      const Instruction& op = *ops_[i];
      uint8_t in[3] = {};
      for (int j = 0; j < op.operand_count(); ++j) in[j] = SlotOf(op.operand(j));
      if (op.Is(Opcode::kClamp)) {
        // The upper bound outlives the first half.
        const uint8_t raised = FreeSlot(i, op.operand(2));
        Emit({Opcode::kMaximum, ElementType::kF32}, raised, {in[0], in[1]});
        Emit({Opcode::kMinimum, ElementType::kF32}, slots_[i] = FreeSlot(i), {raised, in[2]});
        continue;
      }
      ElementwiseSpec spec = {op.opcode(), ElementType::kF32};
      if (op.Is(Opcode::kCompare)) {
        spec.direction = op.Get(attr::kDirection);
        spec.order = op.Get(attr::kComparisonOrder);
      }
      Emit(spec, slots_[i] = FreeSlot(i), in);
    }
    Arena& persistent = lowering_.persistent();
    return {persistent.Copy(code_.list()), persistent.Copy(constants_.list()), registers_};
  }

 private:
  uint8_t SlotOf(const Instruction* value) {
    const auto* found = std::find(ops_.begin(), ops_.end(), value);
    if (found != ops_.end()) return slots_[found - ops_.begin()];
    double number = 0;
    IsSplat(lowering_, value, number);
    constants_.push_back(static_cast<float>(number));
    return static_cast<uint8_t>(Activation::kFirstConstant + constants_.size() - 1);
  }

  // The lowest that holds neither `kept` nor an operand of an op after `position`.
  uint8_t FreeSlot(int position, const Instruction* kept = nullptr) {
    unsigned taken = 0;
    for (int i = 0; i < position; ++i) {
      bool is_live = ops_[i] == kept;
      for (const Instruction* later : ops_.list().from(position + 1)) {
        for (const Instruction* operand : later->operands()) is_live |= operand == ops_[i];
      }
      if (is_live) taken |= 1U << slots_[i];
    }
    const int slot = __builtin_ctz(~taken);
    registers_ = std::max(registers_, slot);
    return static_cast<uint8_t>(slot);
  }

  void Emit(const ElementwiseSpec& spec, uint8_t out, const uint8_t (&in)[3]) {
    TileOp op = SelectElementwise(lowering_, spec).Import(lowering_.image());
    op.out = out;
    std::copy_n(in, 3, op.in);
    code_.push_back(op);
  }

  Lowering& lowering_;
  const ActivationOps& ops_;
  uint8_t slots_[Activation::kMaxOps + 1] = {};
  int registers_ = 0;
  InlineVector<TileOp, 2 * Activation::kMaxOps> code_;
  InlineVector<float, Activation::kMaxConstants> constants_;
};

}  // namespace

bool MatchActivation(Lowering& lowering, const Instruction* value, ActivationOps& ops) {
  ops = {};
  ops.push_back(value);
  for (int constants = 0;;) {
    const Instruction* user = ops.back()->sole_user();
    if (user != nullptr && (user->Is(Opcode::kConvolution) || user->Is(Opcode::kReduceWindow))) {
      return ops.back()->type() == ElementType::kF32 && IsClosed(ops);
    }
    int more = 0;
    const Instruction* next = NextOp(lowering, ops, more);
    constants += more;
    if (next == nullptr || ops.size() > Activation::kMaxOps ||
        constants > Activation::kMaxConstants) {
      return false;
    }
    ops.push_back(next);
  }
}

Activation LowerActivation(Lowering& lowering, const ActivationOps& ops) {
  return Assembler(lowering, ops).Assemble();
}

}  // namespace picohlo
