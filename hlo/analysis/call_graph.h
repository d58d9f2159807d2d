// What can be known of a computation from the op that calls it.
#ifndef PICOHLO_HLO_ANALYSIS_CALL_GRAPH_H_
#define PICOHLO_HLO_ANALYSIS_CALL_GRAPH_H_

#include "hlo/ir/module.h"

namespace picohlo {

// It describes the computations that the module had when it was made, and none if `arena` was full.
class CallGraph {
 public:
  CallGraph(const Module& module, Arena& arena);

  // It gives null unless exactly one op calls the computation, and names it once.
  const Instruction* SoleCaller(const Computation& computation) const;

  // The constant that has all the elements of the array `value`, or null. It looks through views
  // and tuples, out of a computation that has one caller, and past loops that pass the value along.
  const Instruction* ConstantBehind(const Instruction* value) const;

 private:
  struct Callers {
    const Instruction* sole = nullptr;
    bool any = false;
  };

  // It is indexed by a computation's id.
  List<Callers> callers_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_ANALYSIS_CALL_GRAPH_H_
