// The C functions that link every kernel, or the LAPACK calls, but no compiler.
#include "interp/kernels/catalog.h"
#include "interp/lapack/lapack.h"
#include "picohlo_c.h"

// NOLINTBEGIN(readability-identifier-naming): these are C's names.
extern "C" {

const picohlo_custom_calls* picohlo_lapack() {
  static constexpr picohlo_custom_calls kLapack = {picohlo::LapackCustomCalls};
  return &kLapack;
}

picohlo_kernels picohlo_all_kernels() {
  return {picohlo::AllKernels().data(), picohlo::AllKernels().size()};
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
