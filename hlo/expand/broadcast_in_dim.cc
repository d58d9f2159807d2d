#include "hlo/expand/broadcast_in_dim.h"

namespace picohlo {

Instruction* BroadcastInDim(Builder& b, Instruction* x, Shape shape, Dims mapping) {
  DimVector sizes;
  DimVector kept;
  DimMask dynamic = 0;
  for (int d = 0; d < x->rank() && d < mapping.size(); ++d) {
    const bool in_range = mapping[d] >= 0 && mapping[d] < shape.rank();
    if (in_range && x->dims()[d] == 1 && shape.dim(mapping[d]) != 1) continue;
    dynamic |= DimMask{x->shape().is_dynamic_dim(d)} << sizes.size();
    sizes.push_back(x->dims()[d]);
    kept.push_back(mapping[d]);
  }
  if (mapping.size() == x->rank() && kept.size() < x->rank()) {
    x = b.Op(b.ArrayShape(x->type(), sizes, dynamic), Opcode::kReshape, {x});
    mapping = kept;
  }
  if (x->shape() == shape && mapping == Sequence(x->rank())) return x;
  return b.Op(shape, Opcode::kBroadcast, {x}, {attr::kDimensions(mapping)});
}

Instruction* BroadcastTrailing(Builder& b, Instruction* x, Shape shape) {
  DimVector mapping = Sequence(x->rank());
  for (int64_t& dim : mapping) dim += shape.rank() - x->rank();
  return BroadcastInDim(b, x, shape, mapping);
}

}  // namespace picohlo
