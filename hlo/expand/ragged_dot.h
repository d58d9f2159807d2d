#ifndef PICOHLO_HLO_EXPAND_RAGGED_DOT_H_
#define PICOHLO_HLO_EXPAND_RAGGED_DOT_H_

#include "hlo/build/builder.h"

namespace picohlo {

// The value of a verified `ragged-dot`, as a `dot` with every group and a mask. Rows past the last
// group give zeros, and no value reaches another group, not even a NaN.
Instruction* BuildRaggedDot(Builder& b, const Instruction& op);

}  // namespace picohlo

#endif  // PICOHLO_HLO_EXPAND_RAGGED_DOT_H_
