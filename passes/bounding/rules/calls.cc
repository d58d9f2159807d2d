// Custom calls know nothing of run-time sizes. But LAPACK's can run at the bounds where the padding
// is problems of its own: further matrices of a batch, further right-hand sides, or for the
// factorisations that solve equations, a block of the identity.
#include "hlo/ir/linear_algebra_calls.h"
#include "passes/bounding/rules/rules.h"

namespace picohlo::bounding {
namespace {

// The matrices, with a block of the identity in their padding.
Instruction* WithIdentity(Rule& r, Instruction* x, Size order) {
  Builder& b = r.b;
  const Shape positions = b.ArrayShape(ElementType::kS32, x->dims());
  Instruction* row = b.Iota(positions, x->rank() - 2);
  Instruction* on_diagonal = b.Compare(row, Comparison::kEq, b.Iota(positions, x->rank() - 1));
  Instruction* beyond = b.Compare(row, Comparison::kGe, b.Broadcast(r.s.ValueOf(order), x->dims()));
  Instruction* is_one = b.And(on_diagonal, beyond);
  return b.Select(is_one, b.Splat(x->shape(), 1), x);
}

Value* Annotation(Rule& r) {
  const Operand* x = r.TakeOf(2, 1);
  return x != nullptr ? r.Give(r.site.Emit(Opcode::kCustomCall, 1, x->x->shape()), x->sizes)
                      : nullptr;
}

}  // namespace

Value* BoundSizedCall(Rule& r, std::string_view target) {
  const Shape declared = r.site.op->shape();
  const int results = declared.is_tuple() ? declared.tuple_size() : 1;
  const int count = r.site.operand_count() - results;
  r.site.attributes.append(r.site.op->attributes());
  r.site.attributes.push_back(attr::kCustomCallTarget(target));
  if (target == "Sharding") return Annotation(r);
  if (!IsLinearAlgebraTarget(target)) return r.Refuse("the arrays of ", target);
  Operand* operands = r.Take(0, count);
  if (operands == nullptr) return nullptr;
  const int batch = std::max(operands->rank() - (target.ends_with("gtsv_ffi") ? 1 : 2), 0);
  const bool is_square = operands->rank() == batch + 2 &&
                         operands->sizes[batch] == operands->sizes[batch + 1] &&
                         (target.ends_with("trsm_ffi") || target.ends_with("potrf_ffi") ||
                          target.ends_with("getrf_ffi"));
  Vector<Instruction*> padded(r.temp);
  for (int i = 0; i < count; ++i) {
    r.Pair(operands[0], Sequence(batch), operands[i], Sequence(batch));
    if (!is_square && operands[i].x->shape().dynamic_dims() >> batch != 0) {
      return r.Refuse("a matrix of ", target);
    }
  }
  for (int i = 0; i < count; ++i) {
    padded.push_back(r.Filled(operands[i], ~DimMask{0}, r.b.Scalar(operands[i].x->type(), 0)));
  }
  if (is_square && !r.s.IsConstant(operands->sizes[batch]) && r.b.ok()) {
    padded[0] = WithIdentity(r, padded[0], operands->sizes[batch]);
  }

  Vector<SizeVector> sizes(r.temp);
  Vector<Shape> shapes(r.temp);
  const auto declared_of = [&](int i) {
    return declared.is_tuple() ? declared.element(i) : declared;
  };
  for (int i = 0; i < results && sizes.push_back(r.ShapeFrom(count + i, declared_of(i))); ++i) {
    shapes.push_back(r.b.ArrayShape(declared_of(i).type(), r.s.Bounds(sizes[i])));
  }
  if (!r.b.ok()) return nullptr;
  Instruction* call = r.b.Op(declared.is_tuple() ? r.b.TupleShape(shapes) : shapes[0],
                             Opcode::kCustomCall, padded, r.site.attributes, r.site.callees);
  if (!declared.is_tuple()) return r.Give(call, sizes[0]);
  Vector<Value*> elements(r.temp);
  for (int i = 0; i < results; ++i) {
    elements.push_back(r.GiveArray(r.b.Element(call, i), sizes[i], 0, declared_of(i)));
  }
  return r.values.Tuple(elements);
}

}  // namespace picohlo::bounding
