// Elementwise formulas, written as arithmetic: `Log(1 + x * x)`.
#ifndef PICOHLO_HLO_EXPAND_TERM_H_
#define PICOHLO_HLO_EXPAND_TERM_H_

#include "hlo/build/builder.h"

namespace picohlo {

// A value of a builder, which takes the errors. Its sizes may be unbounded.
//
// C++ compilers evaluate the two sides of `a * b + c * d` in different orders. So that they all
// make the same module, a formula is only noted at first, and value() adds its instructions.
class Term {
 public:
  Term(Builder& builder, Instruction* value)
      : builder_(&builder), value_(value), type_(value->type()) {}

  Builder& builder() const { return *builder_; }
  Instruction* value() const;
  ElementType type() const { return type_; }

  // A constant of its type that can meet it in an op. See StoreDouble() and StoreBits().
  Term Like(double number) const;
  Term LikeBits(uint64_t bits) const;
  Term As(ElementType type) const;
  Term Apply(Opcode opcode) const;
  Term Apply(Opcode opcode, Term right) const;
  Term Compare(Comparison direction, Term right) const;

 private:
  struct Node;
  friend Term Select(Term predicate, Term on_true, Term on_false);

  Term Note(Opcode opcode, ElementType type, List<Term> operands, uint64_t detail = 0) const;
  Instruction* Add(const Node& node) const;

  Builder* builder_;
  // It is the value only if there is no node.
  Instruction* value_;
  Node* node_ = nullptr;
  ElementType type_;
};

#define PICOHLO_TERM_OPERATOR(sign, method, argument)                         \
  inline Term operator sign(Term a, Term b) { return a.method(argument, b); } \
  inline Term operator sign(Term a, double b) { return a sign a.Like(b); }    \
  inline Term operator sign(double a, Term b) { return b.Like(a) sign b; }
PICOHLO_TERM_OPERATOR(+, Apply, Opcode::kAdd)
PICOHLO_TERM_OPERATOR(-, Apply, Opcode::kSubtract)
PICOHLO_TERM_OPERATOR(*, Apply, Opcode::kMultiply)
PICOHLO_TERM_OPERATOR(/, Apply, Opcode::kDivide)
PICOHLO_TERM_OPERATOR(&, Apply, Opcode::kAnd)
PICOHLO_TERM_OPERATOR(|, Apply, Opcode::kOr)
PICOHLO_TERM_OPERATOR(<<, Apply, Opcode::kShiftLeft)
PICOHLO_TERM_OPERATOR(<, Compare, Comparison::kLt)
PICOHLO_TERM_OPERATOR(<=, Compare, Comparison::kLe)
PICOHLO_TERM_OPERATOR(==, Compare, Comparison::kEq)
PICOHLO_TERM_OPERATOR(!=, Compare, Comparison::kNe)
#undef PICOHLO_TERM_OPERATOR

inline Term operator-(Term x) { return x.Apply(Opcode::kNegate); }
inline Term Abs(Term x) { return x.Apply(Opcode::kAbs); }
inline Term Exp(Term x) { return x.Apply(Opcode::kExp); }
inline Term Log(Term x) { return x.Apply(Opcode::kLog); }
inline Term Sqrt(Term x) { return x.Apply(Opcode::kSqrt); }
Term Select(Term predicate, Term on_true, Term on_false);
Term Select(Term predicate, double on_true, Term on_false);

}  // namespace picohlo

#endif  // PICOHLO_HLO_EXPAND_TERM_H_
