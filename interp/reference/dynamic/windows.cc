// Sliding windows at actual sizes. A Dynamic* custom call is a static op whose padding follows
// them.
#include <algorithm>

#include "hlo/shapes/shape_inference.h"
#include "interp/reference/dynamic/sizing.h"

namespace picohlo::reference {
namespace {

constexpr std::string_view kForward = "DynamicConvolutionForward";
constexpr std::string_view kInputGrad = "DynamicConvolutionInputGrad";
constexpr std::string_view kKernelGrad = "DynamicConvolutionKernelGrad";
constexpr std::string_view kReduceWindow = "DynamicReduceWindowSamePadding";
constexpr std::string_view kSelectAndScatter = "DynamicSelectAndScatterSamePadding";

int64_t Dilated(int64_t size, int64_t dilation) {
  return size == 0 ? 0 : (size - 1) * dilation + 1;
}

// The padding that SAME puts ahead of `size` elements.
int64_t SameLowPadding(int64_t size, int64_t reach, int64_t stride) {
  return std::max<int64_t>((CeilDiv(size, stride) - 1) * stride + reach - size, 0) / 2;
}

// The number of places that a window takes. With `same`, it pads the window to suit.
Size Slide(Size x, WindowDim& w, bool same) {
  const int64_t size = Dilated(x.value, w.base_dilation);
  const int64_t reach = Dilated(w.size, w.window_dilation);
  if (same && x.dynamic) {
    w.pad_low = SameLowPadding(size, reach, w.stride);
    return {CeilDiv(size, w.stride), true};
  }
  const int64_t slack = w.pad_low + size + w.pad_high - reach;
  return {slack < 0 ? 0 : slack / w.stride + 1, x.dynamic};
}

// The verifier does not look into custom calls, so this checks the op that one stands for.
Status CheckAsStaticOp(const Sizing& s) {
  TempArena temp(s.arena);
  PICOHLO_ASSIGN_OR_RETURN(Module* const module, Module::Create(temp));
  PICOHLO_ASSIGN_OR_RETURN(Computation* const computation, module->AddComputation(""));
  Vector<Instruction*> operands(temp);
  for (int i = s.first_operand; i < s.values.size(); ++i) {
    PICOHLO_ASSIGN_OR_RETURN(
        Instruction* const parameter,
        computation->Add({.opcode = Opcode::kParameter,
                          .shape = s.op.operand(i)->shape(),
                          .attributes = {attr::kParameterNumber(operands.size())}}));
    if (!operands.push_back(parameter)) return temp.status();
  }
  InlineVector<Attribute, OpInfo::kMaxAttributes> attributes;
  for (const Attribute& attribute : s.op.attributes()) {
    if (Info(s.opcode).attributes().Contains(attribute.id)) attributes.push_back(attribute);
  }
  PICOHLO_ASSIGN_OR_RETURN(
      const Instruction* op,
      computation->Add({s.opcode, s.op.shape(), operands, attributes, s.op.callees()}));
  PICOHLO_ASSIGN_OR_RETURN(const Shape shape, InferShape(*op, temp));
  if (!SameBounds(shape, s.op.shape())) {
    return InvalidArgument(temp, "the result is declared as ", s.op.shape(), ", expected ", shape);
  }
  if (s.first_operand == 0) return OkStatus();
  const Shape sizes = s.values[0].shape();
  if (sizes.type() == ElementType::kS32 && sizes.dims() == Dims({shape.rank()})) return OkStatus();
  return InvalidArgument(temp, "operand 0 is ", sizes, ", expected s32[", shape.rank(), "]");
}

void SizePooling(Sizing& s, bool same) {
  if (s.opcode == Opcode::kReduceWindow) s.PairAll(0, s.values.size());
  for (int d = 0; d < s.window.size(); ++d) {
    s.result.push_back(Slide(s.operands[0][d], s.window[d], same));
  }
  if (s.opcode == Opcode::kReduceWindow) return;
  for (int d = 0; d < s.window.size(); ++d) s.Pair(s.result[d], s.operands[1][d]);
  s.result = s.operands[0];
}

// The forward convolution's stride is the base dilation here.
Size InputGradSize(Sizing& s, int64_t dimension, Size gradient, WindowDim& w, bool same) {
  const int64_t bound = s.op.dims()[dimension];
  if (!gradient.dynamic && !s.op.shape().is_dynamic_dim(dimension)) return {bound, false};
  const int64_t size = s.values[0].GetInteger(dimension);
  if (size < 0 || size > bound) {
    s.Fail(StatusCode::kInvalidArgument,
           {"the size ", size, " of dimension ", dimension, " is not in 0..", bound});
    return {0, true};
  }
  const int64_t reach = Dilated(w.size, w.window_dilation);
  if (same) w.pad_low = reach - 1 - SameLowPadding(size, reach, w.base_dilation);
  return {size, true};
}

// The forward convolution's stride is the window dilation here, and its dilation the stride.
Size KernelGradSize(int64_t taps, Size activations, WindowDim& w, bool same) {
  if (same && activations.dynamic) {
    w.pad_low = SameLowPadding(activations.value, Dilated(taps, w.stride), w.window_dilation);
  }
  return {taps, false};
}

void SizeConvolution(Sizing& s, std::string_view target) {
  const ConvDims labels(s.op.Get(attr::kDimLabels));
  const int first = s.first_operand;
  Sizes& input = s.operands[first];
  Sizes& kernel = s.operands[first + 1];
  const int64_t batch_groups = s.op.Get(attr::kBatchGroupCount);
  const int64_t feature_groups = s.op.Get(attr::kFeatureGroupCount);
  if (feature_groups == 1) {
    s.Pair(input[labels.input[1]], kernel[labels.kernel[0]]);
  } else {
    s.RequireBound(first, labels.input[1]);
    s.RequireBound(first + 1, labels.kernel[0]);
  }
  if (batch_groups > 1) s.RequireBound(first, labels.input[0]);
  if (batch_groups * feature_groups > 1) s.RequireBound(first + 1, labels.kernel[1]);

  s.result = input;
  s.result[labels.output[0]] = input[labels.input[0]];
  s.result[labels.output[0]].value /= batch_groups;
  s.result[labels.output[1]] = kernel[labels.kernel[1]];
  const bool same = s.op.Get(attr::kPaddingType) == PaddingType::kSame;
  for (int i = 0; i < s.window.size(); ++i) {
    const int64_t d = labels.output[i + 2];
    const Size x = input[labels.input[i + 2]];
    if (target == kKernelGrad) {
      s.result[d] = KernelGradSize(s.op.dims()[d], x, s.window[i], same);
      continue;
    }
    s.RequireBound(first + 1, labels.kernel[i + 2]);
    s.result[d] = target == kInputGrad ? InputGradSize(s, d, x, s.window[i], same)
                                       : Slide(x, s.window[i], same);
  }
}

}  // namespace

bool IsWindowedCall(const Instruction& op) {
  return List<std::string_view>(
             {kForward, kInputGrad, kKernelGrad, kReduceWindow, kSelectAndScatter})
      .Contains(op.Get(attr::kCustomCallTarget));
}

void SizeWindowed(Sizing& s) {
  const std::string_view target = s.op.Get(attr::kCustomCallTarget);
  if (!target.empty()) {
    s.opcode = Opcode::kConvolution;
    if (target == kReduceWindow) s.opcode = Opcode::kReduceWindow;
    if (target == kSelectAndScatter) s.opcode = Opcode::kSelectAndScatter;
    s.first_operand = target == kInputGrad ? 1 : 0;
    s.status = CheckAsStaticOp(s);
    if (!s.status.ok()) return;
  }
  s.window = s.op.Get(attr::kWindow);
  if (s.opcode == Opcode::kConvolution) {
    SizeConvolution(s, target);
  } else {
    SizePooling(s, !target.empty());
  }
  s.changed = attr::kWindow(s.window);
}

}  // namespace picohlo::reference
