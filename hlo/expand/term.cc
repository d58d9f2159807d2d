#include "hlo/expand/term.h"

namespace picohlo {

// An unbounded array meets a scalar as in NumPy.
Term Term::Spread(Instruction* scalar) const {
  const bool stretches = !value_->shape().is_bounded();
  return {*builder_, stretches ? scalar : builder_->Broadcast(scalar, value_->dims())};
}

Term Term::Like(double number) const { return Spread(builder_->Scalar(type(), number)); }

Term Term::LikeBits(uint64_t bits) const { return Spread(builder_->ScalarFromBits(type(), bits)); }

Term Term::As(ElementType type) const { return {*builder_, builder_->Convert(value_, type)}; }

Term Term::Apply(Opcode opcode) const { return {*builder_, builder_->Op(opcode, {value_})}; }

Term Term::Apply(Opcode opcode, Term right) const {
  return {*builder_, builder_->Op(opcode, {value_, right.value_})};
}

Term Term::Compare(Comparison direction, Term right) const {
  return {*builder_, builder_->Compare(value_, direction, right.value_)};
}

Term Select(Term predicate, Term on_true, Term on_false) {
  Builder& b = predicate.builder();
  return {b, b.Select(predicate.value(), on_true.value(), on_false.value())};
}

Term Select(Term predicate, double on_true, Term on_false) {
  return Select(predicate, on_false.Like(on_true), on_false);
}

}  // namespace picohlo
