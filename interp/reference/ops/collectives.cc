// Ops that reach the other partitions.
#include "interp/kernels/collective/plan.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

Status ExchangeOperands(Op& op, collective::Reducer reducer) {
  const Instruction& instruction = op.instruction();
  PICOHLO_ASSIGN_OR_RETURN(const collective::Plan groups,
                           collective::PlanGroups(instruction, op.interpreter().arena()));
  for (int first = 0; first < (groups.is_tuple ? 1 : op.operands().size()); ++first) {
    const collective::Plan plan =
        collective::ForOperand(groups, instruction, op.operand(first).shape());
    const auto operand = [&](int i) { return op.operand(first + i).data(); };
    const auto result = [&](int i) { return op.out(first + i).at(0); };
    std::byte* scratch = op.ScratchBytes(plan.scratch_bytes());
    PICOHLO_RETURN_IF_ERROR(op.status());
    PICOHLO_RETURN_IF_ERROR(
        Located(op, collective::Run(plan, {operand, result, scratch}, reducer,
                                    op.interpreter().options().run.collectives)));
  }
  return OkStatus();
}

}  // namespace

Status Collective(Op& op) {
  if (op.instruction().callees().empty()) return ExchangeOperands(op, {});
  ScalarCall call(op);
  PICOHLO_RETURN_IF_ERROR(op.status());
  const int width = ByteWidth(op.operand(0).type());
  return ExchangeOperands(op, [&](std::byte* sums, const std::byte* terms, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      call.Set(0, sums + i * width);
      call.Set(1, terms + i * width);
      PICOHLO_RETURN_IF_ERROR(call.Run());
      std::memcpy(sums + i * width, call.result(), width);
    }
    return OkStatus();
  });
}

Status DeviceId(Op& op) {
  const Instruction& id = op.instruction();
  const int count = id.Is(Opcode::kPartitionId) ? id.parent()->module().num_partitions : 1;
  const StatusOr<int> own =
      collective::OwnPartition(op.interpreter().options().run.collectives, count);
  StoreBits(op.out().type(), *own, op.out().at(0));
  return Located(op, own.status());
}

}  // namespace picohlo::reference
