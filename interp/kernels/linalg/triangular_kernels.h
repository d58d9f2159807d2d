// Batches of Cholesky factorisations and triangular systems, as steps.
#ifndef PICOHLO_INTERP_KERNELS_LINALG_TRIANGULAR_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_LINALG_TRIANGULAR_KERNELS_H_

#include <cstdint>

#include "interp/kernels/linalg/triangular.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct MatrixBatch {
  int64_t count = 0;
  int tasks = 1;
  Padding<4> padding;
  // These are the sizes of one matrix of `a`, of one of `result`, and of one task's scratch.
  int64_t a_bytes = 0;
  int64_t result_bytes = 0;
  int64_t scratch_bytes = 0;
  Address a;
  Address result;
  Address scratch;
};

struct CholeskyParams {
  linalg::CholeskyProblem problem;
  MatrixBatch batch;
};
extern const StepKernel<CholeskyParams> kCholeskyKernel;

struct TriangularSolveParams {
  linalg::TriangularProblem problem;
  MatrixBatch batch;
  Address b;
};
extern const StepKernel<TriangularSolveParams> kTriangularSolveKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LINALG_TRIANGULAR_KERNELS_H_
