#include "interp/kernels/indexing/gather.h"

#include <cstring>

#include "interp/kernels/indexing/copy_run.h"

namespace picohlo {
namespace {

template <int kWidth>
void GatherBatch(const IndexWalk& walk, const RunBatch& batch, const std::byte* operand,
                 std::byte* result) {
  const WalkDim run = walk.run;
  std::byte* to = result + batch.packed_offset * kWidth;
  if (run.size == 1) {
    for (int i = 0, count = batch.count; i < count; ++i) {
      std::memcpy(to + int64_t{i} * kWidth, operand + batch.operand_offsets[i] * kWidth, kWidth);
    }
    return;
  }
  for (int i = 0; i < batch.count; ++i, to += run.size * kWidth) {
    CopyRun<kWidth>(operand + batch.operand_offsets[i] * kWidth, run.operand_stride, run.size, to,
                    1);
  }
}

void RunGather(const GatherParams& params, Frame& frame) {
  const auto copy = [&](const RunBatch& batch) {
    WithWidth(params.width, [&](auto width) {
      GatherBatch<width()>(params.walk, batch, frame.At(params.operand), frame.At(params.result));
    });
    return true;
  };
  const int64_t runs = params.walk.run_count;
  frame.Parallel(params.tasks, [&](int task) {
    WalkRuns(params.walk, frame, runs * task / params.tasks, runs * (task + 1) / params.tasks,
             copy);
  });
}

}  // namespace

PICOHLO_DEFINE_STEP(kGatherKernel, RunGather);

}  // namespace picohlo
