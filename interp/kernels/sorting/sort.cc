#include "interp/kernels/sorting/sort.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace picohlo {
namespace {

template <typename Less>
void Merge(const uint64_t* left, const uint64_t* middle, const uint64_t* end, uint64_t* merged,
           const Less& less) {
  const uint64_t* right = middle;
  while (left < middle && right < end) {
    // With no branch, which random data would mispredict half the time.
    const bool take_right = less(*right, *left);
    *merged++ = take_right ? *right : *left;
    right += take_right;
    left += !take_right;
  }
  while (left < middle) *merged++ = *left++;
  while (right < end) *merged++ = *right++;
}

// There is room for `count` more after the items. Gives the half in which they end up.
template <typename Less>
uint64_t* MergeSort(uint64_t* items, int64_t count, const Less& less) {
  uint64_t* spare = items + count;
  for (int64_t run = 1; run < count; run *= 2) {
    for (int64_t start = 0; start < count; start += 2 * run) {
      Merge(items + start, items + std::min(start + run, count),
            items + std::min(start + 2 * run, count), spare + start, less);
    }
    std::swap(items, spare);
  }
  return items;
}

// The same for items that are ordered by their upper halves alone, in linear time. Each pass is a
// stable counting sort by one byte.
uint64_t* RadixSort(uint64_t* items, int64_t count) {
  constexpr int kPasses = 4;
  constexpr int kDigits = 256;
  const auto digit = [](uint64_t item, int pass) { return (item >> (32 + 8 * pass)) % kDigits; };
  uint32_t counts[kPasses][kDigits] = {};
  for (int64_t i = 0; i < count; ++i) {
#pragma GCC unroll 4
    for (int pass = 0; pass < kPasses; ++pass) ++counts[pass][digit(items[i], pass)];
  }
  uint64_t* spare = items + count;
  for (int pass = 0; pass < kPasses; ++pass) {
    uint32_t* starts = counts[pass];
    if (starts[digit(items[0], pass)] == count) continue;
    std::exclusive_scan(starts, starts + kDigits, starts, uint32_t{0});
    for (int64_t i = 0; i < count; ++i) {
      const uint64_t item = items[i];
      uint64_t* place = spare + starts[digit(item, pass)]++;
      *place = item;
      // The core cannot follow so many streams of writes by itself.
      __builtin_prefetch(place + 1, 1);
    }
    std::swap(items, spare);
  }
  return items;
}

int64_t LineStart(const SortParams& params, int64_t line) {
  return line / params.inner * params.length * params.inner + line % params.inner;
}

void Permute(const SortParams& params, int64_t start, int64_t length, const uint64_t* positions,
             const Frame& frame) {
  for (const SortArray& array : frame.Get(params.arrays)) {
    const std::byte* input = frame.At(array.input) + start * array.width;
    std::byte* result = frame.At(array.result) + start * array.width;
    const int64_t step = params.inner * array.width;
    for (int64_t i = 0; i < length; ++i) {
      const std::byte* element = input + static_cast<int64_t>(positions[i]) * step;
      if (array.width == 4) {
        std::memcpy(result + i * step, element, 4);
      } else {
        std::memcpy(result + i * step, element, array.width);
      }
    }
  }
}

void MakeKeys(const SortParams& params, const SortKey& key, int64_t start, int64_t length,
              const Frame& frame, uint64_t* keys) {
  const SortArray& array = frame.Get(params.arrays)[key.array];
  MakeOrderKeys(key.order, frame.At(array.input) + start * array.width, params.inner, length, keys);
}

const uint64_t* SortPositions(const SortParams& params, int64_t start, int64_t length,
                              const Frame& frame, uint64_t* items) {
  const List<SortKey> sort_keys = frame.Get(params.keys);
  if (params.packs_key) {
    MakeKeys(params, sort_keys[0], start, length, frame, items);
    for (int64_t i = 0; i < length; ++i) items[i] = items[i] << 32 | i;
    // Below this, clearing and adding up the counts takes longer than merging.
    constexpr int64_t kFewestForRadix = 128;
    items = length >= kFewestForRadix
                ? RadixSort(items, length)
                : MergeSort(items, length, [](uint64_t a, uint64_t b) { return a < b; });
    for (int64_t i = 0; i < length; ++i) items[i] &= UINT32_MAX;
    return items;
  }
  uint64_t* keys = items + 2 * length;
  std::iota(items, items + length, uint64_t{0});
  // Each sort is stable, so it keeps the order of the less significant keys among its ties.
  for (int i = sort_keys.size() - 1; i >= 0; --i) {
    const KeyOrder order = sort_keys[i].order;
    MakeKeys(params, sort_keys[i], start, length, frame, keys);
    const auto less = [keys](uint64_t a, uint64_t b) { return keys[a] < keys[b]; };
    const auto partial_less = [keys, nan = order.NanKey()](uint64_t a, uint64_t b) {
      return (keys[a] != nan) & (keys[b] != nan) & (keys[a] < keys[b]);
    };
    const uint64_t* sorted = order.floats == FloatOrder::kPartial
                                 ? MergeSort(items, length, partial_less)
                                 : MergeSort(items, length, less);
    if (sorted != items) std::copy_n(sorted, length, items);
  }
  return items;
}

bool CallComparator(const SortParams& params, int64_t a, int64_t b, Frame& frame) {
  const Address* parameter = frame.Get(params.comparator.parameters).data();
  for (const SortArray& array : frame.Get(params.arrays)) {
    std::memcpy(frame.At(*parameter++), frame.At(array.input) + a * array.width, array.width);
    std::memcpy(frame.At(*parameter++), frame.At(array.input) + b * array.width, array.width);
  }
  return frame.status().ok() && frame.Call(params.comparator) &&
         *frame.At(frame.Get(params.comparator.results)[0]) != std::byte{0};
}

void RunSortByKey(const SortParams& params, Frame& frame) {
  const int64_t lines = params.outer * params.inner;
  const int64_t length =
      params.has_size ? std::clamp<int64_t>(*frame.At<int32_t>(params.size), 0, params.length)
                      : params.length;
  for (const SortArray& array : params.keeps_rest ? frame.Get(params.arrays) : List<SortArray>()) {
    std::memcpy(frame.At(array.result), frame.At(array.input),
                static_cast<size_t>(lines * params.length * array.width));
  }
  frame.Parallel(params.tasks, [&](int task) {
    uint64_t* items = frame.At<uint64_t>(params.scratch) + task * params.scratch_words();
    const int64_t end = lines * (task + 1) / params.tasks;
    for (int64_t line = lines * task / params.tasks; line < end; ++line) {
      const int64_t start = LineStart(params, line);
      Permute(params, start, length, SortPositions(params, start, length, frame, items), frame);
    }
  });
}

void RunSortByCall(const SortParams& params, Frame& frame) {
  auto* items = frame.At<uint64_t>(params.scratch);
  for (int64_t line = 0; line < params.outer * params.inner && frame.status().ok(); ++line) {
    const int64_t start = LineStart(params, line);
    const auto less = [&](uint64_t a, uint64_t b) {
      return CallComparator(params, start + static_cast<int64_t>(a) * params.inner,
                            start + static_cast<int64_t>(b) * params.inner, frame);
    };
    std::iota(items, items + params.length, uint64_t{0});
    Permute(params, start, params.length, MergeSort(items, params.length, less), frame);
  }
}

}  // namespace

PICOHLO_DEFINE_STEP(kSortByKeyKernel, RunSortByKey);
PICOHLO_DEFINE_STEP(kSortByCallKernel, RunSortByCall);

}  // namespace picohlo
