// Cholesky factors and triangular systems, for one dense row-major matrix of any float or complex
// type. `scratch` has room for the operands in their compute type.
#ifndef PICOHLO_INTERP_KERNELS_LINALG_TRIANGULAR_H_
#define PICOHLO_INTERP_KERNELS_LINALG_TRIANGULAR_H_

#include <cstdint>

#include "hlo/types/element_type.h"

namespace picohlo::linalg {

struct CholeskyProblem {
  ElementType type = ElementType::kInvalid;
  int64_t size = 0;
  // The triangle that is read, and that the factor takes.
  bool lower = false;
  // As LAPACK, leave as they were the other triangle and, after a failure, the columns not reached.
  // Otherwise, as XLA, that triangle is zero and a failure makes all of the result NaN.
  bool keep_rest = false;
};

// Gives 0, or the order of the first leading minor that is not positive.
int64_t Cholesky(const CholeskyProblem& problem, const void* a, void* factor, void* scratch);

// op(a) x = b, or x op(a) = b.
struct TriangularProblem {
  int64_t size() const { return left_side ? rows : cols; }

  ElementType type = ElementType::kInvalid;
  // Of b and x.
  int64_t rows = 0;
  int64_t cols = 0;
  bool left_side = false;
  bool lower = false;
  bool unit_diagonal = false;
  // What op does.
  bool transposed = false;
  bool conjugated = false;
};

void SolveTriangular(const TriangularProblem& problem, const void* a, const void* b, void* x,
                     void* scratch);

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_KERNELS_LINALG_TRIANGULAR_H_
