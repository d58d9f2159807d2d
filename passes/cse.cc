#include "passes/cse.h"

#include <algorithm>

#include "hlo/base/hash_table.h"
#include "hlo/sharding/sharding.h"
#include "passes/support/constants.h"

namespace picohlo {
namespace {

constexpr int kMaxSharedCalleeInstructions = 32;

const Literal* LiteralOf(const Attribute& attribute) {
  return attribute.id == AttributeId::kLiteral ? attr::kLiteral.Decode(&attribute) : nullptr;
}

uint64_t HashAttribute(const Attribute& attribute) {
  if (attribute.is_number()) return attribute.number;
  const Literal* literal = LiteralOf(attribute);
  if (literal == nullptr) return HashBytes(attribute.data, attribute.bytes);
  if (IsTiny(literal->shape())) return HashBytes(literal->data(), literal->shape().byte_size());
  return reinterpret_cast<uintptr_t>(literal->data());
}

bool SameAttribute(const Attribute& a, const Attribute& b) {
  const Literal* x = LiteralOf(a);
  const Literal* y = LiteralOf(b);
  if (x != nullptr && y != nullptr && !IsTiny(x->shape()) && x->data() != y->data()) return false;
  return a == b;
}

// Of all but the operands.
uint64_t HashOp(const Instruction* op) {
  uint64_t hash = HashCombine(Hash(op->shape()), static_cast<uint64_t>(op->opcode()));
  for (const Attribute& attribute : op->attributes()) {
    hash = HashCombine(hash, HashAttribute(attribute));
  }
  for (const Computation* callee : op->callees()) hash = HashCombine(hash, callee->id());
  return op->sharding() == nullptr ? hash : HashCombine(hash, op->sharding()->hash());
}

bool SameOp(const Instruction* a, const Instruction* b) {
  if (a->opcode() != b->opcode() || a->shape() != b->shape() ||
      !SameSharding(a->sharding(), b->sharding()) || a->operand_count() != b->operand_count() ||
      a->callees() != b->callees() || a->attributes().size() != b->attributes().size()) {
    return false;
  }
  for (int i = 0; i < a->attributes().size(); ++i) {
    if (!SameAttribute(a->attributes()[i], b->attributes()[i])) return false;
  }
  return true;
}

// Operands in an order that does not depend on how a commutative op was written. Complex ops are
// left out: their parts need not round, or tie, alike both ways.
const Instruction* CanonicalOperand(const Instruction* op, int i) {
  const bool swap = Info(op->opcode()).Has(OpInfo::kCommutative) && !IsComplex(op->type()) &&
                    op->operand(0)->id() > op->operand(1)->id();
  return op->operand(swap ? 1 - i : i);
}

bool SameValue(const Instruction* a, const Instruction* b) {
  if (!SameOp(a, b)) return false;
  for (int i = 0; i < a->operand_count(); ++i) {
    if (CanonicalOperand(a, i) != CanonicalOperand(b, i)) return false;
  }
  return true;
}

// The values of one computation so far. Equal ones have the same newest operand, and most operands
// are the newest of one value only. That one is kept by id, clear of a hash table's cache misses.
class SeenValues {
 public:
  SeenValues(Instruction** first_by_newest_operand, Arena& temp)
      : first_by_newest_operand_(first_by_newest_operand), others_(temp) {}

  // The earlier value that equals `op`; or null, having added it.
  Instruction* FindOrAdd(Instruction* op) {
    int newest = 0;
    for (const Instruction* operand : op->operands()) newest = std::max(newest, operand->id());
    if (newest != 0) {
      Instruction*& first = first_by_newest_operand_[newest];
      if (first == nullptr) {
        first = op;
        return nullptr;
      }
      if (SameValue(op, first)) return first;
    }
    uint64_t hash = HashOp(op);
    for (int i = 0; i < op->operand_count(); ++i) {
      hash = HashCombine(hash, CanonicalOperand(op, i)->id());
    }
    Instruction** earlier =
        others_.Find(hash, [op](Instruction* other) { return SameValue(op, other); });
    if (earlier != nullptr) return *earlier;
    others_.Insert(hash, op);
    return nullptr;
  }

 private:
  Instruction** first_by_newest_operand_;
  HashTable<Instruction*> others_;
};

bool MergeInstructions(Computation& computation, Computation* const* representatives,
                       Instruction** first_by_newest_operand) {
  TempArena temp(computation.arena());
  SeenValues seen(first_by_newest_operand, temp);
  bool changed = false;
  for (Instruction* op : computation.instructions()) {
    for (int i = 0; i < op->callees().size(); ++i) {
      Computation* representative = representatives[op->callee(i)->id()];
      changed |= representative != op->callee(i);
      op->set_callee(i, representative);
    }
    if (op->Is(Opcode::kParameter) || op->has_side_effect()) continue;
    Instruction* earlier = seen.FindOrAdd(op);
    if (earlier == nullptr) continue;
    op->ReplaceAllUsesWith(earlier);
    computation.Remove(op);
    changed = true;
  }
  return changed;
}

// JAX gives each reduction a reducer of its own, which would keep equal reductions apart.
bool IsShareable(const Computation& computation) {
  if (&computation == computation.module().entry() ||
      computation.instruction_count() > kMaxSharedCalleeInstructions) {
    return false;
  }
  for (const Instruction* parameter : computation.parameters()) {
    if (!parameter->shape().is_scalar()) return false;
  }
  return true;
}

int Position(const Instruction* op) {
  int position = 0;
  while ((op = op->previous()) != nullptr) ++position;
  return position;
}

uint64_t HashComputation(const Computation& computation) {
  uint64_t hash = Position(computation.root());
  for (const Instruction* op : computation.instructions()) {
    hash = HashCombine(hash, HashOp(op));
    for (const Instruction* operand : op->operands()) hash = HashCombine(hash, Position(operand));
  }
  return hash;
}

bool SameComputation(const Computation& a, const Computation& b) {
  if (a.instruction_count() != b.instruction_count()) return false;
  const Instruction* y = b.first();
  for (const Instruction* x : a.instructions()) {
    if (!SameOp(x, y) || x->is_root() != y->is_root()) return false;
    for (int i = 0; i < x->operand_count(); ++i) {
      if (Position(x->operand(i)) != Position(y->operand(i))) return false;
    }
    y = y->next();
  }
  return true;
}

// The first of the computations that equal this one.
Computation* Representative(Computation* computation, HashTable<Computation*>& seen) {
  if (!IsShareable(*computation)) return computation;
  const uint64_t hash = HashComputation(*computation);
  Computation** earlier = seen.Find(
      hash, [computation](Computation* other) { return SameComputation(*computation, *other); });
  if (earlier != nullptr) return *earlier;
  seen.Insert(hash, computation);
  return computation;
}

}  // namespace

StatusOr<bool> EliminateCommonSubexpressions(Module& module) {
  TempArena temp(module.arena());
  HashTable<Computation*> seen(temp);
  auto* representatives = temp.NewArray<Computation*>(module.computation_id_limit());
  auto* first_by_newest_operand = temp.NewArray<Instruction*>(module.id_limit());
  PICOHLO_RETURN_IF_ERROR(temp.status());
  bool changed = false;
  for (Computation* computation : module.computations()) {
    changed |= MergeInstructions(*computation, representatives, first_by_newest_operand);
    representatives[computation->id()] = Representative(computation, seen);
  }
  PICOHLO_RETURN_IF_ERROR(temp.status());
  return changed;
}

}  // namespace picohlo
