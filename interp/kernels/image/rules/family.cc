#include <algorithm>

#include "interp/kernels/families.h"
#include "interp/kernels/image/chain.h"
#include "interp/kernels/image/rules/chain_plan.h"
#include "interp/kernels/image/rules/layer_lowering.h"
#include "interp/kernels/image/rules/layers.h"
#include "interp/lower/contraction/epilogue.h"
#include "interp/lower/contraction/products.h"

namespace picohlo {
namespace {

// Gives the kernel that makes a band of it.
Status LowerLayer(Lowering& lowering, const PlannedLayer& layer, BandKernel& run) {
  const Isa isa = lowering.isa();
  if (layer.kind == LayerKind::kPool) {
    run = PICOHLO_FOR_ISA(isa, RunPoolBand);
    return LowerPool(lowering, *layer.op);
  }
  Contraction c;
  Describe(*layer.op, lowering.target(), c);
  const Weights weights(lowering, c);
  // After an error no weights are known.
  PICOHLO_RETURN_IF_ERROR(lowering.status());
  if (layer.kind == LayerKind::kDepthwise) {
    run = PICOHLO_FOR_ISA(isa, RunSlidingDepthwiseBand);
    return LowerSlidingDepthwise(lowering, c, weights, *layer.last);
  }
  if (layer.kind == LayerKind::kDirect) {
    run = reinterpret_cast<BandKernel>(kGemmBandKernel.find(isa, 0));
    return LowerGemm(lowering, c, weights, *layer.last);
  }
  const auto* table = static_cast<const WinogradTable*>(lowering.RequireFamily("winograd"));
  if (table == nullptr) return lowering.status();
  run = reinterpret_cast<BandKernel>(table->band_kernel->find(isa, 0));
  return table->lower(lowering, c, weights, *layer.last);
}

// Fills in all but the layers and the addresses, and gives the multiply-adds.
int64_t SplitWork(const Lowering& lowering, const ChainPlan& plan, LayerChain& chain) {
  // Where two tasks meet, both make the lines that the windows share.
  constexpr int64_t kFewestLinesPerTask = 4;
  const int64_t work = plan.multiply_adds();
  const PlannedLayer& last = plan.layers.back();
  chain.images = static_cast<ptrdiff_t>(last.op->dims()[0]);
  chain.band_lines = static_cast<ptrdiff_t>(plan.band_lines);
  chain.tasks = static_cast<int>(std::min<int64_t>(
      lowering.TaskCount(work), chain.images * CeilDiv(last.lines, kFewestLinesPerTask)));
  return work;
}

Status LowerChain(Lowering& lowering, const Instruction& first, const Instruction& last) {
  ChainPlan* plan = lowering.temp().New<ChainPlan>();
  if (plan == nullptr) return lowering.status();
  PICOHLO_RETURN_IF_ERROR(PlanClaimedChain(lowering, first, last, *plan));
  const int count = plan->layers.size();
  auto* layers = lowering.persistent().NewArray<ChainLayer>(count);
  if (layers == nullptr) return lowering.status();
  LayerChain chain = {{layers, count}};
  const int64_t work = SplitWork(lowering, *plan, chain);
  const List<NeededPrefix> needed = lowering.NeededOf(&last);

  LayerLowering inner(lowering, chain.tasks);
  int registers = 0;
  for (int i = 0; i < count; ++i) {
    const PlannedLayer& planned = plan->layers[i];
    ChainLayer& layer = layers[i];
    layer.window = planned.window;
    layer.lines = static_cast<ptrdiff_t>(planned.lines);
    layer.line_elements = static_cast<ptrdiff_t>(planned.pixels * planned.channels);
    LayerLowering::HeldImage held;
    if (ActivationOps ops; i < count - 1 && MatchActivation(lowering, planned.last, ops)) {
      layer.activation = LowerActivation(lowering, ops);
      registers = std::max(registers, layer.activation.registers);
      layer.held_elements = static_cast<ptrdiff_t>(
          RoundUp(planned.held_lines * layer.line_elements, kPanelBytes / sizeof(float)));
      held = {planned.last, inner.NewScratch(layer.held_elements * int64_t{sizeof(float)}),
              planned.order()};
      inner.BindOutput(layer.held, held.first);
    }
    inner.StartLayer(i == 0 ? nullptr : planned.op->operand(0), held);
    PICOHLO_RETURN_IF_ERROR(LowerLayer(inner, planned, layer.run));
    layer.params = inner.layer_params();
  }
  chain.register_bytes_per_task = registers * Activation::kRegisterBytes;
  const Region scratch = registers > 0 ? inner.NewScratch(chain.register_bytes_per_task) : Region();

  auto* params = lowering.AddStep<LayerChain, RunLayerChain>(first, "chain of layers", 2 * work);
  if (params == nullptr) return lowering.status();
  *params = chain;
  inner.BindAll();
  if (registers > 0) lowering.BindOutput(params->registers, scratch);
  const PlannedLayer& end = plan->layers.back();
  BindPrefix(lowering, FindPrefix(needed, end.op->dims(), end.order()[0]), params->needed_images);
  BindPrefix(lowering, FindPrefix(needed, end.op->dims(), end.order()[1]), params->needed_lines);
  return lowering.status();
}

const Instruction* ClaimDepthwise(Lowering& lowering, const Instruction& op) {
  Contraction c;
  return Describe(op, lowering.target(), c) && c.depthwise &&
                 IsSlidingDepthwise(lowering, c, Weights(lowering, c))
             ? ClaimEpilogue(lowering, c)
             : nullptr;
}

Status LowerDepthwise(Lowering& lowering, const Instruction& op, const Instruction& last) {
  Contraction c;
  Describe(op, lowering.target(), c);
  return LowerSlidingDepthwise(lowering, c, Weights(lowering, c), last);
}

const Instruction* ClaimPool(Lowering& lowering, const Instruction& op) {
  PoolMatch match;
  return MatchPool(lowering, op, match) ? &op : nullptr;
}

Status LowerLonePool(Lowering& lowering, const Instruction& op, const Instruction& /*last*/) {
  return LowerPool(lowering, op);
}

constexpr LoweringRule kRules[] = {
    {Opcode::kConvolution, LowerChain, ClaimChain},
    {Opcode::kConvolution, LowerDepthwise, ClaimDepthwise},
    {Opcode::kReduceWindow, LowerLonePool, ClaimPool},
    {Opcode::kSelectAndScatter, LowerLonePool, ClaimPool},
};

}  // namespace

constinit const KernelFamily kImageKernels = {kRules, "image"};

}  // namespace picohlo
