#include "interp/kernels/loop/apply.h"

#include <cstring>

namespace picohlo {
namespace {

void RunApply(const Apply& apply, Frame& frame) {
  const List<int64_t> extents = frame.Get(apply.extents);
  const int rank = extents.size();
  auto* index = frame.At<int64_t>(apply.index);
  for (int d = 0; d < rank; ++d) index[d] = 0;
  const auto element = [&](const Apply::Operand& operand) {
    std::byte* address = frame.At(operand.first);
    for (int d = 0; d < rank; ++d) address += index[d] * frame.Get(operand.strides)[d];
    return address;
  };
  while (true) {
    const Address* parameter = frame.Get(apply.callee.parameters).data();
    for (const Apply::Operand& input : frame.Get(apply.inputs)) {
      std::memcpy(frame.At(*parameter++), element(input), input.width);
    }
    if (!frame.Call(apply.callee)) return;
    const Address* result = frame.Get(apply.callee.results).data();
    for (const Apply::Operand& output : frame.Get(apply.outputs)) {
      std::memcpy(element(output), frame.At(*result++), output.width);
    }
    int d = rank - 1;
    for (; d >= 0 && ++index[d] == extents[d]; --d) index[d] = 0;
    if (d < 0) return;
  }
}

}  // namespace

PICOHLO_DEFINE_STEP(kApplyKernel, RunApply);

}  // namespace picohlo
