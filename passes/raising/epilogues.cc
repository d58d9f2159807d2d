#include "passes/raising/epilogues.h"

#include "hlo/analysis/call_graph.h"
#include "hlo/analysis/epilogue.h"
#include "passes/raising/outline.h"

namespace picohlo {
namespace {

bool FindUsualChannels(const Instruction& op, DimVector& channels) {
  if (op.Is(Opcode::kConvolution)) {
    channels = {ConvDims(op.Get(attr::kDimLabels)).output[1]};
  } else {
    const int free = op.operand(1)->rank() - op.Get(attr::kRhsBatchDims).size() -
                     op.Get(attr::kRhsContractingDims).size();
    for (int dim = op.rank() - free; dim < op.rank(); ++dim) channels.push_back(dim);
  }
  return op.shape().is_static();
}

}  // namespace

StatusOr<bool> RaiseEpiloguesWith(Module& module, ChannelFinder find_channels) {
  if (!module.MayHave({Opcode::kConvolution, Opcode::kDot})) return false;
  TempArena temp(module.arena());
  const CallGraph calls(module, temp);
  PICOHLO_RETURN_IF_ERROR(temp.status());
  const auto constants = [&](const Instruction* value) { return calls.ConstantBehind(value); };
  bool changed = false;
  for (Computation* computation : module.computations()) {
    const Instruction* caller = calls.SoleCaller(*computation);
    if (caller != nullptr && caller->Is(Opcode::kFusedContraction)) continue;
    for (Instruction* op = computation->first(); op != nullptr; op = op->next()) {
      DimVector channels;
      if (ContractionOf(*op) != op || !find_channels(*op, channels)) continue;
      const Instruction* last = MatchEpilogue(*op, channels, constants).last;
      if (last == op) continue;
      InlineVector<Instruction*, EpilogueOps::kMaxOps> ops = {op};
      while (ops.back() != last) ops.push_back(ops.back()->sole_user());
      // The walk goes on from the op before, which exists because a contraction has operands.
      op = op->previous();
      PICOHLO_RETURN_IF_ERROR(Outline(Opcode::kFusedContraction, ops).status());
      changed = true;
    }
  }
  return changed;
}

StatusOr<bool> RaiseEpilogues(Module& module) {
  PICOHLO_ASSIGN_OR_RETURN(const bool is_too_deep, IsNestedToTheLimit(module));
  return is_too_deep ? false : RaiseEpiloguesWith(module, FindUsualChannels);
}

}  // namespace picohlo
