#include "interp/kernels/image/rules/chain_plan.h"

#include <algorithm>

#include "interp/kernels/image/rules/layers.h"
#include "interp/lower/contraction/epilogue.h"
#include "interp/lower/contraction/patches.h"
#include "interp/lower/contraction/products.h"
#include "interp/lower/contraction/work.h"

namespace picohlo {
namespace {

constexpr int64_t kChannelsLast[] = {0, 1, 2, 3};
constexpr int64_t kChannelsSecond[] = {0, 2, 3, 1};

// Smaller images stay in the cache as they are.
constexpr int64_t kSmallestBandedBytes = int64_t{96} * 1024;
// What a task's bands should take, and the most that they may: parts of any L2 cache.
constexpr int64_t kWantedHeldBytes = int64_t{160} * 1024;
constexpr int64_t kMostHeldBytes = int64_t{384} * 1024;
// Of a band of each layer: enough to repay fetching its weights, and enough to stop growing.
constexpr int64_t kFewestPixels = 40;
constexpr int64_t kEnoughPixels = 192;

bool SetShape(Dims order, PlannedLayer& layer) {
  if (order != Dims(kChannelsLast) && order != Dims(kChannelsSecond)) return false;
  layer.channels_are_last = order.back() == 3;
  const DimVector dims = Pick(layer.op->dims(), order);
  layer.lines = dims[1];
  layer.pixels = dims[2];
  layer.channels = dims[3];
  // With one channel or pixel, the result might be stored in its declared order.
  return layer.channels > 1 && layer.pixels > 1;
}

bool DescribePool(Lowering& lowering, PlannedLayer& layer) {
  PoolMatch match;
  if (!MatchPool(lowering, *layer.op, match)) return false;
  const ImageAxis& lines = match.pool.window.lines;
  layer.kind = LayerKind::kPool;
  layer.last = layer.op;
  layer.window = {lines.taps, lines.stride, lines.pad_low};
  return SetShape(match.order, layer);
}

// The kernel that the convolution has outside a chain, if that can make a band.
bool ChooseKind(Lowering& lowering, const Contraction& c, PlannedLayer& layer) {
  const Weights weights(lowering, c);
  if (!weights.ShouldPackAhead()) return false;
  if (c.depthwise) {
    layer.kind = LayerKind::kDepthwise;
    return IsSlidingDepthwise(lowering, c, weights);
  }
  if (const int tile_size = WinogradTileSize(lowering, c, weights); tile_size != 0) {
    layer.kind = LayerKind::kWinograd;
    layer.window.granule = c.b.sizes[kYAxis] == 1 ? 1 : tile_size;
    return c.window[kYAxis - kZAxis].window_dilation == 1;
  }
  InputPadding padding;
  return ChoosePadding(c, padding) && !padding.any();
}

bool DescribeConvolution(Lowering& lowering, PlannedLayer& layer) {
  Contraction c;
  if (layer.op->type() != ElementType::kF32 || !Describe(*layer.op, lowering.target(), c) ||
      c.a.value->type() != ElementType::kF32 || c.a.order != c.out.order ||
      c.a.axes[0] != kRowAxis || !SetShape(c.out.order, layer)) {
    return false;
  }
  const WindowDim& window = c.window[kYAxis - kZAxis];
  const int64_t span = (window.size - 1) * window.window_dilation + 1;
  if (window.base_dilation != 1 || span > c.a.sizes[kYAxis] ||
      std::min(window.pad_low, window.pad_high) < 0 ||
      std::max(window.pad_low, window.pad_high) >= span) {
    return false;
  }
  const EpilogueMatch epilogue = LongestEpilogue(lowering, c);
  layer.last = epilogue.last;
  layer.has_residual = epilogue.epilogue.residual_count > 0;
  layer.multiply_adds = c.multiply_adds();
  layer.window = {static_cast<ptrdiff_t>(span), static_cast<ptrdiff_t>(window.stride),
                  static_cast<ptrdiff_t>(window.pad_low)};
  return ChooseKind(lowering, c, layer);
}

bool Append(Lowering& lowering, const Instruction& op, ChainPlan& plan) {
  PlannedLayer layer = {&op};
  const bool is_layer = op.Is(Opcode::kConvolution) ? DescribeConvolution(lowering, layer)
                                                    : DescribePool(lowering, layer);
  if (is_layer) plan.layers.push_back(layer);
  return is_layer;
}

int64_t LineBytes(const PlannedLayer& layer) {
  return layer.pixels * layer.channels * int64_t{sizeof(float)};
}

struct BandCost {
  int64_t held_bytes = 0;
  int64_t fewest_pixels = INT64_MAX;
  // Each layer holds a small part of its result.
  bool saves = true;
  // Of a task's first band, the multiply-adds that the task before it does too.
  double repeated_work = 0;
};

BandCost SetBand(int64_t band_lines, ChainPlan& plan) {
  plan.band_lines = band_lines;
  BandCost cost;
  // What a layer makes of the first band, and of each later one.
  int64_t first_lines = band_lines;
  int64_t later_lines = band_lines;
  for (int i = plan.layers.size() - 1;; --i) {
    const PlannedLayer& reader = plan.layers[i];
    const int64_t granule = reader.window.granule;
    if (reader.kind == LayerKind::kDirect || reader.kind == LayerKind::kWinograd) {
      // One row of a Winograd product is a whole tile.
      const int64_t pixels = later_lines * reader.pixels;
      cost.fewest_pixels = std::min(cost.fewest_pixels, pixels / granule);
    }
    if (i == 0) return cost;
    PlannedLayer& layer = plan.layers[i - 1];
    const int64_t read =
        (RoundUp(first_lines, granule) - 1) * reader.window.stride + reader.window.span;
    layer.held_lines = first_lines =
        std::min(layer.lines, RoundUp(read + layer.window.granule - 1, layer.window.granule));
    later_lines = std::min(layer.lines, later_lines * reader.window.stride);
    cost.held_bytes += layer.held_lines * LineBytes(layer);
    // Winograd's own scratch is then held beside that of the other layers.
    cost.saves &= layer.held_lines * (granule > 1 ? 5 : 2) <= layer.lines &&
                  layer.lines * LineBytes(layer) >= kSmallestBandedBytes;
    cost.repeated_work += static_cast<double>(layer.multiply_adds) *
                          static_cast<double>(first_lines - later_lines) /
                          static_cast<double>(layer.lines);
  }
}

// Small images save no memory, but with one band for each task, the tasks need not wait for each
// other between the layers, nor read each other's lines.
bool TryOneBandPerTask(const Lowering& lowering, ChainPlan& plan) {
  constexpr double kMostRepeated = 0.2;
  const int64_t work = plan.multiply_adds();
  const int tasks = lowering.TaskCount(work);
  const PlannedLayer& last = plan.layers.back();
  const auto is_winograd = [](const PlannedLayer& layer) {
    return layer.kind == LayerKind::kWinograd;
  };
  if (tasks == 1 || last.op->dims()[0] != 1 ||
      std::any_of(plan.layers.begin(), plan.layers.end(), is_winograd)) {
    return false;
  }
  const BandCost cost = SetBand(CeilDiv(last.lines, tasks), plan);
  return cost.held_bytes <= kMostHeldBytes && cost.fewest_pixels >= kFewestPixels &&
         cost.repeated_work * (tasks - 1) <= kMostRepeated * static_cast<double>(work);
}

// False if no band suits.
bool ChooseBand(const Lowering& lowering, ChainPlan& plan) {
  constexpr int64_t kMostRuns = 24;
  const int64_t granule = plan.layers.back().window.granule;
  int64_t best = 0;
  for (int64_t lines = granule; lines <= kMostRuns * granule; lines += granule) {
    const BandCost cost = SetBand(lines, plan);
    if (!cost.saves || cost.held_bytes > (best == 0 ? kMostHeldBytes : kWantedHeldBytes)) break;
    if (cost.fewest_pixels >= kFewestPixels) best = lines;
    if (cost.fewest_pixels >= kEnoughPixels) break;
  }
  if (best == 0) return TryOneBandPerTask(lowering, plan);
  SetBand(best, plan);
  return true;
}

// Calls `visit` with the ops after a layer's own, up to and with the next layer's.
template <typename Visitor>
void ForEachLink(const PlannedLayer& layer, const ActivationOps& activation, Visitor visit) {
  for (const Instruction* at = layer.op; at != layer.last;) visit(at = at->sole_user());
  for (const Instruction* op : activation.list().from(1)) visit(op);
  visit(activation.back()->sole_user());
}

bool Extend(Lowering& lowering, ChainPlan& plan) {
  const PlannedLayer layer = plan.layers.back();
  ActivationOps activation;
  if (plan.layers.size() == LayerChain::kMaxLayers || layer.has_residual ||
      !MatchActivation(lowering, layer.last, activation)) {
    return false;
  }
  bool is_free = true;
  ForEachLink(layer, activation,
              [&](const Instruction* op) { is_free &= !lowering.IsClaimed(op); });
  const Instruction& next = *activation.back()->sole_user();
  if (!is_free || next.operand(0) != activation.back() || !Append(lowering, next, plan)) {
    return false;
  }
  if (plan.layers.back().channels_are_last != layer.channels_are_last ||
      !ChooseBand(lowering, plan)) {
    return false;
  }
  ForEachLink(layer, activation, [&](const Instruction* op) { lowering.Claim(op); });
  return true;
}

// Whether `last` is the layer's op, or one of its longest epilogue.
bool EndsIn(const PlannedLayer& layer, const Instruction& last) {
  const Instruction* at = layer.op;
  while (at != &last && at != layer.last) at = at->sole_user();
  return at == &last;
}

}  // namespace

Dims PlannedLayer::order() const { return channels_are_last ? kChannelsLast : kChannelsSecond; }

int64_t ChainPlan::multiply_adds() const {
  int64_t sum = 0;
  for (const PlannedLayer& layer : layers) sum = MultiplyAdds(sum + layer.multiply_adds, 1);
  return sum;
}

const Instruction* ClaimChain(Lowering& lowering, const Instruction& first) {
  if (first.shape().byte_size() < kSmallestBandedBytes && lowering.options().threads == 1)
    return nullptr;
  ChainPlan plan;
  if (!Append(lowering, first, plan)) return nullptr;
  const Instruction* op = &first;
  while (Extend(lowering, plan)) op = plan.layers.back().op;
  if (op == &first) return nullptr;
  Contraction contraction;
  return op->Is(Opcode::kConvolution) && Describe(*op, lowering.target(), contraction)
             ? ClaimEpilogue(lowering, contraction)
             : op;
}

Status PlanClaimedChain(Lowering& lowering, const Instruction& first, const Instruction& last,
                        ChainPlan& plan) {
  ActivationOps activation;
  for (const Instruction* op = &first; Append(lowering, *op, plan);
       op = activation.back()->sole_user()) {
    PlannedLayer& layer = plan.layers.back();
    if (EndsIn(layer, last)) {
      layer.last = &last;
      ChooseBand(lowering, plan);
      return lowering.status();
    }
    if (plan.layers.size() == LayerChain::kMaxLayers ||
        !MatchActivation(lowering, layer.last, activation)) {
      break;
    }
  }
  return lowering.Fail(StatusCode::kInternal, {first, ": its chain of layers has changed"});
}

}  // namespace picohlo
