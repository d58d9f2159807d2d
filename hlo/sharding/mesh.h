// Shardings stated by the named axes of a mesh of devices, as JAX's users and Shardy state them.
#ifndef PICOHLO_HLO_SHARDING_MESH_H_
#define PICOHLO_HLO_SHARDING_MESH_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/vector.h"
#include "hlo/sharding/sharding.h"

namespace picohlo {

// An axis of a mesh, or a factor of one. At position p of the mesh its index is p / stride % size.
struct MeshAxis {
  int64_t size = 1;
  int64_t stride = 1;
};

// Two axes cannot be used together.
bool Overlap(MeshAxis a, MeshAxis b);

// A row-major array of devices, of rank kMaxRank at most. One with no axes has either one device,
// which makes a sharding maximal, or none, which makes it replicated.
struct Mesh {
  MeshAxis axis(int i) const { return {sizes[i], Product(sizes.from(i + 1))}; }

  List<std::string_view> names;
  Dims sizes;
  Devices devices;
};

// The axes of the mesh that are in `mask`, in order.
PerDim<MeshAxis> AxesOf(const Mesh& mesh, DimMask mask);

// Appends the groups of devices that differ only along `axes`, one after another.
void AppendGroups(const Mesh& mesh, List<MeshAxis> axes, Vector<int64_t>& devices);

// No two of its axes overlap.
struct NamedSharding {
  const Mesh* mesh = nullptr;
  // The axes that tile each dimension, major first.
  List<List<MeshAxis>> dims;
  // The dimensions that propagation may tile further.
  DimMask open_dims = 0;
  // Devices along these may hold the terms of a sum rather than copies of it.
  List<MeshAxis> unreduced;
};

// The plain sharding inside a region where the mesh's axes in `manual_axes` are manual: they tile
// no dimension there. Unreduced axes become replicas, which hold the finished sum.
const Sharding* ToSharding(Arena& arena, const NamedSharding& named, DimMask manual_axes = 0);

}  // namespace picohlo

#endif  // PICOHLO_HLO_SHARDING_MESH_H_
