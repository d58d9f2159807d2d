// The family for quantised networks. A rule takes the whole chain of layers that starts at its op.
#include "interp/lower/narrow/tied_embedding.h"
#include "interp/lower/quantized/grouped.h"
#include "interp/lower/quantized/memory_plan.h"
#include "interp/lower/quantized/pack.h"
#include "passes/raising/quantized.h"

namespace picohlo::quantized {
namespace {

using Kind = LayerPlan::Kind;

bool HasVectors(Target target) { return target.isa() != Isa::kPortable; }

bool Takes(Lowering& lowering, const Instruction& op) {
  LayerPlan plan;
  if (!Describe(lowering, op, plan)) return false;
  // With fewer channels than a vector has, the fused loop pools faster.
  constexpr int kVectorBytes = 16;
  return plan.kind != Kind::kMaxPool || !HasVectors(lowering.target()) ||
         plan.layer.geometry.input.channels >= kVectorBytes;
}

// Describes the layer that alone reads the result of `last`, if it can be lowered now.
bool FindNext(Lowering& lowering, const LayerPlan& last, LayerPlan& next) {
  const Instruction* user = last.op->sole_user();
  if (user == nullptr || !Takes(lowering, *user) || !Describe(lowering, *user, next)) return false;
  if (next.kind == Kind::kAdd && user->operand(1) == last.op) next.layer.is_input_second = 1;
  for (const Instruction* operand : user->operands()) {
    if (operand != last.op && !lowering.IsLowered(operand)) return false;
  }
  return next.input() == last.op && next.images == last.images &&
         next.layer.geometry.input == last.layer.geometry.output;
}

struct StepRegions {
  Region input;
  Region moved_input;
  Region scratch;
  Region held;
  Region output;
};

class ChainLowering {
 public:
  explicit ChainLowering(Lowering& lowering)
      : lowering_(lowering), layers_(lowering.temp()), operands_(lowering.temp()) {}

  Status Lower(const Instruction& first) {
    LayerPlan plan;
    Describe(lowering_, first, plan);
    // Threads share out whole layers instead.
    const int most = lowering_.options().threads == 1 ? kMaxChainLayers : 1;
    do {
      PICOHLO_ASSIGN_OR_RETURN(const Region operand, Pack(lowering_, plan));
      layers_.push_back(plan);
      operands_.push_back(operand);
      PICOHLO_RETURN_IF_ERROR(lowering_.status());
    } while (layers_.size() < most && FindNext(lowering_, layers_.back(), plan));

    const Instruction* source = layers_[0].input();
    const Instruction* last = layers_.back().op;
    const Region input = lowering_.ReadDense(source);
    const Region output = lowering_.NewResult(last);
    PICOHLO_RETURN_IF_ERROR(lowering_.status());
    const bool frees_input =
        input.buffer->home == Buffer::Home::kWorkspace && source->sole_user() != nullptr;
    const ChainEnds ends = {frees_input ? layers_[0].input_bytes() : 0,
                            last->is_root() ? 0 : layers_.back().output_bytes()};
    if (ChainPlan chain; PlanChain(layers_, ends, lowering_.target().pointer_bytes == 8, chain)) {
      AddSharingSteps(chain, input, output);
    } else {
      AddPlainSteps(input, output);
    }
    for (const LayerPlan& layer : layers_) lowering_.MarkLowered(layer.op);
    return lowering_.status();
  }

 private:
  void AddPlainSteps(Region input, Region output) {
    for (int i = 0; i < layers_.size(); ++i) {
      const Region result =
          i + 1 < layers_.size() ? lowering_.NewScratch(layers_[i].output_bytes()) : output;
      AddStep(i, i + 1, {.input = input, .output = result});
      input = result;
    }
  }

  void AddSharingSteps(const ChainPlan& chain, Region input, Region output) {
    const Region shared = lowering_.NewScratch(chain.shared_bytes);
    const auto at = [&](int64_t offset, Region outside) {
      return offset != StepPlan::kOutside ? Region{shared.buffer, offset} : outside;
    };
    for (const StepPlan& step : chain.steps) {
      AddStep(step.first, step.end,
              {at(step.input, input), at(step.moved_input, {}), shared, at(step.held, {}),
               at(step.output, output)});
    }
  }

