// Ops whose values come from outside the dataflow: parameters, constants, randomness and the host.
#include "hlo/shapes/rules/inference.h"

namespace picohlo::shape_rules {

StatusOr<Shape> InferAfterAll(const Inference& in) {
  for (int i = 0; i < in.operand_count(); ++i) {
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(i, Shape::Token()));
  }
  return Shape::Token();
}

StatusOr<Shape> InferConstant(const Inference& in) {
  const Literal* literal = in.Get(attr::kLiteral);
  if (literal == nullptr || !literal->shape().valid() || !literal->shape().is_static()) {
    return in.Invalid({"expected a literal of static shape"});
  }
  PICOHLO_RETURN_IF_ERROR(in.InRange(attr::kWeightIndex, -1, INT32_MAX).status());
  return literal->shape();
}

StatusOr<Shape> InferDeclared(const Inference& in) {
  if (!in.present().valid()) return in.Invalid({"its shape must be given"});
  return in.present();
}

StatusOr<Shape> InferInfeed(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(0, Shape::Token()));
  const Shape result = in.present();
  if (result.tuple_size() != 2 || !result.element(1).is_token()) {
    return in.Invalid({"the result is ", result, ", expected (data, token[])"});
  }
  return result;
}

StatusOr<Shape> InferIota(const Inference& in) {
  PICOHLO_ASSIGN_OR_RETURN(const Shape result, in.DeclaredArray());
  PICOHLO_RETURN_IF_ERROR(in.InRange(attr::kIotaDimension, 0, result.rank() - 1).status());
  return result;
}

StatusOr<Shape> InferOutfeed(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(1, Shape::Token()));
  return Shape::Token();
}

StatusOr<Shape> InferRng(const Inference& in) {
  PICOHLO_ASSIGN_OR_RETURN(const Shape result, in.DeclaredArray());
  for (int i = 0; i < 2; ++i) {
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(i, Shape::Scalar(result.type())));
  }
  if (in.Get(attr::kDistribution) == Distribution::kNormal && !IsFloat(result.type())) {
    return in.Invalid({"rng_normal is for floats, not ", result.type()});
  }
  return result;
}

StatusOr<Shape> InferRngBitGenerator(const Inference& in) {
  const Shape state = in.operand(0);
  const int64_t most_words = in.Get(attr::kAlgorithm) == RngAlgorithm::kThreeFry ? 2 : 3;
  if (state.type() != ElementType::kU64 || state.rank() != 1 || !state.is_static() ||
      state.dim(0) < 2 || state.dim(0) > most_words) {
    return in.Invalid({"the state is ", state, ", expected u64[2], or for Philox u64[3]"});
  }
  const Shape bits = in.present().tuple_size() == 2 ? in.present().element(1) : Shape();
  if (!IsInteger(bits.type()) && !IsFloat(bits.type())) {
    return in.Invalid({"the result is ", in.present(), ", expected (state, integers or floats)"});
  }
  return in.Tuple({state, bits});
}

StatusOr<Shape> InferRngState(const Inference& in) {
  Extents words;
  words.Append(2, false);
  return in.Array(ElementType::kU64, words);
}

}  // namespace picohlo::shape_rules
