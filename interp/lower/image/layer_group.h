// Makes one step of several layers of a `layer-group`.
#ifndef PICOHLO_INTERP_LOWER_IMAGE_LAYER_GROUP_H_
#define PICOHLO_INTERP_LOWER_IMAGE_LAYER_GROUP_H_

#include "interp/lower/lowering.h"

namespace picohlo {

// It lowers the layers from `first` on that are worth running together, if there are any.
void LowerLayers(Lowering& lowering, const Instruction& first);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_IMAGE_LAYER_GROUP_H_
