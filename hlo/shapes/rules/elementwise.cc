// Ops that work on each element alone.
#include "hlo/shapes/rules/inference.h"
#include "hlo/types/broadcast.h"

namespace picohlo::shape_rules {
namespace {

bool MayBeScalar(Opcode opcode, int operand) {
  if (opcode == Opcode::kSelect) return operand == 0;
  return opcode == Opcode::kClamp && operand != 1;
}

Status CheckOperandTypes(const Inference& in) {
  const bool is_select = in.op().Is(Opcode::kSelect);
  const ElementType common = in.operand(is_select ? 1 : 0).type();
  for (int i = 0; i < in.operand_count(); ++i) {
    const ElementType expected = is_select && i == 0 ? ElementType::kPred : common;
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperandType(i, expected));
  }
  return OkStatus();
}

StatusOr<ElementType> DeclaredType(const Inference& in) {
  if (in.present().is_array()) return in.present().type();
  return in.Invalid({"the result is ", in.present(), ", expected an array"});
}

StatusOr<ElementType> ResultType(const Inference& in) {
  const ElementType type = in.operand(in.operand_count() - 1).type();
  switch (in.op().opcode()) {
    case Opcode::kAbs:
    case Opcode::kImag:
    case Opcode::kReal:
      return RealType(type);
    case Opcode::kCompare:
      if (in.Get(attr::kComparisonOrder) == ComparisonOrder::kTotal && !IsFloat(type)) {
        return in.Invalid({"type=TOTALORDER is for floats, not ", type});
      }
      return ElementType::kPred;
    case Opcode::kComplex:
      if (type == ElementType::kF32) return ElementType::kC64;
      if (type == ElementType::kF64) return ElementType::kC128;
      return in.Invalid({"the parts are ", type, ", expected f32 or f64"});
    case Opcode::kConvert:
      return DeclaredType(in);
    case Opcode::kIsFinite:
      return ElementType::kPred;
    case Opcode::kReducePrecision:
      PICOHLO_RETURN_IF_ERROR(in.InRange(attr::kExponentBits, 1, INT32_MAX).status());
      PICOHLO_RETURN_IF_ERROR(in.InRange(attr::kMantissaBits, 0, INT32_MAX).status());
      return type;
    default:
      return type;
  }
}

// Says whether the two agree.
bool Merge(Shape shape, Extents& extents) {
  extents.dynamic |= shape.dynamic_dims();
  return extents.dims == shape.dims();
}

// With an unranked or unbounded operand, all broadcast as in NumPy.
StatusOr<Shape> InferBroadcast(const Inference& in, ElementType type) {
  DimVector dims;
  bool is_unranked = false;
  for (int i = 0; i < in.operand_count(); ++i) {
    const Shape shape = in.operand(i);
    is_unranked |= shape.is_unranked();
    if (shape.is_bounded() && !shape.is_static()) {
      return in.Invalid({"operand ", i, " is ", shape, ", which cannot meet an unbounded array"});
    }
    if (!BroadcastWith(dims, shape.dims())) {
      return in.Invalid(
          {"operand ", i, " is ", shape, ", which does not broadcast with the others"});
    }
  }
  if (is_unranked) return Shape::Unranked(type);
  // The declared shape may leave open a size that the operands settle.
  const Shape declared = in.present();
  if (declared.type() == type && !declared.is_unranked() && declared.rank() == dims.size()) {
    for (int d = 0; d < dims.size(); ++d) {
      if (declared.dim(d) == kUnbounded) dims[d] = kUnbounded;
    }
  }
  Extents extents;
  for (const int64_t size : dims) extents.Append(size, size == kUnbounded);
  return in.Array(type, extents);
}

}  // namespace

StatusOr<Shape> InferElementwise(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(CheckOperandTypes(in));
  PICOHLO_ASSIGN_OR_RETURN(const ElementType type, ResultType(in));
  for (const Instruction* operand : in.op().operands()) {
    if (!operand->shape().is_bounded()) return InferBroadcast(in, type);
  }
  const Opcode opcode = in.op().opcode();
  const Shape model = in.operand(MayBeScalar(opcode, 0) ? 1 : 0);
  Extents extents(model);
  for (int i = 0; i < in.operand_count(); ++i) {
    const Shape shape = in.operand(i);
    if (MayBeScalar(opcode, i) && shape.is_scalar()) continue;
    if (!Merge(shape, extents)) {
      return in.Invalid(
          {"operand ", i, " is ", shape, ", expected ", model.WithType(shape.type())});
    }
  }
  return in.Array(type, extents, extents.dims == in.present().dims() ? in.present() : model);
}

StatusOr<Shape> InferBitcastConvert(const Inference& in) {
  const Shape x = in.operand(0);
  PICOHLO_ASSIGN_OR_RETURN(const ElementType type, DeclaredType(in));
  const int from = BitWidth(x.type());
  const int to = BitWidth(type);
  // Kernels rely on every pred being 0 or 1.
  const bool makes_pred = type == ElementType::kPred && x.type() != type;
  if (makes_pred || IsComplex(type) != IsComplex(x.type()) || (from % to != 0 && to % from != 0)) {
    return in.Invalid({"the bits of ", x.type(), " cannot be read as ", type});
  }
  Extents extents(x);
  if (from > to) extents.Append(from / to, false);
  if (from < to) {
    if (x.is_scalar() || x.dims().back() != to / from || x.is_dynamic_dim(x.rank() - 1)) {
      return in.Invalid({"operand 0 is ", x, ", expected a last dimension of ", to / from});
    }
    extents.dims.pop_back();
  }
  return in.Array(type, extents);
}

StatusOr<Shape> InferGelu(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandType(0, ElementType::kF32));
  return in.operand(0);
}

StatusOr<Shape> InferMap(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandsAtLeast(1));
  PICOHLO_ASSIGN_OR_RETURN(const Shape common, in.CommonDims(0, in.operand_count()));
  const Dims dims = in.op().dimensions();
  if (!dims.empty() && dims != Sequence(common.rank()).list()) {
    return in.Invalid({"dimensions=", dims, ", expected ", Sequence(common.rank())});
  }
  PICOHLO_RETURN_IF_ERROR(in.ExpectParameters(
      0, in.operand_count(), [&](int i) { return Shape::Scalar(in.operand(i).type()); }));
  const Shape result = in.op().callee()->root()->shape();
  if (!result.is_scalar()) {
    return in.Invalid({"%", in.op().callee()->name(), " returns ", result, ", expected a scalar"});
  }
  return common.WithType(result.type());
}

}  // namespace picohlo::shape_rules
