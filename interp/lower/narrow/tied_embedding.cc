#include "interp/lower/narrow/tied_embedding.h"

#include <utility>

#include "hlo/analysis/dim_orders.h"

namespace picohlo {
namespace {

// The table with its lines as columns, if the gather takes whole lines of it by s32 indices.
KnownMatrices TableOf(Lowering& lowering, const Instruction& gather) {
  const Instruction* table = gather.operand(0);
  const Dims map = gather.Get(attr::kStartIndexMap);
  if (table->rank() != 2 || map.size() != 1 || gather.operand(1)->type() != ElementType::kS32 ||
      gather.Get(attr::kCollapsedSliceDims) != map ||
      !gather.Get(attr::kOperandBatchingDims).empty() ||
      gather.Get(attr::kSliceSizes)[1 - map[0]] != table->dims()[1 - map[0]]) {
    return {};
  }
  const int bits = FormatOf(table->type()).bits;
  KnownMatrices m = bits != 0 ? MatricesOf(lowering, table) : KnownMatrices();
  if (map[0] == 0) {
    std::swap(m.rows, m.columns);
    std::swap(m.row_stride, m.column_stride);
  }
  return m && m.rows % (32 / bits) == 0 ? m : KnownMatrices();
}

}  // namespace

bool IsTiedEmbedding(Lowering& lowering, const Instruction& gather, WeightsFinder weights_of) {
  // The output layer of a model is near its end, where only the sampling follows it.
  constexpr int kMostLookedAt = 1024;
  const KnownMatrices table = TableOf(lowering, gather);
  const Instruction* op = gather.parent()->last();
  for (int i = 0; table && op != nullptr && i < kMostLookedAt; ++i, op = op->previous()) {
    if (weights_of(lowering, *op).IsSameAs(table)) return true;
  }
  return false;
}

Status LowerTiedEmbedding(Lowering& lowering, const Instruction& gather) {
  const KnownMatrices table = TableOf(lowering, gather);
  PICOHLO_RETURN_IF_ERROR(lowering.status());
  PackedMatrix packed;
  const Region panels = PackValues(lowering, table, packed);
  const Region indices = lowering.ReadDense(gather.operand(1));
  const Dims line = gather.Get(attr::kOffsetDims);
  const Region out =
      lowering.NewTransposedResult(&gather, Joined({OtherDims(gather.rank(), line), line}));
  TakeColumns* params = lowering.AddStep(kTakeColumnsKernel, gather, "take packed columns");
  if (params == nullptr) return lowering.status();
  *params = {.weights = packed, .count = gather.operand(1)->shape().element_count()};
  lowering.Bind(params->weights.panels, panels);
  lowering.BindInput(params->indices, indices);
  lowering.BindOutput(params->out, out);
  return lowering.status();
}

}  // namespace picohlo
