// call, while and conditional. Their computations are lowered in line, between jumps. State and
// results are handed on by copies, which the schedule drops wherever lifetimes allow.
#include "hlo/analysis/loops.h"
#include "interp/kernels/loop/control.h"
#include "interp/lower/built_in.h"

namespace picohlo {
namespace {

// What the steps of a loop or branch read must be computed before them, not among them.
void SettleAll(Lowering& lowering, List<View> views) {
  for (const View& view : views) {
    if (view.array->node != nullptr) lowering.fuser().Settle(view);
  }
}

// New arrays like `models`, each in the same memory as its model. Nothing() stays so.
List<View> Successors(Lowering& lowering, List<View> models) {
  View* views = lowering.NewLeaves(models.size());
  for (int i = 0; i < models.size() && lowering.ok(); ++i) {
    if (lowering.IsNothing(models[i])) continue;
    const Array& model = *models[i].array;
    views[i] = lowering.fuser().Whole(lowering.fuser().NewStoredArray(model.type, model.count));
    if (lowering.ok()) JoinAfter(*model.region.buffer, *views[i].array->region.buffer);
  }
  return lowering.ok() ? List<View>(views, models.size()) : List<View>();
}

void TouchAll(Lowering& lowering, List<View> views) {
  for (const View& view : views) lowering.Touch(view.array->region.buffer);
}

// `own` where it is something, and otherwise `fallback`.
List<View> Overlay(Lowering& lowering, List<View> own, List<View> fallback) {
  View* views = lowering.NewLeaves(fallback.size());
  if (!lowering.ok()) return {};
  for (int i = 0; i < own.size(); ++i) views[i] = lowering.IsNothing(own[i]) ? fallback[i] : own[i];
  return {views, fallback.size()};
}

void DefineAll(Lowering& lowering, const Instruction& instruction, List<View> views) {
  for (int i = 0; i < views.size(); ++i) lowering.Define(instruction, i, views[i]);
}

// An array for each leaf of the state that the body changes, and Nothing() for the others.
List<View> NewState(Lowering& lowering, const Instruction& loop) {
  const Shape shape = loop.shape();
  View* state = lowering.NewLeaves(shape.leaf_count());
  if (state == nullptr) return {};
  int leaf = 0;
  for (int i = 0; i < (shape.is_tuple() ? shape.tuple_size() : 1); ++i) {
    const bool changes = !PassesAlong(*loop.callee(1), i);
    (shape.is_tuple() ? shape.element(i) : shape).ForEachLeaf([&](Shape array) {
      state[leaf++] = changes ? lowering.NewStored(array) : lowering.Nothing();
    });
  }
  return {state, leaf};
}

void MarkAsState(Lowering& lowering, List<View> views) {
  for (const View& view : views) {
    if (!lowering.IsNothing(view)) view.array->region.buffer->is_state = true;
  }
}

}  // namespace

void WriteAll(Lowering& lowering, List<View> values, List<View> targets) {
  View* safe = lowering.NewLeaves(values.size());
  if (!lowering.ok()) return;
  SettleAll(lowering, values);
  for (int i = 0; i < values.size(); ++i) {
    if (lowering.IsNothing(targets[i])) continue;
    const Buffer* buffer = values[i].array->region.buffer;
    const bool is_state = buffer != nullptr && buffer->is_state;
    safe[i] = is_state ? lowering.fuser().Duplicate(values[i]) : values[i];
  }
  for (int i = 0; i < values.size(); ++i) {
    if (!lowering.IsNothing(targets[i])) lowering.fuser().Write(safe[i], targets[i]);
  }
}

void LowerCall(Lowering& lowering, const Instruction& call) {
  Vector<View> arguments(lowering.temp());
  for (const Instruction* operand : call.operands()) arguments.append(lowering.Leaves(operand));
  DefineAll(lowering, call, lowering.LowerComputation(*call.callee(), arguments));
}

void LowerWhile(Lowering& lowering, const Instruction& loop) {
  Schedule& schedule = lowering;
  const List<View> init = lowering.Leaves(loop.operand(0));
  // The state has one memory, in which four values follow one another.
  const List<View> entering = NewState(lowering, loop);
  WriteAll(lowering, init, entering);
  schedule.Advance();
  TouchAll(lowering, entering);

  schedule.BeginLoop();
  const int top = schedule.NextLabel();
  const List<View> current = Successors(lowering, entering);
  const List<View> arguments = Overlay(lowering, current, init);
  TouchAll(lowering, current);
  const List<View> condition = lowering.LowerComputation(*loop.callee(0), arguments);
  if (!lowering.ok()) return;
  const View predicate = lowering.fuser().Contiguous(condition[0]);
  auto* exit = schedule.AddStep(kJumpUnlessKernel, "while");
  if (exit == nullptr) return;
  schedule.Bind(exit->predicate, predicate.region());
  TouchAll(lowering, current);

  const List<View> results = lowering.LowerComputation(*loop.callee(1), arguments);
  const List<View> next = Successors(lowering, current);
  MarkAsState(lowering, current);
  WriteAll(lowering, results, next);
  auto* repeat = schedule.AddStep(kRepeatKernel, "repeat");
  if (repeat == nullptr) return;
  TouchAll(lowering, next);
  schedule.EndLoop();
  schedule.SetJump(repeat->target, top);
  schedule.SetJump(exit->target, schedule.NextLabel());

  const List<View> leaving = Successors(lowering, next);
  schedule.Advance();
  TouchAll(lowering, leaving);
  DefineAll(lowering, loop, Overlay(lowering, leaving, init));
}

void LowerConditional(Lowering& lowering, const Instruction& conditional) {
  Schedule& schedule = lowering;
  const int count = conditional.callees().size();
  for (const Instruction* operand : conditional.operands()) {
    SettleAll(lowering, lowering.Leaves(operand));
  }
  const Region selector = lowering.ReadDense(conditional.operand(0), 0);
  View* first_results = lowering.NewLeaves(conditional.shape().leaf_count());
  auto** exits = lowering.temp().NewArray<Jump*>(count);
  if (!lowering.ok()) return;
  int leaf_count = 0;
  conditional.shape().ForEachLeaf(
      [&](Shape array) { first_results[leaf_count++] = lowering.NewStored(array); });

  JumpUnless* on_false = nullptr;
  int* targets = nullptr;
  if (conditional.operand(0)->type() == ElementType::kPred) {
    on_false = schedule.AddStep(kJumpUnlessKernel, "conditional");
    if (on_false != nullptr) schedule.Bind(on_false->predicate, selector);
  } else if (auto* choice = schedule.AddStep(kSwitchKernel, "conditional")) {
    targets = schedule.image().NewList(choice->targets, count);
    schedule.Bind(choice->index, selector);
  }

  // Each branch's results, and then the conditional's, follow one another in one memory.
  List<View> results(first_results, leaf_count);
  for (int i = 0; i < count; ++i) {
    if (targets != nullptr) schedule.SetJump(targets[i], schedule.NextLabel());
    if (on_false != nullptr && i == 1) schedule.SetJump(on_false->target, schedule.NextLabel());
    const List<View> arguments = lowering.Leaves(conditional.operand(i + 1));
    WriteAll(lowering, lowering.LowerComputation(*conditional.callee(i), arguments), results);
    if (i + 1 < count) exits[i] = schedule.AddStep(kJumpKernel, "jump");
    schedule.Advance();
    TouchAll(lowering, results);
    results = Successors(lowering, results);
    if (!lowering.ok()) return;
  }
  for (int i = 0; i + 1 < count; ++i) schedule.SetJump(exits[i]->target, schedule.NextLabel());
  schedule.Advance();
  TouchAll(lowering, results);
  DefineAll(lowering, conditional, results);
}

}  // namespace picohlo
