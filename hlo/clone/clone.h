// Copies of instructions, computations and modules. A copy keeps names, sources and shardings, and
// shares shapes, the elements of constants and all text with the original, which must outlive it.
#ifndef PICOHLO_HLO_CLONE_CLONE_H_
#define PICOHLO_HLO_CLONE_CLONE_H_

#include "hlo/ir/module.h"

namespace picohlo {

// Adds a copy of `model` on other operands of the same shapes, ahead of `before` or at the end.
StatusOr<Instruction*> CloneInstruction(const Instruction& model, List<Instruction*> operands,
                                        Computation& into, Instruction* before = nullptr);

// Adds what `source` does, with `arguments` for its parameters, and gives the value of its root.
StatusOr<Instruction*> CloneBody(const Computation& source, List<Instruction*> arguments,
                                 Computation& into, Instruction* before = nullptr);

// The copy lies just ahead of `source` in its module, and has the same callees.
StatusOr<Computation*> CloneComputation(Computation& source);

// Passes may change either module without touching the other.
StatusOr<Module*> CloneModule(const Module& source, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_HLO_CLONE_CLONE_H_
