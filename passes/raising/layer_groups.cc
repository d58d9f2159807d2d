#include "passes/raising/layer_groups.h"

#include <algorithm>

#include "hlo/analysis/call_graph.h"
#include "hlo/analysis/epilogue.h"
#include "hlo/clone/clone.h"
#include "passes/raising/outline.h"

namespace picohlo {
namespace {

using enum Opcode;

// These keep the time of the pass linear.
constexpr int kMaxLayers = 64;
constexpr int kMaxActivationOps = 10;
// Weights may lie behind this many transposes, scales and converts.
constexpr int kMaxWeightLinks = 4;

// It holds a layer, and then the ops of the activation after it, operands first.
using Link = InlineVector<Instruction*, 1 + kMaxActivationOps>;

bool IsImage(const Instruction* op) {
  return op->shape().is_array() && op->shape().is_static() && op->type() == ElementType::kF32 &&
         op->rank() == 4;
}

bool IsOfActivations(const Instruction* op) {
  constexpr Opcode kOpcodes[] = {kAbs,    kAdd,    kClamp,    kDivide,  kErf,     kExp,
                                 kExpm1,  kLog1p,  kLogistic, kMaximum, kMinimum, kMultiply,
                                 kNegate, kSelect, kSubtract, kTanh};
  return op->Is(kCompare) ? IsImage(op->operand(0))
                          : IsImage(op) && List<Opcode>(kOpcodes).Contains(op->opcode());
}

// Whether nothing else uses any but the last.
bool IsClosed(const Link& link) {
  for (const Instruction* op : link.list().first(link.size() - 1)) {
    if (op->is_root()) return false;
    for (const Use* use : op->uses()) {
      if (!link.Contains(use->user())) return false;
    }
  }
  return true;
}

class Grouper {
 public:
  explicit Grouper(const CallGraph& calls) : calls_(calls) {}

  bool IsConvolution(const Instruction* op) const {
    const Instruction* contraction = ContractionOf(*op);
    return contraction != nullptr && contraction->Is(kConvolution) && IsImage(op) &&
           AreKnownWeights(op->operand(1), kMaxWeightLinks);
  }

  // Makes the longest group that starts at a convolution, and says whether there was one.
  StatusOr<bool> Group(Instruction* first) {
    InlineVector<Instruction*, 2 * kMaxLayers> stages = {first};
    for (int layers = 1; layers < kMaxLayers && !HasResidual(stages.back()); ++layers) {
      Link link = {stages.back()};
      Instruction* next = FindNextLayer(link);
      if (next == nullptr) break;
      if (link.size() > 1) {
        PICOHLO_ASSIGN_OR_RETURN(Instruction* const activation,
                                 Outline(kFusion, link.list().from(1)));
        stages.push_back(activation);
      }
      stages.push_back(next);
    }
    if (stages.size() == 1) return false;

    TempArena temp(first->parent()->arena());
    Vector<Instruction*> ops(temp);
    for (Instruction* stage : stages) {
      for (int i = 1; ContractionOf(*stage) != nullptr && i < stage->operand_count(); ++i) {
        PICOHLO_RETURN_IF_ERROR(TakeOperand(*stage, i, /*is_weight=*/i == 1, ops));
      }
    }
    ops.append(stages);
    PICOHLO_RETURN_IF_ERROR(temp.status());
    PICOHLO_RETURN_IF_ERROR(Outline(kLayerGroup, ops).status());
    return true;
  }

 private:
  bool IsKnown(const Instruction* value) const { return calls_.ConstantBehind(value) != nullptr; }

  bool IsNumber(const Instruction* value) const {
    const Instruction* constant = calls_.ConstantBehind(value);
    return constant != nullptr && constant->shape().element_count() == 1 &&
           constant->type() == ElementType::kF32;
  }

  bool AreKnownWeights(const Instruction* value, int links) const {
    if (IsKnown(value)) return true;
    return links > 0 && (value->Is(kConvert) || value->Is(kMultiply) || value->Is(kTranspose)) &&
           std::all_of(value->operands().begin(), value->operands().end(),
                       [&](const Instruction* part) { return AreKnownWeights(part, links - 1); });
  }

