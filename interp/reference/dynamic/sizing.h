// The static op that an instruction is at its operands' actual sizes.
#ifndef PICOHLO_INTERP_REFERENCE_DYNAMIC_SIZING_H_
#define PICOHLO_INTERP_REFERENCE_DYNAMIC_SIZING_H_

#include <cstdint>

#include "interp/reference/ops/op.h"

namespace picohlo::reference {

// The actual size of one dimension.
struct Size {
  int64_t value;
  bool dynamic;
};

using Sizes = PerDim<Size>;

Sizes SizesOf(Shape shape);
DimVector ValuesOf(const Sizes& sizes);
DimMask MaskOf(const Sizes& sizes);

// A sizing rule starts from the operands' actual sizes. It changes them to those that the static
// op is to be given, and fills in the result's.
struct Sizing {
  Sizing(const Instruction& instruction, List<Literal> operand_values, Sizes* operand_sizes,
         const Interpreter& interpreter)
      : op(instruction),
        values(operand_values),
        operands(operand_sizes),
        arena(interpreter.arena()),
        check(interpreter.options().shape_check),
        opcode(instruction.opcode()) {}

  // Makes two sizes one: a static size is cut to a dynamic one, and two dynamic ones must agree.
  void Pair(Size& a, Size& b);
  // Pairs `count` operands in every dimension. Scalars are left out.
  void PairAll(int first, int count);
  // The op has no meaning unless the dimension is at its bound.
  void RequireBound(int operand, int64_t dimension);
  // Keeps the first error.
  void Fail(StatusCode code, List<Piece> pieces);

  const Instruction& op;
  const List<Literal> values;
  Sizes* const operands;
  Arena& arena;
  const ShapeCheck check;

  Status status;
  // Of each array of the result that has this rank.
  Sizes result;
  // Of those that do not: the statistics of a batch norm.
  Sizes statistics;
  // The static op, the first operand that it takes, and an attribute that the sizes change.
  Opcode opcode;
  int first_operand = 0;
  Attribute changed;
  // What `changed` refers to.
  PerDim<WindowDim> window;
  DimVector slice_sizes;
};

// Any op that has a Rule.
void SizeOp(Sizing& s);
// The result's sizes for reshape and dynamic-reshape.
void SizeReshape(Sizing& s);
// Convolution, reduce-window, select-and-scatter, and the custom calls that stand for them.
void SizeWindowed(Sizing& s);
bool IsWindowedCall(const Instruction& op);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_DYNAMIC_SIZING_H_
