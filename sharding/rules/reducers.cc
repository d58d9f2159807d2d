#include "sharding/rules/reducers.h"

#include "hlo/dynamic/size_calls.h"
#include "sharding/annotations.h"

namespace picohlo::spmd {
namespace {

// Bounds the recursion through a condition.
constexpr int kMaxConditionDepth = 5;

const Instruction* Bare(const Instruction* value) {
  while (IsCallTo(value, kShardingCall) && value->operand_count() == 1) value = value->operand(0);
  return value;
}

// Whether these are the two values that one result is made of, in either order.
bool AreSides(const Instruction* a, const Instruction* b, int result) {
  const Computation& reducer = *a->parent();
  const Instruction* left = reducer.parameter(result);
  const Instruction* right = reducer.parameter(reducer.parameter_count() / 2 + result);
  return (Bare(a) == left && Bare(b) == right) || (Bare(a) == right && Bare(b) == left);
}

// A formula of comparisons between the two sides, or tests of one for NaN.
bool ComparesSides(const Instruction* condition, int depth) {
  condition = Bare(condition);
  if (condition->Is(Opcode::kCompare)) {
    const Instruction* a = Bare(condition->operand(0));
    const Instruction* b = Bare(condition->operand(1));
    if (!a->Is(Opcode::kParameter)) return false;
    const int count = a->parent()->parameter_count() / 2;
    const bool tests_equality = condition->Get(attr::kDirection) == Comparison::kEq ||
                                condition->Get(attr::kDirection) == Comparison::kNe;
    return a == b || (AreSides(a, b, static_cast<int>(a->Get(attr::kParameterNumber) % count)) &&
                      (depth > 0 || !tests_equality));
  }
  if (depth == kMaxConditionDepth || !(condition->Is(Opcode::kAnd) || condition->Is(Opcode::kOr))) {
    return false;
  }
  return ComparesSides(condition->operand(0), depth + 1) &&
         ComparesSides(condition->operand(1), depth + 1);
}

Regrouping RegroupingOfResult(const Instruction* value, int result) {
  if (Info(value->opcode()).Has(OpInfo::kCommutative) &&
      AreSides(value->operand(0), value->operand(1), result)) {
    return Regrouping::kAnyOrder;
  }
  const bool picks = value->Is(Opcode::kSelect) &&
                     AreSides(value->operand(1), value->operand(2), result) &&
                     ComparesSides(value->operand(0), 0);
  return picks ? Regrouping::kInOrder : Regrouping::kNone;
}

}  // namespace

Regrouping RegroupingOf(const Computation& reducer) {
  const Instruction* root = Bare(reducer.root());
  if (!root->Is(Opcode::kTuple)) return RegroupingOfResult(root, 0);
  Regrouping least = Regrouping::kAnyOrder;
  for (int i = 0; i < root->operand_count(); ++i) {
    const Regrouping own = RegroupingOfResult(Bare(root->operand(i)), i);
    if (own < least) least = own;
  }
  return least;
}

bool AddsFloats(const Computation& reducer, int result) {
  const Instruction* root = Bare(reducer.root());
  const Instruction* value = root->Is(Opcode::kTuple) ? Bare(root->operand(result)) : root;
  return value->Is(Opcode::kAdd) && IsFloat(RealType(value->type())) &&
         AreSides(value->operand(0), value->operand(1), result);
}

}  // namespace picohlo::spmd
