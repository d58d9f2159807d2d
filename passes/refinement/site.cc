#include "passes/refinement/site.h"

#include <cstring>

#include "hlo/unrefined/calls.h"

namespace picohlo::refinement {

bool StandsFor(const Instruction& op, Opcode opcode) {
  return op.Is(opcode) || (op.Is(Opcode::kCustomCall) && unrefined::NameOf(op) == Name(opcode));
}

bool IsAnnotated(const Instruction& op) {
  return op.sharding() != nullptr || op.Find(AttributeId::kFrontendAttributes) != nullptr;
}

Instruction* Materialize(Builder& b, Value& value) {
  if (value.instruction != nullptr) return value.instruction;
  const bool is_splat = value.shape.element_count() > 1 && value.literal().IsSplat();
  const Shape stored = is_splat ? Shape::Scalar(value.shape.type()) : value.shape;
  std::byte* elements = AllocateElements(b.arena(), stored);
  if (elements != nullptr) std::memcpy(elements, value.data, stored.byte_size());
  value.instruction = b.Constant({stored, elements});
  if (is_splat) value.instruction = b.Op(value.shape, Opcode::kBroadcast, {value.instruction});
  return value.instruction;
}

void Site::Reset(Builder& builder, const Instruction* instruction, List<Computation*> new_callees) {
  b = &builder;
  op = instruction;
  callees = new_callees;
  attributes.clear();
  numbers.clear();
}

bool Site::Expect(bool condition, List<Piece> message) const {
  if (!condition) b->Update(b->Fail(StatusCode::kInvalidArgument, message));
  return b->ok();
}

bool Site::ExpectOperands(int count) const {
  return Expect(operand_count() == count,
                {"it has ", operand_count(), " operands, expected ", count});
}

Dims Site::Known(int i, int count) {
  const Value& known = value(i);
  const Shape shape = known.shape;
  const bool fits = shape.is_array() && IsInteger(shape.type()) && shape.element_count() == count;
  if (!Expect(fits, {"operand ", i, " is ", shape, ", expected ", count, " integers"})) return {};
  if (count > 0 && !known.is_known()) {
    b->Update(b->Fail(StatusCode::kFailedPrecondition,
                      {"operand ", i,
                       " is not known until the module runs. If it comes from an "
                       "input that is a dimension variable, give that input's value"}));
    return {};
  }
  const int first = numbers.size();
  for (int j = 0; j < count; ++j) numbers.push_back(LoadIndex(shape.type(), known.literal().at(j)));
  return b->ok() ? numbers.list().from(first) : Dims();
}

Instruction* Site::Emit(Opcode opcode, int count, Shape shape) {
  operands.clear();
  for (int i = 0; i < count; ++i) operands.push_back(operand(i));
  if (!shape.valid() && op->shape().is_array()) shape = Shape::Scalar(op->type());
  return b->Op(shape, opcode, operands, attributes, callees);
}

}  // namespace picohlo::refinement
