// Sizes cross into and out of loops and branches as further elements of their tuples.
#include "hlo/clone/clone.h"
#include "passes/dynamic/inference/walker.h"

namespace picohlo::dynamic {
namespace {

// The dynamic dimensions of a value, each in a slot. Those known to have one size share a slot.
class Slots {
 public:
  Slots(Walker& walker, Shape shape)
      : walker_(walker), shape_(shape), dims_(walker.sizes.arena()), slots_(walker.sizes.arena()) {
    int leaf = 0;
    shape.ForEachLeaf([&](Shape array) {
      for (int d = 0; d < array.rank(); ++d) dims_.push_back({leaf, d, array.dim(d)});
      ++leaf;
    });
  }

  int count() const { return slots_.size(); }
  int first_element() const { return shape_.is_tuple() ? shape_.tuple_size() : 1; }

  // Adds and splits slots until they can hold the sizes of `value` too. Says whether it had to.
  bool Admit(const Instruction* value) {
    const int old_count = count();
    TempArena temp(walker_.sizes.arena());
    HashTable<Split> splits(temp);
    slots_.clear();
    for (Dimension& dim : dims_) {
      const Split key = {dim.slot, dim.bound, SizeIn(value, dim), count()};
      if (key.old_slot < 0 && key.size == nullptr) continue;
      const int64_t size_key = key.size ? KnownSize(key.size).value_or(key.size->id()) : -1;
      const uint64_t hash = HashCombine(HashCombine(key.old_slot, key.bound), size_key);
      const Split* found = splits.Find(hash, [&](const Split& other) {
        return other.old_slot == key.old_slot && other.bound == key.bound &&
               SameSize(other.size, key.size);
      });
      dim.slot = found != nullptr ? found->slot : key.slot;
      if (found == nullptr && !(splits.Insert(hash, key) && slots_.push_back(dim))) return false;
    }
    return count() != old_count;
  }

  // Null where `value` is static.
  Instruction* SizeIn(const Instruction* value, int slot) const {
    return SizeIn(value, slots_[slot]);
  }

  // `value`, and then the size in each slot.
  Instruction* Pack(SizeBuilder& b, Instruction* value) const {
    if (count() == 0) return value;
    TempArena temp(b.arena());
    Vector<Instruction*> elements(temp);
    for (int i = 0; i < first_element(); ++i) {
      elements.push_back(shape_.is_tuple() ? b.Element(value, i) : value);
    }
    for (const Dimension& dim : slots_) {
      elements.push_back(b.OrBound(SizeIn(value, dim), dim.bound));
    }
    return b.Tuple(elements);
  }

  // The inverse. `known` may give a slot's size, or else null.
  Instruction* Unpack(Builder& b, Instruction* packed,
                      FunctionRef<Instruction*(int slot)> known = {}) const {
    if (count() == 0) return packed;
    TempArena temp(b.arena());
    Vector<Instruction*> elements(temp);
    for (int i = 0; i < first_element() + count(); ++i) {
      Instruction* size = known && i >= first_element() ? known(i - first_element()) : nullptr;
      elements.push_back(size != nullptr ? size : b.Element(packed, i));
    }
    if (!b.ok()) return packed;
    const List<Instruction*> values = elements.list().first(first_element());
    Instruction* value = shape_.is_tuple() ? b.Tuple(values) : values[0];
    for (const Dimension& dim : dims_) {
      if (dim.slot < 0 || !b.ok()) continue;
      Sizes sizes = walker_.sizes.Of(value, dim.leaf);
      sizes[dim.dimension] = elements[first_element() + dim.slot];
      walker_.limits.Set(sizes[dim.dimension], dim.bound + 1);
      walker_.sizes.Set(value, sizes, dim.leaf);
    }
    return value;
  }

  // The slot that `size` was unpacked from, in a callee that takes these slots; or -1.
  int SlotOf(const Instruction* size) const {
    if (size == nullptr || count() == 0 || !size->Is(Opcode::kGetTupleElement) ||
        !size->operand(0)->Is(Opcode::kParameter) || size->Get(attr::kIndex) < first_element()) {
      return -1;
    }
    return static_cast<int>(size->Get(attr::kIndex)) - first_element();
  }

 private:
  struct Dimension {
    int leaf = 0;
    int dimension = 0;
    int64_t bound = 0;
    int slot = -1;
  };
  struct Split {
    int old_slot = -1;
    int64_t bound = 0;
    const Instruction* size = nullptr;
    int slot = -1;
  };

  Instruction* SizeIn(const Instruction* value, const Dimension& dim) const {
    return walker_.sizes.Of(value, dim.leaf)[dim.dimension];
  }

