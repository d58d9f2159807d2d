#include "sharding/cost/cost.h"

namespace picohlo {
namespace {

int64_t Plus(int64_t a, int64_t b) { return a > INT64_MAX - b ? INT64_MAX : a + b; }

int64_t Times(int64_t a, int64_t b) { return b != 0 && a > INT64_MAX / b ? INT64_MAX : a * b; }

int64_t Elements(Shape shape) {
  while (shape.tuple_size() > 0) shape = shape.element(0);
  return shape.is_array() && shape.is_bounded() ? shape.element_count() : 0;
}

int64_t Bytes(Shape shape) {
  int64_t bytes = 0;
  shape.ForEachLeaf(
      [&](Shape leaf) { bytes = Plus(bytes, Elements(leaf) * ByteWidth(leaf.type())); });
  return bytes;
}

int64_t WindowElements(const Instruction& op) {
  int64_t count = 1;
  for (const WindowDim& dim : op.Get(attr::kWindow)) count = Times(count, dim.size);
  return count;
}

// The pairs of a result and a tap that meet an element, and not padding or a dilation's hole.
int64_t Taps(const WindowDim& window, int64_t input, int64_t output) {
  constexpr int64_t kMostToCount = 1 << 16;
  if (Times(output, window.size) > kMostToCount) return Times(output, window.size);
  int64_t taps = 0;
  for (int64_t o = 0; o < output; ++o) {
    for (int64_t k = 0; k < window.size; ++k) {
      const int64_t at = o * window.stride + k * window.window_dilation - window.pad_low;
      if (at >= 0 && at % window.base_dilation == 0 && at / window.base_dilation < input) ++taps;
    }
  }
  return taps;
}

int64_t ConvolutionFlops(const Instruction& op) {
  if (!op.shape().is_bounded()) return 0;
  const ConvDims dims(op.Get(attr::kDimLabels));
  const List<WindowDim> window = op.Get(attr::kWindow);
  int64_t flops = Times(2 * op.dims()[dims.output[0]] * op.dims()[dims.output[1]],
                        op.operand(1)->dims()[dims.kernel[0]]);
  for (int i = 0; i < window.size(); ++i) {
    flops = Times(flops, Taps(window[i], op.operand(0)->dims()[dims.input[2 + i]],
                              op.dims()[dims.output[2 + i]]));
  }
  return flops;
}

bool RunsCalleesOnce(const Instruction& op) {
  return IsCall(op.opcode()) || op.Is(Opcode::kWhile) || op.Is(Opcode::kConditional);
}

}  // namespace

int64_t FlopsOf(const Instruction& op) {
  const int64_t results = Elements(op.shape());
  switch (op.opcode()) {
    case Opcode::kDot:
      if (Elements(op.operand(0)->shape()) == 0) return 0;
      return Times(2 * results,
                   Product(Pick(op.operand(0)->dims(), op.Get(attr::kLhsContractingDims))));
    case Opcode::kConvolution:
      return ConvolutionFlops(op);
    case Opcode::kReduce:
      return Times(Elements(op.operand(0)->shape()), op.operand_count() / 2);
    case Opcode::kReduceWindow:
      return Times(Times(results, WindowElements(op)), op.operand_count() / 2);
    case Opcode::kSelectAndScatter:
      return Times(Elements(op.operand(1)->shape()), WindowElements(op));
    case Opcode::kScatter:
      return Times(Elements(op.operands().back()->shape()), op.operand_count() / 2);
    case Opcode::kGelu:
    case Opcode::kMap:
      return results;
    default:
      return IsElementwise(op.opcode()) ? results : 0;
  }
}

StatusOr<PartitionCost> CostOf(const Module& module, int weight_count) {
  TempArena temp(module.arena());
  auto* costs = temp.NewArray<PartitionCost>(module.computation_id_limit());
  if (costs == nullptr) return temp.status();
  for (const Computation* computation : module.computations()) {
    PartitionCost& cost = costs[computation->id()];
    for (const Instruction* op : computation->instructions()) {
      cost.flops = Plus(cost.flops, FlopsOf(*op));
      if (Info(op->opcode()).Has(OpInfo::kCollective)) {
        cost.collective_bytes = Plus(cost.collective_bytes, Bytes(op->shape()));
      }
      if (!RunsCalleesOnce(*op)) continue;
      for (const Computation* callee : op->callees()) {
        cost.flops = Plus(cost.flops, costs[callee->id()].flops);
        cost.collective_bytes = Plus(cost.collective_bytes, costs[callee->id()].collective_bytes);
      }
    }
  }
  PartitionCost cost = costs[module.entry()->id()];
  for (const Instruction* parameter : module.entry()->parameters()) {
    parameter->shape().ForEachLeaf([&](Shape leaf) {
      if (leaf.is_array() && weight_count-- > 0) {
        cost.weight_bytes = Plus(cost.weight_bytes, Bytes(leaf));
      }
    });
  }
  return cost;
}

}  // namespace picohlo
