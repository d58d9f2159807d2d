#include "sharding/partition/rewriter.h"

#include "hlo/dynamic/size_calls.h"
#include "sharding/partition/ops/ops.h"

namespace picohlo::spmd {
namespace {

using Values = List<Value*>;
// For a leaf of a value.
using TilingOfLeaf = FunctionRef<Tiling(int leaf)>;

// Bounds the recursion through broadcasts of broadcasts.
constexpr int kMaxRecipeDepth = 2;

class Rewriter {
 public:
  Rewriter(const Computation& source, Computation* target, Progress& progress)
      : source_(source),
        caller_(progress.analysis.CallerOf(source)),
        progress_(progress),
        arena_(progress.mesh.arena()),
        b_(target, progress.mesh, progress.index_type) {}

  Status Run() {
    for (const Instruction* op : source_.instructions()) {
      const Instruction* before = b_.computation()->last();
      const Values values = Rewrite(*op);
      if (b_.ok()) progress_.values[op->id()] = Honour(*op, values);
      if (!b_.ok()) return Prefixed(arena_, b_.status(), *op, ": ");
      Describe(before, *op);
    }
    const Instruction* root = source_.root();
    Instruction* result = Pack(root, [&](int leaf) { return ResultTiling(leaf); });
    if (b_.ok() && result->name().empty()) result->set_name(root->name());
    return b_.SetRoot(result);
  }

 private:
  List<Slot*> SlotsOf(const Instruction* op) const { return progress_.analysis.SlotsOf(op); }
  Values ValuesOf(const Instruction* op) const { return progress_.values[op->id()]; }

  // What was added for an op points at it in profiles and errors.
  void Describe(const Instruction* before, const Instruction& op) {
    Instruction* last = b_.computation()->last();
    if (last != before && last->name().empty()) last->set_name(op.name());
    for (Instruction* added = last; added != before; added = added->previous()) {
      added->set_source(op.source());
      added->set_line(op.line());
    }
  }

  Values Rewrite(const Instruction& op) {
    if (IsControlFlow(op)) return RewriteControlFlow(op);
    const Site* site = progress_.analysis.SiteOf(&op);
    switch (op.opcode()) {
      case Opcode::kParameter:
        return RewriteParameter(op);
      case Opcode::kTuple:
        return OperandValues(op, arena_);
      case Opcode::kGetTupleElement:
        return ValuesOf(op.operand(0))
            .from(op.operand(0)->shape().leaf_offset(op.Get(attr::kIndex)))
            .first(op.shape().leaf_count());
      case Opcode::kConstant:
        return Replicate(op);
      case Opcode::kOptimizationBarrier:
        return RewriteBarrier(op);
      case Opcode::kGetDimensionSize:
        if (!op.operand(0)->shape().is_static()) return Replicate(op);
        return UnpackWhole(op,
                           b_.ScalarFromBits(op.type(), op.operand(0)->dims()[op.dimensions()[0]]));
      case Opcode::kBroadcast:
      case Opcode::kIota:
        return op.shape().is_static() ? Defer(op) : Replicate(op);
      default:
        return site != nullptr ? RewriteByRule(op, *site) : ValuesOf(op.operand(0));
    }
  }

  // Each shard passes a barrier of its own, in the tiling that it has.
  Values RewriteBarrier(const Instruction& op) {
    Vector<Value*> held(arena_);
    for (Value* value : ValuesOf(op.operand(0))) {
      const Slot& slot = *SlotsOf(&op)[held.size()];
      const Tiling tiling = value->is_recipe() ? BoundaryTiling(slot) : value->tiling();
      Instruction* barrier = b_.Op(Opcode::kOptimizationBarrier, {value->In(b_, tiling)});
      held.push_back(arena_.New<Value>(slot.shape, tiling, barrier));
    }
    return held;
  }

  // An annotated array is resharded at once, and its users see no other tiling of it.
  Values Honour(const Instruction& op, Values values) {
    if (op.sharding() == nullptr) return values;
    Vector<Value*> honoured(arena_);
    for (const Slot* slot : SlotsOf(&op)) {
      Value* value = values[honoured.size()];
      const Tiling tiling = BoundaryTiling(*slot);
      const bool stays =
          !slot->is_annotated || (!value->is_recipe() && value->tiling().dims == tiling.dims);
      honoured.push_back(stays ? value
                               : arena_.New<Value>(slot->shape, tiling, value->In(b_, tiling)));
    }
    return honoured;
  }

  Values OperandValues(const Instruction& op, Arena& arena) const {
    Vector<Value*> values(arena);
    for (const Instruction* operand : op.operands()) values.append(ValuesOf(operand));
    return values;
  }

