// Ops that slide a window. Each partition fetches the halo that its tile of the result needs.
#include <algorithm>
#include <numeric>

#include "sharding/partition/ops/ops.h"

namespace picohlo::spmd {
namespace {

// For any value, and a positive divisor.
int64_t FloorDiv(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}
int64_t CeilOf(int64_t value, int64_t divisor) { return -FloorDiv(-value, divisor); }

// All partitions must see the holes of a dilated input in the same places, so each starts at a
// multiple of this many results.
int64_t PeriodOf(const WindowDim& w) {
  return w.base_dilation / std::gcd(w.base_dilation, w.stride);
}

// Fetches the halos of the first `count` operands, and makes `window` the one to slide over them.
Vector<Instruction*> FetchHalos(SplitOp& s, int count, WindowDim* window) {
  const Dims input = s.op.operand(0)->dims();
  const Dims output = s.rule().arrays().back().dims();
  Vector<Instruction*> operands(s.temp);
  Cover* wanted = s.temp.NewArray<Cover>(input.size());
  if (!s.b.ok()) return operands;
  for (int d = 0; d < input.size(); ++d) {
    if (!s.IsSplitAs(FactorKind::kShifted, 0, d)) continue;
    const Halo halo = HaloOf(s.temp, window[d], input[d], output[d], s.SplitAt(0, d));
    wanted[d] = halo.input;
    window[d] = halo.window;
  }
  for (int i = 0; i < count; ++i) {
    operands.push_back(s.Fetch(i, {wanted, input.size()}, s.Operand(count + i)));
  }
  for (int i = 0; i < count; ++i) operands.push_back(s.Operand(count + i));
  return operands;
}

Instruction* TrimAll(SplitOp& s, Instruction* x, List<WindowDim> window) {
  const Dims output = s.rule().arrays().back().dims();
  for (int d = 0; d < output.size(); ++d) {
    x = TrimToTile(s, x, d, window[d], output[d], s.SplitAt(0, d));
  }
  return x;
}

// The windows that touch one tile of a select-and-scatter's operand, and the elements under them.
struct Reach {
  int64_t first_window = 0;
  int64_t windows = 0;
  int64_t begin = 0;
  int64_t length = 0;
  int64_t pad_low = 0;
  int64_t pad_high = 0;
};

Reach ReachOf(const SplitOp& s, int dim, int tile) {
  const WindowDim& w = s.op.Get(attr::kWindow)[dim];
  const int64_t size = s.op.dims()[dim];
  const int64_t windows = s.op.operand(1)->dims()[dim];
  const int64_t chunk = ShardSize(size, s.SplitAt(0, dim));
  if (!s.IsSplitAs(FactorKind::kShifted, 0, dim)) {
    return {0, ShardSize(windows, s.SplitAt(0, dim)), 0, chunk, w.pad_low, w.pad_high};
  }
  const int64_t low = tile * chunk;
  const int64_t high = std::min(low + chunk, size);
  const int64_t first = std::max<int64_t>(CeilOf(low + w.pad_low - w.size + 1, w.stride), 0);
  const int64_t last = std::min(FloorDiv(high - 1 + w.pad_low, w.stride), windows - 1);
  if (low >= high || first > last) return {};
  const int64_t start = first * w.stride - w.pad_low;
  const int64_t stop = last * w.stride - w.pad_low + w.size;
  const int64_t begin = std::max<int64_t>(start, 0);
  const int64_t end = std::min(stop, size);
  return {first, last - first + 1, begin, end - begin, begin - start, stop - end};
}

// No value can stand for padding, which `select` never sees. So partitions whose windows meet the
// edges differently take different branches, each with padding of its own.
class SelectAndScatterSplitter {
 public:
  explicit SelectAndScatterSplitter(SplitOp& s) : s_(s), b_(s.b), rank_(s.op.rank()) {}

