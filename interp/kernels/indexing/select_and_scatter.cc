#include "interp/kernels/indexing/select_and_scatter.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace picohlo {
namespace {

// The operand's elements that a window covers along one dimension, as offsets.
struct Taps {
  int64_t first;
  int64_t count;
  int64_t step;
};

// The time taken does not grow with the padding.
Taps FindTaps(const PoolDim& dim, int64_t window) {
  const int64_t start = window * dim.window_stride - dim.pad_low;
  const int64_t end = start + (dim.window_size - 1) * dim.window_dilation;
  int64_t first = std::max<int64_t>(start, 0);
  if (dim.base_dilation == 1 && dim.window_dilation == 1) {
    const int64_t count = std::min(end, dim.operand_size - 1) - first + 1;
    return count > 0 ? Taps{first * dim.operand_stride, count, dim.operand_stride} : Taps{};
  }
  if (end < 0) return {};
  const int64_t last = std::min(end / dim.base_dilation, dim.operand_size - 1);
  first = first / dim.base_dilation + (first % dim.base_dilation != 0 ? 1 : 0);
  while (first <= last && (first * dim.base_dilation - start) % dim.window_dilation != 0) ++first;
  if (first > last) return {};
  const int64_t step = std::min(
      dim.window_dilation / std::gcd(dim.window_dilation, dim.base_dilation), dim.operand_size);
  return {first * dim.operand_stride, (last - first) / step + 1, step * dim.operand_stride};
}

// Steps through the windows of one item of the batch.
class WindowCursor {
 public:
  explicit WindowCursor(List<PoolDim> dims) : dims_(dims) {
    for (int i = 0; i < dims.size(); ++i) MoveTo(i, 0);
  }

  void Advance() {
    for (int i = dims_.size() - 1; i >= 0; --i) {
      MoveTo(i, windows_[i] + 1 < dims_[i].source_size ? windows_[i] + 1 : 0);
      if (windows_[i] != 0) return;
    }
  }

  // The offset of the window's first element, or -1 if it holds only padding.
  int64_t First() const {
    int64_t offset = 0;
    for (int i = 0; i < dims_.size(); ++i) {
      if (taps_[i].count == 0) return -1;
      offset += taps_[i].first;
    }
    return offset;
  }

  // Visits the offsets that follow `first` in the window.
  template <typename Visit>
  void ForEachAfter(int64_t first, Visit visit) {
    int64_t offset = first;
    for (int i = dims_.size() - 1; i >= 0;) {
      if (++positions_[i] < taps_[i].count) {
        offset += taps_[i].step;
        visit(offset);
        i = dims_.size() - 1;
      } else {
        offset -= (taps_[i].count - 1) * taps_[i].step;
        positions_[i--] = 0;
      }
    }
  }

 private:
  void MoveTo(int dim, int64_t window) {
    windows_[dim] = window;
    taps_[dim] = FindTaps(dims_[dim], window);
  }

  List<PoolDim> dims_;
  int64_t windows_[kMaxRank];
  Taps taps_[kMaxRank];
  int64_t positions_[kMaxRank] = {};
};

// One window of `kLanes` neighbouring channels. The count is fixed so that compilers vectorise it.
template <int kLanes>
void RouteGradient(WindowCursor& cursor, int64_t first, float sign, const float* operand,
                   const float* source, float* result, double* totals) {
  float best[kLanes];
  int32_t selected[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) {
    best[lane] = sign * operand[first + lane];
    selected[lane] = static_cast<int32_t>(first);
  }
  cursor.ForEachAfter(first, [&](int64_t offset) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const float value = sign * operand[offset + lane];
      const int32_t keep = best[lane] >= value ? -1 : 0;
      selected[lane] = (selected[lane] & keep) | (static_cast<int32_t>(offset) & ~keep);
      best[lane] = std::bit_cast<float>((std::bit_cast<int32_t>(best[lane]) & keep) |
                                        (std::bit_cast<int32_t>(value) & ~keep));
    }
  });
  if (totals != nullptr) {
    for (int lane = 0; lane < kLanes; ++lane) totals[selected[lane] + lane] += source[lane];
    return;
  }
  for (int lane = 0; lane < kLanes; ++lane) result[selected[lane] + lane] += source[lane];
}

void Fill(float value, int64_t count, float* result) {
  if (std::bit_cast<uint32_t>(value) == 0) {
    std::memset(result, 0, count * sizeof(float));
  } else {
    std::fill_n(result, count, value);
  }
}