  // A residual is a whole image, so a layer that adds one ends its group.
  bool HasResidual(const Instruction* layer) const {
    const List<Instruction*> others = layer->operands().from(2);
    return std::any_of(others.begin(), others.end(), [&](const Instruction* value) {
      return IsImage(value) && !value->Is(kBroadcast) && !IsKnown(value);
    });
  }

  // Gives an op on those of `link` and on known numbers alone, or null.
  Instruction* FindActivationOp(const Link& link) const {
    const auto is_at_hand = [&](Instruction* value) {
      return link.Contains(value) || IsNumber(value);
    };
    for (const Instruction* op : link) {
      int seen = 0;
      for (const Use* use : op->uses()) {
        if (++seen > kMaxActivationOps) return nullptr;
        Instruction* user = use->user();
        if (!link.Contains(user) && IsOfActivations(user) &&
            std::all_of(user->operands().begin(), user->operands().end(), is_at_hand)) {
          return user;
        }
      }
    }
    return nullptr;
  }

  // Extends `link` to the input of the next layer, and gives that layer, or null if there is none.
  Instruction* FindNextLayer(Link& link) const {
    while (true) {
      Instruction* user = link.back()->sole_user();
      if (user != nullptr && user->operand(0) == link.back() && IsImage(link.back()) &&
          (IsConvolution(user) ||
           (user->Is(kReduceWindow) && IsImage(user) && !user->has_side_effect()))) {
        return IsClosed(link) ? user : nullptr;
      }
      Instruction* op = link.full() ? nullptr : FindActivationOp(link);
      if (op == nullptr) return nullptr;
      link.push_back(op);
    }
  }

  // Kernels read through a broadcast, and through the ops that make weights of a constant, so the
  // group gets those too. It gets a copy of any that something else uses.
  Status TakeOperand(Instruction& user, int index, bool is_weight, Vector<Instruction*>& ops) {
    Instruction* value = user.operand(index);
    const bool is_broadcast = value->Is(kBroadcast);
    if (!is_broadcast && (!is_weight || IsKnown(value))) return OkStatus();
    if (value->sole_user() == nullptr) {
      PICOHLO_ASSIGN_OR_RETURN(value,
                               CloneInstruction(*value, value->operands(), *user.parent(), &user));
      user.SetOperand(index, value);
    }
    for (int i = 0; !is_broadcast && i < value->operand_count(); ++i) {
      PICOHLO_RETURN_IF_ERROR(TakeOperand(*value, i, is_weight, ops));
    }
    ops.push_back(value);
    return OkStatus();
  }

  const CallGraph& calls_;
};

}  // namespace

StatusOr<bool> RaiseLayerGroups(Module& module) {
  if (!module.MayHave({kConvolution})) return false;
  PICOHLO_ASSIGN_OR_RETURN(const bool is_too_deep, IsNestedToTheLimit(module));
  if (is_too_deep) return false;
  TempArena temp(module.arena());
  const CallGraph calls(module, temp);
  Grouper grouper(calls);
  Vector<Instruction*> convolutions(temp);
  bool changed = false;
  for (Computation* computation : module.computations()) {
    const Instruction* caller = calls.SoleCaller(*computation);
    if (caller != nullptr && caller->Is(kLayerGroup)) continue;
    convolutions.clear();
    for (Instruction* op : computation->instructions()) {
      if (grouper.IsConvolution(op)) convolutions.push_back(op);
    }
    PICOHLO_RETURN_IF_ERROR(temp.status());
    for (Instruction* first : convolutions) {
      // An earlier group may have taken it.
      if (first->parent() != computation) continue;
      PICOHLO_ASSIGN_OR_RETURN(const bool grouped, grouper.Group(first));
      changed |= grouped;
    }
  }
  return changed;
}

}  // namespace picohlo