  void SetTasks(const LayerPlan& plan, Layers& step) const {
    step.tasks = lowering_.TaskCount(plan.multiply_adds / (plan.kind == Kind::kDense ? 2 : 1));
    // Each task would read all the weights for a few pixels.
    constexpr int kColumnsOfTask = 32;
    const bool has_few_pixels = plan.pixels() < int64_t{2} * step.tasks * plan.layer.block_pixels;
    if (plan.kind == Kind::kDense && has_few_pixels &&
        plan.layer.padded_columns >= step.tasks * kColumnsOfTask) {
      step.task_columns = kColumnsOfTask;
    }
  }

  void AddStep(int first, int end, StepRegions regions) {
    const LayerPlan& head = layers_[first];
    const bool is_alone = end - first == 1;
    int64_t multiply_adds = 0;
    for (int i = first; i < end; ++i) multiply_adds += layers_[i].multiply_adds;
    Layers* step =
        lowering_.AddStep(kQuantizedLayersKernel, *head.op,
                          is_alone ? head.name : "quantized layer group", 2 * multiply_adds);
    Layer* list = step != nullptr ? lowering_.image().NewList(step->list, end - first) : nullptr;
    if (list == nullptr) return;
    step->images = head.images;
    if (regions.scratch.buffer == nullptr) {
      SetTasks(head, *step);
      step->scratch_bytes_per_task =
          RoundUp(head.scratch_bytes, step->tasks > 1 ? kDataAlignment : 8);
      if (head.scratch_bytes > 0)
        regions.scratch = lowering_.NewScratch(step->tasks * int64_t{step->scratch_bytes_per_task});
    }
    if (regions.scratch.buffer != nullptr) lowering_.Bind(step->scratch, regions.scratch);
    if (regions.moved_input.buffer != nullptr)
      lowering_.Bind(step->moved_input, regions.moved_input);
    lowering_.Bind(step->input, regions.input);
    lowering_.CountBytes(head.input_bytes() + layers_[end - 1].output_bytes());
    for (int i = first; i < end; ++i) {
      Layer& layer = list[i - first] = layers_[i].layer;
      if (is_alone) layer.band_lines = layer.geometry.output.lines;
      lowering_.BindInput(layer.operand, operands_[i]);
      lowering_.Bind(layer.output, i + 1 < end ? regions.held : regions.output);
      if (i + 1 < end) regions.held.byte_offset += HeldBytes(layers_[i + 1].layer);
    }
    AllowOverwrite(first, end, regions);
  }

  // An elementwise layer reads each element before it writes that one, and never again.
  void AllowOverwrite(int first, int end, const StepRegions& regions) {
    const Kind kind = layers_[end - 1].kind;
    if ((kind != Kind::kAdd && kind != Kind::kLookup) ||
        regions.output.buffer == regions.scratch.buffer) {
      return;
    }
    const Region other = operands_[end - 1];
    int readers = regions.input.buffer == other.buffer ? 1 : 0;
    for (int i = first; i < end; ++i) readers += operands_[i].buffer == other.buffer ? 1 : 0;
    if (kind == Kind::kAdd && readers == 1) lowering_.AllowOverwrite(regions.output, other);
    if (end - first == 1 && readers == 1 && regions.input.buffer != regions.scratch.buffer) {
      lowering_.AllowOverwrite(regions.output, regions.input);
    }
  }

  Lowering& lowering_;
  Vector<LayerPlan> layers_;
  Vector<Region> operands_;
};

Status LowerChain(Lowering& lowering, const Instruction& op) {
  return ChainLowering(lowering).Lower(op);
}

StatusOr<bool> Raise(Module& module, const LowerOptions& options, Target target) {
  const Tile tile = BestTile(target);
  return RaiseQuantizedWith(module, {.knows_weights = !options.weights_in_place,
                                     .has_vectors = HasVectors(target),
                                     .prefers_gemm = tile == Tile::kAvx2 || tile == Tile::kNeon});
}

constexpr LoweringRule kRules[] = {
    {Opcode::kGroupedDot, LowerGroupedDot},
    {Opcode::kGather, LowerTiedEmbedding, TakesTiedEmbedding},
    {Opcode::kQuantizedConvolution, LowerChain, Takes},
    {Opcode::kQuantizedAdd, LowerChain, Takes},
    {Opcode::kLookup, LowerChain, Takes},
    {Opcode::kReduce, LowerChain, Takes},
    {Opcode::kReduceWindow, LowerChain, Takes},
};

}  // namespace
}  // namespace picohlo::quantized

namespace picohlo {

constinit const KernelFamily kQuantizedKernels = {kQuantizedFamily, quantized::kRules, nullptr,
                                                  quantized::Raise, RaiseOrder::kQuantized};

}  // namespace picohlo
