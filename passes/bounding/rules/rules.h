// The bounded form of each op whose sizes are known only at run time.
//
// Where a bounded op of HLO means what the static one does at the actual sizes, a rule emits it.
// Otherwise it works on the static arrays at their bounds, and gives the result its sizes.
#ifndef PICOHLO_PASSES_BOUNDING_RULES_RULES_H_
#define PICOHLO_PASSES_BOUNDING_RULES_RULES_H_

#include "passes/bounding/values.h"

namespace picohlo::bounding {

// What the op becomes. Null after an error, or for an op that needs no rule.
Value* ApplyRule(refinement::Site& site, RunTimeSizes& sizes, Values& values);

// An array operand. A rule changes `sizes` to those that the op needs, and then calls Fit().
struct Operand {
  int rank() const { return sizes.size(); }

  Instruction* x = nullptr;
  SizeVector present;
  SizeVector sizes;
};

// One op being bounded. Nothing has verified its attributes. Errors stick to the builder.
class Rule {
 public:
  Rule(refinement::Site& its_site, RunTimeSizes& its_sizes, Values& its_values, Arena& its_temp)
      : site(its_site), b(*its_site.b), s(its_sizes), values(its_values), temp(its_temp) {}

  template <typename T>
  T Get(AttributeKey<T> key) const {
    return site.Get(key);
  }
  // Operands first to first + count - 1. Null after an error, such as their not being there.
  Operand* Take(int first, int count);
  // The same for an op that must have `total` operands.
  Operand* TakeOf(int total, int count) {
    return site.ExpectOperands(total) ? Take(0, count) : nullptr;
  }
  // The `count` integers of an operand. Those that are not sizes are kUnknown.
  List<Size> Contents(int operand, int count);
  // The same, if all are sizes. Empty after an error.
  List<Size> SizesFrom(int operand, int count);
  // The sizes that operand `i` holds for an array that is declared so.
  SizeVector ShapeFrom(int operand, Shape declared);
  // Element `i` of an array of integers.
  Instruction* ElementOf(Instruction* array, int64_t i);

  // Item `d`, which an attribute names. There being none is an error.
  Size& At(SizeVector& sizes, int64_t d);
  SizeVector Pick(SizeVector& sizes, Dims dimensions);
  // Two dimensions have one size.
  void Pair(Size& x, Size& y) { x = y = s.Meet(x, y); }
  void Pair(Operand& x, Dims of_x, Operand& y, Dims of_y);
  // The operands have the same sizes, but perhaps for one dimension.
  void PairAll(Operand* operands, int count, int64_t except = -1);

  Instruction* Fit(const Operand& x);
  // These fit it, and then do what RunTimeSizes does.
  Instruction* Filled(const Operand& x, DimMask dimensions, Instruction* fill) {
    return s.Filled(Fit(x), x.sizes, dimensions, fill);
  }
  Instruction* AtBounds(const Operand& x) { return s.AtBounds(Fit(x)); }
  // A static array that starts with the `spans` of `x` from `starts`, which lie within its bounds.
  Instruction* Window(Instruction* x, List<Size> starts, List<Size> spans, Dims strides = {});

  // The op, with the site's attributes, on other operands.
  Instruction* Emit(Opcode opcode, List<Instruction*> operands);
  Instruction* EmitFitted(Opcode opcode, const Operand* operands, int count);
  // The result: `x`, or each array of that tuple, with these sizes. See WithSizes() for `changed`.
  Value* Give(Instruction* x, SizeVector sizes, DimMask changed = 0);
  Value* GiveArray(Instruction* x, SizeVector sizes, DimMask changed, Shape declared);
  Value* Refuse(std::string_view what, std::string_view name = {});

  refinement::Site& site;
  Builder& b;
  RunTimeSizes& s;
  Values& values;
  Arena& temp;

 private:
  Size spare_ = kUnknown;
};

// Each may give null after an error.

// aligned.cc
Value* BoundElementwise(Rule& r, Opcode opcode);
// For an op whose result has the dimensions of its operands, or some of them.
Value* BoundAligned(Rule& r, Opcode opcode);
Value* BoundDot(Rule& r, Opcode opcode);
Value* BoundTriangular(Rule& r, Opcode opcode);
Value* BoundTopK(Rule& r, Opcode opcode);
Value* BoundApproxTopK(Rule& r, Opcode opcode);

// movement.cc
Value* BoundBroadcast(Rule& r, Opcode opcode);
Value* BoundConcatenate(Rule& r, Opcode opcode);
Value* BoundGenerator(Rule& r, Opcode opcode);
Value* BoundPad(Rule& r, Opcode opcode);
Value* BoundReshape(Rule& r, Opcode opcode);
// Dimension i of `x` becomes dimension `mapping[i]`, and stretches if it is a static 1.
Instruction* Broadcast(Rule& r, Operand x, SizeVector& sizes, Dims mapping);

// indexing.cc
Value* BoundSlice(Rule& r, Opcode opcode);
Value* BoundDynamicSlice(Rule& r, Opcode opcode);
Value* BoundDynamicUpdateSlice(Rule& r, Opcode opcode);
Value* BoundGather(Rule& r, Opcode opcode);
Value* BoundScatter(Rule& r, Opcode opcode);

// windows.cc
Value* BoundConvolution(Rule& r, Opcode opcode);
Value* BoundReduceWindow(Rule& r, Opcode opcode);
Value* BoundSelectAndScatter(Rule& r, Opcode opcode);

// calls.cc
Value* BoundSizedCall(Rule& r, std::string_view target);

// The op is StableHLO's dynamic form, whose last operands are sizes, and not the call that stands
// for the plain opcode.
inline bool TakesSizes(const Rule& r, Opcode opcode) {
  return !refinement::StandsFor(*r.site.op, opcode);
}

}  // namespace picohlo::bounding

#endif  // PICOHLO_PASSES_BOUNDING_RULES_RULES_H_
