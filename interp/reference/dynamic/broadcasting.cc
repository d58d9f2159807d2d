// Elementwise ops that broadcast as NumPy does.
#include "hlo/types/broadcast.h"
#include "interp/reference/dynamic/step.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

constexpr int kMaxOperands = 3;

// Dimensions of size 1 do not count, nor do those that stretch the same operands as the one before.
int MinimumBroadcastRank(List<Literal> operands, Dims dims) {
  int rank = 0;
  int previous = -1;
  for (int d = 0; d < dims.size(); ++d) {
    if (dims[d] == 1) continue;
    int stretched = 0;
    for (const Literal& x : operands) {
      const int own = d - (dims.size() - x.shape().rank());
      stretched = 2 * stretched + (own < 0 || x.shape().dim(own) == 1 ? 1 : 0);
    }
    if (stretched != previous) ++rank;
    previous = stretched;
  }
  return rank;
}

Status Refuse(const Arena& arena, List<Literal> operands, Status why) {
  for (int i = operands.size() - 1; i >= 0; --i) {
    why = Prefixed(arena, why, operands[i].shape(), i + 1 < operands.size() ? " and " : " ");
  }
  return why;
}

}  // namespace

StatusOr<Literal> EvaluateBroadcasting(SizedValues& values, const Instruction& op,
                                       List<Literal> operands) {
  const Arena& arena = values.arena();
  DimVector dims;
  for (const Literal& x : operands) {
    if (BroadcastWith(dims, x.shape().dims())) continue;
    return Refuse(arena, operands, InvalidArgument(arena, "do not broadcast"));
  }
  if (!Admits(op.shape(), dims)) {
    return Refuse(arena, operands, InvalidArgument(arena, "do not broadcast to ", op.shape()));
  }
  const int rank = MinimumBroadcastRank(operands, dims);
  if (const int limit = values.interpreter().options().max_target_rank; rank > limit) {
    return Refuse(arena, operands,
                  InvalidArgument(arena, "need rank ", rank, ", but max_target_rank is ", limit));
  }
  InlineVector<Literal, kMaxOperands> stretched;
  for (const Literal& x : operands) {
    PICOHLO_ASSIGN_OR_RETURN(const Literal full, values.Stretch(x, dims));
    stretched.push_back(full);
  }
  PICOHLO_ASSIGN_OR_RETURN(const Literal result, values.NewArray(op.type(), dims));
  Op evaluation(values.interpreter(), op, stretched, result);
  PICOHLO_RETURN_IF_ERROR(FindRule(op.opcode())(evaluation));
  for (const Literal& x : stretched) values.pool().Release(x);
  return result;
}

}  // namespace picohlo::reference
