#ifndef PICOHLO_HLO_EXPAND_MULTIPLY_HIGH_H_
#define PICOHLO_HLO_EXPAND_MULTIPLY_HIGH_H_

#include "hlo/expand/term.h"

namespace picohlo {

// `mulhi`: the upper half of the full product of two integers of one type.
Term MultiplyHigh(Term a, Term b);

}  // namespace picohlo

#endif  // PICOHLO_HLO_EXPAND_MULTIPLY_HIGH_H_
