#include "interp/kernels/indexing/scatter.h"

#include <cstring>

#include "interp/kernels/indexing/copy_run.h"

namespace picohlo {
namespace {

// Calls `visit(result_offset, update_offset)` for each run that is within bounds.
template <typename Visit>
void ForEachRun(const ScatterParams& params, Frame& frame, Visit visit) {
  const IndexWalk& walk = params.walk;
  WalkRuns(walk, frame.At(params.indices), 0, walk.run_count(), [&](const RunBatch& batch) {
    for (int i = 0; i < batch.count; ++i) {
      if ((batch.clamped >> i & 1) != 0) continue;
      visit(batch.operand_offsets[i], batch.packed_offset + i * walk.line.packed_stride);
    }
    return frame.status().ok();
  });
}

template <typename T>
void AddRun(const WalkDim& run, const T* __restrict updates, T* __restrict result) {
  constexpr int kLanes = 4;  // A fixed count, which compilers vectorise.
  int64_t i = 0;
  if (run.operand_stride == 1 && run.packed_stride == 1) {
    for (; i + kLanes <= run.size; i += kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) result[i + lane] += updates[i + lane];
    }
  }
  for (; i < run.size; ++i) result[i * run.operand_stride] += updates[i * run.packed_stride];
}

template <typename T>
void ScatterAdd(const ScatterParams& params, const ScatterArray& array, Frame& frame) {
  const T* updates = frame.At<T>(array.updates);
  T* result = frame.At<T>(array.result);
  ForEachRun(params, frame, [&](int64_t to, int64_t from) {
    AddRun(params.walk.run, updates + from, result + to);
  });
}

void CombineElement(const ScatterParams& params, int64_t to, int64_t from, Frame& frame) {
  const int count = params.arrays.size();
  for (int i = 0; i < count; ++i) {
    const ScatterArray& array = params.arrays[i];
    const int width = ByteWidth(array.type);
    std::memcpy(frame.At(params.combiner.parameters[i]), frame.At(array.result) + to * width,
                width);
    std::memcpy(frame.At(params.combiner.parameters[count + i]),
                frame.At(array.updates) + from * width, width);
  }
  if (!frame.Call(params.combiner)) return;
  for (int i = 0; i < count; ++i) {
    const ScatterArray& array = params.arrays[i];
    const int width = ByteWidth(array.type);
    std::memcpy(frame.At(array.result) + to * width, frame.At(params.combiner.results[i]), width);
  }
}

}  // namespace

void RunScatterAssign(const ScatterParams& params, Frame& frame) {
  const WalkDim run = params.walk.run;
  for (const ScatterArray& array : params.arrays) {
    const std::byte* updates = frame.At(array.updates);
    std::byte* result = frame.At(array.result);
    WithWidth(ByteWidth(array.type), [&](auto width) {
      constexpr int kWidth = width();
      ForEachRun(params, frame, [&](int64_t to, int64_t from) {
        CopyRun<kWidth>(updates + from * kWidth, run.packed_stride, run.size, result + to * kWidth,
                        run.operand_stride);
      });
    });
  }
}

void RunScatterAdd(const ScatterParams& params, Frame& frame) {
  for (const ScatterArray& array : params.arrays) {
    if (array.type == ElementType::kF32) {
      ScatterAdd<float>(params, array, frame);
    } else if (array.type == ElementType::kF64) {
      ScatterAdd<double>(params, array, frame);
    } else if (BitWidth(array.type) == 32) {
      ScatterAdd<uint32_t>(params, array, frame);
    } else {
      ScatterAdd<uint64_t>(params, array, frame);
    }
  }
}

void RunScatterCall(const ScatterParams& params, Frame& frame) {
  const WalkDim run = params.walk.run;
  ForEachRun(params, frame, [&](int64_t to, int64_t from) {
    for (int64_t i = 0; i < run.size && frame.status().ok(); ++i) {
      CombineElement(params, to + i * run.operand_stride, from + i * run.packed_stride, frame);
    }
  });
}

}  // namespace picohlo
