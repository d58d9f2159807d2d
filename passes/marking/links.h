// Which dimensions of an op's operands and result go together.
#ifndef PICOHLO_PASSES_MARKING_LINKS_H_
#define PICOHLO_PASSES_MARKING_LINKS_H_

#include <cstdint>

#include "hlo/base/function_ref.h"
#include "hlo/ir/instruction.h"

namespace picohlo::marking {

// Axes below kMaxRank are the result's dimensions. The others do not reach the result.
inline constexpr int kAxisCount = 2 * kMaxRank;

struct Link {
  int operand;
  int64_t dimension;
  int64_t axis;
  // The axis has this dimension's size, or else one that is worked out from it.
  bool same_size;
};

// For any op on arrays but a reshape.
void ForEachLink(const Instruction& op, FunctionRef<void(const Link&)> visit);

}  // namespace picohlo::marking

#endif  // PICOHLO_PASSES_MARKING_LINKS_H_