  Instruction* Run() {
    for (int p = 0; p < b_.mesh().partitions(); ++p) {
      if (BranchOf(p) >= 0) continue;
      if (models_.full()) return nullptr;
      models_.push_back(p);
    }
    Instruction* operand = Fetch(0, &Reach::begin, &Reach::length);
    Instruction* source = Fetch(1, &Reach::first_window, &Reach::windows);
    Instruction* init = s_.Operand(2);
    Instruction* arguments = b_.Tuple({operand, source, init});
    InlineVector<Instruction*, kMaxBranches + 1> operands = {
        b_.Convert(b_.Lookup([&](int p) { return BranchOf(p); }), ElementType::kS32)};
    InlineVector<Computation*, kMaxBranches> branches;
    for (const int model : models_) {
      operands.push_back(arguments);
      branches.push_back(b_.Callee("select_and_scatter", [&](Builder& b) {
        return Branch(b, b.Parameter(0, arguments->shape()), model);
      }));
    }
    const DimVector tile = s_.ResultDims();
    const auto start = [&](int p, int d) {
      const bool is_shifted = s_.IsSplitAs(FactorKind::kShifted, 0, d);
      return is_shifted ? s_.SplitAt(0, d)(p) * tile[d] - Of(p, d).begin : 0;
    };
    return b_.Window(b_.Op(Opcode::kConditional, operands, {}, branches), tile, start, init);
  }

 private:
  static constexpr int kMaxBranches = 16;

  Reach Of(int p, int d) const { return ReachOf(s_, d, s_.SplitAt(0, d)(p)); }

  int BranchOf(int p) const {
    for (int branch = 0; branch < models_.size(); ++branch) {
      bool same = true;
      for (int d = 0; d < rank_ && same; ++d) {
        const Reach a = Of(p, d);
        const Reach b = Of(models_[branch], d);
        same = a.windows == b.windows && a.pad_low == b.pad_low && a.pad_high == b.pad_high;
      }
      if (same) return branch;
    }
    return -1;
  }

  Instruction* Fetch(int operand, int64_t Reach::*start, int64_t Reach::*count) {
    Cover* wanted = s_.temp.NewArray<Cover>(rank_);
    if (wanted == nullptr) return b_.Index(0);
    for (int d = 0; d < rank_; ++d) {
      if (!s_.IsSplitAs(FactorKind::kShifted, 0, d)) continue;
      int64_t length = 1;
      for (const int model : models_) length = std::max(length, Of(model, d).*count);
      wanted[d] = Cover(s_.temp, s_.SplitAt(0, d), length, s_.op.operand(operand)->dims()[d],
                        [&](int tile) {
                          const Reach reach = ReachOf(s_, d, tile);
                          return Span{reach.*start, reach.*start, reach.*start + reach.*count};
                        });
    }
    return s_.Fetch(operand, {wanted, rank_});
  }

  Instruction* Branch(Builder& b, Instruction* arguments, int model) const {
    Instruction* operand = b.Element(arguments, 0);
    Instruction* init = b.Element(arguments, 2);
    PerDim<SliceDim> elements;
    PerDim<SliceDim> windows;
    PerDim<PadDim> padding;
    PerDim<WindowDim> window = s_.op.Get(attr::kWindow);
    for (int d = 0; d < rank_; ++d) {
      const Reach reach = Of(model, d);
      if (reach.windows == 0) return b.Broadcast(init, operand->dims());
      elements.push_back({0, reach.length});
      windows.push_back({0, reach.windows});
      padding.push_back({0, operand->dims()[d] - reach.length});
      window[d].pad_low = reach.pad_low;
      window[d].pad_high = reach.pad_high;
    }
    Instruction* scattered =
        b.Op(Opcode::kSelectAndScatter,
             {b.Slice(operand, elements), b.Slice(b.Element(arguments, 1), windows), init},
             {attr::kWindow(window)}, s_.op.callees());
    return b.Pad(scattered, init, padding);
  }

