// Forms of HLO that the IR does not have, rewritten into those that it has.
#ifndef PICOHLO_HLO_TEXT_PARSE_EXPANSIONS_H_
#define PICOHLO_HLO_TEXT_PARSE_EXPANSIONS_H_

#include "hlo/base/vector.h"
#include "hlo/build/builder.h"
#include "hlo/text/parse/shape_parser.h"

namespace picohlo {

// A new instruction with the value of `bitcast(x)`: the bytes of `x` in the layout `from`, read as
// `shape` in the layout `to`. Errors go to the builder.
Instruction* ExpandBitcast(Builder& b, Instruction* x, const DeclaredLayout& from, Shape shape,
                           const DeclaredLayout& to);

// Older versions of XLA give dynamic-slice and dynamic-update-slice one vector of starts. If the
// operands end in one, this puts its elements in its place.
void SplitStartVector(Builder& b, Opcode opcode, Vector<Instruction*>& operands);

// XLA's optimiser turns a top-k into a custom call of "TopK", which always takes the largest.
// Gives `k` for such a call, and -1 for anything else.
int64_t TopKOfCustomCall(const InstructionSpec& spec);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_EXPANSIONS_H_
