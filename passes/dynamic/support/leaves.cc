#include "passes/dynamic/support/leaves.h"

namespace picohlo::dynamic {

bool HasBoundedDims(Shape shape) {
  if (shape.is_static()) return false;
  bool found = false;
  shape.ForEachLeaf([&](Shape leaf) { found |= leaf.is_bounded() && !leaf.is_static(); });
  return found;
}

Shape WithMasks(Builder& b, Shape shape, FunctionRef<DimMask(Shape, int)> mask, int first) {
  if (!shape.is_tuple()) {
    return shape.is_bounded() ? shape.WithDynamicDims(mask(shape, first)) : shape;
  }
  TempArena temp(b.arena());
  Vector<Shape> elements(temp);
  for (int i = 0; i < shape.tuple_size(); ++i) {
    elements.push_back(WithMasks(b, shape.element(i), mask, first + shape.leaf_offset(i)));
  }
  return elements.list() == shape.elements() ? shape : b.TupleShape(elements);
}

Instruction* MapLeaves(Builder& b, Instruction* value,
                       FunctionRef<Instruction*(Instruction*, int)> change, int first) {
  const Shape shape = value->shape();
  if (!shape.is_tuple()) return change(value, first);
  TempArena temp(b.arena());
  Vector<Instruction*> elements(temp);
  for (int i = 0; i < shape.tuple_size(); ++i) {
    elements.push_back(MapLeaves(b, b.Element(value, i), change, first + shape.leaf_offset(i)));
  }
  return b.Tuple(elements);
}

Status Interpose(Builder& b, Instruction* op, FunctionRef<Instruction*()> build) {
  TempArena temp(b.arena());
  Vector<const Use*> uses(temp);
  for (const Use* use : op->uses()) uses.push_back(use);
  Instruction* value = build();
  PICOHLO_RETURN_IF_ERROR(b.status());
  for (const Use* use : uses) use->user()->SetOperand(use->operand_index(), value);
  return op->is_root() ? b.SetRoot(value) : OkStatus();
}

}  // namespace picohlo::dynamic
