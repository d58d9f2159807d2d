#include "interp/kernels/sorting/top_k.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

namespace picohlo {
namespace {

constexpr auto kComesFirst = [](const TopKEntry& a, const TopKEntry& b) {
  return a.key != b.key ? a.key < b.key : a.position < b.position;
};

constexpr int64_t kChunk = 32;

// Whether a chunk of IEEE floats has a key below `bound`. The compiler vectorises this.
template <typename Code>
bool HasKeyBelow(const std::byte* chunk, bool descending, uint64_t bound) {
  using Bits = std::make_unsigned_t<Code>;
  constexpr Bits kMagnitude = std::numeric_limits<Code>::max();
  const auto signed_bound = static_cast<Code>(bound ^ ~uint64_t{kMagnitude});
  const Code flip = descending ? -1 : 0;
  Code found = 0;
  for (int64_t i = 0; i < kChunk; ++i) {
    Code code = 0;
    std::memcpy(&code, chunk + i * sizeof(Code), sizeof(Code));
    const auto key =
        static_cast<Code>(code ^ ((code >> (8 * sizeof(Code) - 1)) & kMagnitude) ^ flip);
    found |= key < signed_bound ? -1 : 0;
  }
  return found != 0;
}

bool MayHaveKeyBelow(KeyOrder order, const std::byte* chunk, uint64_t bound) {
  if (order.type == ElementType::kF32) return HasKeyBelow<int32_t>(chunk, order.descending, bound);
  return (order.type != ElementType::kBf16 && order.type != ElementType::kF16) ||
         HasKeyBelow<int16_t>(chunk, order.descending, bound);
}

// Keeps the best so far in a heap with the worst on top, so most elements cost one comparison.
void SelectFirst(const TopKParams& params, const std::byte* row, TopKEntry* best) {
  uint64_t keys[kChunk];
  const int width = ByteWidth(params.order.type);
  int64_t size = 0;
  for (int64_t start = 0; start < params.length; start += kChunk) {
    const int64_t count = std::min(kChunk, params.length - start);
    const std::byte* chunk = row + start * width;
    if (size == params.k && count == kChunk && !MayHaveKeyBelow(params.order, chunk, best[0].key))
      continue;
    MakeOrderKeys(params.order, chunk, 1, count, keys);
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
