// What a reducer does, and so in which orders it may be applied.
#ifndef PICOHLO_INTERP_LOWER_REDUCERS_H_
#define PICOHLO_INTERP_LOWER_REDUCERS_H_

#include "hlo/ir/computation.h"

namespace picohlo {

// The op that makes one result from its own two parameters alone, if it can be applied in any
// order, in the compute type. Otherwise it is kCopy.
Opcode CombinerOf(const Computation& reducer, int result);

// The same for a reducer that has one result; kCopy for any other.
inline Opcode SimpleCombiner(const Computation& reducer) {
  return reducer.parameter_count() == 2 ? CombinerOf(reducer, 0) : Opcode::kCopy;
}

// Each result is one of its two operands, as those of argmax are. Such a reducer rounds nothing, so
// it can be exactly associative, as HLO requires.
bool OnlySelects(const Computation& reducer);

// It computes log(exp(a) + exp(b)) as the larger plus a correction, and can be inlined.
bool IsLogAddExp(const Computation& reducer);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_REDUCERS_H_
