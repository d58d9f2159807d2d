#include "hlo/sharding/mesh.h"

namespace picohlo {
namespace {

bool IsOuterTo(MeshAxis outer, MeshAxis inner) {
  return outer.stride % (inner.stride * inner.size) == 0;
}

bool OverlapsAny(MeshAxis axis, List<MeshAxis> others) {
  for (const MeshAxis other : others) {
    if (Overlap(axis, other)) return true;
  }
  return false;
}

// The position of a member of the group that starts at position 0.
int64_t OffsetOf(List<MeshAxis> axes, int64_t member) {
  int64_t offset = 0;
  for (int i = axes.size() - 1; i >= 0; member /= axes[i--].size) {
    offset += member % axes[i].size * axes[i].stride;
  }
  return offset;
}

}  // namespace

bool Overlap(MeshAxis a, MeshAxis b) {
  return a.size > 1 && b.size > 1 && !IsOuterTo(a, b) && !IsOuterTo(b, a);
}

PerDim<MeshAxis> AxesOf(const Mesh& mesh, DimMask mask) {
  PerDim<MeshAxis> axes;
  for (int i = 0; i < mesh.sizes.size(); ++i) {
    if ((mask >> i & 1) != 0) axes.push_back(mesh.axis(i));
  }
  return axes;
}

void AppendGroups(const Mesh& mesh, List<MeshAxis> axes, Vector<int64_t>& devices) {
  int64_t size = 1;
  for (const MeshAxis axis : axes) size *= axis.size;
  for (int64_t first = 0; first < mesh.devices.size(); ++first) {
    bool starts_a_group = true;
    for (const MeshAxis axis : axes) starts_a_group &= first / axis.stride % axis.size == 0;
    for (int64_t member = 0; starts_a_group && member < size; ++member) {
      devices.push_back(mesh.devices[first + OffsetOf(axes, member)]);
    }
  }
}

const Sharding* ToSharding(Arena& arena, const NamedSharding& named, DimMask manual_axes) {
  const Mesh& mesh = *named.mesh;
  if (mesh.sizes.empty()) {
    return mesh.devices.empty() ? Sharding::Replicated()
                                : Sharding::Maximal(arena, mesh.devices[0]);
  }
  const PerDim<MeshAxis> manual = AxesOf(mesh, manual_axes);
  PerDim<MeshAxis> used;
  DimVector tile_dims;
  for (const List<MeshAxis> axes : named.dims) {
    tile_dims.push_back(1);
    for (const MeshAxis axis : axes) {
      if (axis.size == 1 || OverlapsAny(axis, manual)) continue;
      used.push_back(axis);
      tile_dims.back() *= axis.size;
    }
  }
  int64_t manual_count = 1;
  for (const MeshAxis axis : manual) {
    if (axis.size > 1) used.push_back(axis);
    manual_count *= axis.size;
  }
  if (!manual.empty() && manual_count == mesh.devices.size()) return Sharding::Manual();
  if (used.empty()) return Sharding::Replicated();

  // Each group is one replica of all the tiles.
  TempArena temp(arena);
  Vector<int64_t> replicas(temp);
  AppendGroups(mesh, used, replicas);
  if (temp.exhausted()) return Sharding::Replicated();
  const int64_t size = Product(tile_dims) * manual_count;
  const Devices devices = TransposeDevices(temp, replicas, {replicas.size() / size, size}, {1, 0});
  return Sharding::Tiled(arena, tile_dims, devices, manual_count);
}

}  // namespace picohlo
