// What a kernel family writes its lowering rules against. There is a class for each job:
//
//   Schedule    steps, buffers, the image and the listed families (schedule/schedule.h)
//   Constants   packed weights and tables (schedule/constants.h)
//   Fuser       elementwise ops and reductions (fusion/fuser.h)
//   Lowering    a Schedule that also knows the value of each instruction, and walks computations
//
// A rule first asks for all its operands, results and scratch, since that may emit other steps.
// Then it adds its step, and binds that step's addresses:
//
//   const Region x = lowering.ReadDense(op.operand(0));
//   const Region y = lowering.NewResult(&op);
//   MyParams* params = lowering.AddStep(kMyKernel, op, "mine");
//   if (params == nullptr) return lowering.status();
//   lowering.BindInput(params->x, x);
//   lowering.BindOutput(params->y, y);
//   return lowering.status();
//
// Errors are sticky: after one, every call does nothing and gives something harmless.
#ifndef PICOHLO_INTERP_LOWER_LOWERING_H_
#define PICOHLO_INTERP_LOWER_LOWERING_H_

#include <cstdint>

#include "interp/lower/fusion/fuser.h"
#include "interp/lower/lowering.h"
#include "interp/lower/needed.h"

namespace picohlo {

// A view with a stride for each dimension of some shape.
struct Layout {
  Array* array = nullptr;
  int64_t offset = 0;
  DimVector strides;
};

// An array as it lies. Strides are in elements, and may be 0 or negative.
struct StridedRegion {
  Region first;
  DimVector strides;
};

// An array whose elements are known while compiling: a constant or bound weight, seen through any
// transposes, reshapes, slices and broadcasts, and through loops that pass it along unchanged.
struct KnownArray {
  // The address of the first element, or null if the array is not known.
  const std::byte* data = nullptr;
  DimVector strides;
  // The constant that it is a view of.
  const Instruction* constant = nullptr;
};

struct LoweringRule {
  Opcode opcode;
  // Defines every leaf of `op`. It is not called for an op with no side effect whose result has no
  // elements.
  Status (*lower)(Lowering& lowering, const Instruction& op);
  // If there is one and it gives false, `op` is left to a later rule.
  bool (*takes)(Lowering& lowering, const Instruction& op) = nullptr;
};

// The states of the `rng-get-and-update-state` steps, which last for a whole run.
struct RngStates;

struct RandomTable {
  // It adds the step that resets them, which must come before any loop. It may give null.
  RngStates* (*begin)(Lowering& lowering, const Module& module);
};

class Lowering : public Schedule {
 public:
  Lowering(const Module& module, List<const KernelFamily*> families, const LowerOptions& options,
           const Destination& destination, Arena& temp, Arena& persistent);

  Constants& constants() { return constants_; }
  Fuser& fuser() { return fuser_; }
  RngStates* rng_states() const { return rng_states_; }
  // It gives null if all of the value is needed. See needed.h.
  const Demands* DemandsOf(const Instruction* value) const { return demands_.Get(value); }

  // Operands. `leaf` counts within a tuple, tokens included. A value is computed, and a constant is
  // copied into the program, only if something reads it.
  StridedRegion Read(const Instruction* value, int leaf = 0);
  Region ReadDense(const Instruction* value, int leaf = 0);
  // It is dense, with its dimensions permuted as by `transpose`. No copy is made if it lies that
  // way.
  Region ReadTransposed(const Instruction* value, Dims permutation);
  // It emits nothing, and copies nothing.
  KnownArray Known(const Instruction* value);

  // Results, which are dense.
  Region NewResult(const Instruction* value, int leaf = 0);
  // It is stored as its `transpose` by `permutation` would be, and readers get it as a view.
  Region NewTransposedResult(const Instruction* value, Dims permutation);
  // It starts out as a copy of `initial`, which costs nothing if that is not needed afterwards.
  Region NewResultFrom(const Instruction* value, int leaf, const Instruction* initial);

  // Makes a computation on scalars callable from the next step that is added, but not from its
  // tasks.
  Callee LowerCallee(const Computation& computation);

  // The rest is for rules that work with views.

  // The value of a token, or of an array with no elements.
  View Nothing() { return {&nothing_}; }
  bool IsNothing(const View& view) const { return view.array == &nothing_; }
  // A view for each leaf, all Nothing(); null after an error.
  View* NewLeaves(int count);
  View NewStored(Shape shape);

  // The leaves of an instruction that has been lowered.
  List<View> Leaves(const Instruction* value) const;
  View ViewOf(const Instruction* value, int leaf = 0);
  void Define(const Instruction& value, int leaf, View view);
  // One use of the value has been lowered, and does not need it in memory.
  void Consume(const Instruction* value);

  bool IsLowered(const Instruction* value) const { return values_[value->id()].is_lowered; }
  // A step has done its work, and nothing is left that reads its value.
  void Skip(const Instruction* value) { values_[value->id()].is_skipped = true; }
  // Its leaves have been defined.
  void MarkLowered(const Instruction* value) { values_[value->id()].is_lowered = true; }
  // Lowers one instruction of a computation that is not being lowered, on these arrays.
  List<View> LowerAlone(const Instruction& instruction, List<View> operands);

  // Copies the elements if the view has no strides along `dims`.
  Layout LayoutOf(View view, Dims dims);
  View ViewOf(const Layout& layout, Dims dims);

  // Lowers a computation at this point, given the leaves of all its parameters; gives its root's.
  List<View> LowerComputation(const Computation& computation, List<View> arguments);

 private:
  struct Value {
    View* leaves = nullptr;
    bool is_skipped = false;
    bool is_lowered = false;
  };

  void LowerFreeViews(const Computation& computation);
  void LowerInstruction(const Instruction& instruction);
  bool LowerWithFamily(const Instruction& instruction);
  void LowerBuiltIn(const Instruction& instruction);
  void LowerElementwise(const Instruction& instruction);

  Constants constants_;
  Fuser fuser_;
  // By instruction id. A computation that has several callers is lowered anew for each.
  Value* values_;
  // It is empty without the dynamic family.
  InstructionMap<const Demands*> demands_;
  int lowered_count_ = 0;
  // What is left for the whole module, so that unrolling keeps the time to compile linear.
  int64_t small_arrays_work_;
  RngStates* rng_states_ = nullptr;
  Array nothing_;
};

// Whether the elements cannot change after compiling, as those of weights in place may.
inline bool IsFixed(const Lowering& lowering, const KnownArray& known) {
  return known.data != nullptr &&
         (!lowering.options().weights_in_place || known.constant->Get(attr::kWeightIndex) < 0);
}

// The shape of a leaf.
Shape LeafShape(Shape shape, int leaf);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_LOWERING_H_
