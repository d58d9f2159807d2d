// Runs a module whose shapes are not static, directly: no array is padded or masked.
#ifndef PICOHLO_INTERP_REFERENCE_DYNAMIC_MODULE_H_
#define PICOHLO_INTERP_REFERENCE_DYNAMIC_MODULE_H_

#include "interp/reference/evaluator.h"

namespace picohlo::reference {

bool HasRunTimeSizes(const Module& module);

// As EvaluateModule(), which has checked the number of arguments.
StatusOr<Literal> EvaluateAtActualSizes(const Computation& entry, List<Literal> arguments,
                                        Arena& arena, const EvaluateOptions& options);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_DYNAMIC_MODULE_H_
