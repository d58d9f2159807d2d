#ifndef PICOHLO_INTERP_REFERENCE_OPS_REDUCER_H_
#define PICOHLO_INTERP_REFERENCE_OPS_REDUCER_H_

#include "interp/reference/ops/formula.h"
#include "interp/reference/ops/op.h"

namespace picohlo::reference {

// Running totals under one of an op's computations, which takes n totals and n terms and gives n
// totals. A component that only adds or only multiplies its own two floats or complex numbers is
// kept wide, and is rounded when it is read. So is a scatter's difference. Any other is folded in
// order.
class Reducer {
 public:
  // Keeps `slots` sets of totals. With `widens`, as in reduce and reduce-window, a computation that
  // is a Formula has its narrow floats in f32, and log-add-exp is computed in f64. Check the op's
  // status() afterwards.
  Reducer(Op& op, int64_t slots, bool widens = false, int callee = 0);

  // Each of these takes one array for each component, and uses the element at `position`.
  void Start(int64_t slot, List<Literal> arrays, int64_t position);
  Status Fold(int64_t slot, List<Literal> arrays, int64_t position);
  void Read(int64_t slot, List<Literal> arrays, int64_t position) const;

  // Whether the order of the terms is known not to matter.
  bool is_commutative() const { return is_commutative_; }
  bool HoldsTheSame(int64_t slot, int64_t other_slot) const;

 private:
  struct Component {
    std::byte* at(int64_t slot) const { return totals + slot * total_bytes; }

    ElementType type;
    // The type of a total that is not wide.
    ElementType total_type;
    // The op that the component is, if the order of its terms does not matter, or kCall.
    Opcode opcode;
    bool is_wide;
    int total_bytes;
    std::byte* totals;
  };

  Status Run(int64_t slot, List<Literal> arrays, int64_t position);

  Interpreter& interpreter_;
  const Computation& computation_;
  ScalarCall call_;
  Formula formula_;
  int count_;
  Component* components_;
  bool is_commutative_;
  // Whether some component is not wide, or the computation has a side effect.
  bool needs_running_;
};

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_REDUCER_H_
