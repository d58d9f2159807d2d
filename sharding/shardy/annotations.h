// Building the plain annotations that stand for Shardy's.
#ifndef PICOHLO_SHARDING_SHARDY_ANNOTATIONS_H_
#define PICOHLO_SHARDING_SHARDY_ANNOTATIONS_H_

#include "hlo/build/builder.h"
#include "hlo/sharding/mesh.h"

namespace picohlo::shardy {

// The axes that are manual where an instruction is.
struct Region {
  // Null if none are.
  const Mesh* mesh = nullptr;
  DimMask axes = 0;
};

// The meshes have the same axes and devices.
bool SameMesh(const Mesh& a, const Mesh& b);

// Every dimension is open and has no axes.
bool SaysNothing(const NamedSharding& named);

// The plain sharding of a value of this shape. A misfit is the builder's error.
const Sharding* ShardingIn(Builder& b, Region region, const NamedSharding& named, Shape shape);

// A `Sharding` custom call on `x`.
Instruction* Constrain(Builder& b, Instruction* x, const Sharding* sharding, DimMask open_dims = 0);

// An operand of a manual computation as its body sees it, and a result as its caller does.
Instruction* Enter(Builder& b, Instruction* x, Shape local, const NamedSharding& named,
                   Region outer, Region inner);
Instruction* Leave(Builder& b, Instruction* x, Shape global, const NamedSharding& named,
                   Region outer, Region inner);

}  // namespace picohlo::shardy

#endif  // PICOHLO_SHARDING_SHARDY_ANNOTATIONS_H_
