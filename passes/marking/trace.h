// What is known of each dimension while marks are followed through a module.
#ifndef PICOHLO_PASSES_MARKING_TRACE_H_
#define PICOHLO_PASSES_MARKING_TRACE_H_

#include <cstdint>

#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "hlo/ir/instruction.h"

namespace picohlo::marking {

struct Trace {
  static Trace Dynamic() { return {.outer = 1, .inner = 1}; }
  bool is_dynamic() const { return outer != 0; }

  // A dynamic dimension is a reshape of [outer, the size that varies, inner]. Both are 0 otherwise.
  int64_t outer = 0;
  int64_t inner = 0;
  // It is static, and the array is the same all along it, so any part of it will do for a cut.
  bool uniform = false;
  // The broadcast or iota that made it as long as a marked dimension, if nothing since has told
  // whether it is one.
  const Instruction* unsettled = nullptr;
};

// Fills in the traces of a reshape's result, which start as Trace().
Status TraceReshape(const Instruction& reshape, const Trace* operand, Trace* result);

}  // namespace picohlo::marking

#endif  // PICOHLO_PASSES_MARKING_TRACE_H_