void PoolGradient(const SelectAndScatterParams& params, int64_t item, const Frame& frame) {
  const float* operand = frame.At<float>(params.operand) + item * params.operand_count;
  const float* source = frame.At<float>(params.source) + item * params.source_count;
  float* result = frame.At<float>(params.result) + item * params.operand_count;
  double* words =
      params.has_totals ? frame.At<double>(params.totals) + item * params.operand_count : nullptr;
  const WideTotals totals(ElementType::kF32, Combiner::kAdd, words);
  if (params.has_totals) {
    totals.Start(frame.At(params.initial), 0, params.operand_count);
  } else {
    Fill(*frame.At<float>(params.initial), params.operand_count, result);
  }
  WindowCursor cursor(frame.Get(params.dims));
  for (int64_t at = 0; at < params.source_count; at += params.channels, cursor.Advance()) {
    const int64_t first = cursor.First();
    if (first < 0) continue;
    int64_t c = 0;
    for (; c + 16 <= params.channels; c += 16) {
      RouteGradient<16>(cursor, first + c, params.sign, operand, source + at + c, result, words);
    }
    for (; c + 4 <= params.channels; c += 4) {
      RouteGradient<4>(cursor, first + c, params.sign, operand, source + at + c, result, words);
    }
    for (; c < params.channels; ++c) {
      RouteGradient<1>(cursor, first + c, params.sign, operand, source + at + c, result, words);
    }
  }
  if (params.has_totals)
    totals.Round(reinterpret_cast<std::byte*>(result), 1, params.operand_count);
}

WideTotals TotalsOf(const SelectAndScatterParams& params, const Frame& frame) {
  return {params.type, params.combiner, frame.At<double>(params.totals)};
}

// Gives where the callee's result is, or null if the run has failed.
const std::byte* Call(const Callee& callee, const std::byte* a, const std::byte* b, int width,
                      Frame& frame) {
  std::memcpy(frame.At(frame.Get(callee.parameters)[0]), a, width);
  std::memcpy(frame.At(frame.Get(callee.parameters)[1]), b, width);
  return frame.status().ok() && frame.Call(callee) ? frame.At(frame.Get(callee.results)[0])
                                                   : nullptr;
}

void RouteElement(const SelectAndScatterParams& params, WindowCursor& cursor, int64_t first,
                  const std::byte* source, Frame& frame) {
  const int width = ByteWidth(params.type);
  const std::byte* operand = frame.At(params.operand);
  int64_t selected = first;
  cursor.ForEachAfter(first, [&](int64_t offset) {
    const std::byte* keep =
        Call(params.select, operand + selected * width, operand + offset * width, width, frame);
    if (keep != nullptr && *keep == std::byte{0}) selected = offset;
  });
  if (params.has_totals) return TotalsOf(params, frame).Add(selected, 0, source, 0, 1);
  std::byte* target = frame.At(params.result) + selected * width;
  const std::byte* combined = Call(params.scatter, target, source, width, frame);
  if (combined != nullptr) std::memcpy(target, combined, width);
}

void RunPoolGradient(const SelectAndScatterParams& params, Frame& frame) {
  frame.Parallel(params.tasks, [&](int task) {
    const int64_t end = params.batch * (task + 1) / params.tasks;
    for (int64_t item = params.batch * task / params.tasks; item < end; ++item) {
      PoolGradient(params, item, frame);
    }
  });
}

void RunSelectAndScatter(const SelectAndScatterParams& params, Frame& frame) {
  const int width = ByteWidth(params.type);
  const int64_t count = params.batch * params.operand_count;
  if (params.has_totals) TotalsOf(params, frame).Start(frame.At(params.initial), 0, count);
  for (int64_t i = 0; i < count && !params.has_totals; ++i) {
    std::memcpy(frame.At(params.result) + i * width, frame.At(params.initial), width);
  }
  WindowCursor cursor(frame.Get(params.dims));
  for (int64_t item = 0; item < params.batch; ++item) {
    const std::byte* source = frame.At(params.source) + item * params.source_count * width;
    for (int64_t at = 0; at < params.source_count; at += params.channels, cursor.Advance()) {
      const int64_t first = cursor.First();
      for (int64_t c = 0; first >= 0 && c < params.channels; ++c) {
        RouteElement(params, cursor, item * params.operand_count + first + c,
                     source + (at + c) * width, frame);
      }
      if (!frame.status().ok()) return;
    }
  }
  if (params.has_totals) TotalsOf(params, frame).Round(frame.At(params.result), 1, count);
}

}  // namespace

PICOHLO_DEFINE_STEP(kScatterPoolGradientKernel, RunPoolGradient);
PICOHLO_DEFINE_STEP(kSelectAndScatterKernel, RunSelectAndScatter);

}  // namespace picohlo
