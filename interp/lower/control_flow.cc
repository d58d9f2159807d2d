// call, while and conditional. Their computations are lowered in line, between jumps. State and
// results are handed on by copies, which the schedule drops wherever lifetimes allow.
#include "hlo/analysis/loops.h"
#include "interp/kernels/loop/control.h"
#include "interp/lower/lowerer.h"

namespace picohlo {
namespace {

// What the steps of a loop or branch read must be computed before them, not among them.
void SettleAll(Lowerer& lowerer, List<View> views) {
  for (const View& view : views) {
    if (view.array->node != nullptr) lowerer.fuser().Settle(view);
  }
}

// New arrays like `models`, each in the same memory as its model. Nothing() stays so.
List<View> Successors(Lowerer& lowerer, List<View> models) {
  View* views = lowerer.NewLeaves(models.size());
  for (int i = 0; i < models.size() && lowerer.ok(); ++i) {
    if (lowerer.IsNothing(models[i])) continue;
    const Array& model = *models[i].array;
    views[i] = lowerer.fuser().Whole(lowerer.fuser().NewStoredArray(model.type, model.count));
    if (lowerer.ok()) JoinAfter(*model.region.buffer, *views[i].array->region.buffer);
  }
  return lowerer.ok() ? List<View>(views, models.size()) : List<View>();
}

void TouchAll(Lowerer& lowerer, List<View> views) {
  for (const View& view : views) lowerer.schedule().Touch(view.array->region.buffer);
}

// `own` where it is something, and otherwise `fallback`.
List<View> Overlay(Lowerer& lowerer, List<View> own, List<View> fallback) {
  View* views = lowerer.NewLeaves(fallback.size());
  if (!lowerer.ok()) return {};
  for (int i = 0; i < own.size(); ++i) views[i] = lowerer.IsNothing(own[i]) ? fallback[i] : own[i];
  return {views, fallback.size()};
}

void DefineAll(Lowerer& lowerer, const Instruction& instruction, List<View> views) {
  for (int i = 0; i < views.size(); ++i) lowerer.Define(instruction, i, views[i]);
}

// An array for each leaf of the state that the body changes, and Nothing() for the others.
List<View> NewState(Lowerer& lowerer, const Instruction& loop) {
  const Shape shape = loop.shape();
  View* state = lowerer.NewLeaves(shape.leaf_count());
  if (state == nullptr) return {};
  int leaf = 0;
  for (int i = 0; i < (shape.is_tuple() ? shape.tuple_size() : 1); ++i) {
    const bool changes = !PassesAlong(*loop.callee(1), i);
    (shape.is_tuple() ? shape.element(i) : shape).ForEachLeaf([&](Shape array) {
      state[leaf++] = changes ? lowerer.NewStored(array) : lowerer.Nothing();
    });
  }
  return {state, leaf};
}

void MarkAsState(Lowerer& lowerer, List<View> views) {
  for (const View& view : views) {
    if (!lowerer.IsNothing(view)) view.array->region.buffer->is_state = true;
  }
}

}  // namespace

void WriteAll(Lowerer& lowerer, List<View> values, List<View> targets) {
  View* safe = lowerer.NewLeaves(values.size());
  if (!lowerer.ok()) return;
  SettleAll(lowerer, values);
  for (int i = 0; i < values.size(); ++i) {
    if (lowerer.IsNothing(targets[i])) continue;
    const Buffer* buffer = values[i].array->region.buffer;
    const bool is_state = buffer != nullptr && buffer->is_state;
    safe[i] = is_state ? lowerer.fuser().Duplicate(values[i]) : values[i];
  }
  for (int i = 0; i < values.size(); ++i) {
    if (!lowerer.IsNothing(targets[i])) lowerer.fuser().Write(safe[i], targets[i]);
  }
}

void LowerCall(Lowerer& lowerer, const Instruction& call) {
  Vector<View> arguments(lowerer.temp());
  for (const Instruction* operand : call.operands()) arguments.append(lowerer.Leaves(operand));
  DefineAll(lowerer, call, lowerer.LowerComputation(*call.callee(), arguments));
}

void LowerWhile(Lowerer& lowerer, const Instruction& loop) {
  Schedule& schedule = lowerer.schedule();
  const List<View> init = lowerer.Leaves(loop.operand(0));
  // The state has one memory, in which four values follow one another.
  const List<View> entering = NewState(lowerer, loop);
  WriteAll(lowerer, init, entering);
  schedule.Advance();
  TouchAll(lowerer, entering);

  schedule.BeginLoop();
  const int top = schedule.NextLabel();
  const List<View> current = Successors(lowerer, entering);
  const List<View> arguments = Overlay(lowerer, current, init);
  TouchAll(lowerer, current);
  const List<View> condition = lowerer.LowerComputation(*loop.callee(0), arguments);
  if (!lowerer.ok()) return;
  const View predicate = lowerer.fuser().Contiguous(condition[0]);
  auto* exit = schedule.AddStep(kJumpUnlessKernel, "while");
  if (exit == nullptr) return;
  schedule.Bind(exit->predicate, predicate.region());
  TouchAll(lowerer, current);

  const List<View> results = lowerer.LowerComputation(*loop.callee(1), arguments);
  const List<View> next = Successors(lowerer, current);
  MarkAsState(lowerer, current);
  WriteAll(lowerer, results, next);
  auto* repeat = schedule.AddStep(kRepeatKernel, "repeat");
  if (repeat == nullptr) return;
  TouchAll(lowerer, next);
  schedule.EndLoop();
  schedule.SetJump(repeat->target, top);
  schedule.SetJump(exit->target, schedule.NextLabel());

  const List<View> leaving = Successors(lowerer, next);
  schedule.Advance();
  TouchAll(lowerer, leaving);
  DefineAll(lowerer, loop, Overlay(lowerer, leaving, init));
}

void LowerConditional(Lowerer& lowerer, const Instruction& conditional) {
  Schedule& schedule = lowerer.schedule();
  const int count = conditional.callees().size();
  for (const Instruction* operand : conditional.operands()) {
    SettleAll(lowerer, lowerer.Leaves(operand));
  }
  const Region selector = lowerer.ReadDense(conditional.operand(0), 0);
  View* first_results = lowerer.NewLeaves(conditional.shape().leaf_count());
  auto** exits = lowerer.temp().NewArray<Jump*>(count);
  if (!lowerer.ok()) return;
  int leaf_count = 0;
  conditional.shape().ForEachLeaf(
      [&](Shape array) { first_results[leaf_count++] = lowerer.NewStored(array); });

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
    const List<View> arguments = lowerer.Leaves(conditional.operand(i + 1));
    WriteAll(lowerer, lowerer.LowerComputation(*conditional.callee(i), arguments), results);
    if (i + 1 < count) exits[i] = schedule.AddStep(kJumpKernel, "jump");
    schedule.Advance();
    TouchAll(lowerer, results);
    results = Successors(lowerer, results);
    if (!lowerer.ok()) return;
  }
  for (int i = 0; i + 1 < count; ++i) schedule.SetJump(exits[i]->target, schedule.NextLabel());
  schedule.Advance();
  TouchAll(lowerer, results);
  DefineAll(lowerer, conditional, results);
}

}  // namespace picohlo