  Walker& walker_;
  Shape shape_;
  Vector<Dimension> dims_;
  // The first dimension of each.
  Vector<Dimension> slots_;
};

// An inferred copy of a callee of `op` that takes `argument`, which is packed with `slots`.
StatusOr<Computation*> Specialize(Walker& walker, const Instruction* op, int callee,
                                  const Slots& slots, const Instruction* argument) {
  const Computation& source = *op->callee(callee);
  PICOHLO_ASSIGN_OR_RETURN(Computation* const copy,
                           source.module().AddComputation(source.name(), op->parent()));
  Builder b(copy);
  Instruction* value =
      slots.Unpack(b, b.Parameter(0, argument->shape(), source.parameter(0)->name()));
  PICOHLO_RETURN_IF_ERROR(b.status());
  const Instruction* last_inferred = copy->last();
  PICOHLO_ASSIGN_OR_RETURN(Instruction* const root, CloneBody(source, {value}, *copy));
  copy->set_root(root);
  PICOHLO_RETURN_IF_ERROR(walker.Walk(*copy, last_inferred->next()));
  return copy;
}

Status PackRoot(Computation& callee, const Slots& slots) {
  SizeBuilder b((Builder(&callee)));
  return b.SetRoot(slots.Pack(b, callee.root()));
}

Instruction* Rebuild(Builder& b, const Instruction* op, List<Instruction*> operands,
                     List<Computation*> callees) {
  Instruction* result = b.Op(op->opcode(), operands, op->attributes(), callees);
  if (b.ok()) result->set_name(op->name());
  return result;
}

}  // namespace

StatusOr<Instruction*> InferWhile(Walker& walker, Instruction* loop) {
  SizeBuilder b(Builder::Before(loop));
  Instruction* initial = loop->operand(0);
  Slots slots(walker, initial->shape());
  slots.Admit(initial);
  Instruction* packed = nullptr;
  Computation* body = nullptr;
  const int inferred_count = walker.sizes.computations().size();
  // Hope that the body keeps the sizes as alike as they come in, and try again where it does not.
  do {
    walker.sizes.computations().truncate(inferred_count);
    packed = slots.Pack(b, initial);
    PICOHLO_RETURN_IF_ERROR(b.status());
    PICOHLO_ASSIGN_OR_RETURN(body, Specialize(walker, loop, 1, slots, packed));
  } while (slots.Admit(body->root()));
  PICOHLO_RETURN_IF_ERROR(b.status());

  const Instruction* next_state = body->root();
  PICOHLO_RETURN_IF_ERROR(PackRoot(*body, slots));
  PICOHLO_ASSIGN_OR_RETURN(Computation* const condition,
                           Specialize(walker, loop, 0, slots, packed));
  Instruction* result =
      slots.Unpack(b, Rebuild(b, loop, {packed}, {condition, body}), [&](int slot) {
        const bool is_invariant = slots.SlotOf(slots.SizeIn(next_state, slot)) == slot;
        return is_invariant ? slots.SizeIn(initial, slot) : nullptr;
      });
  PICOHLO_RETURN_IF_ERROR(b.status());
  return result;
}

StatusOr<Instruction*> InferConditional(Walker& walker, Instruction* conditional) {
  SizeBuilder b(Builder::Before(conditional));
  Arena& arena = walker.sizes.arena();
  Vector<Instruction*> operands(arena);
  Vector<Computation*> branches(arena);
  Vector<Slots> arguments(arena);
  Vector<const Instruction*> roots(arena);
  Slots results(walker, conditional->shape());
  operands.push_back(conditional->operand(0));
  for (int i = 0; i < conditional->callees().size(); ++i) {
    Instruction* operand = conditional->operand(i + 1);
    if (!arguments.push_back({walker, operand->shape()})) return arena.status();
    arguments[i].Admit(operand);
    operands.push_back(arguments[i].Pack(b, operand));
    PICOHLO_RETURN_IF_ERROR(b.status());
    PICOHLO_ASSIGN_OR_RETURN(Computation* const branch,
                             Specialize(walker, conditional, i, arguments[i], operands.back()));
    branches.push_back(branch);
    roots.push_back(branch->root());
    results.Admit(branch->root());
  }
  PICOHLO_RETURN_IF_ERROR(b.status());
  for (Computation* branch : branches) PICOHLO_RETURN_IF_ERROR(PackRoot(*branch, results));

  // A size that every branch only hands on is known outside.
  const auto handed_on = [&](int slot) -> Instruction* {
    Instruction* common = nullptr;
    for (int i = 0; i < roots.size(); ++i) {
      const int from = arguments[i].SlotOf(results.SizeIn(roots[i], slot));
      if (from < 0) return nullptr;
      Instruction* size = arguments[i].SizeIn(conditional->operand(i + 1), from);
      if (common != nullptr && !SameSize(common, size)) return nullptr;
      common = size;
    }
    return common;
  };
  Instruction* result = results.Unpack(b, Rebuild(b, conditional, operands, branches), handed_on);
  PICOHLO_RETURN_IF_ERROR(b.status());
  return result;
}

}  // namespace picohlo::dynamic
