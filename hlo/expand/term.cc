#include "hlo/expand/term.h"

#include <bit>

namespace picohlo {
namespace {

ElementType ResultType(Opcode opcode, ElementType operand) {
  switch (opcode) {
    case Opcode::kAbs:
    case Opcode::kImag:
    case Opcode::kReal:
      return RealType(operand);
    case Opcode::kComplex:
      return operand == ElementType::kF64 ? ElementType::kC128 : ElementType::kC64;
    case Opcode::kIsFinite:
      return ElementType::kPred;
    default:
      return operand;
  }
}

// These stand for the two kinds of constant. No formula has these ops themselves.
constexpr Opcode kNumber = Opcode::kConstant;
constexpr Opcode kBits = Opcode::kBitcastConvert;

}  // namespace

struct Term::Node {
  Opcode opcode;
  ElementType type;
  // The direction of a comparison, or the bits of a constant.
  uint64_t detail = 0;
  // For each operand, its node, or else its instruction.
  InlineVector<Node*, 3> nodes;
  InlineVector<Instruction*, 3> operands;
  Instruction* value = nullptr;
  // While value() works on this node: the one that waits for it.
  Node* user = nullptr;
};

Term Term::Note(Opcode opcode, ElementType type, List<Term> operands, uint64_t detail) const {
  Term result = *this;
  result.type_ = type;
  // If the arena is full, the builder has failed, and any value will do.
  result.node_ = builder_->arena().New<Node>(Node{opcode, type, detail});
  for (int i = 0; i < operands.size() && result.node_ != nullptr; ++i) {
    result.node_->nodes.push_back(operands[i].node_);
    result.node_->operands.push_back(operands[i].value_);
  }
  return result;
}

Instruction* Term::Add(const Node& node) const {
  Builder& b = *builder_;
  Instruction* x = node.operands[0];
  switch (node.opcode) {
    case kNumber:
    case kBits: {
      Instruction* scalar = node.opcode == kBits
                                ? b.ScalarFromBits(node.type, node.detail)
                                : b.Scalar(node.type, std::bit_cast<double>(node.detail));
      // An unbounded array meets a scalar as in NumPy.
      return x->shape().is_bounded() ? b.Broadcast(scalar, x->dims()) : scalar;
    }
    case Opcode::kConvert:
      return b.Convert(x, node.type);
    case Opcode::kCompare:
      return b.Compare(x, static_cast<Comparison>(node.detail), node.operands[1]);
    case Opcode::kSelect:
      return b.Select(x, node.operands[1], node.operands[2]);
    default:
      return b.Op(node.opcode, node.operands);
  }
}

// Operands come first, from the left. A series makes a long chain, so this does not recurse.
Instruction* Term::value() const {
  if (node_ == nullptr) return value_;
  node_->user = nullptr;
  for (Node* node = node_; node_->value == nullptr;) {
    Node* missing = nullptr;
    for (int i = 0; i < node->nodes.size() && missing == nullptr; ++i) {
      if (node->nodes[i] == nullptr) continue;
      node->operands[i] = node->nodes[i]->value;
      if (node->operands[i] == nullptr) missing = node->nodes[i];
    }
    if (missing != nullptr) {
      missing->user = node;
      node = missing;
    } else {
      node->value = Add(*node);
      node = node->user;
    }
  }
  return node_->value;
}

Term Term::Like(double number) const {
  return Note(kNumber, type_, {*this}, std::bit_cast<uint64_t>(number));
}

Term Term::LikeBits(uint64_t bits) const { return Note(kBits, type_, {*this}, bits); }

Term Term::As(ElementType type) const { return Note(Opcode::kConvert, type, {*this}); }

Term Term::Apply(Opcode opcode) const { return Note(opcode, ResultType(opcode, type_), {*this}); }

Term Term::Apply(Opcode opcode, Term right) const {
  return Note(opcode, ResultType(opcode, type_), {*this, right});
}

Term Term::Compare(Comparison direction, Term right) const {
  return Note(Opcode::kCompare, ElementType::kPred, {*this, right},
              static_cast<uint64_t>(direction));
}

Term Select(Term predicate, Term on_true, Term on_false) {
  return predicate.Note(Opcode::kSelect, on_true.type(), {predicate, on_true, on_false});
}

Term Select(Term predicate, double on_true, Term on_false) {
  return Select(predicate, on_false.Like(on_true), on_false);
}

}  // namespace picohlo