  // The part of a value that has this shape and starts at `leaf`, which is moved past it.
  Instruction* PackPart(Shape shape, Values values, TilingOfLeaf tiling_of, int& leaf) {
    if (!shape.is_tuple()) {
      ++leaf;
      return values[leaf - 1]->In(b_, tiling_of(leaf - 1));
    }
    Vector<Instruction*> elements(arena_);
    for (const Shape element : shape.elements()) {
      elements.push_back(PackPart(element, values, tiling_of, leaf));
    }
    return b_.Tuple(elements);
  }

  Instruction* Pack(const Instruction* op, TilingOfLeaf tiling_of) {
    int leaf = 0;
    return PackPart(op->shape(), ValuesOf(op), tiling_of, leaf);
  }

  Instruction* PackFor(const Instruction* op, List<Slot*> slots) {
    return Pack(op, [&](int leaf) { return BoundaryTiling(*slots[leaf]); });
  }

  void UnpackPart(Shape shape, Instruction* local, TilingOfLeaf tiling_of, Vector<Value*>& values) {
    if (!shape.is_tuple()) {
      values.push_back(arena_.New<Value>(shape, tiling_of(values.size()), local));
    }
    for (int i = 0; i < shape.tuple_size() && b_.ok(); ++i) {
      UnpackPart(shape.element(i), b_.Element(local, i), tiling_of, values);
    }
  }

  Values Unpack(const Instruction& op, Instruction* local, TilingOfLeaf tiling_of) {
    Vector<Value*> values(arena_);
    values.reserve(op.shape().leaf_count());
    if (b_.ok()) UnpackPart(op.shape(), local, tiling_of, values);
    return values;
  }

  Values UnpackWhole(const Instruction& op, Instruction* local) {
    return Unpack(op, local, [&](int leaf) {
      const Slot& slot = *SlotsOf(&op)[leaf];
      return Tiling::Whole(slot.shape.rank(), slot.tiling.manual);
    });
  }

  Shape ShardShape(Shape shape, List<Slot*> slots, int& leaf) {
    if (!shape.is_tuple()) {
      const Tiling tiling = BoundaryTiling(*slots[leaf++]);
      return tiling.is_split() ? b_.ArrayShape(shape.type(), tiling.ShardDims(shape.dims()))
                               : shape;
    }
    Vector<Shape> elements(arena_);
    for (const Shape element : shape.elements())
      elements.push_back(ShardShape(element, slots, leaf));
    return b_.TupleShape(elements);
  }

  bool IsInLoop() const { return caller_ != nullptr && caller_->Is(Opcode::kWhile); }

  Values RewriteParameter(const Instruction& op) {
    const List<Slot*> slots = SlotsOf(IsInLoop() ? caller_ : &op);
    int leaf = 0;
    Instruction* local = b_.Parameter(op.Get(attr::kParameterNumber),
                                      ShardShape(op.shape(), slots, leaf), op.name());
    return Unpack(op, local, [&](int i) { return BoundaryTiling(*slots[i]); });
  }

  // The entry gives what is not annotated as it was computed.
  Tiling ResultTiling(int leaf) {
    if (IsInLoop() && caller_->callee(0) == &source_) return Tiling::Whole(0);
    if (caller_ != nullptr) return BoundaryTiling(*SlotsOf(caller_)[leaf]);
    const Slot& slot = *SlotsOf(source_.root())[leaf];
    const Tiling* tiling = &ValuesOf(source_.root())[leaf]->tiling();
    progress_.result_tilings.push_back(
        slot.is_annotated || slot.is_donated_to ? BoundaryTiling(slot) : *tiling);
    return b_.ok() ? progress_.result_tilings.back() : *tiling;
  }

  Values RewriteControlFlow(const Instruction& op) {
    TempArena temp(arena_);
    Vector<Instruction*> operands(temp);
    Vector<Computation*> callees(temp);
    if (op.Is(Opcode::kWhile)) operands.push_back(PackFor(op.operand(0), SlotsOf(&op)));
    if (op.Is(Opcode::kConditional)) operands.push_back(ValuesOf(op.operand(0))[0]->Whole(b_));
    for (const Computation* callee : op.callees()) {
      callees.push_back(progress_.computations[callee->id()]);
      for (int i = 0; i < callee->parameter_count() && !op.Is(Opcode::kWhile) && b_.ok(); ++i) {
        operands.push_back(PackFor(op.operand(operands.size()), SlotsOf(callee->parameter(i))));
      }
    }
    return Unpack(op, b_.Op(op.opcode(), operands, op.attributes(), callees),
                  [&](int leaf) { return BoundaryTiling(*SlotsOf(&op)[leaf]); });
  }

