// Arrays whose shapes come at run time. Only RankDispatch computes with them.
#include <algorithm>

#include "hlo/types/broadcast.h"
#include "interp/kernels/unranked/dispatch.h"
#include "interp/lower/built_in.h"
#include "interp/lower/tile/select.h"

namespace picohlo {
namespace {

// The registers of a tile of this many bytes are those that a static loop would have.
constexpr int64_t kTileBytes = 2048;

bool IsClass(const Instruction* operand) { return !operand->shape().is_scalar(); }

bool HasSignature(const Computation& body, const Instruction& dispatch) {
  if (body.instruction_count() > kMaxDispatchInstructions || !Fuser::IsElementwiseOnly(body) ||
      body.parameter_count() != dispatch.operand_count() || !body.root()->Is(Opcode::kTuple) ||
      body.root()->operand_count() != dispatch.shape().tuple_size()) {
    return false;
  }
  for (int i = 0; i < body.parameter_count(); ++i) {
    if (body.parameter(i)->type() != dispatch.operand(i)->type()) return false;
  }
  for (int i = 0; i < body.root()->operand_count(); ++i) {
    if (body.root()->operand(i)->type() != dispatch.shape().element(i).type()) return false;
  }
  return true;
}

// A model may have written the call itself.
Status Check(Lowering& lowering, const Instruction& dispatch, int class_count) {
  const int cases = dispatch.callees().size();
  bool is_valid = class_count >= 1 && class_count <= kMaxDispatchClasses &&
                  dispatch.shape().tuple_size() > 0 &&
                  (class_count == 1 ? cases == 1 : cases > class_count + 1);
  for (const Computation* body : dispatch.callees()) is_valid &= HasSignature(*body, dispatch);
  if (!is_valid)
    return InvalidArgument(lowering, dispatch, " is not a well-formed ", kRankDispatch);
  if (lowering.options().max_elements > 0) return OkStatus();
  return InvalidArgument(lowering, dispatch, ": unranked arrays need the option max_elements");
}

void BindOperand(Lowering& lowering, ShapedOperand& operand, const View& view, Shape shape) {
  operand.width = ByteWidth(shape.type());
  lowering.Bind(operand.data, view.region());
  const LateShape* late = view.array->late_shape;
  if (late == nullptr) {
    operand.static_dims = lowering.image().Copy(shape.dims());
  } else if (late->stored_dims.buffer == nullptr) {
    operand.input = late->inputs[0];
  } else {
    lowering.Bind(operand.stored_dims, late->stored_dims);
  }
}

// Stands for operand or result `number` in a case's slots.
View StandIn(Lowering& lowering, ElementType type, int64_t count, int number) {
  Array* array = lowering.fuser().NewArray(type, count);
  const Address address = {RankDispatch::kOperandSpace, number};
  array->region = {lowering.NewBufferAt(Buffer::Home::kReadOnly, address, 0, 1)};
  return lowering.fuser().Whole(array);
}

// `operands` has the views of the scalars.
void AssembleCase(Lowering& lowering, const Instruction& dispatch, int index, int class_count,
                  List<View> operands, Loop& loop) {
  const Computation& body = *dispatch.callee(index);
  int width = 1;
  for (const Instruction* op : body.instructions()) {
    width = std::max(width, ByteWidth(ComputeType(op->type())));
  }
  const int64_t count = kTileBytes / width;
  Vector<View> views(lowering.temp());
  int number = 0;
  for (int i = 0; i < operands.size(); ++i) {
    const Instruction* operand = dispatch.operand(i);
    View view = operands[i];
    if (IsClass(operand)) {
      const bool is_array = index >= class_count || index == number;
      view = StandIn(lowering, operand->type(), is_array ? count : 1, number++);
    }
    views.push_back(view.count() == 1 ? lowering.fuser().Repeat(view, count) : view);
  }
  for (const Shape result : dispatch.shape().elements()) {
    views.push_back(StandIn(lowering, result.type(), count, number++));
  }
  if (!lowering.ok()) return;
  lowering.fuser().Assemble(body, views.list().first(operands.size()),
                            views.list().from(operands.size()), loop);
}

void DefineResults(Lowering& lowering, const Instruction& dispatch, List<View> operands,
                   RankDispatch& step) {
  LateShape late = {Vector<int>(lowering.temp())};
  static_assert(sizeof(DimVector) == 8 * (kMaxRank + 2), "every target needs as much");
  late.stored_dims = lowering.NewScratch(sizeof(DimVector));
  lowering.Bind(step.dims, late.stored_dims);
  for (int i = 0; i < operands.size(); ++i) {
    const LateShape* source = operands[i].array->late_shape;
    // Shapes that do not broadcast are the run's to refuse.
    BroadcastWith(late.static_part,
                  source ? source->static_part.list() : dispatch.operand(i)->dims());
    for (const int input : source != nullptr ? source->inputs.list() : List<int>()) {
      if (!late.inputs.list().Contains(input)) late.inputs.push_back(input);
    }
  }

  const List<Shape> shapes = dispatch.shape().elements();
  ShapedResult* results = lowering.image().NewList(step.results, shapes.size());
  for (int i = 0; i < shapes.size() && lowering.ok(); ++i) {
    View view = lowering.Nothing();
    if (shapes[i].is_static()) {
      view = lowering.NewStored(shapes[i]);
    } else {
      view = {lowering.fuser().NewStoredArray(shapes[i].type(), step.max_elements)};
      late.producer = &results[i];
      view.array->late_shape = lowering.temp().New<LateShape>(late);
    }
    results[i].shape = lowering.image().CopyShape(shapes[i]);
    lowering.Bind(results[i].data, view.region());
    lowering.Define(dispatch, i, view);
  }
}

void LowerRankDispatch(Lowering& lowering, const Instruction& dispatch) {
  const auto class_count = static_cast<int>(
      std::count_if(dispatch.operands().begin(), dispatch.operands().end(), IsClass));
  lowering.Update(Check(lowering, dispatch, class_count));
  Vector<View> operands(lowering.temp());
  for (const Instruction* operand : dispatch.operands()) {
    const View view = lowering.ViewOf(operand);
    operands.push_back(view.array->late_shape ? view : lowering.fuser().Contiguous(view));
  }
  auto* step = lowering.AddStep(kRankDispatchKernel, "rank-dispatch");
  if (step == nullptr) return;
  ImageWriter& image = lowering.image();
  ShapedOperand* classes = image.NewList(step->classes, class_count);
  TileOp* fills = image.NewList(step->fills, class_count);
  Loop* cases = image.NewList(step->cases, dispatch.callees().size());
  if (!lowering.ok()) return;

  step->max_elements = lowering.options().max_elements;
  for (int i = 0; i < operands.size(); ++i) {
    if (!IsClass(dispatch.operand(i))) continue;
    BindOperand(lowering, *classes, operands[i], dispatch.operand(i)->shape());
    *fills++ = SelectCopy(classes++->width).Import(image);
  }
  for (int i = 0; i < step->cases.size() && lowering.ok(); ++i) {
    AssembleCase(lowering, dispatch, i, class_count, operands, cases[i]);
    step->staging_offset = std::max(step->staging_offset, cases[i].bytes_per_task);
  }
  DefineResults(lowering, dispatch, operands, *step);

  const int64_t ops = std::max(cases[0].ops.size(), 1);
  step->max_tasks = lowering.TaskCount(step->max_elements * ops);
  step->elements_per_task = std::max<int64_t>(Schedule::kMinWorkPerTask / ops, 1);
  step->staging_bytes = kTileBytes;
  step->bytes_per_task = step->staging_offset + class_count * kTileBytes;
  lowering.Bind(step->scratch, lowering.NewScratch(step->max_tasks * step->bytes_per_task));
}

View UnboundedInput(Lowering& lowering, ElementType type, int input, Address address) {
  Array* array = lowering.fuser().NewArray(type, 1);
  array->region = {lowering.NewBufferAt(Buffer::Home::kReadOnly, address, 0, 1)};
  array->late_shape = lowering.temp().New<LateShape>(LateShape{Vector<int>(lowering.temp())});
  if (array->late_shape != nullptr) array->late_shape->inputs.push_back(input);
  return {array};
}

void WriteUnboundedOutput(Lowering& lowering, View value, int output, Address address,
                          ArrayInfo& info) {
  if (!lowering.ok()) return;
  LateShape& late = *value.array->late_shape;
  info.broadcast_inputs = lowering.temp().Copy(late.inputs.list());
  info.broadcast_dims = lowering.temp().Copy(late.static_part.list());
  if (late.producer != nullptr && late.producer->output < 0) {
    // It is computed straight into the caller's memory.
    late.producer->output = output;
    value.array->region.buffer->home = Buffer::Home::kOutput;
    value.array->region.buffer->address = address;
  } else if (auto* copy = lowering.AddStep(kCopyShapedKernel, "copy")) {
    BindOperand(lowering, copy->from, value, info.shape);
    copy->to = {address, lowering.image().CopyShape(info.shape), output};
  }
}

constexpr UnrankedTable kTable = {LowerRankDispatch, UnboundedInput, WriteUnboundedOutput};

}  // namespace

constinit const KernelFamily kUnrankedKernels = {kUnrankedFamily, {}, &kTable};

}  // namespace picohlo
