// The ops that make no step.
#include "interp/lower/lowerer.h"

namespace picohlo {
namespace {

void DefineConstant(Lowerer& lowerer, const Instruction& constant, Literal literal, int leaf) {
  const Shape shape = literal.shape();
  for (int i = 0; i < shape.tuple_size(); ++i) {
    DefineConstant(lowerer, constant, literal.elements()[i], leaf + shape.leaf_offset(i));
  }
  if (!shape.is_array() || shape.element_count() == 0) return;
  Array* array = lowerer.fuser().NewArray(shape.type(), shape.element_count());
  array->literal = literal;
  array->constant = constant.shape().is_array() ? &constant : nullptr;
  lowerer.Define(constant, leaf, lowerer.fuser().Whole(array));
}

void DefineIota(Lowerer& lowerer, const Instruction& iota) {
  const int64_t dim = iota.Get(attr::kIotaDimension);
  Layout layout = {lowerer.fuser().NewArray(iota.type(), iota.dims()[dim]), 0,
                   DimVector::Filled(iota.rank(), 0)};
  layout.array->is_iota = true;
  layout.strides[dim] = 1;
  lowerer.Define(iota, 0, lowerer.ViewOf(layout, iota.dims()));
}

// The number of the only device.
void DefineZero(Lowerer& lowerer, const Instruction& id) {
  static constexpr uint64_t kZero = 0;
  Array* array = lowerer.fuser().NewArray(id.type(), 1);
  array->literal = {id.shape(), &kZero};
  lowerer.Define(id, 0, {array});
}

// The instruction's leaves are those of `operand` from `first` on.
void Forward(Lowerer& lowerer, const Instruction& instruction, int first) {
  const Instruction* operand = instruction.operand(0);
  for (int i = 0; i < instruction.shape().leaf_count(); ++i) {
    lowerer.Define(instruction, i, lowerer.ViewOf(operand, first + i));
  }
  if (operand->shape().is_array()) lowerer.Consume(operand);
}

bool LowerStrided(Lowerer& lowerer, const Instruction& instruction, bool may_copy) {
  const Instruction* operand = instruction.operand(0);
  const View view = lowerer.ViewOf(operand);
  DimVector unused = operand->dims();
  if (!may_copy && !FindStrides(view.segments, operand->dims(), unused.data())) return false;
  Layout layout = lowerer.LayoutOf(view, operand->dims());
  Restride(instruction, layout);
  lowerer.Define(instruction, 0, lowerer.ViewOf(layout, instruction.dims()));
  lowerer.Consume(operand);
  return true;
}

}  // namespace

void Restride(const Instruction& instruction, Layout& layout) {
  const DimVector strides = layout.strides;
  const Dims dimensions = instruction.dimensions();
  if (instruction.Is(Opcode::kTranspose)) {
    layout.strides = Pick(strides, dimensions);
  } else if (instruction.Is(Opcode::kBroadcast)) {
    layout.strides = DimVector::Filled(instruction.rank(), 0);
    for (int i = 0; i < dimensions.size(); ++i) {
      if (instruction.operand(0)->dims()[i] > 1) layout.strides[dimensions[i]] = strides[i];
    }
  } else if (instruction.Is(Opcode::kReverse)) {
    for (const int64_t dim : dimensions) {
      layout.offset += (instruction.dims()[dim] - 1) * strides[dim];
      layout.strides[dim] = -strides[dim];
    }
  } else {
    const List<SliceDim> ranges = instruction.Get(attr::kSlice);
    for (int i = 0; i < ranges.size(); ++i) {
      layout.offset += ranges[i].start * strides[i];
      if (instruction.dims()[i] > 1) layout.strides[i] *= ranges[i].stride;
    }
  }
}

bool IsView(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::kAddDependency:
    case Opcode::kBroadcast:
    case Opcode::kConstant:
    case Opcode::kCopy:
    case Opcode::kGetTupleElement:
    case Opcode::kIota:
    case Opcode::kOptimizationBarrier:
    case Opcode::kReplicaId:
    case Opcode::kReshape:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
    case Opcode::kTuple:
      return true;
    case Opcode::kPartitionId:
      return instruction.parent()->module().num_partitions == 1;
    case Opcode::kConvert:
      return instruction.type() == instruction.operand(0)->type();
    default:
      return false;
  }
}

bool LowerView(Lowerer& lowerer, const Instruction& instruction, bool may_copy) {
  switch (instruction.opcode()) {
    case Opcode::kConstant:
      DefineConstant(lowerer, instruction, instruction.literal(), 0);
      return true;
    case Opcode::kIota:
      DefineIota(lowerer, instruction);
      return true;
    case Opcode::kPartitionId:
    case Opcode::kReplicaId:
      DefineZero(lowerer, instruction);
      return true;
    case Opcode::kTuple:
      for (int leaf = 0; const Instruction* operand : instruction.operands()) {
        for (const View& view : lowerer.Leaves(operand)) lowerer.Define(instruction, leaf++, view);
      }
      return true;
    case Opcode::kGetTupleElement:
      Forward(lowerer, instruction,
              instruction.operand(0)->shape().leaf_offset(instruction.Get(attr::kIndex)));
      return true;
    case Opcode::kBroadcast:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return LowerStrided(lowerer, instruction, may_copy);
    default:
      Forward(lowerer, instruction, 0);
      return true;
  }
}

}  // namespace picohlo
