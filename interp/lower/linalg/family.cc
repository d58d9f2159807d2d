#include <algorithm>

#include "interp/kernels/linalg/fft_kernel.h"
#include "interp/kernels/linalg/fourier.h"
#include "interp/kernels/linalg/triangular_kernels.h"
#include "interp/lower/linalg/fft_tables.h"
#include "interp/lower/lowering.h"

namespace picohlo {
namespace {

// Transforming an element takes about as long as this many multiply-adds.
constexpr int64_t kFftWork = 32;

int TaskCount(const Lowering& lowering, int64_t work, int64_t items) {
  return static_cast<int>(std::min<int64_t>(lowering.TaskCount(work), items));
}

// Adds the step that transforms one axis. `dims` are those of the complex side.
template <typename R>
void AddFftStep(Lowering& lowering, const Instruction& op, Dims dims, int axis, Region input,
                Region output) {
  const FftType type = op.Get(attr::kFftType);
  FftParams plan = {
      .outer = Product(dims.first(axis)),
      .length = dims[axis],
      .inner = Product(dims.from(axis + 1)),
      .inverse = type == FftType::kIfft || type == FftType::kIrfft,
      .real = axis == dims.size() - 1 && (type == FftType::kRfft || type == FftType::kIrfft)};
  if (plan.real) plan.length = op.Get(attr::kFftLength).back();
  plan.smooth_length = linalg::SmoothLength(plan.transformed_length());
  plan.tasks = TaskCount(lowering, Product(dims) * kFftWork, plan.outer * plan.inner);
  const Region tables = FftTables<R>(lowering, plan);
  if (!lowering.status().ok()) return;
  const Region scratch = lowering.NewScratch(plan.smooth_length * 2 * plan.tasks *
                                             int64_t{sizeof(linalg::Complex<R>)});
  FftParams* params = lowering.AddStep(sizeof(R) == 4 ? kFftF32Kernel : kFftF64Kernel, op, "fft");
  if (params == nullptr) return;
  *params = plan;
  lowering.BindInput(params->input, input);
  lowering.BindInput(params->tables, tables);
  lowering.BindOutput(params->output, output);
  lowering.BindOutput(params->scratch, scratch);
}

Status LowerFft(Lowering& lowering, const Instruction& op) {
  const Instruction* operand = op.operand(0);
  const bool to_real = op.Get(attr::kFftType) == FftType::kIrfft;
  const Shape spectrum = to_real ? operand->shape() : op.shape();
  const auto add_step =
      spectrum.type() == ElementType::kC64 ? AddFftStep<float> : AddFftStep<double>;
  const int axes = op.Get(attr::kFftLength).size();
  Region input = lowering.ReadDense(operand);
  const Region result = lowering.NewResult(&op);
  // The real axis, which is the last, is the first to leave a real array and the last to make one.
  const Region between = to_real && axes > 1 ? lowering.NewScratch(spectrum.byte_size()) : result;
  for (int i = 0; i < axes; ++i) {
    const int axis = to_real ? op.rank() - axes + i : op.rank() - 1 - i;
    add_step(lowering, op, spectrum.dims(), axis, input, i == axes - 1 ? result : between);
    input = between;
  }
  return lowering.status();
}

int64_t MatrixElements(const Instruction& array) {
  return Product(array.dims().from(array.rank() - 2));
}

// The operands' matrices are copied to scratch.
MatrixBatch PlanBatch(const Lowering& lowering, const Instruction& op) {
  MatrixBatch batch = {.count = Product(op.dims().first(op.rank() - 2))};
  const int64_t depth = std::min<int64_t>(op.operand(0)->dims().back(), 1024);
  batch.tasks = TaskCount(lowering, op.shape().element_count() * depth, batch.count);
  batch.a_bytes = MatrixElements(*op.operand(0)) * ByteWidth(op.type());
  batch.result_bytes = MatrixElements(op) * ByteWidth(op.type());
  for (const Instruction* operand : op.operands()) {
    batch.scratch_bytes += MatrixElements(*operand) * ByteWidth(ComputeType(op.type()));
  }
  return batch;
}

// Adds a step with `params->batch` filled in; null after an error.
template <typename Params>
Params* AddBatchStep(Lowering& lowering, const StepKernel<Params>& kernel, const Instruction& op) {
  const MatrixBatch batch = PlanBatch(lowering, op);
  const Region a = lowering.ReadDense(op.operand(0));
  const Region result = lowering.NewResult(&op);
  const Region scratch = lowering.NewScratch(batch.tasks * batch.scratch_bytes);
  Params* params = lowering.AddStep(kernel, op, Name(op.opcode()));
  if (params == nullptr) return nullptr;
  params->batch = batch;
  lowering.BindInput(params->batch.a, a);
  lowering.BindOutput(params->batch.result, result);
  lowering.BindOutput(params->batch.scratch, scratch);
  return params;
}

Status LowerCholesky(Lowering& lowering, const Instruction& op) {
  auto* params = AddBatchStep(lowering, kCholeskyKernel, op);
  if (params == nullptr) return lowering.status();
  params->problem = {.size = op.dims().back(), .type = op.type(), .lower = op.Get(attr::kLower)};
  return lowering.status();
}

Status LowerTriangularSolve(Lowering& lowering, const Instruction& op) {
  const Region b = lowering.ReadDense(op.operand(1));
  auto* params = AddBatchStep(lowering, kTriangularSolveKernel, op);
  if (params == nullptr) return lowering.status();
  params->problem = {.rows = op.dims()[op.rank() - 2],
                     .cols = op.dims().back(),
                     .type = op.type(),
                     .left_side = op.Get(attr::kLeftSide),
                     .lower = op.Get(attr::kLower),
                     .unit_diagonal = op.Get(attr::kUnitDiagonal),
                     .transposed = op.Get(attr::kTransposeA) != TransposeMode::kNone,
                     .conjugated = op.Get(attr::kTransposeA) == TransposeMode::kAdjoint};
  lowering.BindInput(params->b, b);
  return lowering.status();
}

constexpr LoweringRule kRules[] = {
    {Opcode::kCholesky, LowerCholesky},
    {Opcode::kFft, LowerFft},
    {Opcode::kTriangularSolve, LowerTriangularSolve},
};

}  // namespace

constinit const KernelFamily kLinalgKernels = {kLinalgFamily, kRules};

}  // namespace picohlo
