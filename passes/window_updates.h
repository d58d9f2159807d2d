#ifndef PICOHLO_PASSES_WINDOW_UPDATES_H_
#define PICOHLO_PASSES_WINDOW_UPDATES_H_

#include "passes/pass.h"

namespace picohlo {

// Makes work on a window of a large array cost no more than the window. It changes no result.
//
// An update that a scalar selects, or that is added to a loop's total as an array of zeros, is made
// in the array itself. Only the window that is read of an elementwise value is computed. An update
// moves after the other readers of its operand, so that it needs no copy.
StatusOr<bool> ConfineToWindows(Module& module);

inline constexpr Pass kWindowUpdates = MakePass<ConfineToWindows>(
    "confine-to-windows", "Touches only the window that is read or updated");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_WINDOW_UPDATES_H_
