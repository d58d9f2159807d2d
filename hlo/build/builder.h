#ifndef PICOHLO_HLO_BUILD_BUILDER_H_
#define PICOHLO_HLO_BUILD_BUILDER_H_

#include <cstdint>
#include <string_view>

#include "hlo/ir/module.h"

namespace picohlo {

// Adds instructions to a computation, inferring and checking their shapes.
//
// Its error is sticky: the call that fails, and every later one, gives the module's poison, whose
// shape() can be asked anything. So write a rewrite as a formula, and check once:
//
//   Builder b = Builder::Before(add);
//   return b.Replace(add, b.Mul(x, b.Splat(x->shape(), 2)));
class Builder {
 public:
  // Adds at the end.
  explicit Builder(Computation* computation) : computation_(computation) {}
  // Adds just ahead of an instruction, and gives what it adds that one's source and line.
  static Builder Before(Instruction* instruction);

  Computation* computation() const { return computation_; }
  Arena& arena() const { return computation_->arena(); }
  Status status() const { return status_.ok() ? arena().status() : status_; }
  bool ok() const { return status().ok(); }
  // These keep the first error.
  void Update(Status status);
  Status Fail(StatusCode code, List<Piece> pieces);

  // If all went well, these put `value` in the place of `old`, or make it the root.
  Status Replace(Instruction* old, Instruction* value);
  Status SetRoot(Instruction* root);

  // Any op. The second form is for ops whose operands do not settle their shape.
  Instruction* Op(Opcode opcode, List<Instruction*> operands, List<Attribute> attributes = {},
                  List<Computation*> callees = {});
  Instruction* Op(Shape shape, Opcode opcode, List<Instruction*> operands,
                  List<Attribute> attributes = {}, List<Computation*> callees = {});
  // The op, attributes and callees of `model` on other operands, and perhaps with another shape.
  Instruction* Like(const Instruction* model, List<Instruction*> operands, Shape shape = {});

  Shape ArrayShape(ElementType type, Dims dims, DimMask dynamic = 0);
  Shape TupleShape(List<Shape> elements);

  // A new computation that this one may call; null after an error. `body` gives its root.
  Computation* Callee(std::string_view name, FunctionRef<Instruction*(Builder&)> body);
  // The computation (a, b) -> op(a, b) on scalars.
  Computation* Reducer(Opcode opcode, ElementType type);

  Instruction* Parameter(int64_t number, Shape shape, std::string_view name = {});
  // The literal's elements are not copied.
  Instruction* Constant(Literal literal);
  // See StoreDouble() and StoreBits().
  Instruction* Scalar(ElementType type, double value);
  Instruction* ScalarFromBits(ElementType type, uint64_t bits);
  // A rank-1 constant of an integer type.
  Instruction* Integers(ElementType type, List<int64_t> values);
  Instruction* Splat(Shape shape, double value);
  Instruction* Iota(Shape shape, int64_t dimension);

  Instruction* Add(Instruction* a, Instruction* b) { return Op(Opcode::kAdd, {a, b}); }
  Instruction* Sub(Instruction* a, Instruction* b) { return Op(Opcode::kSubtract, {a, b}); }
  Instruction* Mul(Instruction* a, Instruction* b) { return Op(Opcode::kMultiply, {a, b}); }
  Instruction* Div(Instruction* a, Instruction* b) { return Op(Opcode::kDivide, {a, b}); }
  Instruction* Rem(Instruction* a, Instruction* b) { return Op(Opcode::kRemainder, {a, b}); }
  Instruction* Max(Instruction* a, Instruction* b) { return Op(Opcode::kMaximum, {a, b}); }
  Instruction* Min(Instruction* a, Instruction* b) { return Op(Opcode::kMinimum, {a, b}); }
  Instruction* And(Instruction* a, Instruction* b) { return Op(Opcode::kAnd, {a, b}); }
  Instruction* Or(Instruction* a, Instruction* b) { return Op(Opcode::kOr, {a, b}); }
  Instruction* Compare(Instruction* a, Comparison direction, Instruction* b);
  Instruction* Select(Instruction* predicate, Instruction* on_true, Instruction* on_false);

  // These four give `x` itself where they would change nothing.
  Instruction* Convert(Instruction* x, ElementType type);
  Instruction* Reshape(Instruction* x, Dims dims);
  Instruction* Transpose(Instruction* x, Dims permutation);
  // Dimension i of `x` becomes dimension `mapping[i]` of the result.
  Instruction* Broadcast(Instruction* x, Dims dims, Dims mapping = {});

  Instruction* Slice(Instruction* x, List<SliceDim> ranges);
  Instruction* SliceInDim(Instruction* x, int64_t dimension, int64_t start, int64_t limit);
  Instruction* DynamicSlice(Instruction* x, List<Instruction*> starts, Dims sizes);
  Instruction* DynamicUpdateSlice(Instruction* x, Instruction* update, List<Instruction*> starts);
  Instruction* Concatenate(List<Instruction*> parts, int64_t dimension);
  Instruction* Pad(Instruction* x, Instruction* value, List<PadDim> padding);
  Instruction* Reduce(Instruction* x, Instruction* init, Dims dimensions, Opcode reducer);
  Instruction* Tuple(List<Instruction*> elements) { return Op(Opcode::kTuple, elements); }
  // Looks through a `tuple`.
  Instruction* Element(Instruction* tuple, int64_t index);

 private:
  Instruction* poison() const { return computation_->module().poison(); }

  Computation* computation_;
  Instruction* before_ = nullptr;
  Status status_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_BUILD_BUILDER_H_
