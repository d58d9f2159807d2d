#ifndef PICOHLO_PASSES_SCAN_PRODUCTS_H_
#define PICOHLO_PASSES_SCAN_PRODUCTS_H_

#include "passes/pass.h"

namespace picohlo {

// Moves the dense layers on either side of a scan, such as a recurrent net's, to where they cost
// least:
// - The product of each step's input with fixed weights is made for several steps at once, so the
//   weights are read once for them all.
// - A small, narrowing product of the stacked outputs is made step by step, so the wide stack never
//   exists.
// Both hold for any indices and trip count. The state that they leave unused is for SimplifyLoops.
StatusOr<bool> MoveScanProducts(Module& module);

inline constexpr Pass kScanProducts = MakePass<MoveScanProducts>(
    "scan-products", "Batches the products of a scan's inputs, and sinks those of its outputs");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_SCAN_PRODUCTS_H_
