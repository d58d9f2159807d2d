#include "hlo/base/vector.h"
#include "hlo/dynamic/size_calls.h"
#include "interp/kernels/dynamic/kernels.h"
#include "interp/lower/built_in.h"
#include "interp/lower/dynamic/demand.h"

namespace picohlo {
namespace {

constexpr Shape kSizeShape = Shape::Scalar(ElementType::kS32);

// A model may have written the call itself.
Status Malformed(Lowering& lowering, const Instruction& op) {
  return InvalidArgument(lowering, op, " is not a well-formed ", op.Get(attr::kCustomCallTarget));
}

int ArrayCount(Shape shape) {
  int count = 0;
  shape.ForEachLeaf([&](Shape leaf) { count += leaf.is_array() ? 1 : 0; });
  return count;
}

// The positions of `op` among the arrays of `value`, which start at `next`.
void FindOutputs(const Instruction* value, const Instruction& op, int& next, Vector<int>& found) {
  if (value == &op) found.push_back(next);
  if (!value->Is(Opcode::kTuple)) {
    next += ArrayCount(value->shape());
    return;
  }
  for (const Instruction* element : value->operands()) FindOutputs(element, op, next, found);
}

// The only instruction that takes this element of a tuple, or null.
const Instruction* SoleElement(const Instruction& tuple, int index) {
  const Instruction* found = nullptr;
  for (const Use* use : tuple.uses()) {
    if (!use->user()->Is(Opcode::kGetTupleElement)) return nullptr;
    if (use->user()->Get(attr::kIndex) != index) continue;
    if (found != nullptr) return nullptr;
    found = use->user();
  }
  return tuple.is_root() ? nullptr : found;
}

bool IsPaddingNeeded(Lowering& lowering, const Instruction& pad_to_static, Shape shape) {
  const Instruction* padded = SoleElement(pad_to_static, 0);
  for (int d = 0; d < shape.rank(); ++d) {
    if (!shape.is_dynamic_dim(d)) continue;
    const Instruction* size = SoleElement(pad_to_static, 1 + d);
    if (padded == nullptr || size == nullptr || IsNeededPast(lowering, padded, d, size))
      return true;
  }
  return false;
}

// The regions are the operand, the result, and the sizes.
Status AddResize(Lowering& lowering, const Instruction& op, std::string_view name,
                 const StepKernel<ResizeParams>& kernel, Shape shape, List<Region> regions,
                 List<int> arguments) {
  ResizeParams* params = lowering.AddStep(kernel, op, name);
  if (params == nullptr) return lowering.status();
  params->shape = lowering.image().CopyShape(shape);
  params->clears_padding = IsPaddingNeeded(lowering, op, shape);
  params->arguments = lowering.image().Copy(arguments);
  lowering.BindInput(params->from, regions[0]);
  lowering.BindOutput(params->to, regions[1]);
  Address* sizes = lowering.image().NewList(params->sizes, shape.rank());
  for (int d = 0; d < params->sizes.size(); ++d) lowering.BindOutput(sizes[d], regions[2 + d]);
  return lowering.status();
}

Status LowerPadToStatic(Lowering& lowering, const Instruction& op) {
  if (op.operand_count() != 1 || op.shape().tuple_size() != 1 + op.operand(0)->rank()) {
    return Malformed(lowering, op);
  }
  const Instruction* x = op.operand(0);
  for (int i = 0; i <= x->rank(); ++i) {
    const Shape expected = i == 0 ? x->shape().WithDynamicDims(0) : kSizeShape;
    if (op.shape().element(i) != expected) return Malformed(lowering, op);
  }
  if (!x->Is(Opcode::kParameter) || x->shape().dynamic_dims() == 0) {
    return Unimplemented(lowering, op, ": ", *x, " is not a dynamic array parameter of the entry");
  }
  int input = 0;
  for (int i = 0; i < x->Get(attr::kParameterNumber); ++i) {
    input += ArrayCount(x->parent()->parameter(i)->shape());
  }
  InlineVector<Region, kMaxRank + 2> regions = {lowering.ReadDense(x)};
  for (int i = 0; i <= x->rank(); ++i) regions.push_back(lowering.NewResult(&op, i));
  return AddResize(lowering, op, "pad-to-static", kPadToStaticKernel, x->shape(), regions, {input});
}

Status LowerSliceToDynamic(Lowering& lowering, const Instruction& op) {
  if (op.operand_count() != 1 + op.rank() || op.shape().dynamic_dims() == 0) {
    return Malformed(lowering, op);
  }
  for (int i = 0; i <= op.rank(); ++i) {
    const Shape expected = i == 0 ? op.shape().WithDynamicDims(0) : kSizeShape;
    if (op.operand(i)->shape() != expected) return Malformed(lowering, op);
  }
  Vector<int> outputs(lowering.temp());
  int next = 0;
  FindOutputs(op.parent()->root(), op, next, outputs);
  InlineVector<Region, kMaxRank + 2> regions;
  for (const Instruction* operand : op.operands()) regions.push_back(lowering.ReadDense(operand));
  regions.insert(1, lowering.NewResult(&op));
  return AddResize(lowering, op, "slice-to-dynamic", kSliceToDynamicKernel, op.shape(), regions,
                   outputs);
}

Status LowerAssertSizes(Lowering& lowering, const Instruction& op) {
  if (!IsWellFormedAssertion(op)) return Malformed(lowering, op);
  Vector<Region> regions(lowering.temp());
  for (const Instruction* operand : op.operands()) regions.push_back(lowering.ReadDense(operand));
  AssertParams* params = lowering.AddStep(kAssertSizesKernel, op, "assert-sizes");
  if (params == nullptr) return lowering.status();
  params->message = lowering.image().CopyText(MessageOfAssertion(op));
  Address* operands = lowering.image().NewList(params->operands, regions.size());
  for (int i = 0; i < params->operands.size(); ++i) lowering.BindInput(operands[i], regions[i]);
  return lowering.status();
}

bool TakesCall(Lowering& /*lowering*/, const Instruction& op) { return IsSizeCall(op); }

Status LowerCall(Lowering& lowering, const Instruction& op) {
  if (IsCallTo(&op, kPadToStatic)) return LowerPadToStatic(lowering, op);
  if (IsCallTo(&op, kSliceToDynamic)) return LowerSliceToDynamic(lowering, op);
  return LowerAssertSizes(lowering, op);
}

constexpr LoweringRule kRules[] = {{Opcode::kCustomCall, LowerCall, TakesCall}};
constexpr DemandTable kTable = {FindDemands, WhereTrue, EndsWithin, TryMaskInPlace};

}  // namespace

constinit const KernelFamily kDynamicKernels = {kDynamicFamily, kRules, &kTable};

}  // namespace picohlo
