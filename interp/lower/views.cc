// The ops that make no step.
#include "interp/lower/built_in.h"

namespace picohlo {
namespace {

void DefineConstant(Lowering& lowering, const Instruction& constant, Literal literal, int leaf) {
  const Shape shape = literal.shape();
  for (int i = 0; i < shape.tuple_size(); ++i) {
    DefineConstant(lowering, constant, literal.elements()[i], leaf + shape.leaf_offset(i));
  }
  if (!shape.is_array() || shape.element_count() == 0) return;
  Array* array = lowering.fuser().NewArray(shape.type(), shape.element_count());
  array->literal = literal;
  array->constant = constant.shape().is_array() ? &constant : nullptr;
  lowering.Define(constant, leaf, lowering.fuser().Whole(array));
}

void DefineIota(Lowering& lowering, const Instruction& iota) {
  const int64_t dim = iota.Get(attr::kIotaDimension);
  Layout layout = {lowering.fuser().NewArray(iota.type(), iota.dims()[dim]), 0,
                   DimVector::Filled(iota.rank(), 0)};
  layout.array->is_iota = true;
  layout.strides[dim] = 1;
  lowering.Define(iota, 0, lowering.ViewOf(layout, iota.dims()));
}

// The number of the only device.
void DefineZero(Lowering& lowering, const Instruction& id) {
  static constexpr uint64_t kZero = 0;
  Array* array = lowering.fuser().NewArray(id.type(), 1);
  array->literal = {id.shape(), &kZero};
  lowering.Define(id, 0, {array});
}

// The instruction's leaves are those of `operand` from `first` on.
void Forward(Lowering& lowering, const Instruction& instruction, int first) {
  const Instruction* operand = instruction.operand(0);
  for (int i = 0; i < instruction.shape().leaf_count(); ++i) {
    lowering.Define(instruction, i, lowering.ViewOf(operand, first + i));
  }
  if (operand->shape().is_array()) lowering.Consume(operand);
}

bool LowerStrided(Lowering& lowering, const Instruction& instruction, bool may_copy) {
  const Instruction* operand = instruction.operand(0);
  const View view = lowering.ViewOf(operand);
  DimVector unused = operand->dims();
  if (!may_copy && !FindStrides(view.segments, operand->dims(), unused.data())) return false;
  Layout layout = lowering.LayoutOf(view, operand->dims());
  Restride(instruction, layout);
  lowering.Define(instruction, 0, lowering.ViewOf(layout, instruction.dims()));
  lowering.Consume(operand);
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

bool LowerView(Lowering& lowering, const Instruction& instruction, bool may_copy) {
  switch (instruction.opcode()) {
    case Opcode::kConstant:
      DefineConstant(lowering, instruction, instruction.literal(), 0);
      return true;
    case Opcode::kIota:
      DefineIota(lowering, instruction);
      return true;
    case Opcode::kPartitionId:
    case Opcode::kReplicaId:
      DefineZero(lowering, instruction);
      return true;
    case Opcode::kTuple:
      for (int leaf = 0; const Instruction* operand : instruction.operands()) {
        for (const View& view : lowering.Leaves(operand))
          lowering.Define(instruction, leaf++, view);
      }
      return true;
    case Opcode::kGetTupleElement:
      Forward(lowering, instruction,
              instruction.operand(0)->shape().leaf_offset(instruction.Get(attr::kIndex)));
      return true;
    case Opcode::kBroadcast:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return LowerStrided(lowering, instruction, may_copy);
    default:
      Forward(lowering, instruction, 0);
      return true;
  }
}

}  // namespace picohlo
