#include "interp/kernels/sorting/top_k.h"

#include <algorithm>
#include <cstring>

namespace picohlo {
namespace {

constexpr auto kComesFirst = [](const TopKEntry& a, const TopKEntry& b) {
  return a.key != b.key ? a.key < b.key : a.position < b.position;
};

// Keeps the best so far in a heap with the worst on top, so most elements cost one comparison.
void SelectFirst(const TopKParams& params, const std::byte* row, TopKEntry* best) {
  constexpr int64_t kChunk = 64;
  uint64_t keys[kChunk];
  int64_t size = 0;
  for (int64_t start = 0; start < params.length; start += kChunk) {
    const int64_t count = std::min(kChunk, params.length - start);
    MakeOrderKeys(params.order, row + start * ByteWidth(params.order.type), 1, count, keys);
    for (int64_t i = 0; i < count; ++i) {
      if (size == params.k) {
        if (keys[i] >= best[0].key) continue;
        std::pop_heap(best, best + size--, kComesFirst);
      }
      best[size++] = {keys[i], start + i};
      std::push_heap(best, best + size, kComesFirst);
    }
  }
  std::sort_heap(best, best + size, kComesFirst);
}

void RunTopK(const TopKParams& params, Frame& frame) {
  const int width = ByteWidth(params.order.type);
  frame.Parallel(params.tasks, [&](int task) {
    TopKEntry* best = frame.At<TopKEntry>(params.scratch) + task * params.k;
    const int64_t end = params.rows * (task + 1) / params.tasks;
    for (int64_t row = params.rows * task / params.tasks; row < end; ++row) {
      const std::byte* input = frame.At(params.input) + row * params.length * width;
      SelectFirst(params, input, best);
      for (int64_t i = 0; i < params.k; ++i) {
        const int64_t at = row * params.k + i;
        std::memcpy(frame.At(params.values) + at * width, input + best[i].position * width, width);
        frame.At<int32_t>(params.positions)[at] = static_cast<int32_t>(best[i].position);
      }
    }
  });
}

}  // namespace

PICOHLO_DEFINE_STEP(kTopKKernel, RunTopK);

}  // namespace picohlo
