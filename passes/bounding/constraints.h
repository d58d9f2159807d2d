// What the entry's shape assertions say of its parameters' `?` dimensions.
//
// A module does not name its dimension variables. JAX reads each from one dimension, and asserts
// that the other dimensions, and the user's constraints, agree. So a dimension that is first used
// in an asserted equality is defined by it, and the others' ranges shrink to where all may hold.
#ifndef PICOHLO_PASSES_BOUNDING_CONSTRAINTS_H_
#define PICOHLO_PASSES_BOUNDING_CONSTRAINTS_H_

#include "passes/bounding/sizes/run_time_sizes.h"

namespace picohlo::bounding {

// One `?` dimension of an array parameter.
struct Dimension {
  const Instruction* parameter = nullptr;
  int index = 0;
  // The bound of a mark, and the size among the input shapes; or -1.
  int64_t mark = -1;
  int64_t given = -1;
  // Once solved, the sizes that a run which passes the assertions may have.
  Interval range = {0, Interval::kInfinity};
  // Its own step, and that of the expression which it equals.
  Size step = kUnknown;
  Size definition = kUnknown;
  // Set by EmitAssertions().
  Size size = kUnknown;
};

// Its Sizes are positions in a list of steps.
class Constraints final : public Calculator {
 public:
  Constraints(const Module& module, Arena& arena);

  // These describe the parameters, before Solve().
  Vector<Dimension>& dimensions() { return dimensions_; }
  void SetValue(const Instruction& parameter, int64_t value);

  // Sets each dimension's range. One that no mark reaches has its given size, if there is one.
  void Solve();
  // Checks the assertions on the new entry's parameters, and gives each dimension its `size`.
  void EmitAssertions(RunTimeSizes& sizes);
  bool WasEmitted(const Instruction& assertion) const { return At(assertion).is_emitted; }

  Size Constant(int64_t value) override;
  Size Apply(SizeOp op, Size x, Size y, Size z) override;

 private:
  struct Step {
    SizeOp op = SizeOp::kAdd;
    // Unknown for a constant or a dimension.
    Size x = kUnknown;
    Size y = kUnknown;
    Size z = kUnknown;
    int dimension = -1;
    Interval range;
  };
  struct Fact {
    const Instruction* assertion = nullptr;
    // The condition, and then the numbers of the message.
    List<Size> operands;
  };
  // What is known of an instruction of the module.
  struct Slot {
    // A step, or for a dimension that has none yet, kUnplaced minus its position.
    Size value = kUnknown;
    List<Size> elements;
    int first_dimension = -1;
    bool is_emitted = false;
  };
  static constexpr Size kUnplaced = kUnknown - 1;

  Slot& At(const Instruction& op) const { return slots_[op.id()]; }
  Size Append(const Step& step);
  Size Place(Size x, Size definition = kUnknown);
  void Read(const Computation& computation);
  Size ReadScalar(const Instruction& op);
  Size ReadDimension(const Instruction& op);
  void ReadCall(const Instruction& call);
  void ReadAssertion(const Instruction& assertion);
  void ReadTuple(const Instruction& op);

  bool MayHold(bool only_equalities);
  void Narrow(bool only_equalities);
  bool NarrowEnd(Dimension& dimension, bool upper, bool only_equalities);

  const Computation& entry_;
  Arena& arena_;
  Slot* slots_;
  Vector<Dimension> dimensions_;
  Vector<Step> steps_;
  Vector<Fact> facts_;
  int64_t work_ = 0;
};

// Checks one of StableHLO's shape assertions on each run.
void EmitAssertion(RunTimeSizes& sizes, const Instruction& assertion, Instruction* holds,
                   List<Instruction*> numbers);

}  // namespace picohlo::bounding

#endif  // PICOHLO_PASSES_BOUNDING_CONSTRAINTS_H_
