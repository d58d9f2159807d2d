#include "hlo/analysis/reducers.h"
#include "hlo/types/accumulator.h"
#include "interp/kernels/collective/kernels.h"
#include "interp/lower/collective/plan.h"
#include "interp/lower/lowering.h"
#include "interp/lower/tile/select.h"
#include "interp/math/sum_order.h"

namespace picohlo {
namespace {

// It gives no ops unless the reducer is one op on its two parameters, and there are kernels for
// that.
TileReducer SelectTiles(Lowering& lowering, const Computation& reducer, int members) {
  const Instruction& root = *reducer.root();
  if (SoleOp(reducer) == nullptr || !IsElementwise(root.opcode()) || root.Is(Opcode::kCompare))
    return {};
  const ElementType type = root.type();
  const TileReducer tiles = {
      SelectElementwise(lowering, {root.opcode(), type}).Import(lowering.image()),
      SelectWiden(lowering, type).Import(lowering.image()),
      SelectRound(lowering, type).Import(lowering.image()),
      SelectNarrow(lowering, type).Import(lowering.image()),
      root.operand(0) == reducer.parameter(1),
      IsNarrowFloat(type) && (root.Is(Opcode::kAdd) || root.Is(Opcode::kMultiply)),
      IsFloat(RealType(type)) && root.Is(Opcode::kAdd) && members > kMaxSumRun};
  const bool can_narrow = tiles.widen.function && tiles.narrow.function &&
                          (tiles.round.function || type == ElementType::kPred);
  return tiles.apply.function && (BitWidth(type) >= 32 || can_narrow) ? tiles : TileReducer();
}

// Adds one step, for `count` operands from `first` on.
Status AddCollective(Lowering& lowering, const Instruction& op, CollectiveParams filled, int first,
                     int count) {
  auto* regions = lowering.temp().NewArray<Region>(int64_t{2} * count);
  if (regions == nullptr) return lowering.status();
  for (int i = 0; i < count; ++i) regions[i] = lowering.ReadDense(op.operand(first + i));
  for (int i = 0; i < count; ++i) regions[count + i] = lowering.NewResult(&op, first + i);

  if (!op.callees().empty())
    filled.tiles = SelectTiles(lowering, *op.callee(), filled.plan.largest_group);
  const Region scratch = lowering.NewScratch(filled.register_bytes() + filled.plan.scratch_bytes());
  if (!op.callees().empty() && !filled.tiles.apply.function) {
    filled.callee = lowering.LowerCallee(*op.callee());
  }
  CollectiveParams* params = lowering.AddStep(kCollectiveKernel, op, Name(op.opcode()));
  if (params == nullptr) return lowering.status();
  *params = filled;
  Address* addresses = lowering.image().NewList(params->arrays, int64_t{2} * count);
  if (addresses == nullptr) return lowering.status();
  for (int i = 0; i < count; ++i) lowering.BindInput(addresses[i], regions[i]);
  for (int i = count; i < 2 * count; ++i) lowering.BindOutput(addresses[i], regions[i]);
  lowering.BindOutput(params->scratch, scratch);
  return lowering.status();
}

Status LowerCollective(Lowering& lowering, const Instruction& op) {
  Dims groups;
  PICOHLO_ASSIGN_OR_RETURN(const collective::Plan plan,
                           collective::PlanGroups(op, lowering.temp(), groups));
  CollectiveParams params = {.groups = lowering.image().Copy(groups),
                             .name = lowering.image().CopyText(Name(op.opcode())),
                             .line = op.line()};
  const int count = plan.is_tuple ? op.operand_count() : 1;
  for (int i = 0; i < op.operand_count(); i += count) {
    const Shape shape = op.operand(i)->shape();
    if (shape.element_count() == 0) continue;
    params.plan = collective::ForOperand(plan, op, shape);
    PICOHLO_RETURN_IF_ERROR(AddCollective(lowering, op, params, i, count));
  }
  return lowering.status();
}

Status LowerPartitionId(Lowering& lowering, const Instruction& op) {
  const Region result = lowering.NewResult(&op);
  PartitionIdParams* params = lowering.AddStep(kPartitionIdKernel, op, "partition-id");
  if (params == nullptr) return lowering.status();
  params->partitions = op.parent()->module().num_partitions;
  lowering.BindOutput(params->result, result);
  return lowering.status();
}

// The only partition's number is a constant, which needs no kernel.
bool TakesPartitionId(Lowering& /*lowering*/, const Instruction& op) {
  return op.parent()->module().num_partitions > 1;
}

constexpr LoweringRule kRules[] = {
    {Opcode::kAllGather, LowerCollective},
    {Opcode::kAllReduce, LowerCollective},
    {Opcode::kAllToAll, LowerCollective},
    {Opcode::kCollectivePermute, LowerCollective},
    {Opcode::kPartitionId, LowerPartitionId, TakesPartitionId},
    {Opcode::kReduceScatter, LowerCollective},
};

}  // namespace

constinit const KernelFamily kCollectivesKernels = {kCollectivesFamily, kRules};

}  // namespace picohlo
