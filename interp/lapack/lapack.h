// The custom calls that JAX and TensorFlow export for linear algebra on the CPU, with no LAPACK.
#ifndef PICOHLO_INTERP_LAPACK_LAPACK_H_
#define PICOHLO_INTERP_LAPACK_LAPACK_H_

#include "interp/api/custom_call.h"

namespace picohlo {

// For the options' `custom_calls`. See docs/custom_calls.md for the targets.
List<CustomCall> LapackCustomCalls();

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LAPACK_LAPACK_H_
