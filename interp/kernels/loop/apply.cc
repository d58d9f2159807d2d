#include "interp/kernels/loop/apply.h"

#include <cstring>

namespace picohlo {

void RunApply(const Apply& apply, Frame& frame) {
  const int rank = apply.extents.size();
  auto* index = frame.At<int64_t>(apply.index);
  for (int d = 0; d < rank; ++d) index[d] = 0;
  const auto element = [&](const Apply::Operand& operand) {
    std::byte* address = frame.At(operand.first);
    for (int d = 0; d < rank; ++d) address += index[d] * operand.strides[d];
    return address;
  };
  while (true) {
    for (int i = 0; i < apply.inputs.size(); ++i) {
      std::memcpy(frame.At(frame.Get(apply.callee.parameters)[i]), element(apply.inputs[i]),
                  apply.inputs[i].width);
    }
    if (!frame.Call(apply.callee)) return;
    for (int i = 0; i < apply.outputs.size(); ++i) {
      std::memcpy(element(apply.outputs[i]), frame.At(frame.Get(apply.callee.results)[i]),
                  apply.outputs[i].width);
    }
    int d = rank - 1;
    for (; d >= 0 && ++index[d] == apply.extents[d]; --d) index[d] = 0;
    if (d < 0) return;
  }
}

}  // namespace picohlo