  SplitOp& s_;
  ShardBuilder& b_;
  int rank_;
  // For each branch, the first partition that takes it.
  InlineVector<int, kMaxBranches> models_;
};

}  // namespace

Halo HaloOf(Arena& arena, const WindowDim& w, int64_t input_size, int64_t output_size,
            Split split) {
  const int64_t chunk = ShardSize(output_size, split);
  const int64_t period = PeriodOf(w);
  const int64_t results = chunk + period - std::gcd(chunk, period);
  const int64_t reach = (w.size - 1) * w.window_dilation + 1;
  // Positions count in the dilated input.
  const auto position = [&](int64_t result) { return result * w.stride - w.pad_low; };
  Halo halo = {.window = w};
  halo.window.pad_low = CeilOf(position(0), w.base_dilation) * w.base_dilation - position(0);
  const int64_t extent = (results - 1) * w.stride + reach - halo.window.pad_low;
  const int64_t length = std::max<int64_t>(CeilOf(extent, w.base_dilation), 1);
  halo.window.pad_high = extent - ((length - 1) * w.base_dilation + 1);
  halo.input = Cover(arena, split, length, input_size, [&](int tile) {
    const int64_t first = tile * chunk;
    const int64_t last = std::min(first + chunk, output_size) - 1;
    const int64_t begin = CeilOf(position(first), w.base_dilation);
    return Span{CeilOf(position(first - first % period), w.base_dilation), begin,
                last < first ? begin : CeilOf(position(last) + reach, w.base_dilation)};
  });
  return halo;
}

Instruction* TrimToTile(SplitOp& s, Instruction* x, int dim, const WindowDim& window,
                        int64_t output_size, Split split) {
  if (!split.is_split()) return x;
  const int64_t chunk = ShardSize(output_size, split);
  return s.b.WindowInDim(x, dim, chunk, [&](int p) { return split(p) * chunk % PeriodOf(window); });
}

// A pad is a window of one element.
Instruction* SplitPad(SplitOp& s) {
  const int rank = s.op.rank();
  Vector<WindowDim> whole(s.temp);
  for (const PadDim& pad : s.op.Get(attr::kPadding)) {
    whole.push_back({.pad_low = pad.low, .pad_high = pad.high, .base_dilation = pad.interior + 1});
  }
  Vector<WindowDim> window(s.temp);
  if (!window.append(whole) || !s.b.ok()) return nullptr;
  const Vector<Instruction*> operands = FetchHalos(s, 1, window.data());
  PerDim<PadDim> padding;
  for (int d = 0; d < rank; ++d) {
    padding.push_back({window[d].pad_low, window[d].pad_high, window[d].base_dilation - 1});
  }
  return TrimAll(s, s.Local(operands, {attr::kPadding(padding)}), whole);
}

Instruction* SplitReduceWindow(SplitOp& s) {
  const List<WindowDim> whole = s.op.Get(attr::kWindow);
  Vector<WindowDim> window(s.temp);
  if (!window.append(whole)) return nullptr;
  const int count = s.operands.size() / 2;
  const Vector<Instruction*> operands = FetchHalos(s, count, window.data());
  Instruction* result = s.Local(operands, {attr::kWindow(window)});
  if (!s.op.shape().is_tuple()) return TrimAll(s, result, whole);
  Vector<Instruction*> results(s.temp);
  for (int i = 0; i < count; ++i) results.push_back(TrimAll(s, s.b.Element(result, i), whole));
  return s.b.Tuple(results);
}

Instruction* SplitSelectAndScatter(SplitOp& s) {
  for (int d = 0; d < s.op.rank(); ++d) {
    if (s.IsSplitAs(FactorKind::kShifted, 0, d)) return SelectAndScatterSplitter(s).Run();
  }
  return s.Local({s.Operand(0), s.Operand(1), s.Operand(2)});
}

}  // namespace picohlo::spmd
