#include "interp/lower/image/layer_group.h"

#include <algorithm>

#include "interp/lower/contraction/operands.h"
#include "interp/lower/contraction/rules.h"
#include "interp/lower/image/band_plan.h"
#include "interp/lower/image/layers.h"

namespace picohlo {
namespace {

// Has the layer's own rule describe it, and gives the kernel that makes a band of it. That is null
// after an error.
const Kernel* DescribeLayer(Lowering& lowering, const PlannedLayer& planned, GroupedLayer& layer) {
  Schedule& schedule = lowering;
  if (planned.kind == LayerKind::kPool) {
    schedule.Update(LowerPool(lowering, *planned.op, &layer));
    return &kPoolBandKernel;
  }
  Contraction c;
  Describe(lowering, *planned.op, c);
  c.layer = &layer;
  const Weights weights(lowering, c);
  // After an error no weights are known.
  if (!lowering.ok()) return nullptr;
  if (planned.kind == LayerKind::kDepthwise) {
    schedule.Update(LowerSlidingDepthwise(lowering, c, weights));
    return &kSlidingDepthwiseBandKernel;
  }
  if (planned.kind == LayerKind::kDirect) {
    schedule.Update(LowerGemm(lowering, c, weights));
    return &kGemmBandKernel;
  }
  const auto* table = lowering.RequireFamily(kWinogradFamily);
  if (table == nullptr) return nullptr;
  schedule.Update(table->lower(lowering, c, weights));
  return table->band_kernel;
}

// To the next layer's rule, the image lies whole and dense at `held`. The kernel shifts its offsets
// to the lines that are there.
void DefineHeld(Lowering& lowering, const PlannedLayer& layer, Region held) {
  const Instruction& image = layer.activation != nullptr ? *layer.activation : *layer.op;
  const DimVector dense = RowMajorStrides(Pick(image.dims(), layer.order()));
  Layout layout = {lowering.fuser().NewArray(image.type(), image.shape().element_count()), 0,
                   dense};
  for (int i = 0; i < dense.size(); ++i) layout.strides[layer.order()[i]] = dense[i];
  layout.array->region = held;
  lowering.Define(image, 0, lowering.ViewOf(layout, image.dims()));
  lowering.MarkLowered(&image);
}

// The latest step runs it, on a tile of the layer's lines at a time.
void AssembleActivation(Lowering& lowering, const PlannedLayer& layer, Loop& loop) {
  constexpr int64_t kTileElements = 512;
  Fuser& fuser = lowering.fuser();
  Array* lines = fuser.NewArray(ElementType::kF32, kTileElements);
  lines->region = {lowering.NewBufferAt(Buffer::Home::kReadOnly, Address(), 0, 1)};
  const View tile = fuser.Whole(lines);
  Vector<View> arguments(lowering.temp());
  for (const Instruction* operand : layer.activation->operands()) {
    if (operand == layer.op) {
      arguments.push_back(tile);
      continue;
    }
    // It is a constant, so this adds no step.
    const View number = {lowering.ViewOf(operand).array};
    fuser.Settle(number);
    arguments.push_back(fuser.Repeat(number, kTileElements));
  }
  if (lowering.ok()) fuser.Assemble(*layer.activation->callee(), arguments, {tile}, loop);
}

int TaskCount(const Lowering& lowering, const BandPlan& plan) {
  // Where two tasks meet, both make the lines that the windows share.
  constexpr int64_t kFewestLinesPerTask = 4;
  const PlannedLayer& last = plan.layers.back();
  return static_cast<int>(
      std::min<int64_t>(lowering.TaskCount(plan.multiply_adds()),
                        last.op->dims()[0] * CeilDiv(last.lines, kFewestLinesPerTask)));
}

// Fills in all of `layers` but their activations.
void DescribeLayers(Lowering& lowering, const BandPlan& plan, int tasks, Layer* layers,
                    Vector<GroupedLayer::Operand>& operands) {
  for (const PlannedLayer& planned : plan.layers) {
    Layer& layer = *layers++;
    layer.window = planned.window;
    layer.lines = planned.lines;
    layer.line_elements = planned.pixels * planned.channels;
    GroupedLayer described = {.tasks = tasks, .operands = &operands};
    if (&planned != &plan.layers.back()) {
      layer.held_elements =
          RoundUp(planned.held_lines * layer.line_elements, kPanelBytes / sizeof(float));
      described.result = lowering.NewScratch(int64_t{sizeof(float)} * tasks * layer.held_elements);
      operands.push_back({&layer.held, described.result, true});
      DefineHeld(lowering, planned, described.result);
    }
    const Kernel* kernel = DescribeLayer(lowering, planned, described);
    if (!lowering.ok()) return;
    layer.run = lowering.image().Import<BandKernel>(*kernel);
    layer.parameters = described.parameters;
    lowering.MarkLowered(planned.op);
  }
}

void AddGroupStep(Lowering& lowering, const BandPlan& plan) {
  const PlannedLayer& last = plan.layers.back();
  const Dims dims = last.op->dims();
  const List<NeededPrefix> needed = NeededOf(lowering, last.op);
  LayerGroup group = {
      .images = dims[0], .band_lines = plan.band_lines, .tasks = TaskCount(lowering, plan)};
  Layer* layers = lowering.image().NewList(group.layers, plan.layers.size());
  if (layers == nullptr) return;
  Vector<GroupedLayer::Operand> operands(lowering.temp());
  DescribeLayers(lowering, plan, group.tasks, layers, operands);

  LayerGroup* params = lowering.AddStep(kLayerGroupKernel, *ContractionOf(*plan.layers[0].op),
                                        "layer group", 2 * plan.multiply_adds());
  if (params == nullptr) return;
  *params = group;
  for (const auto [address, region, is_output] : operands) {
    is_output ? lowering.BindOutput(*address, region) : lowering.BindInput(*address, region);
  }
  lowering.BindPrefix(FindPrefix(needed, dims, last.order()[0]), params->needed_images);
  lowering.BindPrefix(FindPrefix(needed, dims, last.order()[1]), params->needed_lines);
  for (int i = 0; i < plan.layers.size(); ++i) {
    if (plan.layers[i].activation == nullptr) continue;
    Loop* loop = lowering.image().New(layers[i].activation);
    if (loop == nullptr) return;
    AssembleActivation(lowering, plan.layers[i], *loop);
    params->bytes_per_task = std::max(params->bytes_per_task, loop->bytes_per_task);
  }
  if (params->bytes_per_task == 0) return;
  lowering.BindOutput(params->scratch,
                      lowering.NewScratch(int64_t{group.tasks} * params->bytes_per_task));
}

}  // namespace

void LowerLayers(Lowering& lowering, const Instruction& first) {
  TempArena temp(lowering.temp());
  BandPlan* plan = temp.New<BandPlan>();
  if (plan == nullptr || !PlanBands(lowering, first, *plan)) return;
  lowering.NoteUse(FamilyId::kImage);
  lowering.set_source(&first);
  AddGroupStep(lowering, *plan);
}

}  // namespace picohlo
