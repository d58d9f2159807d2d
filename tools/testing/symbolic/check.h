// Holds a module with bounded symbolic sizes to the same module specialised to each size.
#ifndef PICOHLO_TOOLS_TESTING_SYMBOLIC_CHECK_H_
#define PICOHLO_TOOLS_TESTING_SYMBOLIC_CHECK_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passes/dynamic/options.h"
#include "tools/arrays/compare.h"

namespace picohlo::test {

// The dimensions of each input in one run.
using InputSizes = std::vector<DimVector>;

// Compiles the module once with the marks, and runs it at each of the sizes, in a workspace full of
// NaNs or huge numbers. Both that and the evaluator's result for the bounded module must be the
// evaluator's for the specialised one. Gives the first fault.
//
// The inputs are f32, and hold small whole numbers other than 0. Their padding is 0, so a module
// can poison it with `where(x == 0, NaN, x)`.
std::optional<std::string> FindBoundingFault(std::string_view text, List<DynamicMark> marks,
                                             const std::vector<InputSizes>& runs,
                                             const arrays::Tolerance& tolerance = {});

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_SYMBOLIC_CHECK_H_
