#include "interp/lower/narrow/tied_embedding.h"

#include "hlo/analysis/dim_orders.h"
#include "hlo/types/segments.h"

namespace picohlo {
namespace {

// The table with its lines as columns, if the gather takes whole lines of it by s32 indices. A line
// may have several dimensions, as one of groups has.
KnownMatrices TableOf(Lowering& lowering, const Instruction& gather) {
  const Instruction* table = gather.operand(0);
  const Dims map = gather.Get(attr::kStartIndexMap);
  const int bits = FormatOf(table->type()).bits;
  if (bits == 0 || map.size() != 1 || gather.operand(1)->type() != ElementType::kS32 ||
      gather.Get(attr::kCollapsedSliceDims) != map ||
      !gather.Get(attr::kOperandBatchingDims).empty()) {
    return {};
  }
  const KnownArray known = lowering.Known(table);
  if (!IsFixed(lowering, known)) return {};
  Segments line;
  for (const int64_t dim : OtherDims(table->rank(), map)) {
    if (gather.Get(attr::kSliceSizes)[dim] != table->dims()[dim]) return {};
    AppendSegment(line, {table->dims()[dim], known.strides[dim]});
  }
  if (line.size() != 1 || line[0].extent % (32 / bits) != 0) return {};
  return {.constant = known.constant,
          .data = known.data,
          .rows = line[0].extent,
          .columns = table->dims()[map[0]],
          .row_stride = line[0].stride,
          .column_stride = known.strides[map[0]]};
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
