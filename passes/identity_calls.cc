#include "passes/identity_calls.h"

#include "hlo/build/builder.h"
#include "hlo/unrefined/calls.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo {
namespace {

constexpr std::string_view kIdentityTargets[] = {
    "InspectSharding",  "LayoutConstraint", "MoveToDevice",
    "MoveToHost",       "PinToDevice",      "PinToDeviceSram",
    "ShardBarrierFrom", "ShardBarrierTo",   "annotate_device_placement",
};

Status Replace(Instruction* call, int operand_count) {
  Builder b = Builder::Before(call);
  // Refinement checks the sizes that are not known yet.
  const auto fits = [call](Shape x) {
    return !x.is_bounded() || !call->shape().is_bounded() || SameBounds(x, call->shape());
  };
  if (call->operand_count() != operand_count || !fits(call->operand(0)->shape())) {
    return InvalidArgument(b.arena(), *call, ": ", call->Get(attr::kCustomCallTarget),
                           " must have one operand, of its own shape");
  }
  Instruction* copy = unrefined::OpOrCall(b, {Opcode::kCopy, call->shape(), {call->operand(0)}});
  PICOHLO_RETURN_IF_ERROR(b.status());
  copy->set_name(call->name());
  copy->set_sharding(call->sharding());
  // Shardy's annotation is among these.
  PICOHLO_RETURN_IF_ERROR(
      copy->Set(attr::kFrontendAttributes(call->Get(attr::kFrontendAttributes))));
  call->ReplaceAllUsesWith(copy);
  call->parent()->Remove(call);
  return OkStatus();
}

}  // namespace

StatusOr<bool> ReplaceIdentityCalls(Module& module) {
  if (!module.MayHave({Opcode::kCustomCall})) return false;
  bool changed = false;
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!op->Is(Opcode::kCustomCall)) continue;
      std::string_view target = op->Get(attr::kCustomCallTarget);
      // With symbolic sizes, a second operand may repeat the dimensions.
      const bool is_sized = unrefined::TakePrefix(target, unrefined::kPrefix) &&
                            !unrefined::TakePrefix(target, unrefined::kCall) &&
                            unrefined::TakePrefix(target, unrefined::kSizedCall);
      if (!List<std::string_view>(kIdentityTargets).Contains(target)) continue;
      PICOHLO_RETURN_IF_ERROR(Replace(op, is_sized ? 2 : 1));
      changed = true;
    }
  }
  return changed;
}

}  // namespace picohlo
