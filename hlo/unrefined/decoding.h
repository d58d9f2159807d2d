// Reading the calls of calls.h.
#ifndef PICOHLO_HLO_UNREFINED_DECODING_H_
#define PICOHLO_HLO_UNREFINED_DECODING_H_

#include "hlo/base/vector.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo::unrefined {

// Appends the attributes that Call() was given. Their lists lie in `numbers`, or in its arena.
Status DecodeAttributes(const Instruction& call, Vector<Attribute>& attributes,
                        Vector<int64_t>& numbers);

}  // namespace picohlo::unrefined

#endif  // PICOHLO_HLO_UNREFINED_DECODING_H_
