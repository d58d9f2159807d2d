#include "interp/kernels/catalog.h"

namespace picohlo {

List<const Kernel*> AllKernels() { return kCatalog; }

}  // namespace picohlo
