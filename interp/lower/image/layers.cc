#include "interp/lower/image/layers.h"

#include <algorithm>

#include "hlo/analysis/reducers.h"
#include "interp/lower/contraction/operands.h"
#include "interp/math/sum_order.h"

namespace picohlo {
namespace {

// Within this no offset overflows.
constexpr int64_t kMaxWindowField = 1 << 12;

// Fewer leave most of a vector idle.
constexpr int64_t kFewestPooledChannels = 4;

ImageAxis MakeAxis(const WindowDim& window, int64_t input_size, int64_t output_size,
                   int64_t in_stride, int64_t out_stride) {
  return {input_size,     output_size, window.size, window.stride,
          window.pad_low, in_stride,   out_stride};
}

// Whether the window is one for an ImageAxis.
bool IsPlainWindow(const WindowDim& window) {
  return window.base_dilation == 1 && window.window_dilation == 1 &&
         window.size <= kMaxWindowField && window.stride <= kMaxWindowField &&
         std::min(window.pad_low, window.pad_high) >= 0 &&
         std::max(window.pad_low, window.pad_high) < window.size;
}

bool IsPointwise(const WindowDim& window) {
  return IsPlainWindow(window) && window.size == 1 && window.stride == 1;
}

// The windows mostly cover all the input, as in a cumulative reduction, which has a faster way.
bool RepeatsWholeAxis(const ImageAxis& axis) {
  constexpr int64_t kFewTaps = 16;
  return axis.taps > kFewTaps && axis.taps >= axis.input_size && axis.output_size > 1;
}

bool MatchReducer(const Instruction& reduce, Pool& pool) {
  const Instruction* op = SoleOp(*reduce.callee());
  const ImageAxis& lines = pool.window.lines;
  const ImageAxis& pixels = pool.window.pixels;
  if (op == nullptr || RepeatsWholeAxis(lines) || RepeatsWholeAxis(pixels)) return false;
  if (op->Is(Opcode::kAdd)) {
    // Padding would add the initial value again, and the kernel sums a window as one block.
    pool.pooling = Pooling::kSum;
    return pool.initial == 0 && lines.taps * pixels.taps <= kMaxSumRun;
  }
  pool.pooling = op->Is(Opcode::kMaximum) ? Pooling::kMaximum : Pooling::kMinimum;
  return op->Is(Opcode::kMaximum) || op->Is(Opcode::kMinimum);
}

bool MatchSelection(const Instruction& scatter, Pool& pool) {
  const Instruction* select = SoleOp(*scatter.callee(0));
  const Instruction* combine = SoleOp(*scatter.callee(1));
  if (select == nullptr || combine == nullptr || !combine->Is(Opcode::kAdd) ||
      !select->Is(Opcode::kCompare) || select->operands() != scatter.callee(0)->parameters() ||
      select->Get(attr::kComparisonOrder) != ComparisonOrder::kNatural) {
    return false;
  }
  // The kernel adds the gradients of the windows that overlap at a pixel as one block.
  const auto overlap = [](const ImageAxis& axis) {
    return std::min<int64_t>(CeilDiv(axis.taps, axis.stride), axis.output_size);
  };
  if (overlap(pool.window.lines) * overlap(pool.window.pixels) > kMaxSumRun) return false;
  const Comparison direction = select->Get(attr::kDirection);
  pool.pooling = direction == Comparison::kGe ? Pooling::kMaximum : Pooling::kMinimum;
  return direction == Comparison::kGe || direction == Comparison::kLe;
}

// Channels come last, or else second.
bool FindOrder(List<WindowDim> window, Dims dims, DimVector& order) {
  const int rank = dims.size();
  if (rank < 3 || rank > 4 || !IsPointwise(window[0])) return false;
  const int channels = IsPointwise(window.back()) ? rank - 1 : 1;
  order = OtherDims(rank, {channels});
  order.push_back(channels);
  return IsPointwise(window[channels]) && dims[channels] >= kFewestPooledChannels &&
         std::all_of(window.begin(), window.end(), IsPlainWindow);
}

ImageWindow PoolWindow(List<WindowDim> window, Dims order, Dims in_dims, Dims out_dims) {
  const DimVector in = Pick(in_dims, order);
  const DimVector out = Pick(out_dims, order);
  const DimVector in_strides = RowMajorStrides(in);
  const DimVector out_strides = RowMajorStrides(out);
  const auto axis = [&](int i) {
    return MakeAxis(window[static_cast<int>(order[i])], in[i], out[i], in_strides[i],
                    out_strides[i]);
  };
  return {.images = {in[0], in_strides[0], out_strides[0]},
          .lines = order.size() == 4 ? axis(1) : MakeAxis({}, 1, 1, in_strides[0], out_strides[0]),
          .pixels = axis(order.size() - 2)};
}

// `order` has the images, the lines if there are any, the pixels and the channels.
void BindNeeded(Lowering& lowering, List<NeededPrefix> needed, Dims dims, Dims order,
                ImageWindow& window) {
  const int pixels = order.size() - 2;
  lowering.BindPrefix(FindPrefix(needed, dims, order[0]), window.needed_images);
  if (pixels > 1)
    lowering.BindPrefix(FindPrefix(needed, dims, order[pixels - 1]), window.lines.needed);
  if (pixels > 0)
    lowering.BindPrefix(FindPrefix(needed, dims, order[pixels]), window.pixels.needed);
}

int PoolTasks(const Lowering& lowering, const Instruction& op, int64_t parts) {
  // It is counted in multiply-adds of the register tile.
  constexpr int64_t kCostOfElement = 4;
  const int64_t work = op.operand(0)->shape().element_count() * kCostOfElement;
  return static_cast<int>(std::min<int64_t>(lowering.TaskCount(work), parts));
}

Status LowerPoolGradient(Lowering& lowering, const Instruction& op, const PoolMatch& match) {
  const Region in = lowering.ReadTransposed(op.operand(0), match.order);
  const Region source = lowering.ReadTransposed(op.operand(1), match.order);
  const Region result = lowering.NewTransposedResult(&op, match.order);
  PoolGradient* params = lowering.AddStep(kPoolGradientKernel, op, "pool gradient");
  if (params == nullptr) return lowering.status();
  params->pool = match.pool;
  params->pool.tasks = PoolTasks(lowering, op, match.pool.window.images.count);
  lowering.BindInput(params->pool.in, in);
  lowering.BindInput(params->pool.out, source);
  lowering.BindOutput(params->result, result);
  return lowering.status();
}

Status DescribePool(Lowering& lowering, const Instruction& op, const PoolMatch& match, Region in,
                    GroupedLayer& layer) {
  const Region out = layer.result.buffer != nullptr
                         ? layer.result
                         : lowering.NewTransposedResult(&op, match.order);
  if (Pool* params = layer.New<Pool>(lowering.image())) {
    *params = match.pool;
    layer.operands->append({{&params->in, in, false}, {&params->out, out, true}});
  }
  return lowering.status();
}

}  // namespace

bool IsSlidingDepthwise(const Contraction& c, const Weights& weights) {
  const auto& [z, y, x] = c.window;
  const bool has_channels = c.depthwise && c.columns() == 1 && c.a.sizes[kDepthAxis] == 1 &&
                            c.a.axes[0] == kRowAxis &&
                            c.groups() % SlidingDepthwise::kChannels == 0;
  const bool has_window = IsPointwise(z) && c.a.sizes[kZAxis] == 1 && IsPlainWindow(y) &&
                          IsPlainWindow(x) && SlidingDepthwise::Takes(y.size, x.size, x.stride);
  return has_channels && has_window && c.op->type() == ElementType::kF32 &&
         c.a.value->type() == ElementType::kF32 && weights.ShouldPackAhead() &&
         weights.scale().axis != ScaleAxis::kDepth && c.epilogue.residual_count == 0;
}

Status LowerSlidingDepthwise(Lowering& lowering, const Contraction& c, const Weights& weights) {
  // Along a shorter one, starting and stopping would take most of the time.
  constexpr int64_t kShortLine = 8;
  constexpr DepthOrder kTurned = {kXAxis, kZAxis, kDepthAxis, kYAxis};
  const auto& [z, y, x] = c.window;
  const bool turns = c.out.sizes[kXAxis] < std::min(kShortLine, c.out.sizes[kYAxis]) &&
                     SlidingDepthwise::Takes(x.size, y.size, y.stride);
  Placed a = Place(lowering, c.a);
  if (a.strides[kGroupAxis] != 1) a = PlaceTransposed(lowering, c.a);
  const Placed b = weights.PackAhead(PanelLayout(c, turns ? kTurned : kChannelsInnermost));
  ContractionStep step(lowering, c);

  const PerAxis& out = step.out_strides();
  const auto axis = [&](Axis along) {
    return MakeAxis(c.window[along - kZAxis], c.a.sizes[along], c.out.sizes[along],
                    a.strides[along], out[along]);
  };
  SlidingDepthwise plan;
  plan.window = {.images = {c.out.sizes[kRowAxis], a.strides[kRowAxis], out[kRowAxis]},
                 .lines = axis(kYAxis),
                 .pixels = axis(kXAxis)};
  plan.turned = turns;
  plan.operands.tasks = step.TaskCount(c.out.sizes[kRowAxis] * plan.window.lines.output_size);
  SlidingDepthwise* params = step.Add(kSlidingDepthwiseKernel, plan, "sliding depthwise", a, b);
  if (params == nullptr) return lowering.status();
  BindNeeded(lowering, step.needed(), c.op->dims(), c.out.order, params->window);
  return step.Finish();
}

bool MatchPool(Lowering& lowering, const Instruction& op, PoolMatch& match) {
  const bool is_gradient = op.Is(Opcode::kSelectAndScatter);
  if (!op.shape().is_array() || op.type() != ElementType::kF32) return false;
  const Shape in = op.operand(0)->shape();
  const Shape out = is_gradient ? op.operand(1)->shape() : op.shape();
  for (const Shape shape : {in, out}) {
    if (shape.element_count() == 0 || shape.element_count() > MaxElements(lowering.target()))
      return false;
  }
  const KnownArray initial = lowering.Known(op.operands().back());
  const List<WindowDim> window = op.Get(attr::kWindow);
  if (initial.data == nullptr || in.type() != ElementType::kF32 ||
      !FindOrder(window, in.dims(), match.order)) {
    return false;
  }
  match.pool.initial = *reinterpret_cast<const float*>(initial.data);
  match.pool.channels = in.dims()[match.order.back()];
  match.pool.window = PoolWindow(window, match.order, in.dims(), out.dims());
  if (is_gradient) return MatchSelection(op, match.pool);
  // A firmware that lacks this family is to have the same sums.
  return MatchReducer(op, match.pool) &&
         (match.pool.pooling != Pooling::kSum || !lowering.options().weights_in_place);
}

Status LowerPool(Lowering& lowering, const Instruction& op, GroupedLayer* layer) {
  PoolMatch match;
  if (!MatchPool(lowering, op, match)) return lowering.status();
  if (op.Is(Opcode::kSelectAndScatter)) return LowerPoolGradient(lowering, op, match);
  const Region in = lowering.ReadTransposed(op.operand(0), match.order);
  if (layer != nullptr) return DescribePool(lowering, op, match, in, *layer);
  const List<NeededPrefix> needed = NeededOf(lowering, &op);
  const Region out = lowering.NewTransposedResult(&op, match.order);
  Pool* params = lowering.AddStep(kPoolKernel, op, "pool");
  if (params == nullptr) return lowering.status();
  *params = match.pool;
  params->tasks =
      PoolTasks(lowering, op, params->window.images.count * params->window.lines.output_size);
  lowering.BindInput(params->in, in);
  lowering.BindOutput(params->out, out);
  BindNeeded(lowering, needed, op.dims(), match.order, params->window);
  return lowering.status();
}

}  // namespace picohlo
