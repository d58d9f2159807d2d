// One op of the symbolic module, with what its operands have become.
#ifndef PICOHLO_PASSES_REFINEMENT_SITE_H_
#define PICOHLO_PASSES_REFINEMENT_SITE_H_

#include <string_view>

#include "hlo/base/vector.h"
#include "hlo/build/builder.h"

namespace picohlo::refinement {

// What an instruction has become. It belongs to one of the new computations.
struct Value {
  bool is_known() const { return data != nullptr; }
  Literal literal() const { return {shape, data}; }

  Shape shape;
  // Null for a known value until something that is not folded uses it.
  Instruction* instruction = nullptr;
  const std::byte* data = nullptr;
  // Of a tuple, if anything is known of them.
  Value** elements = nullptr;
  // An Extension's handles to the size of each dimension, and to each element of a small array.
  const int* sizes = nullptr;
  const int* contents = nullptr;
};

// It is that op, or the call that stands for it.
bool StandsFor(const Instruction& op, Opcode opcode);
bool IsAnnotated(const Instruction& op);

Instruction* Materialize(Builder& b, Value& value);

struct Site {
  Site(Arena& temp, Value* const* all_values)
      : values(all_values), operands(temp), attributes(temp), numbers(temp) {}

  void Reset(Builder& builder, const Instruction* instruction, List<Computation*> new_callees);
  int operand_count() const { return op->operand_count(); }
  Value& value(int i) const { return *values[op->operand(i)->id()]; }
  Instruction* operand(int i) const { return Materialize(*b, value(i)); }
  // The last of `attributes` with this key.
  template <typename T>
  T Get(AttributeKey<T> key) const {
    const Attribute* found = nullptr;
    for (const Attribute& attribute : attributes) {
      if (attribute.id == key.id) found = &attribute;
    }
    return key.Decode(found);
  }
  // These fail the builder unless it holds, and say whether all is well.
  bool Expect(bool condition, List<Piece> message) const;
  bool ExpectOperands(int count) const;
  // The `count` integers of an operand, which must be known. Empty after an error.
  Dims Known(int i, int count);
  // The op on its first `count` operands, with the site's attributes and callees. Without a shape,
  // that of the result is inferred.
  Instruction* Emit(Opcode opcode, int count, Shape shape = {});

  Builder* b = nullptr;
  const Instruction* op = nullptr;
  Value* const* values;  // By id.
  List<Computation*> callees;
  Vector<Instruction*> operands;
  Vector<Attribute> attributes;
  Vector<int64_t> numbers;
};

// An op of the IR whose operands now have other shapes.
Instruction* Resize(Site& site, Opcode opcode);

// What an unrefined call with this name (hlo/unrefined/calls.h) stands for.
Instruction* MakeStatic(Site& site, std::string_view name);

// JAX slices from a start that is computed to `start + sizes`. These sizes of a real_dynamic_slice,
// or null if it is not of that form.
const Value* FindExtents(const Site& site);

// Writes the message of a shape assertion, in which "{0}" stands for its first number.
void WriteMessage(const Instruction& assertion, TextWriter& out);
// Fails the builder with that message and the site's `numbers`.
void FailAssertion(Site& site);

}  // namespace picohlo::refinement

#endif  // PICOHLO_PASSES_REFINEMENT_SITE_H_
