#ifndef PICOHLO_TOOLS_TESTING_NUMERICS_ELEMENTWISE_H_
#define PICOHLO_TOOLS_TESTING_NUMERICS_ELEMENTWISE_H_

#include <vector>

#include "hlo/ir/instruction.h"
#include "tools/testing/numerics/ball.h"

namespace picohlo::test::numerics {

// The radii of an elementwise op's result, whose center is given. A unary op has its operand as
// both `first` and `last`.
std::vector<double> ElementwiseRadii(const Instruction& op, const Ball& first, const Ball& last,
                                     const Array& center);

}  // namespace picohlo::test::numerics

#endif  // PICOHLO_TOOLS_TESTING_NUMERICS_ELEMENTWISE_H_