  Values Defer(const Instruction& op) {
    Value* source = op.Is(Opcode::kBroadcast) ? ValuesOf(op.operand(0))[0] : nullptr;
    const bool is_deep = source != nullptr && source->depth() >= kMaxRecipeDepth;
    const Tiling& tiling = SlotsOf(&op)[0]->tiling;
    Value* value = arena_.New<Value>(op, tiling, source);
    if (is_deep && value != nullptr) {
      const Tiling made = SlotsOf(&op)[0]->is_literal ? Tiling::Whole(op.rank()) : tiling;
      value = arena_.New<Value>(op.shape(), made, value->In(b_, made));
    }
    return arena_.Copy(Values({value}));
  }

  Values Replicate(const Instruction& op) {
    TempArena temp(arena_);
    Vector<Instruction*> operands(temp);
    for (const Instruction* operand : op.operands()) {
      operands.push_back(Pack(
          operand, [&](int leaf) { return Tiling::Whole(SlotsOf(operand)[leaf]->shape.rank()); }));
    }
    const bool is_pinned = op.has_side_effect() && op.sharding() != nullptr &&
                           op.sharding()->is_maximal() && op.shape().is_token();
    return UnpackWhole(op, is_pinned ? OnItsDeviceAlone(op, operands) : b_.Like(&op, operands));
  }

  // An effect, such as an outfeed, that must not happen once for each partition.
  Instruction* OnItsDeviceAlone(const Instruction& op, List<Instruction*> operands) {
    Instruction* arguments = b_.Tuple(operands);
    const auto branch = [&](bool acts) {
      return b_.Callee("on_one_device", [&](Builder& b) {
        Instruction* parameter = b.Parameter(0, arguments->shape());
        if (!acts) return b.Op(Opcode::kAfterAll, {});
        Vector<Instruction*> own(arena_);
        for (int i = 0; i < operands.size(); ++i) own.push_back(b.Element(parameter, i));
        return b.Like(&op, own);
      });
    };
    Instruction* is_chosen = b_.Convert(
        b_.Lookup([&](int p) { return p == op.sharding()->device() ? 1 : 0; }), ElementType::kPred);
    return b_.Op(Opcode::kConditional, {is_chosen, arguments, arguments}, {},
                 {branch(true), branch(false)});
  }

  // Whether replicating it throws away a split that it had no way to keep.
  static bool LacksRule(const Instruction& op, const Site& site, Values operands) {
    if (IsCallTo(&op, kPadToStatic) || IsCallTo(&op, kSliceToDynamic)) return false;
    for (int array = 0; array < site.slots.size(); ++array) {
      const Slot& slot = *site.slots[array];
      if (slot.shape.is_static() && slot.shape.element_count() == 0) return false;
      const bool is_operand = array < operands.size();
      if (is_operand && operands[array]->is_recipe()) continue;
      const Tiling& tiling = is_operand ? operands[array]->tiling() : slot.tiling;
      for (int d = 0; d < tiling.rank(); ++d) {
        if (!tiling.dims[d].is_split()) continue;
        const int factor = site.rule.FactorOf(array, d);
        if (factor == Rule::kNone ? is_operand || site.rule.factors().empty()
                                  : site.rule.factors()[factor].kind == FactorKind::kWhole) {
          return true;
        }
      }
    }
    return false;
  }

  Values RewriteByRule(const Instruction& op, const Site& site) {
    TempArena temp(arena_);
    const Values operands = OperandValues(op, temp);
    if (!b_.ok()) return {};
    const Strategy strategy = ChooseStrategy(b_.mesh(), op, site, operands);
    bool is_split = IsRegionEdge(op);
    for (const Split split : strategy) is_split |= split.is_split();
    SplitOp s = {b_, op, site, operands, strategy, temp};
    Instruction* local = is_split && b_.ok() ? EmitSplit(s) : nullptr;
    if (local != nullptr) {
      return Unpack(op, local, [&](int leaf) {
        return s.combined_tiling ? *s.combined_tiling : s.TilingOf(operands.size() + leaf);
      });
    }
    if (is_split || LacksRule(op, site, operands)) progress_.replicated.push_back(&op);
    return Replicate(op);
  }

  const Computation& source_;
  // Null for the entry.
  const Instruction* caller_;
  Progress& progress_;
  Arena& arena_;
  ShardBuilder b_;
};

}  // namespace

Tiling BoundaryTiling(const Slot& slot) {
  return slot.shape.is_static() ? slot.tiling
                                : Tiling::Whole(slot.shape.rank(), slot.tiling.manual);
}

Status RewriteComputation(Computation& source, Progress& progress) {
  PICOHLO_ASSIGN_OR_RETURN(Computation* const target,
                           source.module().AddComputation(source.name(), &source));
  progress.computations[source.id()] = target;
  return Rewriter(source, target, progress).Run();
}

}  // namespace picohlo::spmd
