// The family for a GEMM of two arrays that is a result of the program, and would pack one of them.
#include <algorithm>

#include "interp/lower/contraction/operands.h"
#include "interp/lower/contraction/rules.h"
#include "interp/lower/schedule/kernel_family.h"
#include "interp/math/sum_order.h"

namespace picohlo {
namespace {

// With fewer rows or terms than these, or closer rows of `b`, Gemm reads `b` in place.
constexpr int64_t kMinRows = 13;
constexpr int64_t kMinTerms = 17;
constexpr int64_t kMinColumns = 65;
// A block stays in any L2 cache. Its size changes no result.
constexpr int64_t kMaxBlockBytes = int64_t{128} * 1024;
constexpr int64_t kMinBlockBytes = int64_t{32} * 1024;
// The rows that are lent are made more slowly, so they are about one in this many.
constexpr int64_t kRowsPerLentRow = 8;

// Scratch for a GEMM in the midst of a program shares memory with other values, and costs less
// than lending does.
bool IsOutput(const Instruction* value) {
  const Computation& computation = *value->parent();
  if (const Instruction* user = value->sole_user(); user != nullptr && user->Is(Opcode::kTuple)) {
    value = user;
  }
  return value->is_root() && &computation == computation.module().entry();
}

// Chooses blocks for tasks that have at least so many rows each, or none if no block is worth it.
void ChooseBlocks(const Contraction& c, int64_t task_rows, int mr, Matmul& matmul) {
  const int64_t row_bytes = c.columns() * 4;
  const int64_t room =
      std::clamp(task_rows / kRowsPerLentRow * row_bytes, kMinBlockBytes, kMaxBlockBytes);
  const int64_t depth = EvenBlockLength(c.terms(), room / kPanelBytes / 2);
  const int64_t all_panels = CeilDiv(row_bytes, kPanelBytes);
  const int64_t panels = EvenBlockLength(all_panels, room / (depth * kPanelBytes));
  // One more line is for aligning the block.
  const int64_t lent_rows = CeilDiv((panels * depth + 1) * kPanelBytes, row_bytes);
  if (2 * lent_rows > task_rows) return;
  matmul.block_depth = depth;
  matmul.block_panels = panels;
  // The rows before them are whole tiles.
  matmul.lent_rows = lent_rows + (task_rows - lent_rows) % mr;
}

bool IsMatmul(const Contraction& c, const Weights& weights) {
  return !c.is_convolution() && c.result->type() == ElementType::kF32 &&
         c.a.value->type() == ElementType::kF32 && weights.type() == ElementType::kF32 &&
         !weights.ShouldPackAhead() && weights.scale().value == nullptr && c.rows() >= kMinRows &&
         c.terms() >= kMinTerms && c.terms() <= kMaxSumRun && c.columns() >= kMinColumns &&
         c.out.order == Sequence(c.result->rank()) && IsOutput(c.result);
}

bool LowerMatmul(Lowering& lowering, const Contraction& c, const Weights& weights) {
  if (!IsMatmul(c, weights)) return false;
  const GemmFamily* family = weights.RequireFamily();
  if (family == nullptr) return false;
  const int mr = family->Find(lowering.target(), TileKind::kDense).mr;
  const Placed a = Place(lowering, c.a);
  if (a.strides[kDepthAxis] != 1) return false;
  const Placed b = weights.Read();
  ContractionStep step(lowering, c);
  Matmul plan;
  const int64_t all_rows = c.groups() * c.rows();
  plan.operands.tasks = step.TaskCount(all_rows / mr);
  ChooseBlocks(c, all_rows / plan.operands.tasks, mr, plan);
  plan.rows = {c.rows(), a.strides[kRowAxis], c.columns()};
  plan.source = weights.Source(PanelLayout(c, kChannelsInnermost), b.strides);
  plan.pack = lowering.image().Import<PackFunction>(*family->pack);
  step.Add(kMatmulKernel, plan, "gemm without scratch", a, b);
  return true;
}

constexpr MatmulTable kTable = {LowerMatmul};

}  // namespace

constinit const KernelFamily kMatmulKernels = {kMatmulFamily, {}, &kTable};

}  // namespace picohlo
