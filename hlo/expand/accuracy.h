// A dot's `algorithm` and a function's `result_accuracy`, which the IR does not have.
//
// An importer meets either by converting the operands, making the op in another element type, and
// converting its result back. The functions here convert the operands in place and give that type.
// What they cannot meet is an UNIMPLEMENTED error in the builder.
#ifndef PICOHLO_HLO_EXPAND_ACCURACY_H_
#define PICOHLO_HLO_EXPAND_ACCURACY_H_

#include <cstdint>
#include <string_view>

#include "hlo/build/builder.h"

namespace picohlo {

struct DotAlgorithm {
  // The names of float types in lower case, or "tf32". "f8" stands for any 8-bit float.
  std::string_view operand_types[2];
  std::string_view accumulation_type;
  // With more than one, each operand is split into parts to imitate a wider type.
  int64_t primitive_operations = 1;
};

// Reads a name of XLA's, such as "dot_bf16_bf16_f32_x3". False if there is no such algorithm.
bool FindDotAlgorithm(std::string_view name, DotAlgorithm& algorithm);

// `operands` points to the two operands. The op should then have the highest precision.
ElementType ApplyDotAlgorithm(Builder& b, const DotAlgorithm& algorithm, Instruction** operands);

// A result may be off by any one of these.
struct ResultTolerance {
  double absolute = 0;
  double relative = 0;
  int64_t ulps = 0;
};

// With a null `tolerance` it gives the most accurate form that there is.
ElementType ApplyResultAccuracy(Builder& b, Opcode opcode, const ResultTolerance* tolerance,
                                Instruction*& operand);

}  // namespace picohlo

#endif  // PICOHLO_HLO_EXPAND_ACCURACY_H_
