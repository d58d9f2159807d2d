#include "sharding/annotations.h"

#include "hlo/dynamic/size_calls.h"
#include "hlo/sharding/sharding.h"

namespace picohlo {
namespace {

bool NeedsAnchor(const Instruction& op) {
  if (op.sharding() == nullptr) return false;
  if (op.Is(Opcode::kParameter)) return op.parent() != op.parent()->module().entry();
  return IsCall(op.opcode()) ||
         List<Opcode>({Opcode::kAddDependency, Opcode::kCopy, Opcode::kGetTupleElement,
                       Opcode::kOptimizationBarrier, Opcode::kTuple})
             .Contains(op.opcode());
}

}  // namespace

bool IsShardingCall(const Instruction& op) {
  return IsCallTo(&op, kShardingCall) || IsCallTo(&op, kFullToShardCall) ||
         IsCallTo(&op, kShardToFullCall);
}

Status CheckShardingCall(const Instruction& op) {
  Arena& arena = op.parent()->arena();
  const std::string_view target = op.Get(attr::kCustomCallTarget);
  if (op.operand_count() != 1)
    return InvalidArgument(arena, op, ": ", target, " takes one operand");
  const Shape from = op.operand(0)->shape();
  const Shape to = op.shape();
  const bool may_resize = target != kShardingCall && from.is_array() && from.is_static() &&
                          to.is_static() && from.type() == to.type() && from.rank() == to.rank();
  if (may_resize || SameBounds(from, to)) return OkStatus();
  return InvalidArgument(arena, op, ": ", target, " cannot make ", to, " of ", from);
}

Status CheckShardingsFitPartitions(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (op->sharding() == nullptr) continue;
      const Status status =
          CheckShardingDevices(module.arena(), *op->sharding(), module.num_partitions);
      if (!status.ok()) return Prefixed(module.arena(), status, *op, ": ");
    }
  }
  return OkStatus();
}

StatusOr<bool> AnchorShardings(Module& module) {
  bool changed = false;
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!NeedsAnchor(*op)) continue;
      PICOHLO_ASSIGN_OR_RETURN(
          Instruction* const anchor,
          computation->Add(
              {Opcode::kCustomCall, op->shape(), {op}, {attr::kCustomCallTarget(kShardingCall)}},
              op->next()));
      anchor->set_name(op->name());
      anchor->set_line(op->line());
      anchor->set_sharding(op->sharding());
      op->set_sharding(nullptr);
      op->ReplaceAllUsesWith(anchor);
      changed = true;
    }
  }
  return changed;
}

StatusOr<bool> RemoveShardings(Module& module) {
  bool changed = false;
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      changed |= op->sharding() != nullptr;
      op->set_sharding(nullptr);
      if (!IsShardingCall(*op)) continue;
      PICOHLO_RETURN_IF_ERROR(CheckShardingCall(*op));
      if (!SameBounds(op->operand(0)->shape(), op->shape())) {
        return InvalidArgument(module.arena(), *op, ": a shard_map over several devices runs only ",
                               "partitioned; give the number of partitions");
      }
      op->ReplaceAllUsesWith(op->operand(0));
      computation->Remove(op);
      changed = true;
    }
  }
  return changed;
}

}  // namespace picohlo
